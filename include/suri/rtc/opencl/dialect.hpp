// The portable dialect's words in OpenCL C 1.2.
#pragma once

#include <string_view>

namespace suri::detail {

inline constexpr std::string_view dialectInOpenCl = R"(
#define SURI_KERNEL __kernel
#define SURI_FN
#define SURI_GLOBAL __global
#define SURI_SHARED __local

#define suriGlobalId(axis) ((long)get_global_id(axis))
#define suriGlobalSize(axis) ((long)get_global_size(axis))
#define suriThreadId(axis) ((long)get_local_id(axis))
#define suriBlockSize(axis) ((long)get_local_size(axis))
#define suriBlockId(axis) ((long)get_group_id(axis))
#define suriBlockCount(axis) ((long)get_num_groups(axis))
#define suriBarrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define SURI_DETAIL_ADD(space, T, add) \
    static __attribute__((overloadable, unused)) T suriAtomicAdd(volatile space T* target, T value) { \
        return add(target, value); \
    }

/* OpenCL adds no reals atomically, so their bits are swapped until no other thread has come between. */
#define SURI_DETAIL_ADD_BY_LOOP(space, T, Bits, swap) \
    static __attribute__((overloadable, unused)) T suriAtomicAdd(volatile space T* target, T value) { \
        Bits seen = as_##Bits(*target); \
        Bits expected; \
        do { \
            expected = seen; \
            seen = swap((volatile space Bits*)target, expected, as_##Bits(as_##T(expected) + value)); \
        } while (seen != expected); \
        return as_##T(seen); \
    }

SURI_DETAIL_ADD(__global, int, atomic_add)
SURI_DETAIL_ADD(__local, int, atomic_add)
SURI_DETAIL_ADD(__global, uint, atomic_add)
SURI_DETAIL_ADD(__local, uint, atomic_add)
SURI_DETAIL_ADD_BY_LOOP(__global, float, uint, atomic_cmpxchg)
SURI_DETAIL_ADD_BY_LOOP(__local, float, uint, atomic_cmpxchg)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
SURI_DETAIL_ADD(__global, long, atom_add)
SURI_DETAIL_ADD(__local, long, atom_add)
SURI_DETAIL_ADD(__global, ulong, atom_add)
SURI_DETAIL_ADD(__local, ulong, atom_add)
#ifdef cl_khr_fp64
SURI_DETAIL_ADD_BY_LOOP(__global, double, ulong, atom_cmpxchg)
SURI_DETAIL_ADD_BY_LOOP(__local, double, ulong, atom_cmpxchg)
#endif
#endif
)";

/// OpenCL's `abs` of an integer is unsigned, and its `min`, `max` and `clamp` of a NaN are undefined. These give what
/// the other APIs do. Vectors are no part of the dialect, and keep the driver's functions.
inline constexpr std::string_view portableMathInOpenCl = R"(
#define SURI_DETAIL_OVERLOAD static __attribute__((overloadable, unused))
#define SURI_DETAIL_VECTOR(T, V, AbsV, absolute) \
    SURI_DETAIL_OVERLOAD V suri_min(V a, V b) { return min(a, b); } \
    SURI_DETAIL_OVERLOAD V suri_min(V a, T b) { return min(a, b); } \
    SURI_DETAIL_OVERLOAD V suri_max(V a, V b) { return max(a, b); } \
    SURI_DETAIL_OVERLOAD V suri_max(V a, T b) { return max(a, b); } \
    SURI_DETAIL_OVERLOAD V suri_clamp(V x, V low, V high) { return clamp(x, low, high); } \
    SURI_DETAIL_OVERLOAD V suri_clamp(V x, T low, T high) { return clamp(x, low, high); } \
    SURI_DETAIL_OVERLOAD AbsV suri_abs(V x) { return absolute(x); }
#define SURI_DETAIL_MATH(T, AbsT, absolute) \
    SURI_DETAIL_OVERLOAD T suri_min(T a, T b) { return b < a ? b : a; } \
    SURI_DETAIL_OVERLOAD T suri_max(T a, T b) { return a < b ? b : a; } \
    SURI_DETAIL_OVERLOAD T suri_clamp(T x, T low, T high) { return suri_min(suri_max(x, low), high); } \
    SURI_DETAIL_OVERLOAD T suri_abs(T x) { return (T)absolute(x); } \
    SURI_DETAIL_VECTOR(T, T##2, AbsT##2, absolute) \
    SURI_DETAIL_VECTOR(T, T##3, AbsT##3, absolute) \
    SURI_DETAIL_VECTOR(T, T##4, AbsT##4, absolute) \
    SURI_DETAIL_VECTOR(T, T##8, AbsT##8, absolute) \
    SURI_DETAIL_VECTOR(T, T##16, AbsT##16, absolute)

SURI_DETAIL_MATH(char, uchar, abs)
SURI_DETAIL_MATH(uchar, uchar, abs)
SURI_DETAIL_MATH(short, ushort, abs)
SURI_DETAIL_MATH(ushort, ushort, abs)
SURI_DETAIL_MATH(int, uint, abs)
SURI_DETAIL_MATH(uint, uint, abs)
SURI_DETAIL_MATH(long, ulong, abs)
SURI_DETAIL_MATH(ulong, ulong, abs)
SURI_DETAIL_MATH(float, float, fabs)
#ifdef cl_khr_fp64
SURI_DETAIL_MATH(double, double, fabs)
#endif
)";

} // namespace suri::detail
