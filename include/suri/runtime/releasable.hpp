// Releases vendor resources at a moment when that is allowed.
//
// A host function runs on the vendor's own thread, where no call to the vendor may be made, yet it may hold the last
// handle to a buffer or queue. And memory may still be in use when its last handle goes. Both are put on a list, which
// the next wait or allocation on any queue goes through.
#pragma once

#include <suri/api/mutex.hpp>

#include <atomic>
#include <memory>
#include <utility>

namespace suri::detail {

inline thread_local bool insideHostFunction = false;

class Releasable {
public:
    Releasable() = default;
    Releasable(Releasable const&) = delete;
    Releasable& operator=(Releasable const&) = delete;
    virtual ~Releasable() = default;

    /// Takes over a `new` resource.
    template <class T>
    static std::shared_ptr<T> share(T* resource) {
        return std::shared_ptr<T>{resource, retire};
    }

    static void releasePostponed() {
        if (postponed.load(std::memory_order_relaxed) == nullptr || insideHostFunction)
            return;
        for (Releasable* resource = postponed.exchange(nullptr); resource != nullptr;)
            retire(std::exchange(resource, resource->next_));
    }

protected:
    /// Gives the vendor's objects back, or says that it is too early.
    virtual bool release() noexcept = 0;

private:
    static void retire(Releasable* resource) noexcept {
        if (!insideHostFunction && resource->release()) {
            delete resource;
            return;
        }
        resource->next_ = postponed.load();
        while (!postponed.compare_exchange_weak(resource->next_, resource)) {
        }
    }

    static inline std::atomic<Releasable*> postponed{nullptr};
    Releasable* next_ = nullptr;
};

} // namespace suri::detail
