#pragma once

#include <suri/api/cpu/fiber_pool.hpp>

namespace suri::detail {

/// The fibers that a host thread keeps from one launch to the next.
class FiberCache {
public:
    FiberCache() = default;
    FiberCache(FiberCache const&) = delete;
    FiberCache& operator=(FiberCache const&) = delete;

    ~FiberCache() {
        pool_.allowKeeping(0, kept_);
        pool_.giveBack(spare_);
    }

    /// Whether it keeps many. To ThreadSanitizer all work on one fiber is in order, so streams must not share them.
    bool keepsMany = false;

    Fiber* take() {
        if (spare_.empty())
            pool_.take(spare_);
        return spare_.pop();
    }

    /// After a launch, with the `count` fibers that it took.
    void giveBack(FiberList& used, int count) {
        used.append(spare_);
        if (keepsMany && tsanCanRewind())
            kept_ = pool_.allowKeeping(suri::max(count, kept_), kept_);
        for (int i = 0; i < (underSanitizer() ? kept_ : 1) && !used.empty(); ++i)
            spare_.push(used.pop());
        pool_.giveBack(used);
    }

private:
    FiberPool& pool_ = FiberPool::get(); ///< Asked for here, so that a bad SURI_STACK is reported when a queue is made.
    FiberList spare_;
    int kept_ = 0;
};

} // namespace suri::detail
