// The body of a kernel's second entry point on NVIDIA, for launches whose views are apart.
//
// nvcc moves a load ahead of a store only if both go through `__restrict__` parameters of the entry point itself. So
// this one takes the kernel's parameters as words, each a `__restrict__` pointer, and puts them together again; those
// that are no pointers come to no harm. The host has checked that the views do not overlap (apart_launch.hpp).
//
// `grid.each` gives runs here, which need a grid that covers the extent, and only the kernel knows that extent. So it
// is first called with a `grid.each` that gives nothing and notes the extent; of a plain kernel the compiler leaves no
// more than that. If runs do not cover it, the kernel gets its usual threads instead.
//
// All this would be wrong for a kernel that has a barrier or a fence, writes through some other pointer, calls
// `grid.each` twice, or does anything outside its loop. The compiler itself says whether this one does. The entry point
// reads a sentinel before and after, and writes to shared memory if the two differ. That code vanishes only where
// nothing in between could have changed other memory, and the host never launches an entry point with shared memory.
#pragma once

#include <suri/api/gpu/gpu_thread.hpp>
#include <suri/kernel/apart_config.hpp>

namespace suri::detail {

/// What the threads below learn of a kernel's calls of `grid.each`.
struct EachCalls {
    int count = 0;
    bool covered = true;
};

template <class Base, bool single>
class RunThread : public Base {
public:
    static constexpr bool hasRuns = true;

    __device__ SURI_DETAIL_INLINE RunThread(Base const& base, int length, EachCalls& calls)
        : Base{base}, length_{length}, calls_{calls} {}

    template <int N, int rank>
    __device__ SURI_DETAIL_INLINE Run<N, rank, single> run(Shares<N> const& shares, Vec<rank> const& extent) const {
        calls_.count = suri::min(calls_.count + 1, 2);
        return {shares, extent, length_};
    }

private:
    int length_;
    EachCalls& calls_;
};

template <class Base>
class ProbeThread : public Base {
public:
    static constexpr bool hasRuns = true;

    __device__ SURI_DETAIL_INLINE ProbeThread(Base const& base, int length, EachCalls& calls)
        : Base{base}, length_{length}, calls_{calls} {}

    template <int N, int rank>
    __device__ SURI_DETAIL_INLINE EmptyRun run(Shares<N> const& shares, Vec<rank> const&) const {
        calls_.covered &= detail::runsCover(shares, length_);
        return {};
    }

private:
    int length_;
    EachCalls& calls_;
};

/// Calls the kernel for `thread`, with one parameter of each type of the list taken from `words`. The first is the
/// kernel.
template <class Thread, class Kernel, class... Args>
__device__ SURI_DETAIL_INLINE void callWith(MemberList<>, char* const*, Thread const& thread, Kernel const& kernel,
                                            Args const&... args) {
    kernel(Acc<Thread>{thread}, args...);
}

template <class First, class... Rest, class Thread, class... Rebuilt>
__device__ SURI_DETAIL_INLINE void callWith(MemberList<First, Rest...>, char* const* words, Thread const& thread,
                                            Rebuilt const&... rebuilt) {
    Storage<First> parameter;
    if constexpr (wordsOf<First> > 0)
        memcpy(&parameter, words, sizeof(First));
    detail::callWith(MemberList<Rest...>{}, words + wordsOf<First>, thread, rebuilt..., parameter.get());
}

/// The same word, of which the compiler no longer knows where it may point.
__device__ SURI_DETAIL_INLINE char* unrestricted(char* word) {
    asm("" : "+l"(word));
    return word;
}

/// Says whether the kernel has called `grid.each` at most once.
template <class Kernel, class TConfig, class... Args, class... Words>
__device__ SURI_DETAIL_INLINE bool runApart(ApartConfig<TConfig, Args...> const& config, Words const&... words) {
    using Thread = GpuThread<Kernel, TConfig, Args...>;
    constexpr MemberList<Kernel, Args...> parameters;
    constexpr bool single = takesSingleItems<Kernel, Args...>;
    int const length = single ? 1 : config.runLength;
    TConfig const plain{};
    Thread const thread{plain};
    char* const restricted[] = {words...};

    EachCalls calls;
    if constexpr (!WalksItsExtent<Kernel>) {
        char* const hidden[] = {detail::unrestricted(words)...};
        detail::callWith(parameters, hidden, ProbeThread<Thread>{thread, length, calls});
        if (!calls.covered) [[unlikely]] {
            detail::callWith(parameters, restricted, thread);
            return true;
        }
    }
    detail::callWith(parameters, restricted, RunThread<Thread, single>{thread, length, calls});
    return calls.count < 2;
}

template <class Kernel, class TConfig, class... Args, class... Words>
__device__ SURI_DETAIL_INLINE void runGpuThread(Kernel const&, ApartConfig<TConfig, Args...> const& config,
                                                unsigned char const* sentinel, Words const&... words) {
    FileLanes::followEarlierKernel(config.handover);
    bool usable = false;
    if constexpr ((fitsItsWords<Kernel> && ... && fitsItsWords<Args>)) {
        unsigned char const before = *sentinel;
        usable = detail::runApart<Kernel>(config, words...);
        usable &= *sentinel == before;
    }
    if (!usable) {
        __shared__ char unusable;
        *static_cast<char volatile*>(&unusable) = 1;
    }
}

} // namespace suri::detail
