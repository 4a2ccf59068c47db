// Where in a parameter its addresses lie, found from its type. That works for views, for aggregates of views and
// numbers, and for nvcc's lambdas that capture those. Of any other type with room for an address nothing is known.
#pragma once

#include <suri/core/strided_view.hpp>

namespace suri::detail {

/// A View or StridedView, or with a rank of 0 an integer that is wide enough to be an address.
struct AddressSlot {
    int word; ///< Of the address. A view's strides come before it, and its extent after.
    int rank;
    int strides; ///< Those that it stores.
    int elementBytes;
    bool readOnly;
};

struct AddressSlots {
    static constexpr int capacity = 64;

    void add(AddressSlot slot) {
        if (count < capacity)
            list[count] = slot;
        ++count;
    }

    AddressSlot list[capacity];
    int count = 0; ///< Those past the capacity are lost.
};

template <class T>
concept WideInteger = Integer<T> && sizeof(T) == 8;

/// An aggregate may be packed, so its alignment tells nothing.
template <class T>
concept WithoutAddress = sizeof(T) < sizeof(void*) || Real<T> || isVec<T> || isBox<T> ||
                         (alignof(T) < alignof(void*) && (!__is_aggregate(T) || __is_union(T)));

template <class T, class Leaf>
constexpr bool isMadeOfLeaves();

/// Initialises any member that holds no address, or is a signed integer.
struct NumberLeaf;

/// An `Index` is taken for a number, and a `uintptr_t` is not.
template <class T>
concept NumberMember = WithoutAddress<T> || (Integer<T> && !Unsigned<T>);

/// A kernel cannot find an address in such an element.
template <class T>
constexpr bool isPlainElement() {
    if constexpr (NumberMember<T>)
        return true;
    else
        return detail::isMadeOfLeaves<T, NumberLeaf>();
}

template <class T>
concept PlainView = (isView<T> || isStridedView<T>) && detail::isPlainElement<RemoveCvref<typename T::Element>>();

/// The braces of such a member are left out, so that its own members take the initialisers.
template <class T>
concept OpenAggregate = __is_aggregate(T) && !__is_union(T) && !WithoutAddress<T>;

struct NumberLeaf {
    template <NumberMember T>
    operator T() &&;

private:
    /// If it were deleted, Clang would go on to the first member of a union.
    template <class T>
        requires(!NumberMember<T> && !OpenAggregate<T>)
    operator T() &&;
};

template <class T>
concept MarkedMember = WithoutAddress<T> || WideInteger<T> || PlainView<T>;

/// Initialises a member that holds no address, a wide integer or a view. The last two get a mark by which they can be
/// found in the object, and a slot.
struct MarkingLeaf {
    static constexpr unsigned long firstMark = 0x7ea1'5107'0000'0000;

    template <MarkedMember T>
    operator T() && {
        Storage<T> member{};
        unsigned long const mark = firstMark + static_cast<unsigned long>(found->count);
        if constexpr (EitherView<T>) {
            using Element = typename T::Element;
            constexpr int strides = isView<T> ? T::rank - 1 : T::rank;
            found->add({0, T::rank, strides, sizeof(Element), isSame<Element, Element const>});
            __builtin_memcpy(member.bytes + strides * sizeof mark, &mark, sizeof mark);
        } else if constexpr (WideInteger<T>) {
            found->add({});
            __builtin_memcpy(member.bytes, &mark, sizeof mark);
        }
        return member.get();
    }

