// A fiber is a guarded stack on which the threads of a kernel run, one at a time.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>

namespace suri::detail {

struct ResidentBlock;

/// A thread's rank in its block. No store of a kernel can alias this type, which lets the loop over threads keep
/// its bounds in registers and vectorise.
enum class Rank : int {};

/// Aligned, so that two workers' fibers share no cache line.
struct alignas(64) Fiber {
    boost::context::detail::fcontext_t context = nullptr;
    Fiber* next = nullptr;
    Fiber* nextInUse = nullptr;

    // It runs threads [first, end) of `block` in a plain loop. The first that has to wait gives the rest back.
    ResidentBlock* block = nullptr;
    Rank first{};
    Rank end{};
    Rank rank{};

    int stagger = 0; ///< Bytes left free at the top of the stack.
    void const* stackBottom = nullptr;
    std::size_t stackBytes = 0;

    void* asanState = nullptr;
    void* tsanState = nullptr;
};

/// First in, first out, linked through the fibers themselves.
class FiberList {
public:
    bool empty() const { return head_ == nullptr; }
    Fiber* front() const { return head_; }

    void push(Fiber* fiber) {
        fiber->next = nullptr;
        (head_ == nullptr ? head_ : tail_->next) = fiber;
        tail_ = fiber;
    }

    Fiber* pop() {
        Fiber* fiber = head_;
        head_ = fiber->next;
        return fiber;
    }

    /// The stacks of a block do not fit the first-level cache, so the next one's is fetched a turn ahead.
    Fiber* popAndPrefetch() {
        Fiber* fiber = pop();
        if (head_ != nullptr) {
            __builtin_prefetch(head_->context);
            __builtin_prefetch(static_cast<char const*>(head_->context) + 64);
            __builtin_prefetch(head_->next);
        }
        return fiber;
    }

    /// Moves all of `other` to the end.
    void append(FiberList& other) {
        if (other.empty())
            return;
        (head_ == nullptr ? head_ : tail_->next) = other.head_;
        tail_ = other.tail_;
        other.head_ = nullptr;
    }

private:
    Fiber* head_ = nullptr;
    Fiber* tail_ = nullptr;
};

} // namespace suri::detail
