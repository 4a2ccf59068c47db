// A kernel's thread on the CPU, and the loop that runs it.
#pragma once

#include <suri/api/api.hpp>
#include <suri/api/cpu/cpu_collectives.hpp>
#include <suri/api/cpu/own_copy.hpp>
#include <suri/api/intrinsics.hpp>
#include <suri/kernel/acc.hpp>
#include <suri/support/vec_binding.hpp>

#include <type_traits>
#include <utility>

namespace suri::detail {

/// What the threads of one block have in common, by value, so that a loop over them keeps it in registers.
struct BlockFacts {
    Scheduler* scheduler;
    ResidentBlock* block;
    Vec<3> index;
    Vec<3> blocks;
    Vec<3> threads;
    Index blockRank;
    Index blockCount;
    int threadCount;
    int warpWidth;
    bool contiguous;
};

/// Its members are SURI_FN since nvcc checks a kernel's calls for the device, whichever accessor it is given.
/// `Args` keep the usage of a kernel's overloads apart.
template <class TKernel, class TConfig, class... Args>
class CpuThread {
public:
    using Kernel = TKernel;
    template <Level level>
    using Collectives = CpuCollectives<level>;
    using PartCollectives = CpuCollectives<Level::warp>;

    static constexpr int rank = TConfig::rank;
    static constexpr bool cooperative = Cooperative<Kernel>;
    static constexpr bool onHost = true;
    static constexpr int maxWarpWidth = maxWarpSize;

    /// Whether a block is known to be this one thread. Its collectives then cost nothing.
    static constexpr bool alone = fixedThreadsOf<Kernel> == 1;

    SURI_DETAIL_INLINE CpuThread(BlockFacts const& facts, TConfig const& config, int threadRank)
        : facts_{facts}, config_{config}, rank_{threadRank} {}

    SURI_FN SURI_DETAIL_INLINE Scheduler& scheduler() const { return *facts_.scheduler; }
    SURI_FN SURI_DETAIL_INLINE TConfig const& config() const { return config_; }

    SURI_FN SURI_DETAIL_INLINE Vec<rank> block() const { return detail::trailingAxes<rank>(facts_.index); }
    SURI_FN SURI_DETAIL_INLINE Vec<rank> blocks() const { return detail::trailingAxes<rank>(facts_.blocks); }
    SURI_FN SURI_DETAIL_INLINE Index blockRank() const { return facts_.blockRank; }
    SURI_FN SURI_DETAIL_INLINE Index blockCount() const { return facts_.blockCount; }

    SURI_FN SURI_DETAIL_INLINE Vec<rank> threads() const {
        if constexpr (HasBlock<Kernel>)
            return detail::fixedBlockOf<Kernel>();
        else
            return detail::trailingAxes<rank>(facts_.threads);
    }

    SURI_FN SURI_DETAIL_INLINE Vec<rank> thread() const { return detail::delinearize(threadRank(), threads()); }
    SURI_FN SURI_DETAIL_INLINE int threadRank() const { return alone ? 0 : rank_; }

    SURI_FN SURI_DETAIL_INLINE int threadCount() const {
        return HasBlock<Kernel> ? fixedThreadsOf<Kernel> : facts_.threadCount;
    }

    SURI_FN SURI_DETAIL_INLINE int warpWidth() const { return facts_.warpWidth; }
    SURI_FN SURI_DETAIL_INLINE int lane() const { return threadRank() & (warpWidth() - 1); }
    SURI_FN SURI_DETAIL_INLINE int lanes() const {
        return alone ? 1 : suri::min(threadCount() - (rank_ - lane()), warpWidth());
    }
    SURI_FN SURI_DETAIL_INLINE Index laneOrOwn(Index other) const {
        return other >= 0 && other < lanes() ? other : lane();
    }

    template <Level, int N>
    SURI_FN SURI_DETAIL_INLINE RowNest<CountedWalk, N> nest(Shares<N> const& shares) const {
        return RowNest<CountedWalk, N>{shares, facts_.contiguous};
    }

    SURI_FN SURI_DETAIL_INLINE void* shared() const { return area(TConfig::count); }
    SURI_FN SURI_DETAIL_INLINE void* dynamicArray(int i) const { return area(i); }

