// Real symbols for kernels, so that profilers can tell them apart.
#pragma once

#include <suri/api/intrinsics.hpp>

#if defined(SURI_DETAIL_GPU_RTC)
#include <suri/api/gpu/gpu_kernel.hpp>

namespace suri::detail {
template <class Kernel>
struct KernelName;
} // namespace suri::detail
#elif defined(SURI_DETAIL_GPU_COMPILER)
#include <suri/api/gpu/gpu_entry.hpp>
#else
#include <suri/api/api.hpp>
#endif

#if defined(SURI_DETAIL_GPU_COMPILER)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define SURI_DETAIL_NAMED_ENTRY(name, ...)                                                                             \
    template <class SuriConfig, class... SuriArgs>                                                                     \
    __global__ void SURI_DETAIL_LAUNCH_BOUNDS(__VA_ARGS__)                                                             \
        name(__VA_ARGS__ suriKernel, SuriConfig suriConfig, SuriArgs... suriArgs) {                                    \
        ::suri::detail::runGpuThread(suriKernel, suriConfig, suriArgs...);                                             \
    }

#define SURI_DETAIL_ENTRY_ADDRESS(symbol, ...)                                                                         \
    template <class SuriConfig, class... SuriArgs>                                                                     \
    static constexpr auto entry() {                                                                                    \
        void (*const pointer)(__VA_ARGS__, SuriConfig, SuriArgs...) = &::symbol<SuriConfig, SuriArgs...>;              \
        return pointer;                                                                                                \
    }                                                                                                                  \
    /* g++ matches no __restrict__ argument with a pointer's type. Null if two kernels share the name. */              \
    template <class SuriConfig, class... SuriArgs>                                                                     \
    static void const* untypedEntry() {                                                                                \
        if constexpr (requires { reinterpret_cast<void const*>(&::symbol<SuriConfig, SuriArgs...>); })                 \
            return reinterpret_cast<void const*>(&::symbol<SuriConfig, SuriArgs...>);                                  \
        else                                                                                                           \
            return nullptr;                                                                                            \
    }
#else
// Declared all the same, so that a name which is taken is an error without a GPU compiler too.
#define SURI_DETAIL_NAMED_ENTRY(name, ...)                                                                             \
    template <class SuriConfig, class... SuriArgs>                                                                     \
    void name(__VA_ARGS__, SuriConfig, SuriArgs...);
#define SURI_DETAIL_ENTRY_ADDRESS(symbol, ...)
#endif

#define SURI_DETAIL_KERNEL_NAME(symbol, spelled, ...)                                                                  \
    template <>                                                                                                        \
    struct suri::detail::KernelName<__VA_ARGS__> {                                                                     \
        static constexpr char const* text = spelled;                                                                   \
        SURI_DETAIL_ENTRY_ADDRESS(symbol, __VA_ARGS__)                                                                 \
    }

/// Gives the entry point of a kernel the symbol `name`, which errors and logs use too. It stands at global scope,
/// after the kernel and before its first launch. The kernel's type may hold commas. No type, namespace or variable
/// of that scope may have the name.
#define SURI_KERNEL_NAME(name, ...)                                                                                    \
    SURI_DETAIL_NAMED_ENTRY(name, __VA_ARGS__)                                                                         \
    SURI_DETAIL_KERNEL_NAME(name, #name, __VA_ARGS__)

/// The same, with the symbol `scope::name`.
#define SURI_KERNEL_SCOPED_NAME(scope, name, ...)                                                                      \
    namespace scope {                                                                                                  \
    SURI_DETAIL_NAMED_ENTRY(name, __VA_ARGS__)                                                                         \
    }                                                                                                                  \
    SURI_DETAIL_KERNEL_NAME(scope::name, #scope "::" #name, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
