// The runs whose reports test/report/test_report.py reads.

// case: SURI_REPORT into a folder that does not exist is refused before any work
// on: cpu gpu asan
// env: SURI_REPORT=no/such/folder/run.json
// args: mixed
// exit: non-zero
// output: SURI_REPORT: cannot write .*no/such/folder/run.json: No such file or directory

// case: threads that share a queue and a report lose no launch
// on: cpu gpu asan tsan
// env: SURI_REPORT=/dev/stdout
// args: crowd
// output: "version":2,.*"launches":800,

// case: the marks that time a graph's kernels outlive its queues and leak nothing
// on: cpu gpu asan tsan
// env: SURI_REPORT=/dev/stdout
// args: graph
// output: "launches":11,"graphs":."launches":5,

// case: a report adds no wait, and a failure to time a launch leaks nothing
// on: cpu asan
// env: SURI_REPORT=/dev/null
// args: mock
// output: ^0 waits, 0 objects left$

#include "support/cases.hpp"

#include <suri/suri.hpp>

#if !defined(SURI_DETAIL_GPU_COMPILER)
#include "support/mock_api.hpp"
#endif

#include <atomic>
#include <clocale>
#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>

struct Spin {
    static auto dynamicShared(auto, suri::View<unsigned>, int) { return suri::arrays<int>(25); }

    SURI_FN void operator()(auto const& acc, suri::View<unsigned> out, int rounds) const {
        unsigned value = out[0];
        for (int i = 0; i < rounds; ++i)
            value = value * value + 1;
        if (acc.grid.rank() == 0)
            out[1] = value;
    }
};
SURI_KERNEL_NAME(spin, Spin);

/// Says that it has started, and then takes about a second or more.
struct Lingering {
    SURI_FN void operator()(auto const&, suri::View<unsigned> started, int rounds) const {
        auto value = static_cast<unsigned>(rounds);
        *static_cast<unsigned volatile*>(started.data()) = 1;
        for (int i = 0; i < rounds; ++i)
            value = value * value + 1;
        started[1] = value;
    }
};

struct Idle {
    SURI_FN void operator()(auto const&) const {}
};

struct Unused {
    SURI_FN void operator()(auto const&) const {}
};

/// nvcc wants the function around a lambda to have linkage.
void launchLambdas(suri::AnyQueue const& queue, suri::View<int> out) {
    std::printf("first line %d\n", __LINE__ + 1);
    queue.forEach(1, [out] SURI_FN(suri::Index i) { out[i] += 1; });
    for (int round = 0; round < 2; ++round)
        queue.forEach(1, [out] SURI_FN(suri::Index i) { out[i] += 2; });
    for (int round = 0; round < 3; ++round)
        queue.forEach(1, [out] SURI_FN(suri::Index i) {
            out[i] += 3; // The call spans lines.
        });
    auto const fromOneLine = [&queue](int rounds, auto const& function) {
        for (int round = 0; round < rounds; ++round)
            queue.forEach(1, function);
    };
    fromOneLine(4, [out] SURI_FN(suri::Index i) { out[i] += 4; });
    fromOneLine(5, [out] SURI_FN(suri::Index i) { out[i] += 5; });
}

