// Reduce, scan and copyIf in the device's time, beside CUB or rocPRIM: four sizes of element, ragged counts, and
// arrays that start one element past an aligned address.
#include "extents.hpp"
#include "gpu.hpp"
#include "primitives.hpp"

#include <suri/algorithm.hpp>

#include <algorithm>
#include <numeric>

namespace bench::in_graphs {

using suri::Index;

struct Triple {
    SURI_FN friend Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend bool operator==(Triple, Triple) = default;

    int x;
    int y;
    int z;
};

/// Half of the elements are.
struct IsPositive {
    SURI_FN bool operator()(unsigned char value) const { return value < 128; }
    SURI_FN bool operator()(double value) const { return value > 0; }
    SURI_FN bool operator()(float value) const { return value > 0; }
    SURI_FN bool operator()(Triple value) const { return value.x > 0; }
};

/// Small odd numbers around zero, whose sums are exact in any order.
template <class T>
std::vector<T> exactValues(Index count) {
    std::minstd_rand engine{seed()};
    std::vector<T> values(static_cast<std::size_t>(count));
    for (T& value : values) {
        auto const bits = static_cast<int>(engine() >> 8);
        auto const odd = [bits](int shift) { return 2 * (bits >> shift & 7) - 7; };
        if constexpr (std::is_same_v<T, Triple>)
            value = {odd(0), odd(3), odd(6)};
        else
            value = static_cast<T>(odd(0));
    }
    return values;
}

template <class T>
struct Data {
    Data(Index items, Index skipped)
        : count{raggedExtent<1>(items)[0]}, host{exactValues<T>(count)},
          inMemory{suri::alloc<T>(queue(), count + skipped)}, outMemory{suri::alloc<T>(queue(), count + skipped)},
          in{inMemory.subview(skipped, count)}, out{outMemory.subview(skipped, count)} {
        queue().copy(host, in);
    }

    Index count;
    std::vector<T> host;
    Buffer<T> inMemory;
    Buffer<T> outMemory;
    suri::BufferView<Gpu, T> in;
    suri::BufferView<Gpu, T> out;
    Buffer<Index> kept = suri::alloc<Index>(queue(), 1);
};

template <class T>
T plus(T a, T b) {
    return static_cast<T>(a + b);
}

// An algorithm has `bySuri`, `byVendor`, and `expected`: what the output starts with afterwards.

struct Reduce {
    static constexpr char const* name = "Reduce";

    template <class T>
    static void bySuri(Data<T>& data) {
        suri::reduce(queue(), data.in, T{}, suri::plus, data.out.subview(0, 1));
    }

    template <class T>
    static auto byVendor(Data<T>& data, void* temporary, std::size_t& bytes) {
        return primitives::sum(temporary, bytes, data.in.data(), data.out.data(), static_cast<int>(data.count));
    }

    template <class T>
    static std::vector<T> expected(std::vector<T> const& in) {
        return {std::accumulate(in.begin(), in.end(), T{}, plus<T>)};
    }
};

struct Scan {
    static constexpr char const* name = "Scan";

    template <class T>
    static void bySuri(Data<T>& data) {
        suri::inclusiveScan(queue(), data.in, data.out);
    }

    template <class T>
    static auto byVendor(Data<T>& data, void* temporary, std::size_t& bytes) {
        return primitives::inclusiveSum(temporary, bytes, data.in.data(), data.out.data(),
                                        static_cast<int>(data.count));
    }

    template <class T>
    static std::vector<T> expected(std::vector<T> values) {
        std::partial_sum(values.begin(), values.end(), values.begin(), plus<T>);
        return values;
    }
};

struct CopyIf {
    static constexpr char const* name = "copyIf";

    template <class T>
    static void bySuri(Data<T>& data) {
        suri::copyIf(queue(), data.in, data.out, IsPositive{}, data.kept);
    }

    template <class T>
    static auto byVendor(Data<T>& data, void* temporary, std::size_t& bytes) {
        return primitives::copyIf(temporary, bytes, data.in.data(), data.out.data(), data.kept.data(), data.count,
                                  IsPositive{});
    }

    template <class T>
    static std::vector<T> expected(std::vector<T> values) {
        std::erase_if(values, [](T value) { return !IsPositive{}(value); });
        return values;
    }
};

template <class Algorithm, class T>
std::vector<Variant> variantsOf(Index items, Index skipped) {
    auto const data = std::make_shared<Data<T>>(items, skipped);
    auto const expected = std::make_shared<std::vector<T>>(Algorithm::expected(data->host));
    std::size_t bytes = 0;
    checkStatus(Algorithm::byVendor(*data, nullptr, bytes));
    auto const temporary = std::make_shared<Buffer<char>>(suri::alloc<char>(queue(), bytes));

    auto const variant = [=](char const* name, std::function<void()> const& job) {
        auto const check = [=] {
            auto const size = static_cast<Index>(expected->size());
            checkStatus(VENDOR(MemsetAsync)(data->out.data(), 0x55, data->host.size() * sizeof(T), stream()));
            queue().fill(data->kept, -1);
            job();
            return queue().download(data->out.subview(0, size)) == *expected &&
                   (!std::is_same_v<Algorithm, CopyIf> || queue().download(data->kept)[0] == size);
        };
        return Variant{name, graphTimer(repeatsFor(items), job), check};
    };
    return {variant("suri", [data] { Algorithm::bySuri(*data); }), variant(primitives::name, [data, temporary, bytes] {
                std::size_t given = bytes;
                checkStatus(Algorithm::byVendor(*data, temporary->data(), given));
            })};
}

template <class Algorithm, class T>
void addRowsOf(char const* type) {
    constexpr Goal goal{"speed", 0.97, "Algorithms in device time", 1};
    Index const large = 200'000'000 / Index{sizeof(T)};
    for (Index const items : sized<std::vector<Index>>({1'000, 30'000, 300'000, 3'000'000, large}, {20'000}))
        for (Index const skipped : {0, 1})
            addRow(std::string{Algorithm::name} + " in a graph, " + type + ", " + roughly(items) +
                       (skipped > 0 ? ", unaligned" : ""),
                   goal, [items, skipped] { return variantsOf<Algorithm, T>(items, skipped); });
}

template <class Algorithm>
void addAlgorithm() {
    addRowsOf<Algorithm, unsigned char>("u8");
    addRowsOf<Algorithm, float>("f32");
    addRowsOf<Algorithm, double>("f64");
    addRowsOf<Algorithm, Triple>("12 bytes");
}

Rows const added{[] {
    addAlgorithm<Reduce>();
    addAlgorithm<Scan>();
    addAlgorithm<CopyIf>();
}};

} // namespace bench::in_graphs
