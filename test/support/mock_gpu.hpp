#pragma once

// The machine behind the Mock API. As on a GPU, work waits in its stream; here it runs only once somebody waits for it.
// It is for one host thread.

#include <suri/suri.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace suri::test {

struct MockGraph {
    MockGraph() = default;
    MockGraph(MockGraph const&) = delete;
    MockGraph& operator=(MockGraph const&) = delete;

    ~MockGraph() {
        for (detail::HostCall* const call : callsAtEnd)
            call->run(call);
    }

    std::vector<std::function<void()>> work;
    std::vector<detail::HostCall*> callsAtEnd;
};

/// In milliseconds. Only tests advance it.
inline double mockClock = 0;

struct MockStream {
    void runUpTo(std::size_t position) {
        while (done < position) {
            std::size_t const index = done++;
            std::exchange(work[index], {})();
            reachedAt[index + 1] = mockClock;
        }
    }

    std::vector<std::function<void()>> work;
    std::size_t done = 0;
    std::shared_ptr<MockGraph> captured; ///< Where work goes during a capture.
    Index capture = 0;
    std::map<std::size_t, double> reachedAt; ///< The time of each position.
    bool destroyed = false;
};

struct MockEvent {
    double time() const { return std::max(recordedAt, stream->reachedAt[position]); }

    MockStream* stream = nullptr;
    std::size_t position = 0;
    double recordedAt = 0;
};

struct MockLaunch {
    void const* function;
    detail::LaunchConfig config;
    bool cooperative;
    int device;
};

struct MockMemory {
    std::vector<char> bytes;
    bool ready = true; ///< Not until its stream gets to the allocation.
    bool freed = false;
};

struct MockGpu {
    // What a test may set.
    KernelAttributes attributes;     ///< Of each kernel that is loaded from now on.
    int blocksPerMultiprocessor = 4; ///< What the vendor answers, for any block.
    bool pools = true;               ///< Whether a device that is opened from now on has a memory pool.
    int currentDevice = 0;           ///< As other code might.
    std::size_t failingCall = 0;     ///< The place in `calls`, from 1, of the one that fails.
    int failure = 999;               ///< Its code.
    Index capacity = Index{1} << 40; ///< The bytes that `allocate` can give.

    // What a test may look at.
    std::vector<std::string> calls;
    std::vector<MockLaunch> launches;
    std::vector<void const*> queried; ///< The function of each question about a kernel.
    Index allowedDynamicBytes = 0;
    Index bytesInUse = 0;
    int liveObjects = 0;       ///< Streams, events and allocations.
    int usesOfFreedMemory = 0; ///< Which includes a destroyed stream, through one of its events.
    int brokenCaptures = 0;    ///< By calls that a stream does not take during a capture.

    // Nothing is really freed before the next test, so a late use is counted and does no harm.
    std::vector<std::unique_ptr<MockStream>> streams;
    std::vector<std::unique_ptr<MockEvent>> events;
    std::map<void const*, MockMemory> memory;
    std::map<MockGraph*, std::shared_ptr<MockGraph>> graphs;
    Index captures = 0;

    /// Notes a call, and runs `effect` unless this is the call that fails.
    int call(char const* name, std::function<void()> const& effect = [] {}) {
        calls.emplace_back(name);
        if (calls.size() == failingCall)
            return failure;
        effect();
        return 0;
    }

    /// For a call that a capture forbids.
    void needsLive(MockStream const* stream) { brokenCaptures += stream->captured ? 1 : 0; }

    /// As HIP does for each question about an event.
    void readStreamOf(MockEvent const* event) { usesOfFreedMemory += event->stream->destroyed ? 1 : 0; }

    Index count(std::string const& name) const { return std::count(calls.begin(), calls.end(), name); }

    void* allocate(Index size) {
        std::vector<char> bytes(static_cast<std::size_t>(size));
        void* const first = bytes.data();
        memory[first].bytes = std::move(bytes);
        bytesInUse += size;
        ++liveObjects;
        return first;
    }

    void free(void const* first) {
        use(first);
        memory.at(first).freed = true;
        bytesInUse -= static_cast<Index>(memory.at(first).bytes.size());
        --liveObjects;
    }

    void use(void const* first) {
        if (auto const found = memory.find(first);
            found != memory.end() && (found->second.freed || !found->second.ready))
            ++usesOfFreedMemory;
    }
};

inline MockGpu mock;

} // namespace suri::test
