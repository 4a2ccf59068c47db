// Captures that other code begins on a queue's stream, and other code's work in Suri's captures.

// case: launches and algorithms are safe under the global capture of an adopted stream
// on: cuda
// args: adopted
// output: ^right$

// case: a queue may go during the owner's capture, and does not wait for the owner's work
// on: cuda
// args: dropped
// output: ^right$

// case: events fork a foreign capture to another queue
// on: cuda
// args: forked
// output: ^right$

// case: a library's work on the queue's stream is recorded, and another thread's work is not
// on: cuda
// args: library
// output: ^right$

#include "support/cases.hpp"

#include <suri/algorithm.hpp>
#include <suri/suri.hpp>

#include <functional>
#include <optional>
#include <thread>

namespace {

using Queue = suri::Queue<suri::Cuda>;
using Ints = std::vector<int>;

__global__ void addOne(int* value) {
    ++*value;
}

__global__ void spinUntil(int volatile* flag) {
    for (long long const start = clock64(); *flag == 0 && clock64() - start < 20'000'000'000;) {
    }
}

struct Add {
    SURI_FN void operator()(auto const& acc, suri::View<int> values, int amount) const {
        for (auto i : acc.grid.each(values.size()))
            values[i] += amount;
    }
};

void check(cudaError_t status) {
    if (status != cudaSuccess)
        throw suri::Error{suri::ErrorKind::native, cudaGetErrorName(status)};
}

void report(bool right) {
    std::puts(right ? "right" : "wrong");
}

struct Owner {
    Owner() { check(cudaStreamCreate(&stream)); }

    /// As PyTorch does: in the mode that forbids any thread to allocate or wait, and without keeping the graph.
    void capture(std::function<void()> const& work) {
        cudaGraph_t graph = nullptr;
        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        work();
        check(cudaStreamEndCapture(stream, &graph));
        check(cudaGraphInstantiateWithFlags(&replayable, graph, 0));
        check(cudaGraphDestroy(graph));
    }

    void replay() const {
        check(cudaGraphLaunch(replayable, stream));
        check(cudaStreamSynchronize(stream));
    }

    suri::Device<suri::Cuda> device{};
    cudaStream_t stream = nullptr;
    cudaGraphExec_t replayable = nullptr;
};

void adopted() {
    Owner owner;
    Queue const queue{owner.device, owner.stream};
    Queue const elsewhere{owner.device};
    constexpr int size = 1 << 20;
    auto sums = suri::alloc<int>(queue, size);
    auto unused = suri::alloc<int>(queue, size);
    auto pinned = suri::allocPinned<int>(elsewhere, 1);
    owner.capture([&] {
        auto ones = suri::alloc<int>(queue, size);
        queue.fill(ones, 1);
        suri::inclusiveScan(queue, ones, sums);
        unused = {};
        pinned = {};
        elsewhere.download(elsewhere.upload(Ints{1}));
    });
    auto larger = suri::alloc<int>(queue, 64 * size);
    queue.fill(larger, 0);
    suri::inclusiveScan(queue, larger, larger);
    std::vector<suri::Buffer<suri::Cuda, int>> others;
    for (int const count : {128, 1024, 2048, size, size})
        others.push_back(queue.upload(Ints(count)));
    bool right = true;
    for (int replay = 0; replay < 3; ++replay) {
        queue.fill(sums, 0);
        owner.replay();
        right = right && queue.download(sums).back() == size;
    }
    for (auto const& other : others)
        right = right && queue.download(other) == Ints(other.size());
    check(cudaGraphExecDestroy(owner.replayable));
    report(right);
}

void dropped() {
    Owner owner;
    Queue const home{owner.device};
    auto values = home.upload(Ints{1, 2, 3, 0});
    int* owned = nullptr;
    check(cudaMallocHost(&owned, 2 * sizeof(int)));
    owned[0] = owned[1] = 0;
    auto const addToOwned = [&] {
        Queue{owner.device, owner.stream}.launch(suri::over(1), Add{}, suri::View{owned + 1, 1}, 1);
    };
    addToOwned(); // Loading a kernel may wait.
    spinUntil<<<1, 1, 0, owner.stream>>>(owned);
    addToOwned();
    bool const waited = cudaStreamQuery(owner.stream) == cudaSuccess;
    *static_cast<int volatile*>(owned) = 1;

    std::optional<Queue> early{std::in_place, owner.device, owner.stream};
    early->launch(suri::over(3), Add{}, values.subview(0, 3), 1);
    owner.capture([&] {
        early.reset();
        suri::reduce(Queue{owner.device, owner.stream}, values.subview(0, 3), 0, suri::plus, values.subview(3, 1));
    });
    owner.replay();
    check(cudaGraphExecDestroy(owner.replayable));
    report(!waited && owned[1] == 2 && home.download(values) == Ints{2, 3, 4, 9});
}

void forked() {
    Owner owner;
    Queue const queue{owner.device, owner.stream};
    Queue const side{owner.device};
    auto values = queue.upload(Ints(100'000, 1));
    owner.capture([&] {
        side.waitFor(queue.record());
        suri::inclusiveScan(side, values, values);
        queue.waitFor(side.record());
    });
    bool const deferred = side.download(values).back() == 1;
    owner.replay();
    report(deferred && side.download(values).back() == 100'000);
}

void library() {
    Queue const queue{suri::Device<suri::Cuda>{}};
    cudaStream_t const stream = queue.native();
    auto values = queue.upload(Ints(3));
    auto const graph = queue.capture([&] {
        addOne<<<1, 1, 0, stream>>>(values.data());
        std::thread{[&] {
            queue.launch(suri::over(1), Add{}, values.subview(2, 1), 1);
            queue.wait();
        }}.join();
        queue.launch(suri::over(1), Add{}, values.subview(1, 1), 1);
    });
    for (int replay = 0; replay < 10; ++replay)
        queue.launch(graph);
    addOne<<<1, 1, 0, stream>>>(values.data());
    report(queue.download(values) == Ints{11, 10, 1});
}

} // namespace

int main(int argc, char** argv) {
    return suri::test::runCase(argc, argv,
                               {{"adopted", adopted}, {"dropped", dropped}, {"forked", forked}, {"library", library}});
}
