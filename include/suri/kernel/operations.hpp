#pragma once

#include <suri/core/pack.hpp>

namespace suri {

/// The smaller value; `a` if neither is.
template <class T>
SURI_FN constexpr T min(T a, T b) {
    return b < a ? b : a;
}

/// The larger value; `a` if neither is.
template <class T>
SURI_FN constexpr T max(T a, T b) {
    return a < b ? b : a;
}

namespace detail {

/// The type of `a + b` would turn a negative `A` into a large number.
template <class A, class B>
concept LosesSign = Integer<A> && !Unsigned<A> && Unsigned<decltype(A{} + B{})>;

} // namespace detail

/// Numbers of two types, such as an Index and a literal, give the type of their sum. A negative one stays the smaller
/// beside an unsigned one, so their minimum has the signed type of that width.
template <detail::Number A, detail::Number B>
    requires(!detail::isSame<A, B>)
SURI_FN constexpr auto min(A a, B b) {
    using Sum = decltype(a + b);
    if constexpr (detail::LosesSign<A, B>)
        return static_cast<detail::Conditional<sizeof(Sum) == 4, int, Index>>(
            a < 0 ? static_cast<Sum>(a) : suri::min(static_cast<Sum>(a), b));
    else if constexpr (detail::LosesSign<B, A>)
        return suri::min(b, a);
    else
        return suri::min(static_cast<Sum>(a), static_cast<Sum>(b));
}

template <detail::Number A, detail::Number B>
    requires(!detail::isSame<A, B>)
SURI_FN constexpr auto max(A a, B b) {
    using Sum = decltype(a + b);
    if constexpr (detail::LosesSign<A, B>)
        return a < 0 ? b : suri::max(static_cast<Sum>(a), b);
    else if constexpr (detail::LosesSign<B, A>)
        return suri::max(b, a);
    else
        return suri::max(static_cast<Sum>(a), static_cast<Sum>(b));
}

/// Beside another type, a 16-bit float counts as a `float`.
template <detail::Scalar A, detail::Scalar B>
    requires(!detail::isSame<A, B> && (detail::Float16<A> || detail::Float16<B>))
SURI_FN constexpr auto min(A a, B b) {
    using Sum = decltype(a + b);
    return suri::min(static_cast<Sum>(a), static_cast<Sum>(b));
}

template <detail::Scalar A, detail::Scalar B>
    requires(!detail::isSame<A, B> && (detail::Float16<A> || detail::Float16<B>))
SURI_FN constexpr auto max(A a, B b) {
    using Sum = decltype(a + b);
    return suri::max(static_cast<Sum>(a), static_cast<Sum>(b));
}

/// The smaller value on each axis.
template <int N>
SURI_FN constexpr Vec<N> min(Vec<N> a, Vec<N> b) {
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < N; ++axis)
        a[axis] = suri::min(a[axis], b[axis]);
    return a;
}

/// The larger value on each axis.
template <int N>
SURI_FN constexpr Vec<N> max(Vec<N> a, Vec<N> b) {
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < N; ++axis)
        a[axis] = suri::max(a[axis], b[axis]);
    return a;
}

/// `min(max(value, low), high)`
template <class T>
SURI_FN constexpr T clamp(T value, detail::TypeIdentity<T> low, detail::TypeIdentity<T> high) {
    return suri::min(suri::max(value, low), high);
}

/// The bounds of an integer are not narrowed to its type.
template <detail::Integer T, detail::Number Low, detail::Number High>
    requires(!detail::isSame<T, Low> || !detail::isSame<T, High>)
SURI_FN constexpr auto clamp(T value, Low low, High high) {
    return suri::min(suri::max(value, low), high);
}

namespace detail {

/// The elements of a Pack, or of a type that is shaped like `std::array`.
template <class T>
struct ElementsOf {};

template <class T, int N>
struct ElementsOf<Pack<T, N>> : Identity<T> {};

template <template <class, decltype(sizeof 0)> class Array, class T, decltype(sizeof 0) length>
    requires(__is_aggregate(Array<T, length>) && sizeof(Array<T, length>) == length * sizeof(T) &&
             requires(Array<T, length> array, T value) { array.fill(value), array.max_size(); })
struct ElementsOf<Array<T, length>> : Identity<T> {};

/// A small array whose elements `Op` can combine.
template <class T, class Op>
concept ArrayFor = requires(Op op, typename ElementsOf<T>::Type element) { op(element, element); };

/// It calls no member of the arrays, since those of `std::array` are not for a GPU.
template <class T, class Op>
SURI_FN SURI_DETAIL_INLINE T elementwise(T a, T const& b, Op op) {
    using Element = typename ElementsOf<T>::Type;
    auto* const left = reinterpret_cast<Element*>(&a);
    SURI_UNROLL
    for (unsigned i = 0; i < sizeof(T) / (sizeof(Element)); ++i)
        left[i] = op(left[i], reinterpret_cast<Element const*>(&b)[i]);
    return a;
}

/// Whether a sum of such arrays would need wider elements, to which they cannot be converted.
template <class T, class Element = typename ElementsOf<T>::Type>
concept TooNarrowToSum = isSame<Element, bool> || (Float16<Element> && !requires { T::size(); });

struct Plus {
    template <class T, class Self = Plus>
        requires(ArrayFor<T, Self> && !TooNarrowToSum<T> && !requires(T const& value) { value + value; })
    SURI_FN T operator()(T const& a, T const& b) const {
        return detail::elementwise(a, b, *this);
    }

