// Whether a file compiles the runtime itself, or links the copy that CMake has built.
//
// The headers that a user's file needs only declare the runtime's functions. Their definitions are in .ipp files, each
// marked SURI_DETAIL_RUNTIME, which either the entry headers or src/ include.
#pragma once

#include <suri/core/macros.hpp>

#include <version>

// A file that was promised the library still compiles its own copy where that one would not do. ThreadSanitizer must
// see the runtime's atomics, or it would report false races; and strings and vectors must have one layout in both.
#if defined(SURI_DETAIL_LINKS_RUNTIME) &&                                                                              \
    ((defined(SURI_DETAIL_TSAN) && !defined(SURI_DETAIL_RUNTIME_HAS_TSAN)) || defined(_GLIBCXX_DEBUG) ||               \
     !defined(_GLIBCXX_USE_CXX11_ABI) || !_GLIBCXX_USE_CXX11_ABI)
#define SURI_DETAIL_UNFIT_FOR_LIBRARY
#endif

#if defined(SURI_DETAIL_BUILDS_RUNTIME)
// Weak, so that a file's own copy wins in a program that has both.
#define SURI_DETAIL_RUNTIME [[gnu::weak]]
#elif defined(SURI_DETAIL_HOST_PASS) && (!defined(SURI_DETAIL_LINKS_RUNTIME) || defined(SURI_DETAIL_UNFIT_FOR_LIBRARY))
#define SURI_DETAIL_HEADER_ONLY
#define SURI_DETAIL_RUNTIME inline
#else
#define SURI_DETAIL_RUNTIME
#endif

// Code between these spends its time in the vendor's calls or runs seldom. Where each file compiles it, g++ does so
// with its quickest passes, which saves a fifth of the file's time. Include standard headers before it, or users would
// get theirs so too.
#if defined(SURI_DETAIL_HEADER_ONLY) && defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__NVCOMPILER)
#if defined(SURI_DETAIL_NVIDIA_COMPILER)
#define SURI_DETAIL_GCC_PRAGMA(...)                                                                                    \
    _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma(#__VA_ARGS__) _Pragma("nv_diagnostic pop")
#else
#define SURI_DETAIL_GCC_PRAGMA(...) _Pragma(#__VA_ARGS__)
#endif
#define SURI_DETAIL_BEGIN_QUICK_TO_COMPILE                                                                             \
    _Pragma("GCC push_options") SURI_DETAIL_GCC_PRAGMA(GCC optimize(                                                   \
        "O1", "no-tree-pta", "no-tree-dse", "no-dse", "no-tree-fre", "no-tree-dominator-opts", "no-thread-jumps",      \
        "no-forward-propagate", "no-ipa-modref", "no-tree-loop-optimize", "no-cprop-registers", "no-if-conversion",    \
        "no-if-conversion2", "no-tree-reassoc", "no-shrink-wrap", "no-move-loop-invariants"))
#define SURI_DETAIL_END_QUICK_TO_COMPILE _Pragma("GCC pop_options")
#else
#define SURI_DETAIL_BEGIN_QUICK_TO_COMPILE
#define SURI_DETAIL_END_QUICK_TO_COMPILE
#endif
