// Half and BFloat16. The answers come from a table of each format's values, which is built with ldexp.
#include "support/device.hpp"

#include <suri/half.hpp>

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#elif defined(SURI_DETAIL_AMD_COMPILER)
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#endif

#include <algorithm>
#include <cmath>
#include <vector>

namespace suri::test::half_test {

constexpr int count = 1 << 16;

template <class T>
struct Reference {
    static constexpr int fraction = std::is_same_v<T, Half> ? 10 : 7;
    static constexpr int infinity = 0x7fff >> fraction << fraction;

    /// The table ends with the power of two that stands where infinity does.
    Reference() {
        int const least = std::is_same_v<T, Half> ? -24 : -133;
        for (int bits = 0; bits <= infinity; ++bits) {
            int const exponent = std::max(bits >> fraction, 1) - 1;
            table.push_back(std::ldexp(bits - (exponent << fraction), least + exponent));
        }
    }

    double valueOf(int bits) const {
        int const magnitude = bits & 0x7fff;
        double const value = magnitude < infinity ? table[magnitude] : magnitude == infinity ? HUGE_VAL : NAN;
        return bits == magnitude ? value : -value;
    }

    /// `rest` is what a double could not hold of the value.
    int nearest(double value, double rest = 0) const {
        if (std::isnan(value))
            return 0x7fff;
        double const size = std::abs(value);
        int bits =
            std::min(static_cast<int>(std::lower_bound(table.begin(), table.end(), size) - table.begin()), +infinity);
        if (bits > 0) {
            double const middle = (table[bits - 1] + table[bits]) / 2;
            bool const down = rest != 0 ? (rest < 0) != (value < 0) : bits % 2 == 1;
            bits -= size < middle || (size == middle && down) ? 1 : 0;
        }
        return bits | (std::signbit(value) ? 0x8000 : 0);
    }

    std::vector<double> table;
};

template <class T>
SURI_FN T valueAt(Index i) {
    return T::fromBits(static_cast<unsigned short>(i));
}

template <class T>
struct Widen {
    SURI_FN void operator()(Index i) const { out[i] = valueAt<T>(i); }

    View<float> out;
};

template <class T>
struct Narrow {
    SURI_FN void operator()(Index i) const {
        out(i, 0) = static_cast<float>(in[i]);
        out(i, 1) = in[i];
    }

