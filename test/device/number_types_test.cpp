// Numbers other than the usual ones: 16-bit floats, the wide types, and classes that convert.
#include "support/device.hpp"

#include <suri/algorithm.hpp>

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#elif defined(SURI_DETAIL_AMD_COMPILER)
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#endif

#include <cmath>
#include <vector>

namespace suri::test::number_types_test {

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
using Half = __half;
using OtherHalf = __nv_bfloat16;
#elif defined(SURI_DETAIL_AMD_COMPILER)
using Half = hip_bfloat16;
using OtherHalf = __half;
#else
using Half = _Float16;
using OtherHalf = Half;
#endif

struct Quarters {
    SURI_FN explicit operator double() const { return count / 4.0; }

    int count;
};

struct Ticks {
    SURI_FN operator long() const { return count; }

    long count;
};

/// Its sum is not that of the numbers it converts to.
struct Hour {
    SURI_FN Hour(int hour) : value{hour % 12} {}
    SURI_FN operator int() const { return value; }

    int value;
};

template <class Value, class Init>
using Scanned = typename detail::WithInit<Init, Value, Value>::Type;

static_assert(std::is_same_v<detail::WithInit<int, OtherHalf, int>::Type, float>);
static_assert(std::is_same_v<detail::WithInit<int, Ticks, int>::Type, long>);
static_assert(std::is_same_v<detail::WithInit<Half, Half, Half>::Type, Half>);
static_assert(std::is_same_v<detail::WithInit<Ticks, double, Ticks>::Type, Ticks>);
static_assert(std::is_same_v<Scanned<Hour, int>, Hour> && std::is_same_v<Scanned<Half, int>, Half>);
static_assert(std::is_same_v<Scanned<int, __int128_t>, __int128_t>);

TEST_CASE("a literal init truncates no kind of number") {
    Queue const queue{testDevice()};
    CHECK(reduce(queue, queue.upload(std::vector(4099, Half(0.5F))), 0) == 2049.5F);
    CHECK(reduce(queue, queue.upload(std::vector(3, Quarters{1})), 1) == 1.75);

    auto const large = queue.upload(std::vector(3, __uint128_t{1} << 70));
    CHECK((reduce(queue, large, 0) == __uint128_t{3} << 70));
    CHECK(mentions(errorOf([&] { reduce(queue, large, -1); }), "cannot start at -1"));
}

struct ScanHalves {
    SURI_FN void operator()(auto const& acc, View<float> out) const {
        out[acc.block.rank()] = static_cast<float>(acc.block.exclusiveScan(Half(0.5F), 4096.0F));
    }
};

TEST_CASE("a group's scan of 16-bit floats is as wide as a real init") {
    Queue const queue{testDevice()};
    auto out = alloc<float>(queue, 40);
    queue.launch(WorkDiv{1, 40}, ScanHalves{}, out);
    CHECK(queue.download(out)[39] == 4115.5F);
}

template <class T>
void checkNanWins() {
    Queue const queue{testDevice()};
    auto const in = queue.upload(std::vector{T(1.0F), T(NAN), T(9.0F)});
    CHECK(std::isnan(static_cast<float>(reduce(queue, in, T(2.0F), maximum))));
    CHECK(std::isnan(static_cast<float>(minimum(T(1.0F), T(NAN)))));
}

TEST_CASE("a NaN wins among 16-bit floats") {
    checkNanWins<Half>();
}

// No GPU has this type.
#if !defined(SURI_DETAIL_GPU_COMPILER)
TEST_CASE("a long double is not truncated by a literal init, and its NaN wins") {
    Queue const queue{testDevice()};
    CHECK(reduce(queue, queue.upload(std::vector{1.0L, 0x1p-60L}), 0) == 1 + 0x1p-60L);
    checkNanWins<long double>();
}
#endif

TEST_CASE("an algorithm refuses an init that its output's elements cannot hold") {
    Queue const queue{testDevice()};
    auto const values = queue.upload(std::vector{1, 2, 3});
    auto out = queue.upload(std::vector{7, 7, 7});
    CHECK(mentions(errorOf([&] { reduce(queue, values, 0.5, detail::Plus{}, out.subview(0, 1)); }),
                   "is 0.5, which `int` cannot hold"));
    CHECK(mentions(errorOf([&] { exclusiveScan(queue, values, out, 5'000'000'000); }), "is 5000000000,"));
    CHECK(queue.download(out) == std::vector{7, 7, 7});
    exclusiveScan(queue, values, out, 2.0);
    CHECK(queue.download(out) == std::vector{2, 3, 5});
}

} // namespace suri::test::number_types_test
