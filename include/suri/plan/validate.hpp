// The checks of every launch. Each refusal names the kernel, the device, the value, the limit and the way out.
#pragma once

#include <suri/plan/problem.hpp>
#include <suri/plan/shape.hpp>

namespace suri::detail {

[[gnu::cold, gnu::noinline]] inline Problem cannotLaunch(Subject const& subject, ErrorKind kind,
                                                         std::initializer_list<Piece> reason) {
    return Error{kind, join({"cannot launch ", subject.name, " on ", subject.device.name, ": ", join(reason)})};
}

/// An axis of a Shape, as the user counts it.
inline int usersAxis(Subject const& subject, int axis) {
    return axis - (3 - subject.rank);
}

/// For one who has written the axes in dim3's order, if they would fit the other way round.
inline char const* orderHint(Subject const& subject, Vec<3> const& given, Vec<3> const& limits) {
    for (int axis = 3 - subject.rank; axis < 3; ++axis)
        if (given[5 - subject.rank - axis] > limits[axis])
            return "";
    return " Axes run from the slowest to x, the reverse of dim3's order.";
}

inline Problem checkThreads(Subject const& subject, Vec<3> const& threads) {
    constexpr ErrorKind kind = ErrorKind::invalidWorkDiv;
    DeviceProperties const& device = subject.device;
    auto const shown = [&subject](Vec<3> const& vec) { return Piece{vec, subject.rank}; };

    if (leastAxis(threads) < 1)
        return cannotLaunch(subject, kind,
                            {"a block of ", shown(threads), " threads was asked for, and each axis needs at least 1."});
    if (subject.hasFixedBlock() && threads != subject.fixedBlock)
        return cannotLaunch(subject, kind,
                            {"a block of ", shown(threads),
                             " threads was asked for, and the kernel fixes its block at ", shown(subject.fixedBlock),
                             ". Give the kernel's `block`, or let suri::over(...) choose."});
    for (int axis = 0; axis < 3; ++axis)
        if (threads[axis] > device.maxThreadsPerAxis[axis])
            return cannotLaunch(subject, kind,
                                {"a block has ", threads[axis], " threads on axis ", usersAxis(subject, axis),
                                 ", where the limit is ", device.maxThreadsPerAxis[axis],
                                 ". Use a smaller block, or let suri::over(...) choose.",
                                 orderHint(subject, threads, device.maxThreadsPerAxis)});

    Index const count = threads.product();
    if (count > device.maxThreadsPerBlock)
        return cannotLaunch(subject, kind,
                            {"a block of ", shown(threads), " has ", count, " threads, where the limit is ",
                             device.maxThreadsPerBlock, ". Use a smaller block, or let suri::over(...) choose."});
    if (count > subject.maxThreadsPerBlock() && subject.attributes.registers == 0)
        return cannotLaunch(subject, kind,
                            {"a block of ", count, " threads was asked for, where this kernel's limit is ",
                             subject.maxThreadsPerBlock(), ". Use a smaller block, or let suri::over(...) choose."});
    if (count > subject.maxThreadsPerBlock())
        return cannotLaunch(subject, kind,
                            {"a block of ", count, " threads was asked for, and with ", subject.attributes.registers,
                             " registers each the limit is ", subject.maxThreadsPerBlock(),
                             ". Use a smaller block, let suri::over(...) choose, or give the kernel a fixed `block`, "
                             "which makes the compiler use fewer registers."});
    return {};
}

inline Problem checkSharedMemory(Subject const& subject, Index dynamicBytes) {
    if (subject.sharedMemoryFits(dynamicBytes))
        return {};
    if (dynamicBytes < 0)
        return cannotLaunch(subject, ErrorKind::sharedMemory, {"its dynamicShared gave a negative count."});
    return cannotLaunch(subject, ErrorKind::sharedMemory,
                        {"a block needs ", dynamicBytes == maxIndex ? Piece{"more than 2^59"} : Piece{dynamicBytes},
                         " bytes of dynamic shared memory and ", subject.attributes.staticSharedBytes,
                         " of static, where the limit for both together is ", subject.device.sharedBytesPerBlock,
                         ". Use smaller arrays, or keep them in a buffer."});
}

inline Problem checkBlocks(Subject const& subject, Shape const& shape) {
    constexpr ErrorKind kind = ErrorKind::invalidWorkDiv;
    Vec<3> const& blocks = shape.blocks;
    Index const maxGridThreadsPerAxis = subject.device.allotment.maxGridThreadsPerAxis;

    if (leastAxis(blocks) < 0)
        return cannotLaunch(subject, kind,
                            {"a grid of ", Piece{blocks, subject.rank}, " blocks was asked for, which is negative."});
    for (int axis = 0; axis < 3; ++axis) {
        if (blocks[axis] > subject.device.maxBlocksPerAxis[axis])
            return cannotLaunch(subject, kind,
                                {"the grid has ", blocks[axis], " blocks on axis ", usersAxis(subject, axis),
                                 ", where the limit is ", subject.device.maxBlocksPerAxis[axis],
                                 ". Launch fewer and loop with `each`, or let suri::over(...) choose.",
                                 orderHint(subject, blocks, subject.device.maxBlocksPerAxis)});
        if (maxGridThreadsPerAxis > 0 && blocks[axis] * shape.threads[axis] > maxGridThreadsPerAxis)
            return cannotLaunch(subject, kind,
                                {"the grid has ", blocks[axis], " blocks of ", shape.threads[axis], " threads on axis ",
                                 usersAxis(subject, axis), ", where the limit is ", maxGridThreadsPerAxis,
                                 " threads. Launch fewer and loop with `each`, or let suri::over(...) choose."});
    }
    if (checkedProduct(blocks * shape.threads) < 0)
        return cannotLaunch(subject, kind,
                            {"a grid of ", Piece{blocks, subject.rank}, " blocks of ", shape.threads.product(),
                             " threads has more threads than an Index can count."});
    return {};
}

inline Problem checkResidence(Subject const& subject, Shape const& shape) {
    constexpr ErrorKind kind = ErrorKind::cooperativeLaunch;
    if (!subject.device.cooperativeLaunch)
        return cannotLaunch(subject, kind,
                            {"the kernel is cooperative, and the device has no cooperative launch. Split the kernel at "
                             "its grid barriers."});

    Index const threads = shape.threads.product();
    Index const fit = subject.maxActiveBlocks(threads, shape.dynamicSharedBytes);
    if (shape.blocks.product() <= fit)
        return {};
    Occupancy const occupancy = subject.occupancy(threads, shape.dynamicSharedBytes);
    std::string const why =
        fit < Index{occupancy.blocksPerMultiprocessor} * subject.device.multiprocessors
            ? join({"the device keeps at most ", subject.device.allotment.maxResidentThreads, " threads resident"})
            : join({occupancy.blocksPerMultiprocessor, " on each of ", subject.device.multiprocessors,
                    " multiprocessors, limited by ", toString(occupancy.limitedBy)});
    return cannotLaunch(subject, kind,
                        {"a cooperative grid must be resident at once, and ", shape.blocks.product(), " blocks of ",
                         threads, " threads were asked for where ", fit, " fit (", why, "). ",
                         fit == 0 ? "Use a smaller block."
                                  : "Launch at most plan(...).maxActiveBlocks blocks, or let suri::over(...) choose."});
}

/// Checks `shape` and fills in its shared bytes. The kernel's `dynamicShared` sees only a valid block.
inline Problem validate(Subject const& subject, Shape& shape) {
    if (Problem problem = checkThreads(subject, shape.threads))
        return problem;
    shape.dynamicSharedBytes = subject.dynamicSharedBytes(shape.threads);
    if (Problem problem = checkSharedMemory(subject, shape.dynamicSharedBytes))
        return problem;
    if (Problem problem = checkBlocks(subject, shape))
        return problem;
    return subject.cooperative ? checkResidence(subject, shape) : Problem{};
}

} // namespace suri::detail
