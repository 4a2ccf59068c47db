// The portable dialect as C++: its words, and the function object that calls one of its kernels.
#pragma once

#include <suri/kernel/math.hpp>
#include <suri/rtc/device/dialect_gpu.hpp>
#include <suri/rtc/device/dialect_type.hpp>
#include <suri/rtc/device/entry.hpp>

#if !defined(SURI_DETAIL_GPU_RTC)
#include <suri/rtc/device/dialect_cpu.hpp>
#endif

#define SURI_GLOBAL

namespace suri::detail::dialect {

// NOLINTBEGIN(readability-identifier-naming): the names are OpenCL's.
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;
using size_t = unsigned long;
// NOLINTEND(readability-identifier-naming)

SURI_FN SURI_DETAIL_INLINE Index suriGlobalId(int axis) {
    return suriBlockId(axis) * suriBlockSize(axis) + suriThreadId(axis);
}

SURI_FN SURI_DETAIL_INLINE Index suriGlobalSize(int axis) {
    return suriBlockCount(axis) * suriBlockSize(axis);
}

template <AtomicValue T>
SURI_FN SURI_DETAIL_INLINE T suriAtomicAdd(T volatile* target, TypeIdentity<T> value) {
    return addAtomically(*const_cast<T*>(target), value);
}

/// A function's name as a number, which a template can take.
SURI_FN constexpr unsigned long suriTagOf(char const* name) {
    unsigned long tag = 0;
    for (; *name != 0; ++name)
        tag = (tag + static_cast<unsigned char>(*name)) * 0x100'0000'01b3;
    return tag;
}

/// Stands for a struct of the host, whose name means nothing here.
template <int size, int alignment>
struct alignas(alignment) SuriOpaque {
    unsigned char bytes[size];
};

template <class Parameter, class Argument>
SURI_FN SURI_DETAIL_INLINE Parameter passAs(Argument const& argument) {
    if constexpr (AnyView<Argument>)
        return passAs<Parameter>(argument.data());
    else if constexpr (DialectTypeOf<Argument>::value.isPointer)
        return static_cast<Parameter>(const_cast<void*>(static_cast<void const*>(argument)));
    else
        return bit_cast<Parameter>(argument);
}

template <int count>
struct ParameterTypes {
    DialectType types[count + 1];
};

template <auto function, unsigned long tag, int slots, class Pointer = decltype(function)>
struct SuriDialectKernel;

template <auto function, unsigned long tag, int slots, class... Parameters>
struct SuriDialectKernel<function, tag, slots, void (*)(Parameters...)> : Runner<tag, slots> {
    template <int position>
    using SuriParameter = typename TypeAt<position, Parameters...>::Type;

    /// With a spare one at the end, since no array is empty.
    SURI_FN static constexpr ParameterTypes<sizeof...(Parameters)> suriTypes() {
        return {{DialectTypeOf<Parameters>::value...}};
    }

    /// Does nothing with arguments that do not fit. The host refuses those, in the same words as on OpenCL.
    template <class... Arguments>
    SURI_FN SURI_DETAIL_INLINE void operator()(auto const& acc, Arguments const&... arguments) const {
        if constexpr (sizeof...(Arguments) == sizeof...(Parameters))
            if constexpr ((DialectTypeOf<Parameters>::value.takes(DialectTypeOf<Arguments>::value) && ...))
                this->run(acc, [&arguments...] { function(passAs<Parameters>(arguments)...); });
    }
};

} // namespace suri::detail::dialect

/// The program's own. It sees Suri's maths, and its names hide all others.
namespace suri::portable {
using namespace detail::dialect;
} // namespace suri::portable

// What the entry point names, after the program's defines.
namespace suri_program = suri::portable;
using suri::detail::dialect::SuriDialectKernel;
using suri::detail::dialect::SuriOpaque;
using suri::detail::dialect::suriTagOf;
template <class T, int N>
using SuriView = suri::View<T, N>;

/// Follows the source. Makes `SuriChosen` the function object of a kernel, whose name profilers then show.
#define SURI_DETAIL_DIALECT_KERNEL(name)                                                                               \
    using SuriChosen = SuriDialectKernel<&suri_program::name, suriTagOf(#name), SURI_DETAIL_SLOTS>;                    \
    namespace suri_kernel {                                                                                            \
    SURI_DETAIL_NAMED_ENTRY(name, SuriChosen)                                                                          \
    }                                                                                                                  \
    SURI_DETAIL_KERNEL_NAME(suri_kernel::name, #name, SuriChosen);

// NOLINTNEXTLINE(readability-identifier-naming): a keyword of C.
#define restrict __restrict__
