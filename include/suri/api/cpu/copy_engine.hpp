// On the CPU a pipeline's copy spoils its target at once, and is made only by the wait that ends it. So a kernel that
// reads too early, or starts a copy into memory that is still in use, gets a wrong result on every run.
#pragma once

#include <suri/kernel/matrix/copy_pipeline.hpp>

namespace suri::detail {

class HostCopyEngine {
public:
    template <class T>
    void start(TileCopy<T> const& copy) {
        wait(mostPendingCopies);
        copy.spoil();
        Pending& added = pending_[started_++ % capacity];
        added.copy.set(suri::bit_cast<TileCopy<char>>(copy));
        added.run = [](TileCopy<char> const& erased) { suri::bit_cast<TileCopy<T>>(erased).run(PlainMove{}); };
    }

    void wait(int pending) {
        for (; started_ - ended_ > pending; ++ended_)
            pending_[ended_ % capacity].run(pending_[ended_ % capacity].copy.get());
    }

private:
    static constexpr int capacity = mostPendingCopies + 1;

    struct Pending {
        Storage<TileCopy<char>> copy;
        void (*run)(TileCopy<char> const&);
    };

    Pending pending_[capacity];
    Index started_ = 0;
    Index ended_ = 0;
};

} // namespace suri::detail
