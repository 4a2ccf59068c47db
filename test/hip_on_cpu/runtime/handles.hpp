#pragma once

#include "runtime/runtime.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace hip_on_cpu {

/// The objects of one kind. No handle is given out twice, so the use of a stale one is always seen.
template <class Handle, class T>
class Handles {
public:
    Handle add(std::shared_ptr<T> object) {
        std::lock_guard const lock{mutex_};
        return objects_.emplace(reinterpret_cast<Handle>(last_ += 16), std::move(object)).first->first;
    }

    std::shared_ptr<T> at(Handle handle) {
        std::lock_guard const lock{mutex_};
        require(objects_.contains(handle), hipErrorInvalidHandle);
        return objects_[handle];
    }

    std::shared_ptr<T> remove(Handle handle) {
        std::lock_guard const lock{mutex_};
        require(objects_.contains(handle), hipErrorInvalidHandle);
        return objects_.extract(handle).mapped();
    }

    auto all() {
        std::lock_guard const lock{mutex_};
        return objects_;
    }

private:
    std::mutex mutex_;
    std::map<Handle, std::shared_ptr<T>> objects_;
    std::uintptr_t last_ = 0;
};

} // namespace hip_on_cpu
