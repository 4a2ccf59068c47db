// Which compiler this is, and which of its passes. The only vendor tests outside api/ are here.
#pragma once

#include <suri/core/version.hpp>

#if __cplusplus < 202002L
#error "Suri needs C++20: compile with -std=c++20 or later"
#endif

#if defined(__HIP__) || defined(__HIPCC_RTC__)
#define SURI_DETAIL_AMD_COMPILER
#elif defined(__CUDACC__)
#define SURI_DETAIL_NVIDIA_COMPILER
#endif

// NVRTC and hipRTC: a device pass alone, with no standard header.
#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define SURI_DETAIL_GPU_RTC
#endif

#if defined(SURI_DETAIL_AMD_COMPILER) && defined(__HIP_DEVICE_COMPILE__)
#define SURI_DETAIL_AMD_PASS
#elif defined(SURI_DETAIL_NVIDIA_COMPILER) && defined(__CUDA_ARCH__)
#define SURI_DETAIL_NVIDIA_PASS
#else
#define SURI_DETAIL_HOST_PASS
#endif

// The API whose kernels this file can hold. HIP's NVIDIA platform is nvcc behind HIP's calls.
#if defined(SURI_DETAIL_AMD_COMPILER) || (defined(SURI_DETAIL_NVIDIA_COMPILER) && defined(__HIP_PLATFORM_NVIDIA__))
#define SURI_DETAIL_FILE_API_HIP
#elif defined(SURI_DETAIL_NVIDIA_COMPILER)
#define SURI_DETAIL_FILE_API_CUDA
#endif

/// Marks a function that kernels may call: it is compiled for the host and for the GPU.
#if defined(SURI_DETAIL_AMD_COMPILER)
#define SURI_DETAIL_GPU_COMPILER
#define SURI_FN __attribute__((host)) __attribute__((device))
#elif defined(SURI_DETAIL_NVIDIA_COMPILER)
#define SURI_DETAIL_GPU_COMPILER
#define SURI_FN __host__ __device__
#else
#define SURI_FN
#endif

// nvcc only warns when a SURI_FN function calls host code, and then drops the kernel's code around the call. Likewise
// when one reads or writes a __constant__ or __device__ variable, of which the CPU would get an empty copy.
#if defined(SURI_DETAIL_NVIDIA_COMPILER) && !defined(SURI_DETAIL_GPU_RTC) && !defined(SURI_ALLOW_HOST_CALLS)
#pragma nv_diag_error 20011, 20013, 20014, 20015, 20091, 20092
#endif

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
#define SURI_DETAIL_INLINE __forceinline__
#else
#define SURI_DETAIL_INLINE inline __attribute__((always_inline))
#endif

#if defined(__SANITIZE_THREAD__)
#define SURI_DETAIL_TSAN
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define SURI_DETAIL_TSAN
#endif
#endif

// Inlines all calls of a function. Under a sanitizer that triples the compile time and gains little.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SURI_DETAIL_FLATTEN
#else
#define SURI_DETAIL_FLATTEN __attribute__((flatten))
#endif

// Before version 22.1 clang takes a deduction guide for a host function, unless it is marked.
#if defined(SURI_DETAIL_AMD_COMPILER) && __clang_major__ * 100 + __clang_minor__ < 2201
#define SURI_DETAIL_GUIDE SURI_FN
#else
#define SURI_DETAIL_GUIDE
#endif

// On the host nvcc wraps a SURI_FN lambda in a type that is not trivially copyable, and still passes it to kernels.
#if defined(SURI_DETAIL_NVIDIA_COMPILER) && defined(__CUDACC_EXTENDED_LAMBDA__)
#define SURI_DETAIL_IS_WRAPPED_LAMBDA(T) __nv_is_extended_host_device_lambda_closure_type(T)
#else
#define SURI_DETAIL_IS_WRAPPED_LAMBDA(T) false
#endif

