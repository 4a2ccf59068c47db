// What the runtime needs to know of a kernel's argument: through which memory it may lead.
#pragma once

#include <suri/runtime/memory/buffer.hpp>

namespace suri::detail {

/// A built-in array as an argument. The kernel gets the pointer.
template <class T>
struct ArrayOperand {
    operator T* const&() const { return first; }

    T* first;
};

template <class T>
inline constexpr bool isArrayOperand = false;

template <class T>
inline constexpr bool isArrayOperand<ArrayOperand<T>> = true;

struct ArgumentInfo {
    enum class Kind : unsigned char {
        plain,   ///< It holds no address.
        buffer,  ///< A buffer's view.
        pointer, ///< A pointer, or a View that is not empty.
        array,
        record, ///< Any word of it may be an address.
        closure ///< The same, but it cannot be copied as bytes: one of nvcc's lambdas.
    };

    Kind kind = Kind::plain;
    int bytes = 0;                 ///< Of a record or closure.
    void const* address = nullptr; ///< Of that, or else where the argument points.
    WeakAllocation buffer{};
};

inline void const* plainAddress(void const volatile* pointer) {
    return const_cast<void const*>(pointer);
}

/// The result may refer to `operand`.
template <class T>
SURI_DETAIL_INLINE ArgumentInfo infoOf([[maybe_unused]] T const& operand) {
    using Kind = ArgumentInfo::Kind;
    if constexpr (isBufferView<T>)
        return {Kind::buffer, 0, nullptr, Access::stateOf(operand)};
    else if constexpr (isView<T> || isStridedView<T>)
        return {Kind::pointer, 0, operand.empty() ? nullptr : detail::plainAddress(operand.data())};
    else if constexpr (isArrayOperand<T>)
        return {Kind::array, 0, detail::plainAddress(operand.first)};
    else if constexpr (std::is_pointer_v<T> && !std::is_function_v<std::remove_pointer_t<T>>)
        return {Kind::pointer, 0, detail::plainAddress(operand)};
    else if constexpr (!std::is_scalar_v<T> && !isVec<T> && !isBox<T> && alignof(T) >= alignof(void*))
        return {TriviallyCopyable<T> ? Kind::record : Kind::closure, int{sizeof(T)}, __builtin_addressof(operand)};
    else
        return {};
}

/// Keeps alive the buffers that some arguments refer to. Null if there are none.
Ref<RefCounted> holdMemory(std::initializer_list<ArgumentInfo> arguments);

} // namespace suri::detail
