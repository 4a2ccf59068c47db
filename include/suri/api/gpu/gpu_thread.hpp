// A GPU thread's place in its launch, for both vendors.
#pragma once

#include <suri/kernel/acc.hpp>
#include <suri/kernel/tree/grid_tree.hpp>
#include <suri/kernel/tree/part_tree.hpp>
#include <suri/support/vec_binding.hpp>

#if defined(SURI_DETAIL_AMD_COMPILER)
#include <suri/api/hip/lanes.hpp>
#else
#include <suri/api/cuda/lanes.hpp>
#endif

namespace suri::detail {

/// `Args` keep the usage of a kernel's overloads apart.
template <class TKernel, class TConfig, class... Args>
class GpuThread {
public:
    using Kernel = TKernel;
    using Lanes = FileLanes;
    template <Level level>
    using Collectives = Tree<level>;
    using PartCollectives = PartTree<Lanes>;

    static constexpr int rank = TConfig::rank;
    static constexpr bool cooperative = Cooperative<Kernel>;
    static constexpr bool onHost = false;
    static constexpr int maxWarpWidth = Lanes::width;
    static constexpr int maxWarps =
        ((HasBlock<Kernel> ? fixedThreadsOf<Kernel> : maxBlockThreads) + Lanes::width - 1) / Lanes::width;

    /// Whether the compiler knows that no warp is partial.
    static constexpr bool fullWarps = HasBlock<Kernel> && fixedThreadsOf<Kernel> % Lanes::width == 0;

    __device__ SURI_DETAIL_INLINE explicit GpuThread(TConfig const& config) : config_{config} {}

    __device__ SURI_DETAIL_INLINE TConfig const& config() const { return config_; }

    __device__ SURI_DETAIL_INLINE static Vec<rank> block() { return axes(blockIdx.z, blockIdx.y, blockIdx.x); }
    __device__ SURI_DETAIL_INLINE static Vec<rank> blocks() { return axes(gridDim.z, gridDim.y, gridDim.x); }
    __device__ SURI_DETAIL_INLINE static Index blockRank() { return linearize(block(), blocks()); }
    __device__ SURI_DETAIL_INLINE static Index blockCount() { return blocks().product(); }

    __device__ SURI_DETAIL_INLINE static Vec<rank> threads() {
        if constexpr (HasBlock<Kernel>)
            return fixedBlockOf<Kernel>();
        else
            return axes(blockDim.z, blockDim.y, blockDim.x);
    }

    __device__ SURI_DETAIL_INLINE static Vec<rank> thread() {
        Vec<rank> const index = axes(threadIdx.z, threadIdx.y, threadIdx.x);
        if constexpr (HasBlock<Kernel>)
            for (int axis = 0; axis < rank; ++axis)
                Lanes::assume(index[axis] < threads()[axis]);
        return index;
    }

    __device__ SURI_DETAIL_INLINE static int threadRank() { return inBlock(linearize(thread(), threads())); }
    __device__ SURI_DETAIL_INLINE static int threadCount() { return inBlock(threads().product()); }

    __device__ SURI_DETAIL_INLINE static int warpWidth() { return Lanes::width; }
    __device__ SURI_DETAIL_INLINE static int lane() { return threadRank() & (Lanes::width - 1); }
    __device__ SURI_DETAIL_INLINE static int warp() { return inWarps(threadRank()); }
    __device__ SURI_DETAIL_INLINE static int warps() { return inWarps(threadCount() + Lanes::width - 1); }
    __device__ SURI_DETAIL_INLINE static bool hasFullWarps() { return (threadCount() & (Lanes::width - 1)) == 0; }

    __device__ SURI_DETAIL_INLINE static int lanes() {
        return fullWarps ? Lanes::width : suri::min(threadCount() - warp() * Lanes::width, +Lanes::width);
    }

    template <Level level>
    using Walk =
        Conditional<level == Level::grid, GridWalk, TileWalk<level == Level::warp ? fullWarps : HasBlock<Kernel>>>;

    template <Level level, int N>
    __device__ SURI_DETAIL_INLINE static FlatNest<Walk<level>, N> nest(Shares<N> const& shares) {
        return FlatNest<Walk<level>, N>{shares};
    }

    /// Which of the two sets of slots the next collective uses.
    __device__ SURI_DETAIL_INLINE int takeBlockTurn() const { return blockTurn_ ^= 1; }
    __device__ SURI_DETAIL_INLINE int takeGridTurn() const { return gridTurn_ ^= 1; }

    /// The block's one T, which no constructor has touched.
    template <class T>
    __device__ SURI_DETAIL_INLINE static T& staticShared() {
        __shared__ Storage<T> storage;
        return storage.get();
    }

    /// Shared memory for an algorithm. Ask for it before the barrier with which that starts.
    template <class T>
    __device__ SURI_DETAIL_INLINE static T& workspace() {
        return staticShared<T>();
    }

    __device__ SURI_DETAIL_INLINE static void* shared() {
        if constexpr (sharedIsDynamic<Kernel>)
            return dynamicBase();
        else
            return &staticShared<typename Kernel::Shared>();
    }

    __device__ SURI_DETAIL_INLINE void* dynamicArray(int i) const {
        // The first array's place is known, which spares a register.
        bool const atBase = i == 0 && !sharedIsDynamic<Kernel>;
        return dynamicBase() + (atBase ? 0 : config_.places[i].offset);
    }

private:
    __device__ SURI_DETAIL_INLINE static Vec<rank> axes(unsigned z, unsigned y, unsigned x) {
        if constexpr (rank == 1)
            return {x};
        else if constexpr (rank == 2)
            return {y, x};
        else
            return {z, y, x};
    }

    /// Knowing the range spares the compiler a sign extension wherever the number becomes an Index.
    __device__ SURI_DETAIL_INLINE static int inBlock(Index number) {
        auto const result = static_cast<int>(number);
        Lanes::assume(static_cast<unsigned>(result) <= maxBlockThreads);
        return result;
    }

    __device__ SURI_DETAIL_INLINE static int inWarps(int threads) {
        return static_cast<int>(static_cast<unsigned>(threads) / Lanes::width);
    }

    __device__ SURI_DETAIL_INLINE static unsigned char* dynamicBase() {
        extern __shared__ __attribute__((aligned(sharedBaseAlignment))) unsigned char suriDynamicShared[];
        constexpr unsigned long alignment = dynamicAlignmentOf<Kernel, TConfig>;
        if constexpr (alignment > sharedBaseAlignment)
            return suriDynamicShared + (0 - reinterpret_cast<unsigned long>(suriDynamicShared)) % alignment;
        else
            return suriDynamicShared;
    }

    TConfig const& config_;
    mutable int blockTurn_ = 1;
    mutable int gridTurn_ = 1;
};

} // namespace suri::detail
