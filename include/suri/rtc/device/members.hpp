// The members of an aggregate, by structured bindings. A binding that does not fit is a hard error, so `memberCount`
// first rules out every type for which one might not. Both sides read this file.
#pragma once

#include <suri/core/traits.hpp>

namespace suri::detail {

inline constexpr int maxMembers = 64;

template <class... Ts>
struct MemberTypes {};

/// What needs the number of members spelled out.
template <int count>
struct Members;

template <>
struct Members<0> {
    template <class T>
    static constexpr bool fit = true;
    template <class T, class Probe>
    static constexpr bool nextTakes = requires(Probe probe) { T{probe}; };
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are macros and parts of names.
#define SURI_DETAIL_ROW1(f, m) f(m##0)
#define SURI_DETAIL_ROW2(f, m) SURI_DETAIL_ROW1(f, m), f(m##1)
#define SURI_DETAIL_ROW3(f, m) SURI_DETAIL_ROW2(f, m), f(m##2)
#define SURI_DETAIL_ROW4(f, m) SURI_DETAIL_ROW3(f, m), f(m##3)
#define SURI_DETAIL_ROW5(f, m) SURI_DETAIL_ROW4(f, m), f(m##4)
#define SURI_DETAIL_ROW6(f, m) SURI_DETAIL_ROW5(f, m), f(m##5)
#define SURI_DETAIL_ROW7(f, m) SURI_DETAIL_ROW6(f, m), f(m##6)
#define SURI_DETAIL_ROW8(f, m) SURI_DETAIL_ROW7(f, m), f(m##7)
#define SURI_DETAIL_ROWS0(f)
#define SURI_DETAIL_ROWS1(f) SURI_DETAIL_ROW8(f, m0),
#define SURI_DETAIL_ROWS2(f) SURI_DETAIL_ROWS1(f) SURI_DETAIL_ROW8(f, m1),
#define SURI_DETAIL_ROWS3(f) SURI_DETAIL_ROWS2(f) SURI_DETAIL_ROW8(f, m2),
#define SURI_DETAIL_ROWS4(f) SURI_DETAIL_ROWS3(f) SURI_DETAIL_ROW8(f, m3),
#define SURI_DETAIL_ROWS5(f) SURI_DETAIL_ROWS4(f) SURI_DETAIL_ROW8(f, m4),
#define SURI_DETAIL_ROWS6(f) SURI_DETAIL_ROWS5(f) SURI_DETAIL_ROW8(f, m5),
#define SURI_DETAIL_ROWS7(f) SURI_DETAIL_ROWS6(f) SURI_DETAIL_ROW8(f, m6),
#define SURI_DETAIL_LIST(f, rows, rest) SURI_DETAIL_ROWS##rows(f) SURI_DETAIL_ROW##rest(f, m##rows)
#define SURI_DETAIL_AS_NAME(name) name
#define SURI_DETAIL_AS_BRACES(name)                                                                                    \
    {                                                                                                                  \
    }

// Empty braces initialise one member each, where any other initialiser would be taken by an array's elements.
#define SURI_DETAIL_MEMBERS(rows, rest)                                                                                \
    template <>                                                                                                        \
    struct Members<8 * rows + rest> {                                                                                  \
        template <class T>                                                                                             \
        static constexpr bool fit = requires { T{SURI_DETAIL_LIST(SURI_DETAIL_AS_BRACES, rows, rest)}; };              \
        template <class T, class Probe>                                                                                \
        static constexpr bool nextTakes =                                                                              \
            requires(Probe probe) { T{SURI_DETAIL_LIST(SURI_DETAIL_AS_BRACES, rows, rest), probe}; };                  \
        template <class T>                                                                                             \
        static constexpr auto types(T const& object) {                                                                 \
            [[maybe_unused]] auto const& [SURI_DETAIL_LIST(SURI_DETAIL_AS_NAME, rows, rest)] = object;                 \
            return MemberTypes<SURI_DETAIL_LIST(decltype, rows, rest)>{};                                              \
        }                                                                                                              \
        template <class T, class Visitor>                                                                              \
        static constexpr auto visit(T const& object, Visitor visitor) {                                                \
            auto const& [SURI_DETAIL_LIST(SURI_DETAIL_AS_NAME, rows, rest)] = object;                                  \
            return visitor(SURI_DETAIL_LIST(SURI_DETAIL_AS_NAME, rows, rest));                                         \
        }                                                                                                              \
    };
// clang-format off
#define SURI_DETAIL_EIGHT_MEMBERS(rows) \
    SURI_DETAIL_MEMBERS(rows, 1) SURI_DETAIL_MEMBERS(rows, 2) SURI_DETAIL_MEMBERS(rows, 3) SURI_DETAIL_MEMBERS(rows, 4) \
    SURI_DETAIL_MEMBERS(rows, 5) SURI_DETAIL_MEMBERS(rows, 6) SURI_DETAIL_MEMBERS(rows, 7) SURI_DETAIL_MEMBERS(rows, 8)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#if !defined(__CUDACC_RTC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif
SURI_DETAIL_EIGHT_MEMBERS(0)
SURI_DETAIL_EIGHT_MEMBERS(1)
SURI_DETAIL_EIGHT_MEMBERS(2)
SURI_DETAIL_EIGHT_MEMBERS(3)
SURI_DETAIL_EIGHT_MEMBERS(4)
SURI_DETAIL_EIGHT_MEMBERS(5)
SURI_DETAIL_EIGHT_MEMBERS(6)
SURI_DETAIL_EIGHT_MEMBERS(7)
#if !defined(__CUDACC_RTC__)
#pragma GCC diagnostic pop
#endif

/// Where `word` last starts in `text`, or -1.
constexpr int lastIndexOf(char const* text, char const* word) {
    int found = -1;
    for (int at = 0; text[at] != 0; ++at) {
        int length = 0;
        while (word[length] != 0 && text[at + length] == word[length])
            ++length;
        found = word[length] == 0 ? at : found;
    }
    return found;
}

/// Only a compiler's description of a type tells that it has no name.
template <class T>
constexpr bool isUnnamed() {
    char const* const text = __PRETTY_FUNCTION__;
    int const scope = lastIndexOf(text, "::");
    return lastIndexOf(text, "unnamed") > scope || lastIndexOf(text, "anonymous") > scope;
}

// Probes: each initialises the members of some types. They are never evaluated.
struct AnyMember {
    template <class U>
    operator U&() const;
};

template <class T>
struct BaseMember {
    template <class U>
        requires(__is_base_of(U, T))
    operator U() const;
};

struct UnnamedMember {
    template <class U>
        requires((__is_union(U) || __is_class(U)) && detail::isUnnamed<U>())
    operator U() const;
};

// No probe initialises a flexible array, or a whole array of elements with no default. But a compiler that finds such a
// member tries the probe's conversion, which then defines a friend.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1301
#endif
template <class T>
struct ProbeFlag {
    friend constexpr auto wasProbed(ProbeFlag);
};
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#pragma nv_diagnostic pop
#endif
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class T>
struct SetProbeFlag {
    friend constexpr auto wasProbed(ProbeFlag<T>) { return true; }
};

template <class T>
struct FlaggingMember {
    template <class U, unsigned long = sizeof(SetProbeFlag<T>)>
    operator U() const;
};

template <class T, int count>
concept ProbeReachesMember = requires {
    ProbeFlag<T>{};
} && (Members<count>::template nextTakes<T, FlaggingMember<T>> || requires { wasProbed(ProbeFlag<T>{}); });

/// Such a member cannot be made from empty braces.
template <class T, int count>
concept HasFurtherMember = Members<count>::template nextTakes<T, AnyMember> ||
                           Members<count>::template nextTakes<T, Nothing> || ProbeReachesMember<T, count>;

template <class T, int count>
concept NextTakesBraces = count < maxMembers && Members<count + 1>::template fit<T>;

/// 0 if a member may be an anonymous union, or if they cannot all be counted.
template <class T, int count = 0>
constexpr int countMembers() {
    if constexpr (Members<count>::template nextTakes<T, UnnamedMember>)
        return 0;
    else if constexpr (NextTakesBraces<T, count>)
        return detail::countMembers<T, count + 1>();
    else
        return HasFurtherMember<T, count> ? 0 : count;
}

/// A binding would call `get`, and not name the members.
template <class T>
concept TupleLike = requires(T& object) { object.template get<0>(); } || requires(T& object) { get<0>(object); };

/// How many names a structured binding of T takes, or 0 where that is not certain.
template <class T>
constexpr int memberCount() {
    if constexpr (!__is_aggregate(T) || !__is_class(T))
        return 0; // NOLINT(bugprone-branch-clone): the next test may not compile for these.
    else if constexpr (TupleLike<T> || Members<0>::nextTakes<T, BaseMember<T>>)
        return 0;
    else
        return detail::countMembers<T>();
}

} // namespace suri::detail