namespace {

constexpr int slowRounds = 3'000'000;

void mixed() {
    std::setlocale(LC_ALL, "");
    suri::dispatch([](auto device) {
        suri::Queue const queue{device};
        suri::Queue const other{device};
        auto out = queue.upload(std::vector<unsigned>(2));
        suri::Range const outer{"a \"quoted\" </script> \\ \n \xc3\xa9 \xff"};
        queue.launch(suri::WorkDiv{suri::Vec{2, 3}, suri::Vec{4, 8}}, Spin{}, out, 1);
        auto const start = queue.record();
        queue.launch(suri::WorkDiv{1, 1}, Spin{}, out, slowRounds);
        std::printf("seconds %ld e-9\n", static_cast<long>(queue.record().secondsSince(start) * 1e9));
        other.launch(suri::WorkDiv{1, 1}, Idle{});
        other.launch(suri::over(0), Idle{});
        auto const graph = queue.capture([&queue] { queue.launch(suri::WorkDiv{1, 1}, Idle{}); });
        queue.launch(graph);
        queue.launch(graph);
        if (out.empty())
            queue.launch(suri::WorkDiv{1, 1}, Unused{});
    });
}

long peakKib() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

void many() {
    char const* const text = std::getenv("LAUNCHES");
    long const launches = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
    suri::dispatch([launches](auto device) {
        suri::Queue const queue{device};
        long early = 0;
        for (long i = 0; i < launches; ++i) {
            suri::Range const range{"step"};
            queue.launch(suri::WorkDiv{1, 1}, Idle{});
            early = i == 50'000 ? peakKib() : early;
        }
        std::printf("grew %ld KiB\n", peakKib() - early);
        auto out = queue.upload(std::vector<unsigned>(2));
        for (int const blocks : {2, 3, 4, 5})
            queue.launch(suri::WorkDiv{blocks, 1}, Spin{}, out, blocks == 4 ? 10 * slowRounds : 1);
    });
}

void lambdas() {
    suri::Queue const queue;
    auto out = queue.upload(std::vector<int>(1));
    launchLambdas(queue, out.view());
    std::printf("sum %d\n", queue.download(out)[0]);
}

/// The replays are queued with no wait between them, and the last is on another queue.
void graph() {
    suri::Queue const queue;
    auto out = queue.upload(std::vector<unsigned>(2));
    queue.launch(suri::WorkDiv{1, 1}, Idle{});
    auto const graph = queue.capture([&queue, &out] {
        queue.launch(suri::WorkDiv{suri::Vec{2, 3}, suri::Vec{4, 8}}, Spin{}, out, 1);
        queue.launch(suri::WorkDiv{1, 1}, Spin{}, out, slowRounds);
    });
    for (int replay = 0; replay < 4; ++replay)
        queue.launch(graph);
    queue.wait();
    suri::Queue{queue.device()}.launch(graph);
}

void unfinished() {
    suri::Queue const queue;
    auto started = suri::allocPinned<unsigned>(queue, 2);
    queue.fill(started, 0U);
    queue.launch(suri::WorkDiv{1, 1}, Idle{});
    queue.wait();
    auto const launch = [&queue, &started] { queue.launch(suri::WorkDiv{1, 1}, Lingering{}, started, 1'000'000'000); };
    // The CPU's launch returns only at the kernel's end.
    if (suri::isOn<suri::Cpu>(queue))
        std::thread{launch}.detach();
    else
        launch();
    while (suri::isOn<suri::Cpu>(queue) && std::atomic_ref{*started.data()} == 0)
        std::this_thread::yield();
    std::exit(0);
}

void crowd() {
    suri::dispatch([](auto device) {
        suri::Queue const shared{device};
        std::vector<std::jthread> threads;
        threads.reserve(8);
        for (int thread = 0; thread < 8; ++thread)
            threads.emplace_back([&shared, device] {
                for (int i = 0; i < 50; ++i) {
                    suri::Range const range{"step"};
                    shared.launch(suri::WorkDiv{1, 1}, Idle{});
                    suri::Queue{device}.launch(suri::WorkDiv{1, 1}, Idle{});
                }
            });
    });
}

/// The queue is never destroyed, the folder changes, and a child ends first.
void abruptExit() {
    suri::dispatch([](auto device) {
        suri::Queue const queue{device};
        queue.launch(suri::WorkDiv{1, 1}, Idle{});
        queue.wait();
        if (chdir("/") != 0)
            std::abort();
        if constexpr (std::is_same_v<decltype(device), suri::Device<suri::Cpu>>) {
            if (fork() == 0)
                std::exit(0);
            wait(nullptr);
        }
        std::exit(0);
    });
}

void crash() {
    mixed();
    std::abort();
}

void interrupted() {
    mixed();
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
}

/// The Error comes before there is any queue.
void uncaught() {
    std::thread{[] { suri::Queue const queue{suri::Device<suri::Cpu>{99}}; }}.join();
}

#if !defined(SURI_DETAIL_GPU_COMPILER)
/// The mock's graphs have no marks, as HIP's have none, and its work runs only when it is waited for.
void untimed() {
    using suri::test::Mock;
    suri::Queue const queue{suri::test::newMockDevice()};
    auto const graph = queue.capture([&queue] { queue.launch(suri::WorkDiv{7, 32}, Idle{}); });
    queue.launch(graph);
    queue.launch(graph);
    queue.wait();
    Mock::Graph foreign = nullptr;
    Mock::beginCapture(queue.native());
    queue.launch(suri::WorkDiv{1, 1}, Unused{});
    Mock::endCapture(queue.native(), foreign);
    queue.launch(suri::WorkDiv{9, 1}, Lingering{}, suri::View<unsigned>{}, 0);
    std::exit(0);
}

void onMock() {
    using suri::test::mock;
    auto const device = suri::test::newMockDevice();
    suri::Index waits = 0;
    for (std::size_t failing = 1; failing < 40; ++failing) {
        suri::Queue const queue{device};
        mock.calls.clear();
        mock.failingCall = failing;
        for (int i = 0; i < 8; ++i) {
            try {
                queue.launch(suri::WorkDiv{1, 1}, Idle{});
            } catch (suri::Error const& error) {
                std::puts(error.what());
            }
        }
        waits += mock.count("waitForStream") + mock.count("waitForEvent");
        mock.failingCall = 0;
    }
    std::printf("%ld waits, %d objects left\n", waits, mock.liveObjects);
}
#endif

} // namespace

int main(int argc, char** argv) {
#if !defined(SURI_DETAIL_GPU_COMPILER)
    if (argc == 2 && std::string_view{argv[1]} == "mock")
        return suri::test::statusOf(onMock);
    if (argc == 2 && std::string_view{argv[1]} == "untimed")
        return suri::test::statusOf(untimed);
#endif
    return suri::test::runCase(argc, argv,
                               {{"mixed", mixed},
                                {"many", many},
                                {"crowd", crowd},
                                {"exit", abruptExit},
                                {"crash", crash},
                                {"lambdas", lambdas},
                                {"graph", graph},
                                {"unfinished", unfinished},
                                {"interrupted", interrupted},
                                {"uncaught", uncaught}});
}
