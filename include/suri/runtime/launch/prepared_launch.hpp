#pragma once

#include <suri/runtime/launch/host_memory.hpp>
#include <suri/runtime/launch/loaded_kernel.hpp>
#include <suri/runtime/launch/plan_cache.hpp>
#include <suri/runtime/memory/allocation.hpp>

namespace suri::detail {

/// A loaded kernel with the arguments of one launch. Its device must be current while it lives.
class PreparedLaunch final : public KernelInfo {
public:
    PreparedLaunch(LoadedKernel& loaded, Division const& given, KernelArguments const& arguments)
        : KernelInfo{loaded.device.properties, loaded.attributes, loaded.label.name, loaded.traits}, kernel{loaded},
          division{given}, arguments_{arguments} {
        if (rank == 0)
            rank = division.rank;
        arguments.parameters[1] = &config_;
    }

    LoadedKernel& kernel;
    Division const& division;

    /// Chooses the blocks of an `over`, and checks the launch.
    LaunchPlan validate() const {
        LaunchPlan plan;
        if (Problem problem = kernel.traits.shared.count > 0
                                  ? planLaunch(*this, division, plan.config)
                                  : PlanCache::plan(kernel.serial, *this, division, plan.config)) [[unlikely]]
            plan.problem = std::move(problem);
        if (Problem problem = checkCall()) [[unlikely]]
            plan.problem = std::move(problem);
        for (int position = 1; position <= arguments_.count && !plan.problem; ++position)
            if (Problem problem = checkMemory(arguments_.infos[position], position)) [[unlikely]]
                plan.problem = std::move(problem);
        return plan;
    }

    void setGridScratch(void* memory) { config_.words[kernel.traits.shared.count] = memory; }

    /// Validation calls this last, for the block that is launched, which leaves the Config right for it.
    Index dynamicSharedBytes(Vec<3> const& threads) const override {
        SharedTypes const& types = kernel.traits.shared;
        if (types.count == 0)
            return layOut(types, nullptr, nullptr);
        Index counts[maxSharedArrays] = {};
        if (arguments_.countShared != nullptr)
            arguments_.countShared(arguments_.parameters, threads, counts);
        return layOut(types, arguments_.sharedCounts != nullptr ? arguments_.sharedCounts : counts, config_.places);
    }

    int blocksPerMultiprocessor(Index threads, Index dynamicBytes) const override {
        return kernel.blocksPerMultiprocessor(threads, dynamicBytes);
    }

private:
    /// Room for any Config: a place for each array, and then the scratch memory of a cooperative grid.
    union ConfigStorage {
        Placement places[maxSharedArrays];
        void* words[maxSharedArrays + 1];
    };

    static_assert(sizeof(Config<Cpu, 1, Arrays<int>, true>) == sizeof(Placement) + sizeof(void*) &&
                  sizeof(Placement) == sizeof(void*));

    /// What only a kernel that was compiled at run time can get wrong.
    Problem checkCall() const {
        if (kernel.code == nullptr) [[likely]]
            return {};
        if (int const arrays = kernel.traits.shared.count; arrays > 0 && arguments_.sharedCounts == nullptr)
            return cannotLaunch(*this, ErrorKind::invalidArgument,
                                {"the host cannot call its dynamicShared. Launch kernel.withShared(...), with ", arrays,
                                 arrays == 1 ? " count." : " counts."});
        if (cooperative && !kernel.device.api.canLaunchCooperative(kernel.function))
            return cannotLaunch(*this, ErrorKind::cooperativeLaunch,
                                {"this version of HIP cannot launch a cooperative kernel that was compiled at run "
                                 "time. Use ROCm 6 or later, or compile the kernel with the program."});
        return {};
    }

    Problem checkMemory(ArgumentInfo const& argument, int position) const {
        using Kind = ArgumentInfo::Kind;
        if (Allocation const* const buffer = Allocation::of(argument.buffer))
            return &buffer->device == &kernel.device ? Problem{} : checkForeignBuffer(*buffer, position);
        // A real GPU may reach any pointer, and to ask would slow each launch. An array is nearly always the host's.
        bool const doubtful = argument.kind == Kind::array || (argument.kind == Kind::pointer && device.simulated);
        return doubtful && argument.address != nullptr ? checkReachable(argument, position) : Problem{};
    }

    [[gnu::noinline]] Problem checkReachable(ArgumentInfo const& argument, int position) const {
        ApiTable const& api = kernel.device.api;
        bool reached = (api.has.runsOnHost && !device.simulated) || isInBuffer(argument.address);
        if (!reached && api.has.sharingStreams)
            api.reaches(argument.address, reached);
        if (reached)
            return {};
        bool const isArray = argument.kind == ArgumentInfo::Kind::array;
        return cannotLaunch(*this, ErrorKind::invalidArgument,
                            {"argument ", position, isArray ? " is an array in" : " points to",
                             " host memory, which a GPU cannot reach. Use queue.upload or suri::allocPinned",
                             isArray ? ", or pass it by value in a struct." : ", and keep that buffer."});
    }

    /// The devices of one API share pinned and managed memory, and simulated devices all of the CPU's.
    [[gnu::noinline]] Problem checkForeignBuffer(Allocation const& buffer, int position) const {
        DeviceState const& own = kernel.device;
        DeviceState const& other = buffer.device;
        if (own.api.isOf(other.api.name) && (other.index == own.index || buffer.kind != Memory::device))
            return {};
        return cannotLaunch(*this, ErrorKind::invalidArgument,
                            {"argument ", position, " is a buffer of ", other.api.name, ":", other.index,
                             ", and the queue is of ", own.api.name, ":", own.index, ". Copy it to this device."});
    }

    KernelArguments const& arguments_;
    mutable ConfigStorage config_;
};

} // namespace suri::detail
