// What a process says of an error that no wait can throw, and of a kernel that cannot end.

// case: an error that nothing waits for is printed when its queue goes
// args: dropped
// output: ^suri: work on .* failed, and nothing waited for it: the disk is full$

// case: a fault that nothing waits for is printed
// on: cpu cuda
// args: fault
// output: ^suri: work on .* failed, and nothing waited for it: .*(assertion|assert)

// case: an error of a queue that never goes is printed at the exit
// args: exit
// output: nothing waited for it: the disk is full$

// case: an error that a wait has thrown is not printed
// on: cpu cuda
// args: caught
// output: ^caught$
// not-output: nothing waited

// case: a kernel that ends the process is named, and no queue waits for it
// on: cpu
// args: kernel-exit
// exit: non-zero
// output: ^suri: .*Exit called exit.3. on

// case: a __device__ function on the CPU says why the process ends
// on: cuda
// env: SURI_DEVICE=cpu
// args: device-function
// exit: non-zero
// output: Under nvcc a __device__ function does that on the CPU: mark it SURI_FN

// case: a __device__ call operator gets a thread for each item
// on: cuda
// args: device-operator
// output: ^all marked$

// case: a thread that spins on a volatile is named
// on: cpu
// args: spin
// output: ^suri: in .*Spin on .*, thread 5 of block 0.* seems to spin

// case: a thread that works for long is not taken to spin
// on: cpu
// args: work
// output: ^done$
// not-output: spin

// case: a view of host memory in a lambda faults on a simulated GPU
// on: cpu
// env: SURI_DEVICE=cpu:sm_90
// args: host-view
// exit: non-zero
// output: touched host memory, which a GPU cannot reach

// case: the child of a fork can use the queue on which another thread was launching
// on: cpu
// env: SURI_DEVICE=cpu:gfx942
// args: fork
// output: ^300 children worked$

#include "support/cases.hpp"

#include <suri/suri.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <thread>

// NOLINTBEGIN(concurrency-mt-unsafe): some cases are about `exit`.
namespace {

struct Fail {
    SURI_FN void operator()(auto const&, suri::View<int> values) const { SURI_ASSERT(values.empty()); }
};

void throwIn(suri::AnyQueue const& queue) {
    queue.call([] { throw std::runtime_error{"the disk is full"}; });
}

void dropped() {
    throwIn(suri::Queue{});
    std::_Exit(0);
}

void fault() {
    suri::Queue const queue;
    queue.launch(suri::over(1), Fail{}, suri::alloc<int>(queue, 1));
}

void exitEarly() {
    suri::Queue const queue;
    throwIn(queue);
    std::atomic<bool> ran = false;
    queue.call([&] { ran = true; });
    while (!ran)
        std::this_thread::yield();
    std::exit(0);
}

void caught() {
    suri::Queue const queue;
    auto values = suri::alloc<int>(queue, 1);
    suri::Queue{}.launch(suri::over(1), Fail{}, values);
    try {
        queue.download(values);
    } catch (suri::Error const&) {
        std::puts("caught");
    }
}

#if defined(__CUDACC__)

__device__ int lane(int rank) {
    return rank % 32;
}

struct CallDeviceFunction {
    SURI_FN void operator()(auto const& acc, suri::View<int> out) const { out[0] = lane(acc.block.rank()); }
};

void deviceFunction() {
    suri::Queue const queue;
    queue.launch(suri::over(1), CallDeviceFunction{}, suri::alloc<int>(queue, 1));
}

struct MarkOnDevice {
    __device__ void operator()(auto const& acc, suri::View<char> marks) const {
        if (acc.grid.rank() < marks.size())
            marks[acc.grid.rank()] = 1;
    }
};

void deviceOperator() {
    suri::Queue const queue{suri::Device<suri::detail::FileGpu>{}};
    auto marks = queue.upload(std::vector<char>(40'000'001));
    queue.launch(suri::over(marks.size()), MarkOnDevice{}, marks);
    std::vector<char> const host = queue.download(marks);
    std::puts(std::count(host.begin(), host.end(), 1) == marks.size() ? "all marked" : "some left");
}

std::initializer_list<suri::test::Case> const ownCases{{"device-function", deviceFunction},
                                                       {"device-operator", deviceOperator}};

#elif !defined(__HIP__)

struct Exit {
    void operator()(auto const& acc, suri::View<int>) const {
        if (acc.grid.rank() == acc.grid.size() - 1)
            std::exit(3);
    }
};

void kernelExit() {
    static suri::AnyQueue const queue;
    static auto values = suri::alloc<int>(queue, 1);
    queue.launch(suri::WorkDiv{8, 1}, Exit{}, values);
}

/// The host ends each of these after some seconds of the processor's time.
void runUntilStopped(auto kernel) {
    int volatile stop = 0;
    std::thread stopper{[&] {
        while (std::clock() < 3 * CLOCKS_PER_SEC)
            std::this_thread::sleep_for(std::chrono::milliseconds{50});
        stop = 1;
    }};
    suri::Queue{}.launch(suri::WorkDiv{1, 64}, kernel, &stop);
    stopper.join();
    std::puts("done");
}

struct Spin {
    void operator()(auto const& acc, int const volatile* stop) const {
        while (acc.block.rank() == 5 && *stop == 0) {
        }
    }
};

struct Work {
    void operator()(auto const&, int const volatile* stop) const {
        double volatile sum = 0;
        for (long step = 1; *stop == 0; ++step)
            sum = sum + 1.0 / static_cast<double>(step);
    }
};

void hostView() {
    suri::Queue const queue;
    std::vector<int> host(4);
    queue.forEach(4, [view = suri::View{host}](suri::Index i) { view[i] = 1; });
    queue.wait();
}

struct Count {
    void operator()(auto const& acc, suri::View<int> total) const { total[acc.grid.block()] = acc.block.count(true); }
};

bool works(suri::AnyQueue const& queue) {
    auto totals = suri::alloc<int>(queue, 2);
    queue.launch(suri::WorkDiv{2, 64}, Count{}, totals);
    return queue.download(totals) == std::vector{64, 64};
}

void forkWhileBusy() {
    suri::Queue const queue;
    std::atomic<bool> stop = false;
    std::thread other{[&] {
        while (!stop && works(queue) && works(suri::Queue{})) {
        }
    }};
    int worked = 0;
    for (int status = 0; worked < 300 && status == 0; worked += status == 0 ? 1 : 0) {
        pid_t const child = fork();
        if (child == 0) {
            alarm(20);
            std::_Exit(works(queue) && works(suri::Queue{}) ? 0 : 1);
        }
        waitpid(child, &status, 0);
    }
    stop = true;
    other.join();
    std::printf("%d children worked\n", worked);
}

std::initializer_list<suri::test::Case> const ownCases{{"kernel-exit", kernelExit},
                                                       {"spin", [] { runUntilStopped(Spin{}); }},
                                                       {"work", [] { runUntilStopped(Work{}); }},
                                                       {"host-view", hostView},
                                                       {"fork", forkWhileBusy}};

#else

std::initializer_list<suri::test::Case> const ownCases{};

#endif

} // namespace

// NOLINTEND(concurrency-mt-unsafe)

int main(int argc, char** argv) {
    for (suri::test::Case const& own : ownCases)
        if (argc == 2 && own.name == argv[1])
            return suri::test::statusOf(own.run);
    return suri::test::runCase(argc, argv,
                               {{"dropped", dropped}, {"fault", fault}, {"exit", exitEarly}, {"caught", caught}});
}
