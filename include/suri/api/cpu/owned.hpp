#pragma once

#include <suri/api/exchange.hpp>

namespace suri::detail {

/// The one owner of a `new` object. <memory> would add half as much again to what nvcc reads for each file.
template <class T>
class Owned {
public:
    Owned() = default;
    Owned(Owned const&) = delete;
    Owned& operator=(Owned const&) = delete;
    ~Owned() { delete object_; }

    SURI_DETAIL_INLINE T* get() const { return object_; }
    SURI_DETAIL_INLINE T* operator->() const { return object_; }
    SURI_DETAIL_INLINE explicit operator bool() const { return object_ != nullptr; }

    T* release() { return swapIn(object_, nullptr); }
    void reset(T* object) { delete swapIn(object_, object); }

private:
    T* object_ = nullptr;
};

} // namespace suri::detail
