// Sorts in the device's time, beside CUB's. Each repeat of a graph has its own array, which is shuffled again before
// the graph is timed. CUB's radix sort may leave its result in its second buffer.
#include "cub.hpp"

#include <suri/algorithm.hpp>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace bench::sorts {

using suri::Index;
using suri::View;

struct Greater {
    template <class T>
    SURI_FN bool operator()(T a, T b) const {
        return a > b;
    }
};

template <class Key>
struct RandomKey {
    SURI_FN Key operator()(Index repeat, Index i) const {
        unsigned long const random = scrambled(i, seed + static_cast<unsigned>(repeat)) >> (64 - bits);
        if constexpr (std::is_floating_point_v<Key>)
            return static_cast<Key>(static_cast<int>(random)) / 1024;
        else
            return static_cast<Key>(random);
    }

    unsigned seed;
    int bits;
};

template <class Key>
struct Shuffle {
    SURI_FN void operator()(suri::Vec<2> const& at) const {
        keys[at] = keyOf(at[0], at[1]);
        if (!values.empty())
            values[at] = static_cast<int>(at[1]);
    }

    View<Key, 2> keys;
    View<int, 2> values;
    RandomKey<Key> keyOf;
};

/// Adds to `sums[0]` if two neighbours are out of order or a value has left its key, and to `sums[1]` what tells the
/// keys from the given ones.
template <class Key>
__global__ void inspect(Key const* keys, int const* values, Index count, bool descending, RandomKey<Key> keyOf,
                        unsigned long long* sums) {
    auto const hashOf = [](Key key) { return scrambled(static_cast<Index>(key), 0); };
    unsigned long long difference = 0;
    for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        bool wrong = i > 0 && (descending ? keys[i - 1] < keys[i] : keys[i] < keys[i - 1]);
        if (values != nullptr)
            wrong |= keyOf(0, values[i]) != keys[i] || (i > 0 && keys[i - 1] == keys[i] && values[i - 1] >= values[i]);
        if (wrong)
            atomicAdd(sums, 1);
        difference += hashOf(keys[i]) - hashOf(keyOf(0, i));
    }
    atomicAdd(sums + 1, difference);
}

template <class Key, bool pairs>
struct Data {
    /// Where a sort has left its result.
    struct Result {
        Key const* keys;
        int const* values;
    };

    Data(Index items, int bits)
        : count{items}, repeats{sized(static_cast<int>(suri::clamp(4'000'000 / items, 1, 30)), 1)}, keyOf{seed(), bits},
          keys{suri::alloc<Key>(queue(), suri::Vec{repeats + 1, suri::ceilDiv(count, 64) * 64})},
          values{suri::alloc<int>(queue(), suri::Vec{pairs ? repeats + 1 : 0, keys.extent(1)})} {}

    /// The row after the repeats is CUB's second buffer.
    auto keysOf(int repeat) { return suri::slice<0>(keys, repeat).subview(0, count); }
    auto valuesOf(int repeat) { return suri::slice<0>(values, repeat).subview(0, count); }
    Result inPlace(int repeat) { return {keysOf(repeat).data(), pairs ? valuesOf(repeat).data() : nullptr}; }

    void shuffle() { queue().forEach(suri::Vec{repeats, count}, Shuffle<Key>{keys.view(), values.view(), keyOf}); }

    bool isSorted(Result const& result, bool descending) const {
        auto sums = queue().upload(std::vector<unsigned long long>(2));
        inspect<<<256, 256, 0, stream()>>>(result.keys, result.values, count, descending, keyOf, sums.data());
        return queue().download(sums) == std::vector<unsigned long long>(2);
    }

    Index count;
    int repeats;
    RandomKey<Key> keyOf;
    Buffer<Key, 2> keys;
    Buffer<int, 2> values;
};

/// `sort(repeat)` gives a Result.
template <class TData, class Sort>
Variant variantOf(char const* name, std::shared_ptr<TData> const& data, bool descending, Sort const& sort) {
    data->shuffle();
    sort(0); // Loads the kernels.
    GraphExec const graph = captureGraph([&] {
        for (int repeat = 0; repeat < data->repeats; ++repeat)
            sort(repeat);
    });
    auto const run = [data, graph] {
        data->shuffle();
        data->shuffle(); // Keeps the device busy while the graph is being queued.
        auto const start = queue().record();
        checkStatus(cudaGraphLaunch(graph.get(), stream()));
        return queue().record().secondsSince(start) / data->repeats;
    };
    return {name, run, [data, descending, sort] {
                data->shuffle();
                return data->isSorted(sort(0), descending);
            }};
}

