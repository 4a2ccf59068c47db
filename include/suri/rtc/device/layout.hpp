// Where a type's members lie, as far as C++20 tells. The host and the run-time compilers each work it out from their
// own definition, and rtc/layout_check.hpp compares the two. What cannot be known is left out, never guessed.
#pragma once

#include <suri/core/strided_view.hpp>
#include <suri/core/view.hpp>
#include <suri/rtc/device/members.hpp>

namespace suri::detail {

/// One part of a type. A layout lists the type itself, and each struct's members after that struct.
struct LayoutPart {
    enum class Kind : int { end, opaque, integer, real };

    friend bool operator==(LayoutPart const&, LayoutPart const&) = default;

    Kind kind = Kind::end; ///< Of the element, if it is an array.
    int depth = 0;
    int offset = 0;
    int bytes = 0;
    int elementBytes = 0;
    bool onlyByName = false; ///< It may then be one member of a union.
    char name[43] = {};      ///< Empty if it is not known.
};

inline constexpr int maxLayoutParts = 256;

/// A constant of a larger type would cost the compilers too much.
inline constexpr unsigned long maxLayoutBytes = 1UL << 16;

/// The addresses in `bytes` give a member's offset in a constant expression.
template <class T>
union Overlay {
    unsigned char bytes[sizeof(T)];
    T suriObject; ///< Never constructed.
};

template <class T>
inline constexpr Overlay<T> overlay{{}};

struct MemberAddress {
    void const* pointer;
};

template <int position>
struct PickAddress {
    constexpr MemberAddress operator()(auto const&... members) const {
        void const* const pointers[] = {__builtin_addressof(members)...};
        return MemberAddress{pointers[position]}; // nvcc would drop bare braces.
    }
};

template <class T, int position>
constexpr MemberAddress memberAddress() {
    return Members<detail::memberCount<T>()>::visit(overlay<T>.suriObject, PickAddress<position>{});
}

template <class T>
using MemberTypesOf = decltype(Members<detail::memberCount<T>()>::types(*static_cast<T const*>(nullptr)));

/// No reference binds to a volatile bit-field, and a flexible array has no size.
template <class M>
concept Locatable = !isSame<M, M volatile> && requires { sizeof(M); };

template <class Types>
inline constexpr bool allLocatable = false;
template <class... Ms>
inline constexpr bool allLocatable<MemberTypes<Ms...>> = (Locatable<Ms> && ...);

template <MemberAddress>
struct ConstantExpression {};

/// A bit-field has no address, so a struct with one fails the last test.
template <class T>
concept HasKnownMembers =
    sizeof(T) <= maxLayoutBytes && detail::memberCount<T>() > 0 &&
    TriviallyCopyable<T>&& __is_literal_type(Overlay<T>) && allLocatable<MemberTypesOf<T>>&& requires {
        typename ConstantExpression<detail::memberAddress<T, 0>()>;
    };

/// GCC and Clang describe an address by the path to it, which ends in the member's name. NVRTC gives an offset.
template <MemberAddress address>
constexpr char const* describeAddress() {
    return __PRETTY_FUNCTION__;
}

#if defined(__CUDACC_RTC__)
/// NVRTC compares addresses in a union wrongly, so the offset is read from "((char *)(&overlay<T>)) + 4".
template <class T, int position>
constexpr int memberOffset(int) {
    char const* const text = detail::describeAddress<detail::memberAddress<T, position>()>();
    int const plus = lastIndexOf(text, ") + ");
    if (plus < 0)
        return position == 0 ? 0 : -1;
    int offset = 0;
    for (char const* digit = text + plus + 4; *digit >= '0' && *digit <= '9'; ++digit)
        offset = 10 * offset + (*digit - '0');
    return offset;
}
#else
/// -1 if it is not found soon after `first`.
template <class T, int position>
constexpr int memberOffset(int first) {
    constexpr int maxPadding = 256;
    void const* const member = detail::memberAddress<T, position>().pointer;
    for (int at = first; at < int{sizeof(T)} && at <= first + maxPadding; ++at)
        if (member == &overlay<T>.bytes[at])
            return at;
    return -1;
}
#endif

constexpr bool isNameLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_' || static_cast<unsigned char>(letter) >= 0x80;
}

constexpr void copyMemberName(char const* description, LayoutPart& part) {
    int const object = lastIndexOf(description, "suriObject.");
    if (object < 0)
        return;
    int end = object;
    while (description[end] != 0)
        ++end;
    while (!isNameLetter(description[end - 1]))
        --end;
    int start = end;
    while (isNameLetter(description[start - 1]))
        --start;
    if (end - start < int{sizeof part.name} && (description[start - 1] == '.' || description[start - 1] == ':'))
        for (int i = start; i < end; ++i)
            part.name[i - start] = description[i];
}

template <class T>
struct ArrayElement : Identity<T> {};
template <class T>
struct ArrayElement<T const> : ArrayElement<T> {};
template <class T, unsigned long count>
struct ArrayElement<T[count]> : ArrayElement<T> {};
template <class T, unsigned long count>
struct ArrayElement<T const[count]> : ArrayElement<T> {};

template <class T>
inline constexpr bool isPointer = false;
template <class T>
inline constexpr bool isPointer<T*> = true;

template <class T>
constexpr LayoutPart::Kind kindOfPart() {
    using Element = typename ArrayElement<T>::Type;
    // An array of bytes is how padding, and storage for any type, are written.
    constexpr bool bytes = alignof(Element) == 1 && !isSame<Element const, T const>;
    if (!bytes && (Integer<Element> || isSame<Element, bool> || __is_enum(Element) || isPointer<Element>))
        return LayoutPart::Kind::integer;
    return Real<Element> ? LayoutPart::Kind::real : LayoutPart::Kind::opaque;
}

