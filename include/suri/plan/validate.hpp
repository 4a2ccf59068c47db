// The checks of every launch. Each refusal names the kernel, the device, the value, the limit and the way out.
#pragma once

#include <suri/plan/kernel_info.hpp>
#include <suri/support/problem.hpp>

namespace suri::detail {

[[gnu::cold, gnu::noinline]] inline Problem cannotLaunch(KernelInfo const& kernel, ErrorKind kind, FormatArgs reason) {
    return Error{kind, join({"cannot launch ", kernel.name, " on ", kernel.device.name, ": ", join(reason)})};
}

/// An axis of a LaunchConfig, as the user counts it.
inline int usersAxis(KernelInfo const& kernel, int axis) {
    return axis - (3 - kernel.rank);
}

/// For one who has written the axes in dim3's order, if they would fit the other way round.
inline char const* orderHint(KernelInfo const& kernel, Vec<3> const& given, Vec<3> const& limits) {
    for (int axis = 3 - kernel.rank; axis < 3; ++axis)
        if (given[5 - kernel.rank - axis] > limits[axis])
            return "";
    return " Axes run from the slowest to x, the reverse of dim3's order.";
}

inline Problem checkThreads(KernelInfo const& kernel, Vec<3> const& threads) {
    constexpr ErrorKind kind = ErrorKind::invalidWorkDiv;
    DeviceProperties const& device = kernel.device;
    auto const shown = [&kernel](Vec<3> const& vec) { return FormatArg{vec, kernel.rank}; };

    if (leastAxis(threads) < 1)
        return cannotLaunch(kernel, kind,
                            {"a block of ", shown(threads), " threads was asked for, and each axis needs at least 1."});
    if (kernel.hasFixedBlock() && threads != kernel.fixedBlock)
        return cannotLaunch(kernel, kind,
                            {"a block of ", shown(threads),
                             " threads was asked for, and the kernel fixes its block at ", shown(kernel.fixedBlock),
                             ". Give the kernel's `block`, or let suri::over(...) choose."});
    for (int axis = 0; axis < 3; ++axis)
        if (threads[axis] > device.maxThreadsPerAxis[axis])
            return cannotLaunch(kernel, kind,
                                {"a block has ", threads[axis], " threads on axis ", usersAxis(kernel, axis),
                                 ", where the limit is ", device.maxThreadsPerAxis[axis],
                                 ". Use a smaller block, or let suri::over(...) choose.",
                                 orderHint(kernel, threads, device.maxThreadsPerAxis)});

    Index const count = threads.product();
    if (count > device.maxThreadsPerBlock)
        return cannotLaunch(kernel, kind,
                            {"a block of ", shown(threads), " has ", count, " threads, where the limit is ",
                             device.maxThreadsPerBlock, ". Use a smaller block, or let suri::over(...) choose."});
    if (count > kernel.maxThreadsPerBlock() && kernel.attributes.registers == 0)
        return cannotLaunch(kernel, kind,
                            {"a block of ", count, " threads was asked for, where this kernel's limit is ",
                             kernel.maxThreadsPerBlock(), ". Use a smaller block, or let suri::over(...) choose."});
    if (count > kernel.maxThreadsPerBlock())
        return cannotLaunch(kernel, kind,
                            {"a block of ", count, " threads was asked for, and with ", kernel.attributes.registers,
                             " registers each the limit is ", kernel.maxThreadsPerBlock(),
                             ". Use a smaller block, let suri::over(...) choose, or give the kernel a fixed `block`, "
                             "which makes the compiler use fewer registers."});
    return {};
}

inline Problem checkParameters(KernelInfo const& kernel) {
    Index const limit = kernel.device.traits.maxParameterBytes;
    if (limit == 0 || kernel.traits.parameterBytes <= limit)
        return {};
    return cannotLaunch(kernel, ErrorKind::invalidArgument,
                        {"the kernel and its arguments take ", kernel.traits.parameterBytes,
                         " bytes, where the limit is ", limit, ". Pass the large one in a buffer."});
}

inline Problem checkSharedMemory(KernelInfo const& kernel, Index dynamicBytes) {
    if (kernel.sharedMemoryFits(dynamicBytes))
        return {};
    if (dynamicBytes < 0)
        return cannotLaunch(kernel, ErrorKind::sharedMemory, {"its dynamicShared gave a negative count."});
    return cannotLaunch(kernel, ErrorKind::sharedMemory,
                        {"a block needs ",
                         dynamicBytes == maxIndex ? FormatArg{"more than 2^59"} : FormatArg{dynamicBytes},
                         " bytes of dynamic shared memory and ", kernel.attributes.staticSharedBytes,
                         " of static, where the limit for both together is ", kernel.device.sharedBytesPerBlock,
                         ". Use smaller arrays, or keep them in a buffer."});
}

inline Problem checkBlocks(KernelInfo const& kernel, LaunchConfig const& config) {
    constexpr ErrorKind kind = ErrorKind::invalidWorkDiv;
    Vec<3> const& blocks = config.blocks;
    Index const maxGridThreadsPerAxis = kernel.device.hardware.maxGridThreadsPerAxis;

    if (leastAxis(blocks) < 0)
        return cannotLaunch(
            kernel, kind, {"a grid of ", FormatArg{blocks, kernel.rank}, " blocks was asked for, which is negative."});
    for (int axis = 0; axis < 3; ++axis) {
        if (blocks[axis] > kernel.device.maxBlocksPerAxis[axis])
            return cannotLaunch(kernel, kind,
                                {"the grid has ", blocks[axis], " blocks on axis ", usersAxis(kernel, axis),
                                 ", where the limit is ", kernel.device.maxBlocksPerAxis[axis],
                                 ". Launch fewer and loop with `each`, or let suri::over(...) choose.",
                                 orderHint(kernel, blocks, kernel.device.maxBlocksPerAxis)});
        if (maxGridThreadsPerAxis > 0 && blocks[axis] * config.threads[axis] > maxGridThreadsPerAxis)
            return cannotLaunch(kernel, kind,
                                {"the grid has ", blocks[axis], " blocks of ", config.threads[axis],
                                 " threads on axis ", usersAxis(kernel, axis), ", where the limit is ",
                                 maxGridThreadsPerAxis,
                                 " threads. Launch fewer and loop with `each`, or let suri::over(...) choose."});
    }
    if (checkedProduct(blocks * config.threads) < 0)
        return cannotLaunch(kernel, kind,
                            {"a grid of ", FormatArg{blocks, kernel.rank}, " blocks of ", config.threads.product(),
                             " threads has more threads than an Index can count."});
    return {};
}

inline Problem checkCooperative(KernelInfo const& kernel, LaunchConfig const& config) {
    constexpr ErrorKind kind = ErrorKind::cooperativeLaunch;
    if (!kernel.device.cooperativeLaunch)
        return cannotLaunch(kernel, kind,
                            {"the kernel is cooperative, and the device has no cooperative launch. Split the kernel at "
                             "its grid barriers."});

    Index const threads = config.threads.product();
    Index const fit = kernel.maxActiveBlocks(threads, config.dynamicSharedBytes);
    if (config.blocks.product() <= fit)
        return {};
    Occupancy const occupancy = kernel.occupancy(threads, config.dynamicSharedBytes);
    std::string const why =
        fit < Index{occupancy.blocksPerMultiprocessor} * kernel.multiprocessors()
            ? join({"the device keeps at most ", kernel.device.hardware.maxResidentThreads, " threads resident"})
            : join({occupancy.blocksPerMultiprocessor, " on each of ", kernel.multiprocessors(),
                    " multiprocessors, limited by ", toString(occupancy.limitedBy)});
    return cannotLaunch(kernel, kind,
                        {"a cooperative grid must be resident at once, and ", config.blocks.product(), " blocks of ",
                         threads, " threads were asked for where ", fit, " fit (", why, "). ",
                         fit == 0 ? "Use a smaller block."
                                  : "Launch at most plan(...).maxActiveBlocks blocks, or let suri::over(...) choose."});
}

/// Checks `config` and fills in its shared bytes. The kernel's `dynamicShared` sees only a valid block.
inline Problem validate(KernelInfo const& kernel, LaunchConfig& config) {
    if (Problem problem = checkThreads(kernel, config.threads))
        return problem;
    if (Problem problem = checkParameters(kernel))
        return problem;
    config.dynamicSharedBytes = kernel.dynamicSharedBytes(config.threads);
    if (Problem problem = checkSharedMemory(kernel, config.dynamicSharedBytes))
        return problem;
    if (Problem problem = checkBlocks(kernel, config))
        return problem;
    return kernel.cooperative ? checkCooperative(kernel, config) : Problem{};
}

} // namespace suri::detail