    AddressSlots* found = nullptr;

private:
    template <class T>
        requires(!MarkedMember<T> && !OpenAggregate<T>)
    operator T() &&;
};

/// The longest list of leaves that the aggregate T takes, up to some hundred.
template <class T, class... Found, class First, class... Step>
constexpr auto leavesOf(MemberList<Found...> found, MemberList<First, Step...>) {
    if constexpr (sizeof...(Found) < 128 && MadeOf<T, Found..., First, Step...>)
        return detail::leavesOf<T>(MemberList<Found..., First, Step...>{},
                                   MemberList<First, First, Step..., Step...>{});
    else if constexpr (sizeof...(Step) > 0)
        return detail::leavesOf<T>(found, MemberList<First>{});
    else
        return found;
}

template <class T, class Leaf>
using LeavesOf = decltype(detail::leavesOf<T>(MemberList<>{}, MemberList<Leaf>{}));

template <class T, class Leaf>
constexpr bool isMadeOfLeaves() {
    if constexpr (OpenAggregate<T>)
        return []<class... Leaves>(MemberList<Leaves...>) { return MadeOfJust<T, Leaves...>; }(LeavesOf<T, Leaf>{});
    else
        return false;
}

/// On the host nvcc puts a template in place of a SURI_FN lambda. Its last arguments are the types of the captures,
/// which are also its first members.
template <class T>
struct CapturesOf {};

template <template <bool, bool, bool, class, class, class...> class Wrapper, bool a, bool b, bool c, class Tag,
          class Call, class... Captures>
struct CapturesOf<Wrapper<a, b, c, Tag, Call, Captures...>> : Identity<MemberList<RemoveCvref<Captures>...>> {};

/// A lambda counts, since nvcc's own pass over the host's code sees no captures. `findAddresses` has the last word.
template <class T>
constexpr bool hasKnownAddresses() {
    if constexpr (SURI_DETAIL_IS_WRAPPED_LAMBDA(T) || MarkedMember<T>)
        return true;
    else
        return detail::isMadeOfLeaves<T, MarkingLeaf>();
}

template <class T>
bool findAddresses(int firstWord, AddressSlots& found);

template <class... Captures>
bool findAddressesInCaptures(MemberList<Captures...>, [[maybe_unused]] int firstWord,
                             [[maybe_unused]] AddressSlots& found) {
    [[maybe_unused]] Index offset = 0;
    return ([&offset, firstWord, &found]<class Capture>(Identity<Capture>) {
        Index const start = roundUp(offset, alignof(Capture));
        offset = start + Index{sizeof(Capture)}; // NOLINT(bugprone-sizeof-expression): it may be a pointer.
        return !SURI_DETAIL_IS_WRAPPED_LAMBDA(Capture) &&
               detail::findAddresses<Capture>(firstWord + static_cast<int>(start / 8), found);
    }(Identity<Captures>{}) &&
            ...);
}

template <class T>
struct Holder {
    T member;
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"

/// Makes a T with marks in it, and looks where they have come to lie.
template <class T, class... Leaves>
bool findMarks(MemberList<Leaves...>, int firstWord, AddressSlots& found) {
    int const first = found.count;
    Holder<T> const marked{Leaves{&found}...};
    if (found.count > AddressSlots::capacity || (found.count > first && alignof(T) < alignof(void*)))
        return false;
    // Each mark must be there just once: a bit-field may have cut one, and padding may hold a stale one.
    for (int slot = first; slot < found.count; ++slot) {
        int places = 0;
        for (int word = 0; word < static_cast<int>(sizeof(T) / 8); ++word) {
            unsigned long const mark = MarkingLeaf::firstMark + static_cast<unsigned long>(slot);
            if (__builtin_memcmp(reinterpret_cast<char const*>(&marked) + word * 8, &mark, sizeof mark) == 0) {
                found.list[slot].word = firstWord + word;
                ++places;
            }
        }
        if (places != 1)
            return false;
    }
    return true;
}

#pragma GCC diagnostic pop

/// Adds the slots of a T that starts at `firstWord`. Says whether those are all the addresses that it can hold.
template <class T>
bool findAddresses([[maybe_unused]] int firstWord, [[maybe_unused]] AddressSlots& found) {
    if constexpr (SURI_DETAIL_IS_WRAPPED_LAMBDA(T)) {
        if constexpr (requires { typename CapturesOf<T>::Type; })
            return detail::findAddressesInCaptures(typename CapturesOf<T>::Type{}, firstWord, found);
        else
            return false;
    } else if constexpr (WithoutAddress<T>) {
        return true;
    } else if constexpr (detail::hasKnownAddresses<T>()) {
        return detail::findMarks<T>(LeavesOf<Holder<T>, MarkingLeaf>{}, firstWord, found);
    } else {
        return false;
    }
}

} // namespace suri::detail
