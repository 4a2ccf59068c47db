// Reduce, scan and copyIf beside CUB or rocPRIM, whose temporary storage is sized and allocated beforehand. A figure is
// the time of one call among many in a row, so at small sizes it includes the host's cost of the launches.
#include "gpu.hpp"
#include "primitives.hpp"

#include <suri/algorithm.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bench {
namespace {

using suri::Index;

/// Large inputs are slices of one array of 1 GiB, taken in turn, so that none is found in the cache.
template <class T>
class Data {
public:
    Index const capacity = Index{1} << sized(28, 18);

    static Data& get() {
        static Data data;
        return data;
    }

    void choose(int log2) {
        count = Index{1} << log2;
        offset = 0;
        slices_ = log2 > 20 ? capacity / count : 1;
    }

    void advance() { offset = (offset / count + 1) % slices_ * count; }
    int repeats() const { return count > (1 << 24) ? 3 : count > (1 << 20) ? 16 : 100; }
    int items() const { return static_cast<int>(count); }
    auto in() { return in_.subview(offset, count); }
    auto out() { return out_.subview(offset, count); }
    T const* expectedIn() const { return host_.data() + offset; }

    T const* fetchOut() {
        queue().copy(out(), hostOut_.subview(0, count));
        queue().wait();
        return hostOut_.data();
    }

    Index count = 0;
    Index offset = 0;
    Buffer<T> value = suri::alloc<T>(queue(), 1);
    Buffer<Index> kept = suri::alloc<Index>(queue(), 1);
    Buffer<char> temporary = suri::alloc<char>(queue(), 1 << 24);

private:
    /// Centred on zero, so that half are positive and no sum overflows.
    std::vector<T> centredValues() const {
        auto values = randomValues<T>(capacity, 4);
        for (T& element : values)
            element = std::is_integral_v<T> ? 2 * element - 99 : element - static_cast<T>(0.5);
        return values;
    }

    Index slices_ = 1;
    std::vector<T> host_ = centredValues();
    Buffer<T> in_ = queue().upload(host_);
    Buffer<T> out_ = suri::alloc<T>(queue(), capacity);
    Buffer<T> hostOut_ = suri::allocPinned<T>(queue(), capacity);
};

/// Integers must be exact. A sum of reals that wanders around zero may be off by a little of its typical size.
template <class T>
bool closeTo(T value, double expected, Index terms) {
    return std::abs(static_cast<double>(value) - expected) <= (std::is_integral_v<T> ? 0 : 1e-4 * std::sqrt(terms));
}

struct IsPositive {
    template <class T>
    SURI_FN bool operator()(T value) const {
        return value > 0;
    }
};

/// `bySuri(data)` and `byVendor(data, temporary, bytes)` do the job, and `check(data)` judges it.
template <class T, class BySuri, class ByVendor, class Check>
void addPair(std::string const& name, int log2, double speedUp, BySuri bySuri, ByVendor byVendor, Check check) {
    addRow(name + ", 2^" + std::to_string(log2), speedAtLeast(speedUp), [=] {
        auto& data = Data<T>::get();
        data.choose(log2);
        std::size_t needed = 0;
        checkStatus(byVendor(data, nullptr, needed));
        if (static_cast<Index>(needed) > data.temporary.size())
            data.temporary = suri::alloc<char>(queue(), needed);
        auto const variant = [&](char const* variantName, auto const& call) {
            auto const job = [&data, call] {
                data.advance();
                call();
            };
            return onDevice(variantName, data.repeats(), job, [&data, call, check](auto const&) {
                data.advance();
                queue().fill(data.out(), -1000);
                queue().fill(data.value, -1000);
                queue().fill(data.kept, -1);
                call();
                return check(data);
            });
        };
        return std::vector{variant("suri", [&data, bySuri] { bySuri(data); }),
                           variant(primitives::name, [&data, byVendor] {
                               auto bytes = static_cast<std::size_t>(data.temporary.size());
                               checkStatus(byVendor(data, data.temporary.data(), bytes));
                           })};
    });
}

template <class T>
void addReduce(std::string const& type, int log2) {
    addPair<T>(
        "Reduce, " + type, log2, log2 <= 20 ? 1.5 : 0.99,
        [](Data<T>& data) { suri::reduce(queue(), data.in(), 0, suri::plus, data.value); },
        [](Data<T>& data, void* temporary, std::size_t& bytes) {
            return primitives::sum(temporary, bytes, data.in().data(), data.value.data(), data.items());
        },
        [](Data<T>& data) {
            double const expected = std::accumulate(data.expectedIn(), data.expectedIn() + data.count, 0.0);
            return closeTo(queue().download(data.value)[0], expected, data.count);
        });
}

template <class T>
void addScan(std::string const& type, int log2) {
    addPair<T>(
        "Scan, " + type, log2, log2 <= 20 ? 2 : 1,
        [](Data<T>& data) { suri::inclusiveScan(queue(), data.in(), data.out(), suri::plus); },
        [](Data<T>& data, void* temporary, std::size_t& bytes) {
            return primitives::inclusiveSum(temporary, bytes, data.in().data(), data.out().data(), data.items());
        },
        [](Data<T>& data) {
            T const* const out = data.fetchOut();
            double sum = 0;
            bool right = true;
            for (Index i = 0; i < data.count; ++i)
                right &= closeTo(out[i], sum += data.expectedIn()[i], data.count);
            return right;
        });
}

template <class T>
void addCopyIf(std::string const& type, int log2) {
    addPair<T>(
        "copyIf, " + type, log2, 1,
        [](Data<T>& data) { suri::copyIf(queue(), data.in(), data.out(), IsPositive{}, data.kept); },
        [](Data<T>& data, void* temporary, std::size_t& bytes) {
            return primitives::copyIf(temporary, bytes, data.in().data(), data.out().data(), data.kept.data(),
                                      data.count, IsPositive{});
        },
        [](Data<T>& data) {
            T const* const out = data.fetchOut();
            Index kept = 0;
            bool right = true;
            for (Index i = 0; i < data.count; ++i) {
                bool const keep = IsPositive{}(data.expectedIn()[i]);
                right &= !keep | (out[kept] == data.expectedIn()[i]);
                kept += keep;
            }
            return right && queue().download(data.kept)[0] == kept;
        });
}

void addRows() {
    using Sizes = std::vector<int>;
    for (int const log2 : sized<Sizes>({16, 20, 24, 28}, {12, 18})) {
        addReduce<float>("f32", log2);
        addReduce<int>("i32", log2);
    }
    for (int const log2 : sized<Sizes>({12, 16, 20, 24, 28}, {12, 18})) {
        addScan<float>("f32", log2);
        addScan<int>("i32", log2);
    }
    for (int const log2 : sized<Sizes>({20, 28}, {12, 18}))
        addCopyIf<int>("i32", log2);
}

Rows const added{addRows};

} // namespace
} // namespace bench
