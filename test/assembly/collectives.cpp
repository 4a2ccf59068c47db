// Each collective by Suri and by rocPRIM, in kernels that are otherwise the same. collectives.py compares their
// assembly.

#include <suri/hip.hpp>

#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/warp/warp_reduce.hpp>
#include <rocprim/warp/warp_scan.hpp>

constexpr int threads = 256;

enum class Collective { warpSum, warpScan, blockSum, blockScan };

template <Collective collective>
struct BySuri {
    static constexpr suri::Vec block{threads};

    template <class T>
    SURI_FN void operator()(auto const& acc, T* values) const {
        T& value = values[acc.block.rank()];
        if constexpr (collective == Collective::warpSum)
            value = acc.warp.reduce(value);
        else if constexpr (collective == Collective::warpScan)
            value = acc.warp.inclusiveScan(value);
        else if constexpr (collective == Collective::blockScan)
            value = acc.block.inclusiveScan(value);
        else
            value = acc.block.reduce(value);
    }
};

/// Its block's sum is right in thread 0 alone, and Suri's in every thread.
template <Collective collective, class T>
__global__ __launch_bounds__(threads) void byRocprim(T* values) {
    constexpr unsigned width = suri::detail::AmdLanes::width;
    T& value = values[threadIdx.x];
    T result;
    if constexpr (collective == Collective::warpSum) {
        using Reduce = rocprim::warp_reduce<T, width, true>;
        __shared__ typename Reduce::storage_type storage[threads / width];
        Reduce{}.reduce(value, result, storage[threadIdx.x / width]);
    } else if constexpr (collective == Collective::warpScan) {
        using Scan = rocprim::warp_scan<T, width>;
        __shared__ typename Scan::storage_type storage[threads / width];
        Scan{}.inclusive_scan(value, result, storage[threadIdx.x / width]);
    } else if constexpr (collective == Collective::blockScan) {
        rocprim::block_scan<T, threads>{}.inclusive_scan(value, result);
    } else {
        rocprim::block_reduce<T, threads>{}.reduce(value, result);
    }
    value = result;
}

/// Shuffles by constants, which need no `ds_bpermute` either.
struct ConstantShuffles {
    static constexpr suri::Vec block{threads};

    SURI_FN void operator()(auto const& acc, int* values) const {
        int value = acc.warp.shuffleUp(values[acc.block.rank()], 1);
        value += acc.warp.shuffleDown(value, 1) * acc.warp.shuffle(value, 5);
        for (int mask = 1; mask < 32; mask *= 2)
            value += acc.warp.shuffleXor(value, mask);
        values[acc.block.rank()] = acc.warp.exclusiveScan(value, 0);
    }
};

template <class T, Collective... collectives>
void launchPairs(suri::Queue<suri::Hip> const& queue, T* values) {
    (queue.launch(suri::over(threads), BySuri<collectives>{}, values), ...);
    ((byRocprim<collectives><<<1, threads>>>(values)), ...);
}

void launchAll(suri::Queue<suri::Hip> const& queue, int* ints, float* floats, long* longs, double* doubles) {
    auto const launch = [&queue]<class T>(T* values) {
        using enum Collective;
        launchPairs<T, warpSum, warpScan, blockSum, blockScan>(queue, values);
    };
    launch(ints);
    launch(floats);
    launch(longs);
    launch(doubles);
    queue.launch(suri::over(threads), ConstantShuffles{}, ints);
}
