// What copies, fills and algorithms take as an array.
#pragma once

#include <suri/runtime/memory/buffer.hpp>

namespace suri::detail {

/// A buffer or a view. Containers are out, since a GPU cannot reach them.
template <class T>
concept DeviceArray = isBuffer<std::remove_cvref_t<T>> || EitherView<std::remove_cvref_t<T>>;

/// Those, or a contiguous range of the host's.
template <class T>
concept Viewable =
    DeviceArray<T> || Contiguous<std::remove_reference_t<T>> || std::is_bounded_array_v<std::remove_reference_t<T>>;

template <Viewable T>
auto asView(T& operand) {
    if constexpr (isBuffer<std::remove_const_t<T>>)
        return operand.view();
    else if constexpr (EitherView<T>)
        return operand;
    else
        return View{operand};
}

template <Viewable T>
using ViewOf = decltype(detail::asView(std::declval<std::remove_reference_t<T>&>()));

template <class T>
concept Writable = Viewable<T> && !std::is_const_v<typename ViewOf<T>::Element>;

} // namespace suri::detail