template <class Pointer>
struct DataMember {};
template <Locatable M, class Owner>
struct DataMember<M Owner::*> : Identity<M> {};

template <class Pointer>
using DataMemberType = typename DataMember<Pointer>::Type;

/// Each of `Names` comes from SURI_DETAIL_MEMBER_NAME. They find members in any struct, aggregate or not.
template <class... Names>
struct LayoutBuilder {
    LayoutPart parts[maxLayoutParts] = {};
    int count = 0;

    /// `part` holds its place and name. Of an array of structs, only the first one's members are listed.
    template <class T>
    constexpr void add(LayoutPart part) {
        using Element = typename ArrayElement<T>::Type;
        if (count == maxLayoutParts)
            return;
        part.kind = detail::kindOfPart<T>();
        part.bytes = sizeof(T);              // NOLINT(bugprone-sizeof-expression): T may be a pointer.
        part.elementBytes = sizeof(Element); // NOLINT(bugprone-sizeof-expression)
        parts[count++] = part;
        if constexpr (__is_class(Element) && TriviallyCopyable<Element>) {
            [[maybe_unused]] int const self = count - 1;
            if constexpr (HasKnownMembers<Element>)
                addMembers<Element, 0>(MemberTypesOf<Element>{}, self, 0);
            (addByName<Element, Names>(self), ...);
        }
    }

private:
    constexpr LayoutPart partOf(int owner, int offset) const {
        return {.depth = parts[owner].depth + 1,
                .offset = parts[owner].offset + offset,
                .onlyByName = parts[owner].onlyByName};
    }

    template <class T, int position, class First, class... Rest>
    constexpr void addMembers(MemberTypes<First, Rest...>, int owner, int end) {
        // An empty member may share its address, and holds nothing to get wrong.
        if (int const offset = detail::memberOffset<T, position>(end); offset >= 0 && !__is_empty(First)) {
            LayoutPart part = partOf(owner, offset);
            detail::copyMemberName(detail::describeAddress<detail::memberAddress<T, position>()>(), part);
            add<First>(part);
            end = offset + int{sizeof(First)}; // NOLINT(bugprone-sizeof-expression)
        }
        if constexpr (sizeof...(Rest) > 0)
            addMembers<T, position + 1>(MemberTypes<Rest...>{}, owner, end);
    }

    template <class T, class Name>
    constexpr void addByName(int owner) {
        if constexpr (requires { typename Name::template SuriType<T>; }) {
            using Member = typename Name::template SuriType<T>;
            if (__is_empty(Member))
                return;
            LayoutPart part = partOf(owner, Name::template suriOffset<T>());
            int same = owner + 1;
            while (same < count &&
                   (parts[same].depth != part.depth || parts[same].offset != part.offset || parts[same].onlyByName))
                ++same;
            for (int i = 0; Name::suriText[i] != 0; ++i)
                (same < count ? parts[same] : part).name[i] = Name::suriText[i];
            part.onlyByName = true;
            if (same == count)
                add<Member>(part);
        }
    }
};

/// The struct that an argument is, or that it is a pointer to or a view of.
template <class T>
struct StructOf : Identity<T> {};
template <class T>
struct StructOf<T*> : StructOf<RemoveCvref<T>> {};
template <class T, int N>
struct StructOf<View<T, N>> : StructOf<RemoveCvref<T>> {};
template <class T, int N>
struct StructOf<StridedView<T, N>> : StructOf<RemoveCvref<T>> {};

/// A source may know a struct behind a pointer only by its name.
template <class T>
concept StructWithData = __is_class(T) && requires { sizeof(T); } && sizeof(T) <= maxLayoutBytes && !__is_empty(T);

template <class T, class... Names>
constexpr LayoutBuilder<Names...> buildLayout() {
    LayoutBuilder<Names...> builder;
    if constexpr (StructWithData<T>)
        builder.template add<T>({});
    return builder;
}

template <int count>
struct Layout {
    LayoutPart parts[count + 1]; ///< The last is an `end`.
};

/// That of the struct which an argument of this type is or points to. It has no parts if there is none.
template <class Argument, class... Names>
constexpr auto layoutOf() {
    constexpr auto built = detail::buildLayout<typename StructOf<Argument>::Type, Names...>();
    Layout<built.count> result;
    for (int i = 0; i < built.count; ++i)
        result.parts[i] = built.parts[i];
    return result;
}

} // namespace suri::detail

#if defined(__CUDACC_RTC__)
#define SURI_DETAIL_OFFSET(T, member) __INTADDR__(__builtin_addressof(static_cast<T*>(nullptr)->member))
#else
#define SURI_DETAIL_OFFSET(T, member) __builtin_offsetof(T, member)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
/// Defines the type `Name`, with which a LayoutBuilder looks for a member of that name. It follows a program's
/// source, whose macros may take any name without a prefix.
#define SURI_DETAIL_MEMBER_NAME(Name, member)                                                                          \
    struct Name {                                                                                                      \
        static constexpr char const* suriText = #member;                                                               \
        template <class SuriOwner>                                                                                     \
        using SuriType = ::suri::detail::DataMemberType<decltype(&SuriOwner::member)>;                                 \
        template <class SuriOwner>                                                                                     \
        static constexpr int suriOffset() {                                                                            \
            return static_cast<int>(SURI_DETAIL_OFFSET(SuriOwner, member));                                            \
        }                                                                                                              \
    };
// NOLINTEND(bugprone-macro-parentheses)
