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
    LaunchPlan validate() {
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
        if (!plan.problem) [[likely]]
            chooseHowToRun(plan);
        return plan;
    }

    /// Of the entry point that the plan takes.
    FunctionHandle const& function(LaunchPlan const& plan) const {
        return plan.viewsApart ? kernel.apart(*arguments_.apart).function : kernel.function;
    }

    void** parameters(LaunchPlan const& plan) {
        return plan.viewsApart ? apartParameters_.pointers : const_cast<void**>(arguments_.parameters);
    }

    void setGridScratch(void* memory) { setConfig(0, memory); }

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

    int runLength() const override {
        return arguments_.apart != nullptr ? kernel.apart(*arguments_.apart).runLength : 0;
    }

private:
    /// Room for any Config: a place for each array, the scratch memory of a cooperative grid, and the Handover.
    union ConfigStorage {
        Placement places[maxSharedArrays];
        void* words[maxSharedArrays + 2];
    };

    static_assert(sizeof(Config<Cpu, 1, Arrays<int>, true, 0>) == sizeof(Placement) + 2 * sizeof(void*) &&
                  sizeof(Placement) == sizeof(void*));

    /// A launch of fewer items is over before the host could make up for the time to check its views.
    static constexpr Index fewestItemsApart = 1 << 16;

    /// For `handoverWithin`: the best of a sweep on an H200.
    static constexpr Index algorithmBlocksEach = 2;
    static constexpr Index plainBlocksEach = 6;

    /// The next kernel holds multiprocessors while it waits. So it is let in early only behind an algorithm or a plain
    /// kernel, which wait for no other queue, and only behind so many blocks for each multiprocessor: an H200 takes as
    /// long to hear from a block as to start one.
    Handover handoverWithin(Index blocksEach, LaunchConfig const& config) const {
        return config.blocks.product() <= blocksEach * device.multiprocessors ? Handover::atStart : Handover::atEnd;
    }

    /// Sets a member of the Config that starts so many words after the places.
    void setConfig(int word, auto value) {
        __builtin_memcpy(&config_.words[kernel.traits.shared.count + word], &value, sizeof value);
    }

    void chooseHowToRun(LaunchPlan& plan) {
        LaunchConfig& config = plan.config;
        Index const blocks = config.blocks.product();
        setConfig(cooperative ? 1 : 0,
                  kernel.traits.endsSoon ? handoverWithin(algorithmBlocksEach, config) : Handover::atEnd);
        if (cooperative) {
            config.oneCluster =
                blocks > 1 && blocks <= kernel.clusterBlocks(config.threads.product(), config.dynamicSharedBytes);
        } else if (arguments_.apart != nullptr && division.extent.product() >= fewestItemsApart) {
            plan.viewsApart = packApart(config, handoverWithin(plainBlocksEach, config));
        }
    }

    [[gnu::noinline]] bool packApart(LaunchConfig const& config, Handover handover) {
        LoadedApartEntry const& apart = kernel.apart(*arguments_.apart);
        if (apart.runLength == 0 || division.rank != rank ||
            config.threads.product() > apart.attributes.maxThreadsPerBlock)
            return false;
        ApartFacts const facts = factsOf(division, config, handover);
        return facts.runLength > 0 && (facts.runLength == 1 || !arguments_.apart->takesSingleItems) &&
               apartParameters_.pack(*arguments_.apart, apart.addresses, arguments_, facts);
    }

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
    ApartParameters apartParameters_;
};

} // namespace suri::detail
