// The stand-in for HIP's runtime refuses what HIP or the hardware would, and joins lanes as a wave does.

// case: the host cannot read device memory
// on: hip-on-cpu
// args: host-read
// exit: non-zero
// output: ^copied: 7$
// not-output: read:

// case: an event dies with its stream
// on: hip-on-cpu
// args: stale-event
// exit: non-zero
// output: an event is used after its stream was destroyed

// case: a cooperative grid must fit
// on: hip-on-cpu
// args: cooperative
// output: ^full: hipSuccess$
// output: ^one more: hipErrorCooperativeLaunchTooLarge$

// case: an atomic for device memory fails on pinned memory
// on: hip-on-cpu
// args: pinned-atomic
// exit: non-zero
// output: would be lost over PCIe

// case: lanes part at a branch, and meet again after it and after a loop
// on: hip-on-cpu
// args: converge
// output: ^wrong ballots: 0$

// case: a failed assertion is printed, and ends the process
// on: hip-on-cpu
// args: assert
// exit: non-zero
// output: stand_in.cpp:[0-9]+: .*threadIdx.x != 70

#include "support/cases.hpp"

#include <suri/hip.hpp>

namespace {

void check(hipError_t status) {
    SURI_ASSERT(status == hipSuccess);
}

template <class T>
T* pinned(std::size_t count) {
    T* memory = nullptr;
    check(hipHostMalloc(&memory, count * sizeof(T)));
    return memory;
}

void readOnHost() {
    int value = 7;
    int* memory = nullptr;
    check(hipMalloc(&memory, sizeof(int)));
    check(hipMemcpy(memory, &value, sizeof(int), hipMemcpyDefault));
    value = 0;
    check(hipMemcpy(&value, memory, sizeof(int), hipMemcpyDefault));
    std::printf("copied: %d\n", value);
    std::fflush(stdout);
    std::printf("read: %d\n", *memory);
}

void queryStaleEvent() {
    hipStream_t stream = nullptr;
    hipEvent_t event = nullptr;
    check(hipStreamCreate(&stream));
    check(hipEventCreate(&event));
    check(hipEventRecord(event, stream));
    check(hipStreamDestroy(stream));
    static_cast<void>(hipEventQuery(event));
}

__global__ void idle() {}

void overfillGrid() {
    hipDeviceProp_t device{};
    check(hipGetDeviceProperties(&device, 0));
    int const fit = device.multiProcessorCount * device.maxThreadsPerMultiProcessor / 512;
    auto const launch = [](int blocks) {
        return hipGetErrorName(hipLaunchCooperativeKernel(idle, dim3(blocks), dim3(512), nullptr, 0, nullptr));
    };
    std::printf("full: %s\none more: %s\n", launch(fit), launch(fit + 1));
    check(hipDeviceSynchronize());
}

__global__ void raise(int* value) {
    __scoped_atomic_fetch_max(value, 3, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

void raisePinned() {
    raise<<<1, 1>>>(pinned<int>(1));
    check(hipDeviceSynchronize());
}

constexpr int rounds = 4;

/// In round r the lanes with `lane % 4 >= r` are left, and of those every third takes the branch, in turn.
__global__ void vote(unsigned long (*seen)[rounds + 1]) {
    unsigned const lane = threadIdx.x;
#pragma nounroll
    for (unsigned round = 0; round <= lane % rounds; ++round)
        if ((lane + round) % 3 == 0)
            seen[lane][round] = __ballot(1);
    seen[lane][rounds] = __ballot(1);
}

void converge() {
    constexpr int lanes = 50;
    auto* const seen = pinned<unsigned long[rounds + 1]>(lanes);
    vote<<<1, lanes>>>(seen);
    check(hipDeviceSynchronize());
    int wrong = 0;
    for (int round = 0; round <= rounds; ++round) {
        unsigned long expected = 0;
        for (int lane = 0; lane < lanes; ++lane)
            if (round == rounds || (round <= lane % rounds && (lane + round) % 3 == 0))
                expected |= 1UL << lane;
        for (int lane = 0; lane < lanes; ++lane)
            wrong += (expected >> lane & 1) != 0 && seen[lane][round] != expected ? 1 : 0;
    }
    std::printf("wrong ballots: %d\n", wrong);
}

__global__ void insist() {
    SURI_ASSERT(threadIdx.x != 70);
}

void failAssertion() {
    insist<<<1, 100>>>();
    check(hipDeviceSynchronize());
}

} // namespace

int main(int argc, char** argv) {
    return suri::test::runCase(argc, argv,
                               {{"host-read", readOnHost},
                                {"stale-event", queryStaleEvent},
                                {"cooperative", overfillGrid},
                                {"pinned-atomic", raisePinned},
                                {"converge", converge},
                                {"assert", failAssertion}});
}
