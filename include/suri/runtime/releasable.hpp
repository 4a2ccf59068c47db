// Releases vendor resources at a moment when that is allowed.
//
// A host function runs on the vendor's own thread, where no call to the vendor may be made, yet it may hold the last
// handle to a buffer or queue. And memory may still be in use when its last handle goes. Both are put on a list, which
// the next wait or allocation on any queue goes through.
#pragma once

#include <suri/api/mutex.hpp>

#include <atomic>
#include <utility>

namespace suri::detail {

inline thread_local bool insideHostFunction = false;

class Releasable {
public:
    Releasable() = default;
    Releasable(Releasable const&) = delete;
    Releasable& operator=(Releasable const&) = delete;
    virtual ~Releasable() = default;

    void hold() { holders_.fetch_add(1, std::memory_order_relaxed); }

    void letGo() noexcept {
        if (--holders_ == 0)
            retire(this);
    }

    static void releasePostponed() {
        if (postponed.load(std::memory_order_relaxed) == nullptr || insideHostFunction)
            return;
        for (Releasable* resource = postponed.exchange(nullptr); resource != nullptr;)
            retire(std::exchange(resource, resource->next_));
    }

protected:
    /// Gives the vendor's objects back, or says that it is too early.
    virtual bool release() noexcept { return true; }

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
    std::atomic<int> holders_{0};
    Releasable* next_ = nullptr;
};

/// A share in a `new` Releasable. A std::shared_ptr would add a second to each file's nvcc time.
template <class T>
class Ref {
public:
    Ref() = default;
    Ref(Ref const& other) : Ref{other.object_} {}
    Ref(Ref&& other) noexcept : object_{other.object_} { other.object_ = nullptr; }

    explicit Ref(T* object) : object_{object} {
        if (object_ != nullptr)
            object_->hold();
    }

    Ref& operator=(Ref other) noexcept {
        T* const old = object_;
        object_ = other.object_;
        other.object_ = old;
        return *this;
    }

    ~Ref() {
        if (object_ != nullptr)
            object_->letGo();
    }

    T* get() const { return object_; }
    T& operator*() const { return *object_; }
    T* operator->() const { return object_; }
    explicit operator bool() const { return object_ != nullptr; }
    void reset() { *this = Ref{}; }

    friend bool operator==(Ref const&, Ref const&) = default;

private:
    T* object_ = nullptr;
};

} // namespace suri::detail
