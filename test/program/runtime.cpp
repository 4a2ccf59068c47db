// case: nothing is logged unasked
// args: launch
// output: ^result 42$
// not-output: suri:

// case: SURI_LOG prints the plan of each launch
// env: SURI_LOG=1
// args: launch
// output: ^suri: increment on .*: blocks 2, threads 21, .*max active blocks [0-9]+$
// output: ^result 42$

// case: a failed assertion is a kernel fault at wait, and destructors stay quiet
// on: cpu cuda
// args: assert
// output: ^kernelFault from wait
// output: value != 13
// output: ^clean end$

// case: SURI_SYNC names the kernel that faulted, at its launch
// on: cpu cuda
// env: SURI_SYNC=1
// args: assert
// output: ^kernelFault from launch: .*RejectThirteen faulted on
// output: ^clean end$

// case: a bad address is a kernel fault at wait, and destructors stay quiet
// on: cuda
// args: address
// output: ^kernelFault from wait: .*SURI_SYNC=1
// output: ^clean end$

// case: global queues, buffers and events are destroyed quietly at exit
// on: cpu gpu asan
// args: globals
// output: ^end of main$
// not-output: [Ee]rror|terminate

// case: a kernel's printf has appeared once its queue has been waited for
// args: printf
// output: ^thread 0 says 2.5 hello$
// output: ^thread 1 says 2.5 hello$

// case: a warm launch allocates nothing
// args: allocations
// output: ^0 allocations$

// case: with no visible GPU none is listed, and the CPU works
// env: SURI_DEVICE= CUDA_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES=-1
// args: launch
// output: ^api cpu$
// output: ^result 42$

// case: a GPU that is asked for and not visible is an error
// on: cuda
// env: CUDA_VISIBLE_DEVICES=
// args: refusal
// output: ^noDevice: SURI_DEVICE is "cuda": no such device

#include "support/cases.hpp"

#include <suri/suri.hpp>

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <vector>

namespace {

std::atomic<bool> counting{false};
std::atomic<long> allocations{0};

/// ROCm's runtime allocates in each launch, which Suri cannot help.
[[maybe_unused]] bool isInsideRocm() {
    void* frames[64];
    return std::any_of(frames, frames + backtrace(frames, 64), [](void* frame) {
        Dl_info info{};
        return dladdr(frame, &info) != 0 && (std::strstr(info.dli_fname, "libamdhip64") != nullptr ||
                                             std::strstr(info.dli_fname, "libhsa-runtime") != nullptr);
    });
}

} // namespace

#if defined(SURI_DETAIL_HOST_PASS) && !defined(SURI_TEST_SANITIZED)
[[gnu::noinline]] void* operator new(std::size_t bytes) {
    if (counting && !isInsideRocm())
        ++allocations;
    if (void* const memory = std::malloc(bytes == 0 ? 1 : bytes))
        return memory;
    throw std::bad_alloc{};
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
#endif

struct Increment {
    SURI_FN void operator()(auto const&, int* count) const { suri::atomicAdd(*count, 1); }
};
SURI_KERNEL_NAME(increment, Increment);

struct RejectThirteen {
    SURI_FN void operator()(auto const&, int value) const { SURI_ASSERT(value != 13); }
};

struct Resident {
    static constexpr bool cooperative = true;
    SURI_FN void operator()(auto const&, suri::View<int>) const {}
};

struct Greet {
    SURI_FN void operator()(auto const& acc, double number) const {
        printf("thread %d says %.1f %s\n", acc.block.rank(), number, "hello");
    }
};

namespace {

using suri::WorkDiv;

void launch() {
    suri::dispatch([](auto device) {
        suri::Queue const queue{device};
        auto count = queue.upload(std::vector{0});
        queue.launch(WorkDiv{2, 21}, Increment{}, count.data());
        std::printf("api %s\nresult %d\n", decltype(device)::Api::name, queue.download(count)[0]);
    });
}

void refusal() {
    try {
        launch();
    } catch (suri::Error const& error) {
        std::printf("%s: %s\n", error.kind() == suri::ErrorKind::noDevice ? "noDevice" : "other", error.what());
    }
}

/// Launches a kernel that faults, while everything that has a destructor is alive.
template <class Kernel, class Argument>
void fault(Kernel kernel, Argument argument) {
    suri::dispatch([&](auto device) {
        suri::Queue const queue{device};
        auto const pooled = suri::alloc<int>(queue, 10);
        auto const pinned = suri::allocPinned<int>(queue, 10);
        auto const event = queue.record();
        char const* step = "launch";
        try {
            queue.launch(WorkDiv{1, 1}, kernel, argument);
            step = "wait";
            queue.wait();
        } catch (suri::Error const& error) {
            char const* const kind = error.kind() == suri::ErrorKind::kernelFault ? "kernelFault" : "other";
            std::printf("%s from %s: %s\n", kind, step, error.what());
        }
    });
    std::puts("clean end");
}

void failedAssertion() {
    fault(RejectThirteen{}, 13);
}

void badAddress() {
    fault(Increment{}, static_cast<int*>(nullptr));
}

/// It is made before main, so it is destroyed after the vendor's runtime has shut down.
template <class TApi>
struct Globals {
    static inline std::optional<suri::Queue<TApi>> queue;
    static inline std::optional<suri::Event<TApi>> event;
    static inline suri::Buffer<TApi, int> pooled;
    static inline suri::Buffer<TApi, int> pinned;
};

void globals() {
    suri::dispatch([](auto device) {
        using Kept = Globals<typename decltype(device)::Api>;
        auto const& queue = Kept::queue.emplace(device);
        Kept::pooled = queue.upload(std::vector{0});
        Kept::pinned = suri::allocPinned<int>(queue, 1);
        queue.launch(WorkDiv{2, 21}, Increment{}, Kept::pooled.data());
        queue.copy(Kept::pooled, Kept::pinned);
        Kept::event = queue.record();
    });
    std::puts("end of main");
}

void print() {
    suri::dispatch([](auto device) {
        suri::Queue const queue{device};
        queue.launch(WorkDiv{1, 2}, Greet{}, 2.5);
        queue.wait();
    });
    std::fflush(stdout);
    std::_Exit(0); // An orderly exit would flush the device's output too.
}

void countAllocations() {
    suri::dispatch([](auto device) {
        suri::Queue const queue{device};
        auto count = queue.upload(std::vector{0});
        auto const allocationsOfLaunches = [&] {
            long const before = allocations;
            for (int round = 0; round < 100; ++round) {
                queue.launch(WorkDiv{1, 32}, Increment{}, count.data());
                queue.launch(suri::over(1), Resident{}, count);
            }
            return allocations - before;
        };
        counting = true;
        if (allocationsOfLaunches() > 0) // The first ones load the kernels, which proves that the count works.
            std::printf("%ld allocations\n", allocationsOfLaunches());
    });
}

} // namespace

int main(int argc, char** argv) {
    return suri::test::runCase(argc, argv,
                               {{"launch", launch},
                                {"refusal", refusal},
                                {"assert", failedAssertion},
                                {"address", badAddress},
                                {"globals", globals},
                                {"printf", print},
                                {"allocations", countAllocations}});
}
