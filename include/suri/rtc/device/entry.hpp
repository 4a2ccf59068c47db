// The end of each text that is compiled at run time: the kernel's entry point, and the symbols that describe it.
#pragma once

#include <suri/api/kernel_name.hpp>
#include <suri/kernel/signature.hpp>
#include <suri/rtc/device/facts.hpp>

#if !defined(SURI_DETAIL_GPU_RTC)
#include <suri/api/cpu/cpu_thread.hpp>
#endif

namespace suri {

struct Cuda;
struct Hip;

namespace detail {

template <int count>
struct ArgumentSizes {
    TypeSize sizes[count + 1];
};

/// Void beyond the last.
template <int position, class... Ts>
struct TypeAt : Identity<void> {};
template <int position, class First, class... Rest>
struct TypeAt<position, First, Rest...> : Conditional<position == 0, Identity<First>, TypeAt<position - 1, Rest...>> {};

template <class Kernel, int wantedRank, class... Args>
struct RunTimeEntry {
    static constexpr int rank = HasBlock<Kernel> ? fixedRankOf<Kernel> : wantedRank;
    using TArrays = ArraysOf<Kernel, rank, Args...>;

    template <int position>
    using SuriArgument = typename TypeAt<position, Args...>::Type;

#if defined(__CUDACC_RTC__)
    using TConfig = ConfigOf<Cuda, Kernel, rank, Args...>;
    using Accessor = Acc<GpuThread<Kernel, TConfig, Args...>>;
#elif defined(__HIPCC_RTC__)
    using TConfig = ConfigOf<Hip, Kernel, rank, Args...>;
    using Accessor = Acc<GpuThread<Kernel, TConfig, Args...>>;
#else
    using TConfig = ConfigOf<Cpu, Kernel, rank, Args...>;
    using Accessor = Acc<CpuThread<Kernel, TConfig, Args...>>;
#endif

    // A user's compile error lands here.
    static constexpr bool valid() {
        constexpr bool sized = !requires { &Kernel::dynamicShared; } || HasDynamicShared<Kernel, rank, Args...>;
        constexpr bool called = Takes<Kernel, Accessor, Args...>;
        static_assert(called, "the kernel cannot be called with the argument types of suri::compile: it needs "
                              "SURI_FN void operator()(auto const& acc, ...) const, with a parameter for each");
        static_assert(
            sized || !called,
            "dynamicShared must take the block, as a Vec of the launch's rank, and then the kernel's arguments");
        static_assert(TriviallyCopyable<Kernel> && alignof(Kernel) <= 16,
                      "a kernel must be trivially copyable, and aligned to at most 16 bytes");
        if constexpr (called)
            static_assert(isSame<decltype(someValue<Kernel>()(someValue<Accessor>(), someValue<Args>()...)), void>,
                          "a kernel returns void: write results to a buffer");
        return validMembers<false, Kernel>() && called && sized;
    }

    static constexpr EntryFacts facts() {
        EntryFacts result{kernelTraitsOf<Kernel, rank, Args...>()};
        if constexpr (named)
            for (unsigned i = 0; i + 1 < sizeof result.name && KernelName<Kernel>::text[i] != 0; ++i)
                result.name[i] = KernelName<Kernel>::text[i];
        return result;
    }

    static constexpr ArgumentSizes<sizeof...(Args)> argumentSizes() { return {{typeSizeOf<Args>()...}}; }

#if defined(SURI_DETAIL_GPU_RTC)
    /// The same function as ahead of time.
    static constexpr auto address() {
        if constexpr (!valid())
            return nullptr;
        else if constexpr (named)
            return KernelName<Kernel>::template entry<TConfig, Args...>();
        else
            return &gpuKernel<Kernel, TConfig, Args...>;
    }
#else
    static void const* address() {
        if constexpr (valid())
            return EntryPoint<Cpu, Kernel, TConfig, Args...>::address();
        else
            return nullptr;
    }
#endif

private:
    static constexpr bool named = requires { KernelName<Kernel>::text; };
};

/// The object of a kernel that was named by its type alone.
template <class Kernel>
constexpr Kernel defaultKernel() {
    static_assert(__is_empty(Kernel) || !__is_trivially_constructible(Kernel),
                  "the kernel has data members: give their values after its name, as in Scale{2.0f}");
    return Kernel{};
}

} // namespace detail
} // namespace suri

#if defined(SURI_DETAIL_GPU_RTC)
#define SURI_DETAIL_EXPORT __device__ __attribute__((used))
#else
#define SURI_DETAIL_EXPORT __attribute__((used, visibility("default")))
#endif

#if defined(__CUDACC_RTC__)
// NVRTC is asked for the kernel by an expression.
#define SURI_DETAIL_EXPORT_ADDRESS
#elif defined(__HIPCC_RTC__)
#define SURI_DETAIL_EXPORT_ADDRESS auto suriAddress = SuriEntry::address();
#else
#define SURI_DETAIL_EXPORT_ADDRESS                                                                                     \
    SURI_DETAIL_EXPORT void const* suriAddress() {                                                                     \
        return SuriEntry::address();                                                                                   \
    }
#endif

/// Follows the definitions of `SuriEntry`, a RunTimeEntry, and of `suriObject`, the function object.
/// The assertion completes the class here: in a device variable's initialiser Clang would overlook `dynamicShared`.
#define SURI_DETAIL_EXPORT_KERNEL                                                                                      \
    static_assert(SuriEntry::rank > 0);                                                                                \
    extern "C" {                                                                                                       \
    SURI_DETAIL_EXPORT auto suriFacts = SuriEntry::facts();                                                            \
    SURI_DETAIL_EXPORT auto suriArguments = SuriEntry::argumentSizes();                                                \
    SURI_DETAIL_EXPORT auto suriKernel = suriObject;                                                                   \
    SURI_DETAIL_EXPORT_ADDRESS                                                                                         \
    }
