// The body of a kernel's second entry point on NVIDIA, for launches whose views are apart.
//
// nvcc moves a load ahead of a store only if both go through `__restrict__` parameters of the entry point itself. So
// this one takes the kernel's parameters as words, each a `__restrict__` pointer, and puts them together again; those
// that are no pointers come to no harm. The host has checked that the views do not overlap (apart_launch.hpp).
//
// `grid.each` gives runs here, which need a grid that covers the extent, and only the kernel knows that extent. So it
// is first called with a `grid.each` that gives nothing and notes the extent; of a plain kernel the compiler leaves no
// more than that. It is then called in the form that suits this thread: for a whole run of the usual length, for any
// other run, or with its usual threads if runs do not cover the extent.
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
    RunSpan span;
};

template <class Base, int knownItems>
class RunThread : public Base {
public:
    static constexpr bool hasRuns = true;

    __device__ SURI_DETAIL_INLINE RunThread(Base const& base, EachCalls& calls) : Base{base}, calls_{calls} {}

    template <int N, int rank>
    __device__ SURI_DETAIL_INLINE auto run(Shares<N> const& shares, Vec<rank> const& extent) const {
        calls_.count = suri::min(calls_.count + 1, 2);
        return Run<N, rank, knownItems>{shares, extent, calls_.span};
    }

private:
    EachCalls& calls_;
};

template <class Base>
class ProbeThread : public Base {
public:
    static constexpr bool hasRuns = true;

    __device__ SURI_DETAIL_INLINE ProbeThread(Base const& base, ApartFacts const& facts, EachCalls& calls)
        : Base{base}, facts_{facts}, calls_{calls} {}

    template <int N, int rank>
    __device__ SURI_DETAIL_INLINE EmptyRun run(Shares<N> const& shares, Vec<rank> const&) const {
        calls_.covered &= N == Base::rank;
        for (int axis = 0; axis < N; ++axis)
            calls_.covered &= static_cast<unsigned long>(shares.extent[axis]) <= facts_.reach[3 - N + axis];
        calls_.span = detail::runSpanOf(shares, facts_.runLength);
        return {};
    }

private:
    ApartFacts const& facts_;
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

/// A kernel that lets the next one in early was mostly let in early itself. It then has time to spare before its wait,
/// in which it computes `ready` and so fetches the parameters into the constant cache.
__device__ SURI_DETAIL_INLINE void followEarlierKernel(ApartFacts const& facts, unsigned ready) {
    unsigned const zero = static_cast<unsigned>(facts.runLength) & 0x8000'0000;
    if (facts.handover == Handover::atEnd) {
        FileLanes::waitForEarlierKernel(zero);
    } else {
        FileLanes::waitForEarlierKernel(zero & ready);
        FileLanes::admitNextKernel();
    }
}

/// Says whether the compiler has found it safe.
template <class Kernel, class TConfig, class... Args, class... Words>
__device__ SURI_DETAIL_INLINE bool runApart(ApartConfig<TConfig, Args...> const& config, unsigned char const* sentinel,
                                            Words const&... words) {
    using Thread = GpuThread<Kernel, TConfig, Args...>;
    constexpr MemberList<Kernel, Args...> parameters;
    constexpr int usual = takesSingleItems<Kernel, Args...> ? 1 : usualRunLength;
    constexpr int other = usual == 1 ? 1 : 0; // Single items have no other run, and so need no code for one.
    ApartFacts facts = config;
    facts.runLength = usual == 1 ? 1 : config.runLength;
    TConfig const plain{};
    Thread const thread{plain};
    char* const restricted[] = {words...};
    char* const hidden[] = {detail::unrestricted(words)...};

    EachCalls calls;
    if constexpr (WalksItsExtent<Kernel>)
        detail::callWith(parameters, hidden, ProbeThread<Thread>{thread, facts, calls});
    // A word that is in use would no longer count as `__restrict__`.
    constexpr int unusedWord =
        suri::min((deviceWordsOf<Kernel> + ... + deviceWordsOf<Args>), int{sizeof...(Words)} - 1);
    auto const place = static_cast<unsigned>(Thread::block()[0] * Thread::threads()[0] + Thread::thread()[0]);
    detail::followEarlierKernel(config, static_cast<unsigned>(reinterpret_cast<unsigned long>(hidden[unusedWord])) ^
                                            (WalksItsExtent<Kernel> ? calls.span.items : place));
    unsigned char const before = *sentinel;
    if constexpr (!WalksItsExtent<Kernel>)
        detail::callWith(parameters, hidden, ProbeThread<Thread>{thread, facts, calls});

    if (!WalksItsExtent<Kernel> && !calls.covered) [[unlikely]]
        detail::callWith(parameters, restricted, thread);
    else if (usual > 1 && calls.span.items != usual && calls.span.items > 0)
        detail::callWith(parameters, restricted, RunThread<Thread, other>{thread, calls});
    else if (calls.span.items > 0)
        detail::callWith(parameters, restricted, RunThread<Thread, usual>{thread, calls});
    return *sentinel == before && calls.count < 2;
}

template <class Kernel, class TConfig, class... Args, class... Words>
__device__ SURI_DETAIL_INLINE void runGpuThread(Kernel const&, ApartConfig<TConfig, Args...> const& config,
                                                unsigned char const* sentinel, Words const&... words) {
    bool usable = false;
    if constexpr ((fitsItsWords<Kernel> && ... && fitsItsWords<Args>))
        usable = detail::runApart<Kernel>(config, sentinel, words...);
    if (!usable) {
        __shared__ char unusable;
        *static_cast<char volatile*>(&unusable) = 1;
    }
}

} // namespace suri::detail
