// MFMA on CDNA 3 and WMMA on RDNA 3. Where each element lies is from the formulas of AMD's matrix instruction
// calculator, which lead from an element to its register; Suri's own lead the other way.

#include "device/wave.hpp"
#include "fail.hpp"

#include <bit>
#include <cstring>

namespace hip_on_cpu {

/// A lane's registers. The retargeted code passes each vector in memory.
struct Registers {
    void* d;
    void const* a;
    void const* b;
    void const* c;
};

using Word = std::uint32_t;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define MFMA(name) void name(unsigned site, void* d, void* a, void* b, void* c, Word cbsz, Word abid, Word blgp)
// NOLINTEND(bugprone-macro-parentheses)

MFMA(mfmaOfHalves) DEVICE_CALL("amdgcn.mfma.f32.16x16x16f16");
MFMA(mfmaOfBFloats) DEVICE_CALL("amdgcn.mfma.f32.16x16x16bf16.1k");
MFMA(mfmaOfBytes) DEVICE_CALL("amdgcn.mfma.i32.16x16x32.i8");
MFMA(mfmaOfDoubles) DEVICE_CALL("amdgcn.mfma.f64.16x16x4f64");
void wmmaOfHalves(unsigned site, void* d, void* a, void* b, void* c)
    DEVICE_CALL("amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16");
void wmmaOfBFloats(unsigned site, void* d, void* a, void* b, void* c)
    DEVICE_CALL("amdgcn.wmma.f32.16x16x16.bf16.v8f32.v16i16");
void wmmaOfBytes(unsigned site, void* d, Word aIsSigned, void* a, Word bIsSigned, void* b, void* c, Word clamps)
    DEVICE_CALL("amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32");

namespace {

struct BFloat {
    explicit operator float() const { return std::bit_cast<float>(Word{bits} << 16); }

    std::uint16_t bits;
};

/// A lane, and an element of its registers.
struct Place {
    unsigned lane;
    unsigned element;
};

template <class T>
T elementOf(void const* registers, unsigned element) {
    T value;
    std::memcpy(&value, static_cast<T const*>(registers) + element, sizeof value);
    return value;
}

/// `operandAt(i, k)` is the place of A[i][k] and of B[k][i]; `resultAt(i, j)` that of C[i][j] and D[i][j].
template <class T, class Sum>
void multiply(unsigned site, Registers const& own, unsigned depth, auto operandAt, auto resultAt) {
    Wave const& wave = meet(site, std::bit_cast<std::uint64_t>(&own));
    if (std::popcount(wave.exec) != static_cast<int>(wave.width))
        fail("a matrix instruction is run by part of a wave");
    auto const operand = [&](void const* Registers::* which, unsigned i, unsigned k) {
        Place const place = operandAt(i, k);
        return static_cast<Sum>(
            elementOf<T>(std::bit_cast<Registers const*>(wave.offers[place.lane])->*which, place.element));
    };
    for (unsigned i = 0, j = self->index % 16; i < 16; ++i) {
        if (Place const place = resultAt(i, j); place.lane == self->index) {
            Sum sum = elementOf<Sum>(own.c, place.element);
            for (unsigned k = 0; k < depth; ++k)
                sum += operand(&Registers::a, i, k) * operand(&Registers::b, j, k);
            static_cast<Sum*>(own.d)[place.element] = sum;
        }
    }
    meet(site, 0); // No lane's registers change until all have been read.
}

template <class T, class Sum>
void mfma(unsigned site, Registers const& own, unsigned depth, Word modifiers) {
    if (modifiers != 0)
        fail("MFMA has no broadcasts here");
    multiply<T, Sum>(
        site, own, depth, [each = depth / 4](unsigned i, unsigned k) { return Place{16 * (k / each) + i, k % each}; },
        [](unsigned i, unsigned j) {
            return sizeof(Sum) == 8 ? Place{16 * (i % 4) + j, i / 4} : Place{16 * (i / 4) + j, i % 4};
        });
}

/// Each half of the wave must hold all of A and B. A lane reads the other half's, so that a difference shows.
template <class T, class Sum>
void wmma(unsigned site, Registers const& own) {
    multiply<T, Sum>(
        site, own, 16, [](unsigned i, unsigned k) { return Place{i + (self->index < 16 ? 16 : 0), k}; },
        [](unsigned i, unsigned j) { return Place{16 * (i % 2) + j, i / 2}; });
}

} // namespace

MFMA(mfmaOfHalves) {
    mfma<_Float16, float>(site, {d, a, b, c}, 16, cbsz | abid | blgp);
}

MFMA(mfmaOfBFloats) {
    mfma<BFloat, float>(site, {d, a, b, c}, 16, cbsz | abid | blgp);
}

MFMA(mfmaOfBytes) {
    mfma<std::int8_t, int>(site, {d, a, b, c}, 32, cbsz | abid | blgp);
}

MFMA(mfmaOfDoubles) {
    mfma<double, double>(site, {d, a, b, c}, 4, cbsz | abid | blgp);
}

void wmmaOfHalves(unsigned site, void* d, void* a, void* b, void* c) {
    wmma<_Float16, float>(site, {d, a, b, c});
}

void wmmaOfBFloats(unsigned site, void* d, void* a, void* b, void* c) {
    wmma<BFloat, float>(site, {d, a, b, c});
}

void wmmaOfBytes(unsigned site, void* d, Word aIsSigned, void* a, Word bIsSigned, void* b, void* c, Word clamps) {
    if (aIsSigned == 0 || bIsSigned == 0 || clamps != 0)
        fail("WMMA of bytes is signed and wraps here");
    wmma<std::int8_t, int>(site, {d, a, b, c});
}

} // namespace hip_on_cpu
