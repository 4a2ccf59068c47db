// The instructions on which AMD's maths library is built, after the ISA guides.

#include "device/wave.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hip_on_cpu {

float reciprocal(float x) DEVICE_CALL("amdgcn.rcp.f32");
float root(float x) DEVICE_CALL("amdgcn.sqrt.f32");
float reciprocalRoot(float x) DEVICE_CALL("amdgcn.rsq.f32");
float powerOfTwo(float x) DEVICE_CALL("amdgcn.exp2.f32");
float logarithm(float x) DEVICE_CALL("amdgcn.log.f32");
double reciprocal(double x) DEVICE_CALL("amdgcn.rcp.f64");
double reciprocalRoot(double x) DEVICE_CALL("amdgcn.rsq.f64");
double segmentOfTwoOverPi(double x, unsigned segment) DEVICE_CALL("amdgcn.trig.preop.f64");

namespace {

/// The instructions for `float` are within one unit in the last place, and know no denormals.
float flushed(float x) {
    return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x;
}

/// Those for `double` are only within 2^29 units.
double estimate(double x) {
    return std::isnormal(x) ? std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) >> 29 << 29) : x;
}

/// A bit of 2 / pi, from 0 after the point. The hardware has 1201.
unsigned bitOfTwoOverPi(unsigned place) {
    static constexpr std::uint64_t words[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
    return place <= 1200 ? words[place / 64] >> (63 - place % 64) & 1 : 0;
}

} // namespace

float reciprocal(float x) {
    return flushed(1 / flushed(x));
}

float root(float x) {
    return std::sqrt(flushed(x));
}

float reciprocalRoot(float x) {
    return static_cast<float>(1 / std::sqrt(double{flushed(x)}));
}

float powerOfTwo(float x) {
    return flushed(std::exp2(flushed(x)));
}

float logarithm(float x) {
    return std::log2(flushed(x));
}

double reciprocal(double x) {
    return estimate(1 / x);
}

double reciprocalRoot(double x) {
    return estimate(1 / std::sqrt(x));
}

/// 53 bits, starting further on for a large `x`, and scaled up for a very large one.
double segmentOfTwoOverPi(double x, unsigned segment) {
    auto const exponent = static_cast<int>(std::bit_cast<std::uint64_t>(x) >> 52 & 0x7ff);
    int const shift = static_cast<int>(segment & 31) * 53 + std::max(exponent - 1077, 0);
    std::uint64_t bits = 0;
    for (int i = 0; i < 53; ++i)
        bits = bits << 1 | bitOfTwoOverPi(shift + i);
    return std::ldexp(static_cast<double>(bits), -53 - shift + (exponent >= 1968 ? 128 : 0));
}

} // namespace hip_on_cpu
