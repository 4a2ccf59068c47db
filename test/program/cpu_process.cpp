// What the CPU back end does to its process: stacks, signals, threads and memory.

// case: a stack overflow is a fault, and the queue still works
// on: cpu
// env: SURI_THREADS=3
// args: overflow
// output: Recurse faulted on .*: thread 5 of block 2 overflowed its stack of 256 KiB. Set SURI_STACK
// output: LargeFrame faulted on .*: one of threads 0-7 of block 0 overflowed its stack
// output: ^faults 11$

// case: SURI_STACK mends a stack overflow
// on: cpu
// env: SURI_STACK=2M
// args: overflow
// output: ^faults 0$

// case: a bad address in a kernel is a fault, and the queue still works
// on: cpu
// args: address
// output: Store faulted on .*: one of threads 0-7 of block 1 touched the bad address 0x.*SURI_SCHEDULE

// case: under a seed the thread that touched a bad address is known
// on: cpu
// env: SURI_SCHEDULE=0
// args: address
// output: Store faulted on .*: thread 3 of block 1 touched the bad address 0x

// case: a division by zero in a kernel is a fault, and one outside still kills the process
// on: cpu
// args: divide
// exit: non-zero
// output: Divide faulted on .*: one of threads 0-7 of block 0 divided an integer by zero
// output: ^the queue still works$
// not-output: survived|error

// case: a crash outside a kernel still kills the process
// on: cpu
// args: crash
// output: ^the child was killed by SIGSEGV$

// case: a crash outside a kernel reaches the program's own handler
// on: cpu
// args: handler
// output: ^the child exited with 42$

// case: SURI_THREADS sets the size of the pool, which sleeps when idle
// on: cpu
// env: SURI_THREADS=5
// args: pool
// output: ^multiprocessors 5, threads 5, asleep 4$

// case: the pool has as many threads as the process may use cores
// on: cpu
// env: SURI_THREADS=
// args: affinity
// output: ^multiprocessors 1, threads 1, asleep 0$

// case: blocks hear from later ones on one host thread
// on: cpu
// env: SURI_THREADS=1
// args: spin

// case: blocks hear from later ones on more host threads than cores
// on: cpu
// env: SURI_THREADS=7
// args: spin

// case: peak memory does not grow at ten times the grid
// on: cpu
// env: SURI_THREADS=1
// args: memory

// case: SURI_DEVICE and SURI_MULTIPROCESSORS choose a simulated device
// on: cpu
// env: SURI_DEVICE=cpu:gfx942 SURI_MULTIPROCESSORS=7
// args: describe
// output: ^simulated gfx942, 64 lanes, 7 multiprocessors$

// case: a pool of no threads is refused
// on: cpu
// env: SURI_THREADS=0
// exit: non-zero
// output: ^error: .*SURI_THREADS is "0"; set it to a whole number from 1 to 4096

// case: a stack that is too small is refused
// on: cpu
// env: SURI_STACK=1024
// exit: non-zero
// output: ^error: .*SURI_STACK is "1024"; set it to a whole number from 65536

// case: a count of multiprocessors that is no number is refused
// on: cpu
// env: SURI_DEVICE=cpu:sm_90 SURI_MULTIPROCESSORS=many
// exit: non-zero
// output: ^error: .*SURI_MULTIPROCESSORS is "many"

#include <suri/cooperative.hpp>
#include <suri/suri.hpp>

#include <dirent.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

namespace {

using suri::Index;
using suri::View;
using suri::WorkDiv;
using Queue = suri::Queue<suri::Cpu>;

[[gnu::noinline]] int descend(int depth) {
    int volatile frame[256];
    frame[0] = 1;
    int const below = depth == 0 ? 0 : descend(depth - 1);
    return below + frame[0];
}

struct Recurse {
    void operator()(auto const& acc, int depth) const {
        acc.block.sync();
        if (acc.grid.rank() == 2 * 8 + 5)
            SURI_ASSERT(descend(depth) == depth + 1);
        acc.block.sync();
    }
};

struct LargeFrame {
    void operator()(auto const& acc) const {
        int volatile frame[100'000];
        frame[acc.block.rank()] = 1;
        SURI_ASSERT(frame[acc.block.rank()] == 1);
    }
};

struct Store {
    void operator()(auto const& acc, int* target) const {
        if (acc.grid.rank() == 8 + 3)
            *target = 1;
    }
};

struct Divide {
    void operator()(auto const&, int volatile* number) const { *number = 1000 / *number; }
};

struct Sum {
    struct Shared {
        int ones[256];
    };

    void operator()(auto const& acc, View<int> total) const {
        acc.shared().ones[acc.block.rank()] = 1;
        acc.block.sync();
        int const sum = acc.block.reduce(acc.shared().ones[255 - acc.block.rank()]);
        if (acc.block.rank() == 0)
            suri::atomicAdd(total[0], sum);
    }
};

/// Each thread waits for the next, and counts one more than it.
template <bool isCooperative>
struct CountDown {
    static constexpr bool cooperative = isCooperative;