    template <class T>
        requires requires(T const& value) { value + value; }
    SURI_FN constexpr T operator()(T const& a, T const& b) const {
        // Integers wrap, as on a GPU: a sum in another order may overflow on the way to a result that fits.
        if constexpr (Integer<T>)
            return static_cast<T>(static_cast<RegisterOf<T>>(a) + static_cast<RegisterOf<T>>(b));
        else
            return static_cast<T>(a + b);
    }
};

/// A number of the language or of the compiler, such as `long double`, `_Float16` or `__int128`.
template <class T>
concept Arithmetic = !__is_class(T) && !__is_union(T) && !__is_enum(T) && requires(T value) {
    static_cast<double>(value * value);
    value < value;
};

template <class T>
concept Floating = Arithmetic<T> && !requires(T value) { value % value; };

/// A float of 16 bits or fewer: Suri's, a built-in one or a vendor's class. A `float` holds all its values. Suri's are
/// named, since nvcc can miss their inherited conversion.
template <class T>
concept ShortFloat =
    Float16<T> || (sizeof(T) <= 2 && (Floating<T> || requires(T const& value) { value.operator float(); }));

/// Whether the compiler takes every real for finite, as under -ffast-math. NVIDIA's device compiler never does.
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__ && !defined(SURI_DETAIL_NVIDIA_PASS)
#define SURI_DETAIL_FINITE_MATH true
#else
#define SURI_DETAIL_FINITE_MATH false
#endif

/// The bits of a real. Where the compiler assumes it finite they are hidden from the optimiser, which would recognise a
/// test of them, and fold that too.
template <Real T>
SURI_FN SURI_DETAIL_INLINE BitsOf<T> bitsOf(T value) {
    auto bits = __builtin_bit_cast(BitsOf<T>, value);
#if SURI_DETAIL_FINITE_MATH && defined(SURI_DETAIL_AMD_PASS)
    __asm__("" : "+v"(bits));
#elif SURI_DETAIL_FINITE_MATH
    __asm__("" : "+r"(bits));
#endif
    return bits;
}

/// The bits without the sign. Those of a NaN are above `infinityBits`, and those of a finite number below.
template <Real T>
SURI_FN SURI_DETAIL_INLINE BitsOf<T> magnitudeBits(T value) {
    return detail::bitsOf(value) & (~BitsOf<T>{0} >> 1);
}

template <Real T>
inline constexpr auto infinityBits = static_cast<BitsOf<T>>(sizeof(T) == 4 ? 0x7f80'0000 : 0x7ff0'0000'0000'0000);

template <class T>
SURI_FN constexpr bool isNan([[maybe_unused]] T const& value) {
    if constexpr (Floating<T>) {
        if constexpr (SURI_DETAIL_FINITE_MATH) {
            using R = Conditional<sizeof(T) <= 4, float, double>;
            if (!__builtin_is_constant_evaluated())
                return detail::magnitudeBits(static_cast<R>(value)) > infinityBits<R>;
        }
        return value != value; // NOLINT(misc-redundant-expression): only NaN differs from itself.
    } else if constexpr (ShortFloat<T>) {
        return detail::isNan(static_cast<float>(value));
    } else {
        return false;
    }
}

template <class T>
concept Ordered =
    !requires { typename ElementsOf<T>::Type; } && (isVec<T> || requires(T const& value) { value < value; });

// A NaN wins a minimum and a maximum. By `<` alone it would hide some of the values beside it, and which would depend
// on the shape of the reduction. One in `a` needs no test, unless the compiler may swap the operands.

struct Minimum {
    template <class T, class Self = Minimum>
        requires ArrayFor<T, Self>
    SURI_FN T operator()(T const& a, T const& b) const {
        return detail::elementwise(a, b, *this);
    }

    template <Ordered T>
    SURI_FN constexpr T operator()(T const& a, T const& b) const {
        if constexpr (SURI_DETAIL_FINITE_MATH)
            if (detail::isNan(a))
                return a;
        return detail::isNan(b) ? b : suri::min(a, b);
    }
};

struct Maximum {
    template <class T, class Self = Maximum>
        requires ArrayFor<T, Self>
    SURI_FN T operator()(T const& a, T const& b) const {
        return detail::elementwise(a, b, *this);
    }

