// What a warp, a block and a grid have in common: the collectives.
//
// A `Thread` is what an API supplies: this thread's place in the launch, its walks, its shared memory, and
// `Collectives<level>`. GpuThread and CpuThread are the two.
#pragma once

#include <suri/kernel/config.hpp>
#include <suri/kernel/each.hpp>
#include <suri/kernel/usage.hpp>

namespace suri::detail {

enum class Level { warp, block, grid };

/// Defined by <suri/cooperative.hpp>.
template <class Thread>
struct GridBarrier;

template <class Thread>
concept PartOfWarp = requires { typename Thread::Whole; };

/// Every thread of the group must reach each collective, from the same line. Values are combined in rank order, so
/// the operation need only be associative. The collectives of a block and a grid order memory as `sync` does.
template <class Thread, Level level>
class Group {
    using Count = Conditional<level == Level::grid, Index, int>;

public:
    SURI_FN SURI_DETAIL_INLINE explicit Group(Thread const& thread) : thread_{thread} {}

    /// Waits for the whole group. Afterwards each of its threads sees what the others wrote before.
    SURI_FN SURI_DETAIL_INLINE void sync(SourceLine where = {}) const {
        if constexpr (usable<int, Plus>())
            Collectives::sync(thread_, where);
    }

    /// All values combined, in every thread. A sum of bool is an int, and one of 16-bit floats a float.
    template <class Value, class Op = Plus, class T = Combined<Value, Op>>
    SURI_FN SURI_DETAIL_INLINE T reduce(Value value, Op op = {}, SourceLine where = {}) const {
        noteSlots<T>();
        if constexpr (usable<T, Op>())
            return Collectives::reduce(thread_, static_cast<T>(value), op, where);
        else
            return value;
    }

    /// The same for each element of an array.
    template <class T, decltype(sizeof 0) length, class Op = Plus>
    SURI_FN SURI_DETAIL_INLINE auto reduce(T const (&values)[length], Op op = {}, SourceLine where = {}) const {
        using Element = Combined<T, Op>;
        using Values = Pack<Element, static_cast<int>(length)>;
        Storage<Values> own;
        SURI_UNROLL
        for (unsigned i = 0; i < length; ++i)
            detail::assign(own.get()[i], static_cast<Element>(values[i]));
        return reduce(
            own.get(), [op](Values const& a, Values const& b) { return detail::elementwise(a, b, op); }, where);
    }

    /// The values up to this thread's own, combined.
    template <class Value, class Op = Plus, class T = Combined<Value, Op>>
    SURI_FN SURI_DETAIL_INLINE T inclusiveScan(Value value, Op op = {}, SourceLine where = {}) const {
        noteSlots<T>();
        if constexpr (usable<T, Op>())
            return Collectives::inclusiveScan(thread_, static_cast<T>(value), op, where);
        else
            return value;
    }

    /// `init` and the values before this thread's own, combined. Numbers of two types are combined in the wider.
    template <class Value, class Init = Value, class Op = Plus,
              class T = Combined<typename WithInit<Init, Value, Value>::Type, Op>>
    SURI_FN SURI_DETAIL_INLINE T exclusiveScan(Value value, Init init, Op op = {}, SourceLine where = {}) const {
        noteSlots<T>();
        if constexpr (usable<T, Op>())
            return Collectives::exclusiveScan(thread_, static_cast<T>(value), static_cast<T>(init), op, where);
        else
            return value;
    }

    /// The value of the thread whose rank is `source`, which all threads must give alike.
    template <class T>
    SURI_FN SURI_DETAIL_INLINE T broadcast(T value, Index source, SourceLine where = {}) const {
        if constexpr (level == Level::block)
            noteSlots<T>();
        if constexpr (usable<T, Nothing>())
            return Collectives::broadcast(thread_, value, saturate(source), where);
        else
            return value;
    }

    /// How many threads gave true.
    SURI_FN SURI_DETAIL_INLINE Count count(bool predicate, SourceLine where = {}) const {
        if constexpr (level == Level::grid)
            noteSlots<int>();
        if constexpr (usable<int, Plus>())
            return Collectives::count(thread_, predicate, where);
        else
            return 0;
    }

    SURI_FN SURI_DETAIL_INLINE bool any(bool predicate, SourceLine where = {}) const {
        return count(predicate, where) != 0;
    }

    SURI_FN SURI_DETAIL_INLINE bool all(bool predicate, SourceLine where = {}) const {
        return count(!predicate, where) == 0;
    }

    /// For Suri's own code, which asks the thread so as to leave no note of its usage.
    SURI_FN SURI_DETAIL_INLINE static Thread const& threadOf(Group const& group) { return group.thread_; }

protected:
    using Collectives = typename Thread::template Collectives<level>;

    /// `walk` is the level whose kind of loop suits the members.
    template <Level walk = level, IndexSpace TExtent, int N>
    SURI_FN SURI_DETAIL_INLINE auto share(TExtent const& extent, Membership<N> const& group) const {
        return detail::shareOut(
            extent, group, [this](auto const& shares, auto const&) { return thread_.template nest<walk>(shares); });
    }

    Conditional<PartOfWarp<Thread>, Thread, Thread const&> thread_;

private:
    template <class T>
    SURI_FN SURI_DETAIL_INLINE static void noteSlots() {
        if constexpr (level != Level::warp && TriviallyCopyable<T>)
            detail::noteCollective<Thread, T>();
    }

    // A user's compile error lands here. Saying false keeps a flood of others from following it.
    template <class T, class Op>
    SURI_FN static constexpr bool usable() {
        constexpr bool allowed = level != Level::grid || Thread::cooperative;
        constexpr bool included = level != Level::grid || requires { sizeof(GridBarrier<Thread>); };
        constexpr bool small = level == Level::warp || sizeof(T) <= maxCollectiveBytes;
        constexpr bool combines = isSame<Op, Nothing> || Combines<Op, T>;
        static_assert(allowed, "the grid's collectives need static constexpr bool cooperative = true; in the kernel");
        static_assert(included || !allowed, "the grid's collectives need #include <suri/cooperative.hpp>");
        static_assert(TriviallyCopyable<T>, "a collective's value must be trivially copyable");
        static_assert(small, "a collective of a block or a grid takes a value of at most 1024 bytes");
        static_assert(combines, "a collective's operation must take two values and give one of their type");
        return allowed && included && TriviallyCopyable<T> && small && combines;
    }
};

} // namespace suri::detail