    void operator()(auto const& acc, View<int> counts) const {
        Index const rank = acc.grid.rank();
        int later = 0;
        while (rank + 1 < acc.grid.size() && later == 0)
            later = rank % 2 == 0 ? suri::atomicLoad(counts[rank + 1]) : suri::atomicCas(counts[rank + 1], -1, -1);
        suri::atomicStore(counts[rank], later + 1);
    }
};

void sum(Queue const& queue, int blocks) {
    auto total = queue.upload(std::vector{0});
    queue.launch(WorkDiv{blocks, 256}, Sum{}, total);
    SURI_ASSERT(queue.download(total)[0] == blocks * 256);
}

/// Prints the fault of the last launch, and checks that the queue works.
int faults(Queue const& queue) {
    int count = 0;
    try {
        queue.wait();
    } catch (suri::Error const& error) {
        SURI_ASSERT(error.kind() == suri::ErrorKind::kernelFault);
        std::puts(error.what());
        ++count;
    }
    sum(queue, 8);
    return count;
}

void overflow(Queue const& queue) {
    queue.launch(WorkDiv{1, 8}, LargeFrame{});
    int count = faults(queue);
    for (int launch = 0; launch < 10; ++launch) {
        queue.launch(WorkDiv{4, 8}, Recurse{}, 1000);
        count += faults(queue);
    }
    std::printf("faults %d\n", count);
}

int* forbiddenPage() {
    return static_cast<int*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

void badAddress(Queue const& queue) {
    queue.launch(WorkDiv{2, 8}, Store{}, forbiddenPage());
    SURI_ASSERT(faults(queue) == 1);
    int target = 0;
    queue.launch(WorkDiv{2, 8}, Store{}, &target);
    SURI_ASSERT(faults(queue) == 0 && target == 1);
}

void divideByZero(Queue const& queue) {
    int volatile number = 0;
    queue.launch(WorkDiv{1, 8}, Divide{}, &number);
    SURI_ASSERT(faults(queue) == 1);
    std::puts("the queue still works");
    std::fflush(stdout);
    Divide{}(0, &number);
    std::puts("survived");
}

/// The child launches too, which shows that the pool survives a fork.
void crashInChild(Queue const& queue) {
    sum(queue, 8);
    pid_t const child = fork();
    if (child == 0) {
        sum(queue, 8);
        *static_cast<int volatile*>(forbiddenPage()) = 1;
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        std::printf("the child was killed by %s\n", WTERMSIG(status) == SIGSEGV ? "SIGSEGV" : "another signal");
    else
        std::printf("the child exited with %d\n", WEXITSTATUS(status));
}

/// One letter for each thread of the process: R if it runs, S if it sleeps.
std::string threadStates() {
    std::string states;
    DIR* const tasks = opendir("/proc/self/task");
    while (dirent const* task = readdir(tasks)) {
        std::string line;
        if (task->d_name[0] != '.' &&
            std::getline(std::ifstream{std::string{"/proc/self/task/"} + task->d_name + "/stat"}, line))
            states += line[line.rfind(')') + 2];
    }
    closedir(tasks);
    return states;
}

void describePool(Queue const& queue) {
    sum(queue, 64);
    int threads = 0;
    int asleep = 0;
    for (int attempt = 0; attempt < 1000 && asleep != threads - 1; ++attempt) {
        usleep(10'000);
        std::string states = threadStates();
        threads = static_cast<int>(states.size());
        asleep = static_cast<int>(std::erase(states, 'S'));
    }
    std::printf("multiprocessors %d, threads %d, asleep %d\n", queue.device().properties().multiprocessors, threads,
                asleep);
    sum(queue, 64);
}

void keepToOneCore() {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &cores);
    SURI_ASSERT(sched_setaffinity(0, sizeof cores, &cores) == 0);
}

template <bool cooperative>
void spin(Queue const& queue) {
    auto counts = queue.upload(std::vector<int>(20 * 40));
    queue.launch(WorkDiv{20, 40}, CountDown<cooperative>{}, counts);
    SURI_ASSERT(queue.download(counts)[0] == 20 * 40);
}

long peakKibAfter(Queue const& queue, int blocks) {
    sum(queue, blocks);
    std::ifstream status{"/proc/self/status"};
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    long kib = 0;
    SURI_ASSERT(status >> kib);
    return kib;
}

void compareMemory(Queue const& queue) {
    long const small = peakKibAfter(queue, 2000);
    long const large = peakKibAfter(queue, 20000);
    std::printf("peak KiB: %ld, and %ld at ten times the grid\n", small, large);
    // The slack is 30 bytes for each added block.
    SURI_ASSERT(large <= small + 512);
}

void run(Queue const& queue, std::string const& name) {
    auto const& properties = queue.device().properties();
    if (name == "overflow")
        overflow(queue);
    if (name == "address")
        badAddress(queue);
    if (name == "crash" || name == "handler")
        crashInChild(queue);
    if (name == "pool" || name == "affinity")
        describePool(queue);
    if (name == "spin") {
        spin<false>(queue);
        spin<true>(queue);
    }
    if (name == "divide")
        divideByZero(queue);
    if (name == "memory")
        compareMemory(queue);
    if (name == "describe")
        std::printf("%s, %d lanes, %d multiprocessors\n", properties.name.c_str(), properties.warpWidth,
                    properties.multiprocessors);
}

} // namespace

int main(int argc, char** argv) try {
    std::string const name = argc > 1 ? argv[1] : "";
    if (name == "affinity")
        keepToOneCore();
    if (name == "handler")
        std::signal(SIGSEGV, [](int) { _exit(42); });
    suri::dispatch<suri::Cpu>([&](auto device) { run(Queue{device}, name); });
} catch (std::exception const& error) {
    std::printf("error: %s\n", error.what());
    return 1;
}
