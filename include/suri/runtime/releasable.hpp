// Releases vendor resources at a moment when that is allowed.
//
// A host function runs on the vendor's own thread, where no call to the vendor may be made, yet it may hold the last
// handle to a buffer or queue. And memory may still be in use when its last handle goes. Both are put on a list, which
// the next wait or allocation on any queue goes through.
#pragma once

#include <suri/api/exchange.hpp>
#include <suri/runtime/process.hpp>

#include <utility>

namespace suri::detail {

class Releasable {
public:
    Releasable() = default;
    Releasable(Releasable const&) = delete;
    Releasable& operator=(Releasable const&) = delete;
    virtual ~Releasable() = default;

    void hold() { holders_.addRelaxed(1); }

    void letGo() noexcept {
        if (holders_.add(-1) == 1)
            retire(this);
    }

    static void releasePostponed() {
        if (process.postponed.loadRelaxed() == nullptr || insideHostFunction)
            return;
        for (Releasable* resource = process.postponed.exchange(nullptr); resource != nullptr;)
            retire(swapIn(resource, resource->next_));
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
        resource->next_ = process.postponed;
        while (!process.postponed.replace(resource->next_, resource)) {
        }
    }

    Atomic<int> holders_{0};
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

    SURI_DETAIL_INLINE T* get() const { return object_; }
    SURI_DETAIL_INLINE T& operator*() const { return *object_; }
    SURI_DETAIL_INLINE T* operator->() const { return object_; }
    SURI_DETAIL_INLINE explicit operator bool() const { return object_ != nullptr; }
    void reset() { *this = Ref{}; }

    friend bool operator==(Ref const&, Ref const&) = default;

private:
    T* object_ = nullptr;
};

/// Shares in any number of Releasables, the latest first. Each type of std::vector adds to each file's nvcc time.
class RefList {
public:
    struct Node {
        Ref<Releasable> held;
        Node* next;
    };

    RefList() = default;
    RefList(RefList const&) = delete;
    RefList& operator=(RefList const&) = delete;

    ~RefList() {
        while (first_ != nullptr)
            pop();
    }

    Node const* first() const { return first_; }
    void push(Releasable* object) { first_ = new Node{Ref{object}, first_}; }

    void pop() {
        Node const* const old = first_;
        first_ = old->next;
        delete old;
    }

private:
    Node* first_ = nullptr;
};

} // namespace suri::detail