    template <Ordered T>
    SURI_FN constexpr T operator()(T const& a, T const& b) const {
        if constexpr (SURI_DETAIL_FINITE_MATH)
            if (detail::isNan(a))
                return a;
        return detail::isNan(b) ? b : suri::max(a, b);
    }
};

/// Whether swapping the operands changes no bit. Reals are out: a minimum tells -0 from 0, and a compiler may fuse
/// the product that made one operand into the sum, so that only the other is rounded.
template <class Op, class T>
concept Commutes = OneOf<Op, Plus, Minimum, Maximum> && Integer<T>;

/// Whether a GPU may apply `op` to values that no result needs, with nobody the wiser.
template <class Op, class T>
concept Unobservable = OneOf<Op, Plus, Minimum, Maximum> && Scalar<T>;

/// `op` where a result needs it. Elsewhere it gives a value that nothing may use.
template <class Op>
struct Guarded {
    template <class T>
    SURI_FN SURI_DETAIL_INLINE T operator()(T const& a, T const& b) const {
        return needed ? static_cast<T>(op(a, b)) : b;
    }

    Op& op;
    bool needed;
};

/// With `guards` a Guarded, and else `op` itself.
template <bool guards, class Op>
SURI_FN SURI_DETAIL_INLINE Conditional<guards, Guarded<Op>, Op&> onlyIf([[maybe_unused]] bool needed, Op& op) {
    if constexpr (guards)
        return {op, needed};
    else
        return op; // NOLINT(bugprone-return-const-ref-from-parameter): `op` is never a temporary.
}

template <class Op, class T>
concept Combines = requires(Op op, T value) { static_cast<T>(op(value, value)); };

template <class T>
struct SumOf : Identity<T> {};
template <Float16 T>
struct SumOf<T> : Identity<float> {};
template <Float16 T, int N>
struct SumOf<Pack<T, N>> : Identity<Pack<float, N>> {};

/// The type in which `op` works towards a T. Sums of 16-bit floats are kept in `float`.
template <class T, class Op>
using Accumulated = Conditional<isSame<Op, Plus>, typename SumOf<T>::Type, T>;

/// The type in which `op` combines values of T. A sum of bool is a count.
template <class T, class Op>
using Combined = Conditional<isSame<T, bool> && isSame<Op, Plus>, int, Accumulated<T, Op>>;

template <class T, class To>
concept HasConversion = requires(T value) { value.operator To(); };

/// The first of the types to which T has a conversion operator, explicit or not.
template <class T, class... Types>
struct FirstConversion : Identity<Nothing> {};
template <class T, class First, class... Rest>
struct FirstConversion<T, First, Rest...>
    : Conditional<HasConversion<T, First>, Identity<First>, FirstConversion<T, Rest...>> {};

/// Outside any function, where nvcc would warn of `long double`.
template <class T>
struct ConversionOf : FirstConversion<T, double, float, long double, long long, long, unsigned long long, unsigned long,
                                      int, unsigned> {};

template <class T>
SURI_FN constexpr auto numberIn() {
    if constexpr (ShortFloat<T>)
        return Identity<float>{};
    else if constexpr (Arithmetic<T>)
        return Identity<T>{};
    else if constexpr (requires(T value) { requires Arithmetic<decltype(+value)>; })
        return Identity<decltype(+static_cast<T (*)()>(nullptr)())>{};
    else
        return ConversionOf<T>{};
}

/// The arithmetic type that holds the values of T, or Nothing.
template <class T>
using NumberIn = typename decltype(detail::numberIn<T>())::Type;

/// Whether a group's scan stays in its values' own type. A class has its own sum; a short float gives way to a real.
template <class Init, class Item>
concept TakesInit = __is_constructible(Item, Init) && (ShortFloat<Item> ? !Floating<Init> : !Arithmetic<Item>);

/// The type in which values of `Item` are combined with a first one of `Init`. If both stand for numbers it is that of
/// their sum, so that neither is truncated, unless signed items would lose their sign; and else `Otherwise`.
template <class Init, class Item, class Otherwise>
struct WithInit : Identity<Otherwise> {};
template <Arithmetic Init, class Item, class Otherwise>
    requires(!OneOf<Init, bool, Item> && Arithmetic<NumberIn<Item>> &&
             !(isSame<Otherwise, Item> && TakesInit<Init, Item>))
struct WithInit<Init, Item, Otherwise>
    : ConditionalType<LosesSign<NumberIn<Item>, Init>, Index, decltype(true ? Init{} : NumberIn<Item>{})> {};

} // namespace detail

/// Operations for collectives and algorithms.
SURI_DETAIL_CONSTANT detail::Plus plus{};
SURI_DETAIL_CONSTANT detail::Minimum minimum{};
SURI_DETAIL_CONSTANT detail::Maximum maximum{};

} // namespace suri