template <class Key, bool pairs, class... Less>
Variant bySuri(std::shared_ptr<Data<Key, pairs>> const& data, Less... less) {
    return variantOf("suri", data, sizeof...(less) > 0, [data, less...](int repeat) {
        if constexpr (pairs)
            suri::sortByKey(queue(), data->keysOf(repeat), data->valuesOf(repeat), less...);
        else
            suri::sort(queue(), data->keysOf(repeat), less...);
        return data->inPlace(repeat);
    });
}

template <class Key, bool pairs>
std::vector<Variant> radixVariants(Index count, int bits) {
    auto const data = std::make_shared<Data<Key, pairs>>(count, bits);
    struct Buffers {
        cub::DoubleBuffer<Key> keys;
        cub::DoubleBuffer<int> values;
    };
    auto const buffers = std::make_shared<Buffers>();
    auto const job = withTemporary([buffers, items = static_cast<int>(count)](void* temporary, std::size_t& bytes) {
        if constexpr (pairs)
            return cub::DeviceRadixSort::SortPairs(temporary, bytes, buffers->keys, buffers->values, items, 0,
                                                   8 * sizeof(Key), stream());
        else
            return cub::DeviceRadixSort::SortKeys(temporary, bytes, buffers->keys, items, 0, 8 * sizeof(Key), stream());
    });
    return {bySuri(data), variantOf("CUB", data, false, [data, buffers, job](int repeat) {
                buffers->keys = {data->keysOf(repeat).data(), data->keysOf(data->repeats).data()};
                if constexpr (pairs)
                    buffers->values = {data->valuesOf(repeat).data(), data->valuesOf(data->repeats).data()};
                job();
                return typename Data<Key, pairs>::Result{buffers->keys.Current(), buffers->values.Current()};
            })};
}

template <class Key, bool pairs>
std::vector<Variant> mergeVariants(Index count, int bits) {
    auto const data = std::make_shared<Data<Key, pairs>>(count, bits);
    auto const current = std::make_shared<int>(0);
    auto const job =
        withTemporary([data, current, items = static_cast<int>(count)](void* temporary, std::size_t& bytes) {
            Key* const keys = data->keysOf(*current).data();
            if constexpr (pairs)
                return cub::DeviceMergeSort::StableSortPairs(temporary, bytes, keys, data->valuesOf(*current).data(),
                                                             items, Greater{}, stream());
            else
                return cub::DeviceMergeSort::StableSortKeys(temporary, bytes, keys, items, Greater{}, stream());
        });
    return {bySuri(data, Greater{}), variantOf("CUB", data, true, [data, current, job](int repeat) {
                *current = repeat;
                job();
                return data->inPlace(repeat);
            })};
}

void addRowsOf(std::string const& name, std::vector<Variant> (*variants)(Index, int), int bits, double bound,
               std::vector<int> const& exponents) {
    for (int const exponent : sized(exponents, {exponents[0]}))
        addRow("Sort, " + name + ", " + powerOfTwo(exponent), speedAtLeast(bound),
               [variants, bits, exponent] { return variants(raggedBelow(exponent), bits); });
}

template <bool pairs>
void addWords(char const* name) {
    addRowsOf(name, radixVariants<unsigned, pairs>, 32, 1.6, {14, 15, 16});
    addRowsOf(name, radixVariants<unsigned, pairs>, 32, 1.1, {18, 19, 20});
    addRowsOf(name, radixVariants<unsigned, pairs>, 32, 0.97, {10, 12, 22, 24, 27});
}

Rows const added{[] {
    addWords<false>("u32");
    addWords<true>("u32 pairs");
    addRowsOf("f32", radixVariants<float, false>, 32, 0.97, {16, 24});
    addRowsOf("u64", radixVariants<unsigned long, false>, 64, 0.97, {16, 24, 27});
    addRowsOf("u64 pairs", radixVariants<unsigned long, true>, 64, 0.97, {24, 27});
    addRowsOf("u32 below 2^20", radixVariants<unsigned, false>, 20, 1.2, {24});
    addRowsOf("u32 by comparison", mergeVariants<unsigned, false>, 32, 0.95, {12, 16, 20, 24});
    addRowsOf("u32 pairs by comparison", mergeVariants<unsigned, true>, 32, 0.95, {16, 20, 24});
    addRowsOf("u64 by comparison", mergeVariants<unsigned long, false>, 64, 0.95, {16, 24});
}};

} // namespace bench::sorts