    View<double const> in;
    View<T, 2> out;
};

TEMPLATE_TEST_CASE("every 16-bit float widens exactly, and the reals around each tie narrow to the nearest", "", Half,
                   BFloat16) {
    using T = TestType;
    static_assert(sizeof(T) == 2 && std::is_trivial_v<T> && T{1.5F}.bits() == T{1.5}.bits() && T{3} * T{0.5F} == 1.5F);
    Reference<T> const reference;
    Queue const queue{testDevice()};
    auto wide = alloc<float>(queue, count);
    queue.forEach(count, Widen<T>{wide.view()});
    auto const widened = queue.download(wide);
    int wrong = 0;
    for (int bits = 0; bits < count; ++bits)
        for (float const got : {widened[bits], float{valueAt<T>(bits)}}) {
            double const wanted = reference.valueOf(bits);
            wrong += std::isnan(wanted) ? !std::isnan(got) : got != wanted || std::signbit(got) != std::signbit(wanted);
        }
    CHECK(wrong == 0);

    std::vector<double> reals{HUGE_VAL, -HUGE_VAL, NAN, -NAN, 1e-320, -1e-45, 3e38, -1e30, 1e-30};
    for (int bits = 0; bits < reference.infinity; ++bits) {
        double const tie = (reference.table[bits] + reference.table[bits + 1]) / 2 * (bits % 3 == 0 ? -1 : 1);
        auto const single = static_cast<float>(tie);
        reals.insert(reals.end(), {reference.table[bits], tie, std::nextafter(tie, 0), std::nextafter(tie, 2 * tie),
                                   std::nextafter(single, 0.0F), std::nextafter(single, 2 * single)});
    }
    auto const in = queue.upload(reals);
    auto out = alloc<T>(queue, Vec{in.size(), 2});
    queue.forEach(in.size(), Narrow<T>{in.view(), out.view()});
    auto const narrowed = queue.download(out);
    for (std::size_t i = 0; i < reals.size(); ++i) {
        auto const single = static_cast<float>(reals[i]);
        wrong += narrowed[2 * i].bits() != reference.nearest(single) || T{single}.bits() != narrowed[2 * i].bits();
        wrong += narrowed[2 * i + 1].bits() != reference.nearest(reals[i]);
    }
    CHECK(wrong == 0);
}

/// Every value once. Half of them are near `i`, so that sums cancel and tie.
SURI_FN int partnerOf(Index i, unsigned factor) {
    unsigned const mixed = static_cast<unsigned>(i) * factor >> 16;
    return static_cast<int>(i % 2 == 0 ? mixed : i ^ (mixed & 0x8fff));
}

constexpr int exactResults = 12;
constexpr int results = exactResults + 3;

template <class T>
struct Compute {
    SURI_FN void operator()(Index i) const {
        T const a = valueAt<T>(i);
        T const b = valueAt<T>(partnerOf(i, 0x9e37'79b1));
        T const c = valueAt<T>(partnerOf(i, 0x85eb'ca6b));
        T changed = a;
        changed -= b;
        int const kind = suri::isnan(a) + 2 * suri::isinf(a) + 4 * suri::isfinite(a) + 8 * suri::signbit(a);
        int const order = (a < b) + 2 * (a == b) + 4 * (a >= b);
        T const all[results] = {a + b,          changed,
                                a * b,          a / b,
                                a * b + c,      suri::fma(a, b, c),
                                suri::sqrt(a),  suri::abs(-a),
                                suri::floor(a), suri::nextafter(a, b),
                                kind,           order,
                                suri::exp(a),   suri::tanh(a),
                                suri::pow(a, 3)};
        for (int result = 0; result < results; ++result)
            out(i, result) = all[result];
    }

    View<T, 2> out;
};

TEMPLATE_TEST_CASE("arithmetic on every 16-bit float is rounded once, and its functions are within a unit", "", Half,
                   BFloat16) {
    using T = TestType;
    Reference<T> const reference;
    Queue const queue{testDevice()};
    auto out = alloc<T>(queue, Vec{count, results});
    queue.forEach(count, Compute<T>{out.view()});
    auto const got = queue.download(out);

    auto const sumOf = [&reference](double a, double b) {
        double const rest = std::abs(a) > std::abs(b) ? b - (a + b - a) : a - (a + b - b);
        return reference.nearest(a + b, std::isfinite(rest) ? rest : 0);
    };
    std::vector<int> wrong(results);
    for (int i = 0; i < count; ++i) {
        int const partner = partnerOf(i, 0x9e37'79b1);
        double const a = reference.valueOf(i);
        double const b = reference.valueOf(partner);
        double const c = reference.valueOf(partnerOf(i, 0x85eb'ca6b));
        auto const round = [&reference](double value) { return reference.nearest(value); };
        int const towards = a == 0 ? (b < 0 ? 0x8001 : 1) : i + (std::abs(b) > std::abs(a) && a * b > 0 ? 1 : -1);
        int const wanted[results] = {sumOf(a, b),
                                     sumOf(a, -b),
                                     round(a * b),
                                     round(a / b),
                                     sumOf(reference.valueOf(round(a * b)), c),
                                     sumOf(a * b, c),
                                     round(std::sqrt(a)),
                                     round(std::abs(a)),
                                     round(std::floor(a)),
                                     std::isunordered(a, b) ? 0x7fff
                                     : a == b               ? partner
                                                            : towards,
                                     round((std::isnan(a)   ? 1
                                            : std::isinf(a) ? 2
                                                            : 4) +
                                           (i < 0x8000 ? 0 : 8)),
                                     round(a < b    ? 1
                                           : a == b ? 6
                                           : a > b  ? 4
                                                    : 0),
                                     round(std::exp(a)),
                                     round(std::tanh(a)),
                                     round(a * a * a)};
        for (int result = 0; result < results; ++result)
            wrong[result] +=
                std::abs(got[i * results + result].bits() - wanted[result]) > (result < exactResults ? 0 : 1);
    }
    CHECK(wrong == std::vector<int>(results));
}

static_assert(std::is_same_v<decltype(Half{} * 2.0F), float>);
static_assert(std::is_same_v<decltype(Half{} + BFloat16{}), float>);
static_assert(std::is_same_v<decltype(suri::pow(Half{}, 2)), Half> &&
              std::is_same_v<decltype(suri::max(Half{}, 0)), float>);
static_assert(BFloat16{(1L << 62) + (1L << 54) + 1}.bits() == 0x5e81 &&
              BFloat16{-(1L << 62) - (1L << 54)}.bits() == 0xde80);
static_assert(std::is_same_v<decltype(suri::fmax(BFloat16{}, 1.0F)), float>);

using HalfLimits = std::numeric_limits<Half>;
static_assert(HalfLimits::max() == 65504 && HalfLimits::lowest() == -65504 && HalfLimits::min() == 0x1p-14F);
static_assert(HalfLimits::epsilon() == 0x1p-10F && HalfLimits::denorm_min() == 0x1p-24F);
static_assert(HalfLimits::digits10 == 3 && HalfLimits::max_digits10 == 5 && HalfLimits::min_exponent == -13);
static_assert(HalfLimits::min_exponent10 == -4 && HalfLimits::max_exponent10 == 4 && HalfLimits::round_error() == 0.5F);
using BFloatLimits = std::numeric_limits<BFloat16>;
static_assert(BFloatLimits::max() == 0x1.fep127F && BFloatLimits::epsilon() == 0x1p-7F);
static_assert(BFloatLimits::min_exponent10 == -37 && BFloatLimits::max_exponent10 == 38 && BFloatLimits::digits == 8);

TEST_CASE("16-bit floats convert to and from the vendor's") {
    auto const roundTrip = []<class Vendor, class T>(Vendor, T value) {
        auto const theirs = static_cast<Vendor>(value);
        T const back = theirs;
        return bit_cast<unsigned short>(theirs) == value.bits() && back.bits() == value.bits();
    };
#if defined(SURI_DETAIL_NVIDIA_COMPILER)
    CHECK((roundTrip(__half{}, Half{-0.3F}) && roundTrip(__nv_bfloat16{}, BFloat16{1e30F})));
#elif defined(SURI_DETAIL_AMD_COMPILER)
    CHECK(roundTrip(hip_bfloat16{}, BFloat16{1e30F}));
#else
    CHECK(roundTrip(_Float16{}, Half{-0.3F}));
#endif
}

template <class T>
struct Together {
    static constexpr Vec block{192};

    struct Shared {
        T counts[3];
    };

    SURI_FN void operator()(auto const& acc, View<T const> in, View<T> counts, View<float> out) const {
        int const rank = acc.block.rank();
        auto& own = acc.shared().counts;
        if (rank < 3)
            own[rank] = 0;
        Pack<T, 8> const pack = load<8>(in, 8 * rank);
        bool const flags[2] = {true, rank < 5};
        T const pair[2] = {pack[0], pack[1]};
        auto const sum = acc.block.reduce(pack[0]);
        auto const sums = acc.block.reduce(pack);
        float const all[] = {sum,
                             sums[7],
                             acc.block.reduce(pair)[1] + static_cast<float>(acc.block.reduce(flags)[1]),
                             acc.block.inclusiveScan(pack[0]),
                             acc.block.exclusiveScan(pack[0], 1),
                             acc.block.reduce(T(rank), maximum),
                             acc.warp.shuffleXor(T(rank), 1)};
        static_assert(std::is_same_v<decltype(sum), float const> &&
                      std::is_same_v<decltype(sums), Pack<float, 8> const>);
        suri::atomicAdd(own[rank % 3], 1);
        suri::atomicAdd(counts[rank % 2], 0.5F);
        suri::atomicMin(counts[2], -rank);
        acc.block.sync();
        if (rank == 191) {
            for (int i = 0; i < 7; ++i)
                out[i] = all[i];
            out[7] = own[0] + 2 * own[1] + 4 * own[2];
        }
    }
};

TEMPLATE_TEST_CASE("16-bit floats go through packs, collectives and atomics, and their sums are floats", "", Half,
                   BFloat16) {
    using T = TestType;
    Queue const queue{testDevice()};
    auto counts = queue.upload(std::vector<T>(4));
    auto out = alloc<float>(queue, 8);
    queue.launch(WorkDiv{1, 192}, Together<T>{}, queue.upload(std::vector<T>(8 * 192, 1016)), counts, out);
    CHECK(queue.download(out) == std::vector<float>{195072, 195072, 195077, 195072, 194057, 191, 190, 448});
    CHECK(queue.download(counts) == std::vector<T>{48, 48, -191, 0});
}

} // namespace suri::test::half_test
