// Bad input that only a kernel can find. Each case has a process of its own, since a GPU does not outlive a fault.

// case: offsets that decrease are a fault
// on: cpu cuda asan
// args: decreasing
// output: ^kernelFault

// case: an offset past the end is a fault
// on: cpu cuda asan
// args: past
// output: ^kernelFault

// case: an offset past the end of a few long segments is a fault
// on: cpu cuda asan
// args: long
// output: ^kernelFault

// case: a negative offset is a fault, which names the segment
// on: cpu asan
// env: SURI_DEVICE=cpu:gfx942
// args: negative
// output: ^kernelFault.*segment 0 of suri::segmentedReduce runs from -1000000 to 10

// case: a group's sort with too small a spare array is a fault
// on: cpu cuda
// args: spare
// output: ^kernelFault

// case: a group's sort of arrays that overlap is a fault, which names the line
// on: cpu
// args: overlap
// output: ^kernelFault.*arrays overlap.*algorithm_faults.cpp

// case: a group's scan onto its own reverse is a fault
// on: cpu
// args: reverse
// output: ^kernelFault.*arrays overlap

// case: a group's scan onto elements with gaps, some of which it reads, is a fault
// on: cpu cuda
// args: gaps
// output: ^kernelFault

// case: a group's scan onto one element is a fault
// on: cpu
// args: broadcast
// output: ^kernelFault.*share memory

// case: offsets that decrease trap in AMD's code
// on: hip-on-cpu
// args: decreasing
// exit: trap

// case: an offset past the end traps in AMD's code
// on: hip-on-cpu
// args: past
// exit: trap

// case: a group's scan onto elements that it reads traps in AMD's code
// on: hip-on-cpu
// args: gaps
// exit: trap

#include "support/cases.hpp"

#include <suri/algorithm.hpp>
#include <suri/suri.hpp>

#include <vector>

namespace {

using suri::Index;
using suri::View;

void awaitFault(suri::AnyQueue const& queue) {
    try {
        queue.wait();
    } catch (suri::Error const& error) {
        std::printf("%s: %s\n", error.kind() == suri::ErrorKind::kernelFault ? "kernelFault" : "other", error.what());
    }
}

/// Segments of one length in 100,000 elements, but for one offset.
void reduceWith(Index place, int offset, int length = 10) {
    int const segments = 100'000 / length;
    suri::Queue const queue;
    std::vector<int> offsets;
    for (int segment = 0; segment <= segments; ++segment)
        offsets.push_back(segment == place ? offset : length * segment);
    auto const in = queue.upload(std::vector<int>(100'000));
    suri::segmentedReduce(queue, in, queue.upload(offsets), suri::alloc<int>(queue, segments), 0);
    awaitFault(queue);
}

struct Sort {
    SURI_FN void operator()(auto const& acc, View<int> keys, View<int> spare) const {
        suri::sort(acc.block, keys, spare);
    }
};

void sortWithSpare(Index first, Index size) {
    suri::Queue const queue;
    auto numbers = queue.upload(std::vector<int>(200));
    queue.launch(suri::WorkDiv{1, 64}, Sort{}, numbers.subview(0, 100), numbers.subview(first, size));
    awaitFault(queue);
}

struct Scan {
    SURI_FN void operator()(auto const& acc, View<int> in, suri::StridedView<int> out) const {
        suri::inclusiveScan(acc.block, in, out);
    }
};

void scanTo(Index first, Index stride) {
    suri::Queue const queue;
    auto numbers = queue.upload(std::vector<int>(300));
    queue.launch(suri::WorkDiv{1, 64}, Scan{}, numbers.subview(0, 100),
                 suri::StridedView{numbers.data() + first, 100, stride});
    awaitFault(queue);
}

} // namespace

int main(int argc, char** argv) {
    return suri::test::runCase(argc, argv,
                               {{"decreasing", [] { reduceWith(7000, 5); }},
                                {"past", [] { reduceWith(10'000, 2'000'000'000); }},
                                {"long", [] { reduceWith(100, 100'001, 1000); }},
                                {"negative", [] { reduceWith(0, -1'000'000); }},
                                {"reverse", [] { scanTo(99, -1); }},
                                {"gaps", [] { scanTo(99, 2); }},
                                {"broadcast", [] { scanTo(150, 0); }},
                                {"spare", [] { sortWithSpare(100, 99); }},
                                {"overlap", [] { sortWithSpare(99, 100); }}});
}