// Lets the next SURI_FN template call a type's members, whether they are for the host, the device or both.
#if defined(SURI_DETAIL_NVIDIA_COMPILER)
#define SURI_DETAIL_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define SURI_DETAIL_EITHER_SIDE
#endif

// An object at namespace scope that both sides may bind a reference to.
#if defined(SURI_DETAIL_NVIDIA_PASS)
#define SURI_DETAIL_CONSTANT [[maybe_unused]] static constexpr __device__
#else
#define SURI_DETAIL_CONSTANT inline constexpr
#endif

#if defined(__CUDACC_RTC__)
#define SURI_DETAIL_MEMCPY ::memcpy
#else
#define SURI_DETAIL_MEMCPY __builtin_memcpy
#endif

// SURI_DETAIL_LIBM is a function of the C maths library, without its header. SURI_DETAIL_ON_HOST hides a statement
// from the device pass, which never runs it: in the CPU's accessor, which that pass would refuse. No kernel's entry
// point may be hidden so.
#if defined(SURI_DETAIL_HOST_PASS)
#define SURI_DETAIL_ON_HOST(...) __VA_ARGS__
#define SURI_DETAIL_LIBM(name) __builtin_##name
#else
#define SURI_DETAIL_ON_HOST(...) static_cast<void>(sizeof((__VA_ARGS__), 0))
#define SURI_DETAIL_LIBM(name) ::name
#endif

/// Stand before a loop, and unroll it on a GPU: wholly, or `count` times. The host's compiler decides for itself.
#if defined(SURI_DETAIL_HOST_PASS)
#define SURI_UNROLL
#define SURI_UNROLL_BY(count)
#else
#define SURI_DETAIL_PRAGMA(text) _Pragma(#text)
#define SURI_UNROLL _Pragma("unroll")
#define SURI_UNROLL_BY(count) SURI_DETAIL_PRAGMA(unroll count)
#endif

// Stands before a loop over axes. At -O2 g++ would leave one of three rounds as it is, and keep its Vecs in memory.
#if defined(SURI_DETAIL_HOST_PASS) && !defined(__clang__)
#define SURI_DETAIL_UNROLL_AXES _Pragma("GCC unroll 8")
#if defined(SURI_DETAIL_NVIDIA_COMPILER)
#pragma nv_diag_suppress 1675 // nvcc does not know the pragma, and hands it on.
#endif
#else
#define SURI_DETAIL_UNROLL_AXES
#endif

// g++ takes a loop with two ways back for two loops only if the ways differ in all that the loop changes, and memory
// counts as one such thing. This changes it on the outer way, without an instruction.
#if defined(SURI_DETAIL_HOST_PASS) && !defined(__clang__)
#define SURI_DETAIL_END_INNER_LOOP asm volatile("" : : : "memory")
#else
#define SURI_DETAIL_END_INNER_LOOP static_cast<void>(0)
#endif

// Hides from nvcc how a 32-bit variable came by its value.
#if defined(SURI_DETAIL_NVIDIA_PASS)
#define SURI_DETAIL_OPAQUE(number) asm("" : "+r"(number))
#else
#define SURI_DETAIL_OPAQUE(number) static_cast<void>(number)
#endif

// Keep what is computed from an integer variable where it stands; the second is for one that all lanes share. AMD's
// compiler lifts every test of a lane out of a kernel's loops, and holds each result in scalar registers until those
// spill.
#if defined(SURI_DETAIL_AMD_PASS) && defined(__OPTIMIZE__)
#define SURI_DETAIL_NO_HOIST(number) asm volatile("" : "+v"(number))
#define SURI_DETAIL_NO_HOIST_UNIFORM(number)                                                                           \
    asm volatile("" : "=s"(number) : "0"(__builtin_amdgcn_readfirstlane(number)))
#else
#define SURI_DETAIL_NO_HOIST(number) static_cast<void>(number)
#define SURI_DETAIL_NO_HOIST_UNIFORM(number) static_cast<void>(number)
#endif
