// Gives the vendor's resources back at a moment when that is allowed.
//
// A host function runs on the vendor's own thread, where no call to the vendor may be made, yet it may hold the last
// handle to a buffer or queue. And memory may still be in use when its last handle goes. Both are put on a list, which
// the next wait or allocation on any queue goes through.
#pragma once

#include <suri/runtime/ref.hpp>
#include <suri/support/process_state.hpp>

#include <set>
#include <utility>

namespace suri::detail {

class RefCounted {
public:
    RefCounted(RefCounted const&) = delete;
    RefCounted& operator=(RefCounted const&) = delete;
    virtual ~RefCounted() = default;

    void retain() { references_.fetch_add(1, std::memory_order_relaxed); }

    /// For one who has found the object without holding it.
    bool retainIfAlive() {
        int known = references_;
        while (known > 0 && !references_.compare_exchange_weak(known, known + 1)) {
        }
        return known > 0;
    }

    int references() const { return references_.load(std::memory_order_relaxed); }

    [[gnu::noinline]] void release() noexcept {
        if (references_.fetch_sub(1) == 1)
            retire(this);
    }

    /// Gives the number that are still too early.
    static Index retirePostponed() {
        if (postponed().load(std::memory_order_relaxed) == nullptr || insideQueuedWork)
            return 0;
        Index left = 0;
        for (RefCounted* object = postponed().exchange(nullptr); object != nullptr;)
            left += retire(std::exchange(object, object->nextPostponed_)) ? 0 : 1;
        return left;
    }

    /// The same at a constant cost for each call: a long list is gone through less often.
    static void retireSomePostponed() {
        constexpr Index objectsPerCall = 16;
        std::atomic<Index>& skips = singleton<Postponed>().callsToSkip;
        if (skips.load(std::memory_order_relaxed) > 0)
            skips.fetch_sub(1, std::memory_order_relaxed);
        else if (Index const left = retirePostponed(); left >= objectsPerCall)
            skips.store(left / objectsPerCall, std::memory_order_relaxed);
    }

protected:
    // An object may outlive the library that made it, which has its virtual functions.
    RefCounted() { keepRuntimeLoaded(); }

    /// Gives the vendor's objects back, or says that it is too early.
    virtual bool dispose() noexcept { return true; }

private:
    struct Postponed : std::atomic<RefCounted*> {
        std::atomic<Index> callsToSkip{0};
    };

    static std::atomic<RefCounted*>& postponed() { return singleton<Postponed>(); }

    [[gnu::noinline]] static bool retire(RefCounted* object) noexcept {
        if (!insideQueuedWork && object->dispose()) {
            delete object;
            return true;
        }
        object->nextPostponed_ = postponed();
        while (!postponed().compare_exchange_weak(object->nextPostponed_, object)) {
        }
        return false;
    }

    std::atomic<int> references_{0};
    RefCounted* nextPostponed_ = nullptr;
};

/// Keeps any number of objects alive, each once.
class RefSet {
public:
    RefSet() = default;
    RefSet(RefSet const&) = delete;
    RefSet& operator=(RefSet const&) = delete;

    [[gnu::noinline]] ~RefSet() {
        for (RefCounted* const object : objects_)
            object->release();
    }

    auto begin() const { return objects_.begin(); }
    auto end() const { return objects_.end(); }
    std::size_t size() const { return objects_.size(); }
    bool contains(RefCounted& object) const { return objects_.contains(&object); }
    void swap(RefSet& other) noexcept { objects_.swap(other.objects_); }

    /// Says whether it is new.
    [[gnu::noinline]] bool insert(RefCounted& object) {
        bool const isNew = objects_.insert(&object).second;
        if (isNew)
            object.retain();
        return isNew;
    }

private:
    std::set<RefCounted*> objects_;
};

} // namespace suri::detail