    /// Shared memory for an algorithm. Ask for it before the barrier with which that starts.
    template <class T>
    SURI_FN SURI_DETAIL_INLINE T& workspace() const {
        void* memory = nullptr;
        SURI_DETAIL_ON_HOST(memory = scheduler().workspace({sizeof(T), alignof(T)}));
        return *static_cast<T*>(memory);
    }

private:
    SURI_FN SURI_DETAIL_INLINE void* area(int i) const {
        void* memory = nullptr;
        SURI_DETAIL_ON_HOST(memory = facts_.block->shared[i].data());
        return memory;
    }

    BlockFacts const& facts_;
    TConfig const& config_;
    int rank_;
};

template <class Kernel, class TConfig, class... Args>
struct EntryPoint<Cpu, Kernel, TConfig, Args...> {
    using Thread = CpuThread<Kernel, TConfig, Args...>;
    using Accessor = Acc<Thread>;

    static void const* address() {
        static constexpr ParameterType types[] = {parameterTypeOf<Kernel>, parameterTypeOf<TConfig>,
                                                  parameterTypeOf<Args>...};
        static constexpr CpuKernel kernel{runThreads,
                                          setRunningKernel,
                                          sharedNeeds,
                                          sharedConstructor(),
                                          &usageOf<Thread>,
                                          TConfig::rank,
                                          fixedThreadsOf<Kernel>,
                                          sharedIsDynamic<Kernel> ? 0 : sharedBytesOf<Kernel>,
                                          types,
                                          2 + sizeof...(Args)};
        return &kernel;
    }

private:
    /// A small parameter is copied, since the compiler then knows that no store of the kernel changes it.
    template <class T>
    using Held = std::conditional_t<std::is_trivially_copyable_v<T> && sizeof(T) <= 128, T const, T const&>;

    static constexpr auto sharedConstructor() -> void (*)(void*) {
        if constexpr (InitializesShared<Kernel>)
            return constructShared<Kernel>;
        else
            return nullptr;
    }

    static int sharedNeeds(void const* config, SharedArea::Need* needs) {
        if constexpr (TConfig::count > 0)
            for (int i = 0; i < TConfig::count; ++i)
                needs[i] = {static_cast<TConfig const*>(config)->bytesOf(i), TConfig::alignment};
        needs[TConfig::count] = {sharedBytesOf<Kernel>, sharedAlignmentOf<Kernel>};
        return TConfig::count + (HasShared<Kernel> ? 1 : 0);
    }

    static void runThreads(Scheduler& scheduler) { unpack(scheduler, std::index_sequence_for<Args...>{}); }

    template <std::size_t... positions>
    SURI_DETAIL_INLINE static void unpack(Scheduler& scheduler, std::index_sequence<positions...>) {
        void** const parameters = scheduler.grid().parameters;
        loop(scheduler, *static_cast<Kernel const*>(parameters[0]), *static_cast<TConfig const*>(parameters[1]),
             *static_cast<Args const*>(parameters[2 + positions])...);
    }

    // Flattened, so that the kernel is one loop with its switches, and the accessor never exists in memory.
    [[noreturn]] SURI_DETAIL_FLATTEN static void loop(Scheduler& scheduler, Held<Kernel> kernel, Held<TConfig> config,
                                                      Held<Args>... args) {
        CpuGrid const& grid = scheduler.grid();
        Fiber& fiber = scheduler.fiber();
        bool const copies = (detail::mayHaveMutableMember<Kernel>() || ... || detail::mayHaveMutableMember<Args>());
        while (true) {
            ResidentBlock* block = fiber.block;
            BlockFacts const facts{&scheduler,  block,       block->index, grid.config.blocks, grid.config.threads,
                                   block->rank, grid.blocks, grid.threads, grid.warpWidth,     grid.contiguous};
            for (int rank = static_cast<int>(fiber.first); rank < static_cast<int>(fiber.end); ++rank) {
                fiber.rank = Rank{rank};
                Thread const thread{facts, config, rank};
                Accessor const acc{thread};
                OwnCopy<Kernel>{}.of(kernel, copies)(acc, OwnCopy<Args>{}.of(args, copies)...);
            }
            scheduler.finishThreads();
        }
    }
};

} // namespace suri::detail
