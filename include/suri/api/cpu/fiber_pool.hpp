#pragma once

#include <suri/api/cpu/fiber.hpp>
#include <suri/api/cpu/sanitizers.hpp>
#include <suri/kernel/operations.hpp>
#include <suri/support/environment.hpp>
#include <suri/support/mutex.hpp>
#include <suri/support/process_state.hpp>

#include <sys/mman.h>
#include <unistd.h>

namespace suri::detail {

/// The process's spare fibers. Pages that a stack never touched cost no memory.
class FiberPool {
public:
    /// As large as a GPU thread's whole stack, so that no frame can reach across it.
    static constexpr std::size_t guardBytes = std::size_t{512} * 1024;

    /// It is never destroyed, since a launch may come from the destructor of a global.
    static FiberPool& get() { return singleton<FiberPool>(); }

    FiberPool() {
        Index const bytes = environmentNumber("SURI_STACK", {pageBytes, Index{1} << 30}, Index{256} * 1024, parseBytes);
        stackBytes_ = static_cast<std::size_t>(roundUp(bytes, pageBytes));
        // An odd number of pages from one stack to the next spreads them over the sets of the TLB.
        mappedBytes_ = stackBytes_ + static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    }

    std::size_t stackBytes() const { return stackBytes_; }

    /// Adds at least one fiber to `list`. Throws `ErrorKind::outOfMemory`.
    void take(FiberList& list) {
        constexpr int batch = 32;
        std::lock_guard const lock{mutex_};
        if (spare_.empty())
            list.push(create());
        for (int i = 0; i < batch && !spare_.empty(); ++i)
            list.push(spare_.pop());
    }

    /// ThreadSanitizer remembers the calls on a stack, so unless it can forget them each launch gets new ones.
    void giveBack(FiberList& list) {
        while (underTsan() && !tsanCanRewind() && !list.empty())
            destroy(list.pop());
        if (list.empty())
            return;
        std::lock_guard const lock{mutex_};
        // In front, since these are still in the cache.
        list.append(spare_);
        spare_.append(list);
    }

    /// How many of `wanted` fibers a stream may keep to itself, in place of the `kept` that it has. See
    /// `maxResidentCpuThreads` for ThreadSanitizer's limit.
    int allowKeeping(int wanted, int kept) {
        constexpr int mostForOne = 520; // Enough for blocks of 256.
        constexpr int mostForAll = 3 * mostForOne;
        int const others = kept_.fetch_sub(kept, std::memory_order_relaxed) - kept;
        int const allowed = suri::clamp(suri::min(wanted, mostForAll - others), 0, mostForOne);
        kept_.fetch_add(allowed, std::memory_order_relaxed);
        return allowed;
    }

private:
    static constexpr Index pageBytes = 65536; // The largest that Linux uses.

    Fiber* create() {
        void* mapping = mmap(nullptr, guardBytes + mappedBytes_, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        char* bottom = mapping == MAP_FAILED ? nullptr : static_cast<char*>(mapping) + guardBytes;
        if (bottom == nullptr || mprotect(bottom, mappedBytes_, PROT_READ | PROT_WRITE) != 0) {
            if (bottom != nullptr)
                munmap(mapping, guardBytes + mappedBytes_);
            refuse(ErrorKind::outOfMemory,
                   {"there is no room for another thread's stack of ", static_cast<Index>(stackBytes_),
                    " bytes. Lower SURI_STACK, use smaller "
                    "blocks, or raise the system's vm.max_map_count."});
        }
        // Tops at the same place in their pages would share a few sets of the cache.
        constexpr int step = 5 * 64;
        stagger_ = (stagger_ + step) % 4096;
        return new Fiber{.stagger = stagger_, .stackBottom = bottom, .stackBytes = mappedBytes_};
    }

    static void destroy(Fiber* fiber) {
        if (fiber->tsanState != nullptr)
            weak::destroyFiber(fiber->tsanState);
        munmap(static_cast<char*>(const_cast<void*>(fiber->stackBottom)) - guardBytes, guardBytes + fiber->stackBytes);
        delete fiber;
    }

    Mutex mutex_;
    FiberList spare_;
    std::size_t stackBytes_ = 0;
    std::size_t mappedBytes_ = 0;
    int stagger_ = 0;
    std::atomic<int> kept_{0};
};

} // namespace suri::detail
