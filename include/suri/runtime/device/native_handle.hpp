#pragma once

#include <suri/support/error.hpp>
#include <suri/support/type_name.hpp>

namespace suri::detail {

/// A vendor's stream or event, where the API is `Any`. It converts to and from the vendor's own type, which is checked.
class NativeHandle {
public:
    NativeHandle(decltype(nullptr)) {}

    template <class T>
    NativeHandle(T* handle) : handle_{handle}, type_{isSame<T, void> ? "" : detail::typeName<T>()} {}

    NativeHandle(void* handle, std::string_view type) : handle_{handle}, type_{type} {}

    /// Throws `ErrorKind::invalidArgument` if that is another API's type.
    template <class T>
    operator T*() const {
        return static_cast<T*>(isSame<T, void> ? handle_ : as(detail::typeName<T>()));
    }

    /// The handle, which must point to a `type` if it knows its own.
    void* as(std::string_view type) const {
        if (!type_.empty() && type != type_)
            refuse(ErrorKind::invalidArgument,
                   {"a stream or event of one API was used as another's: it is a ", type_, "*, not a ", type,
                    "*. Ask suri::isOn<TApi>(queue) first, or choose the device with SURI_DEVICE."});
        return handle_;
    }

    friend bool operator==(NativeHandle const& a, NativeHandle const& b) { return a.handle_ == b.handle_; }

    template <class T>
    friend bool operator==(NativeHandle const& a, T* b) {
        return a.handle_ == b;
    }

private:
    void* handle_ = nullptr;
    std::string_view type_;
};

} // namespace suri::detail
