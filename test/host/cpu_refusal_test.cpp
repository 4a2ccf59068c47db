// Faults and limits that only the CPU can show without ending the process.

#include "support/queued_work.hpp"

#include <cfenv>

namespace suri::test::cpu_refusal_test {

struct Fail {
    void operator()(auto const&, View<int>) const { SURI_ASSERT(false); }
};

TEST_CASE("no host function runs after a kernel's fault, until a wait has thrown it") {
    Queue const queue{Device<Cpu>{}};
    Queue const other{queue.device()};
    int calls = 0;
    auto const count = [&] { ++calls; };
    auto const graph = queue.capture([&] { queue.call(count); });
    queue.launch(over(1), Fail{}, View<int>{});
    queue.call(count);
    queue.launch(graph);
    other.waitFor(queue.record());
    other.call(count);
    CHECK(calls == 0);
    CHECK(errorOf([&] { other.wait(); }).kind() == ErrorKind::kernelFault);
    CHECK(errorOf([&] { queue.wait(); }).kind() == ErrorKind::kernelFault);
    queue.call(count);
    queue.launch(graph);
    other.call(count);
    CHECK(calls == 3);
}

TEST_CASE("the fault of a queue that has gone reaches a kernel that has the buffer in a lambda") {
    Queue const queue{Device<Cpu>{}};
    auto values = queue.upload(countFrom(0, 4));
    auto const touch = [&] { queue.forEach(4, [view = values.view()](Index i) { ++view[i]; }); };
    touch();
    Queue{queue.device()}.launch(over(1), Fail{}, values);
    touch();
    CHECK(errorOf([&] { queue.wait(); }).kind() == ErrorKind::kernelFault);
}

TEST_CASE("a kernel cannot use a queue") {
    Queue const queue{Device<Cpu>{}};
    queue.forEach(100, [&](Index) { queue.wait(); });
    CHECK(mentions(errorOf([&] { queue.wait(); }), "a kernel or a host function cannot use a queue"));
}

TEST_CASE("every thread rounds as the launching one does") {
    Queue const queue{Device<Cpu>{}};
    std::vector<float> thirds(1 << 16, 3);
    for (int const mode : {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_DOWNWARD}) {
        std::fesetround(mode);
        float const volatile three = 3;
        float const volatile expected = 1 / three;
        std::fill(thirds.begin(), thirds.end(), 3.0f);
        queue.forEach(thirds.size(), [view = View{thirds}](Index i) { view[i] = 1 / view[i]; });
        std::fesetround(FE_TONEAREST);
        CHECK(std::count(thirds.begin(), thirds.end(), float{expected}) == 1 << 16);
    }
}

template <class T>
struct Lower {
    void operator()(auto const&, View<T> target, auto value) const { atomicMin(target[0], value); }
};

TEST_CASE("an atomic faults on an operand that its target cannot hold") {
    Queue const queue{Device<Cpu>{}};
    auto signs = queue.upload(std::vector{7});
    auto bits = queue.upload(std::vector{7U});
    auto const faults = [&](auto kernel, auto& target, auto value) {
        queue.launch(over(1), kernel, target, value);
        return mentions(errorOf([&] { queue.wait(); }), "operand fits its target's type` failed (" __FILE__);
    };
    CHECK(faults(Lower<int>{}, signs, Index{3'000'000'000}));
    CHECK(faults(Lower<int>{}, signs, 2.75));
    CHECK(faults(Lower<unsigned>{}, bits, -1));
    CHECK(queue.download(signs)[0] == 7);
    CHECK(queue.download(bits)[0] == 7);
}

template <int bytes>
struct Table {
    void operator()(auto const&) const {}

    char entries[bytes];
};

TEST_CASE("a simulated GPU has its target's limit on arguments") {
    Queue const amd{simulate("gfx942")};
    CHECK_NOTHROW(amd.launch(over(1), Table<4000>{}));
    CHECK(mentions(errorOf([&] { amd.launch(over(1), Table<5000>{}); }), "bytes, where the limit is 4096"));
    CHECK_NOTHROW(Queue{simulate("sm_90")}.launch(over(1), Table<5000>{}));
}

struct FillSharedMemory {
    struct Shared {
        char bytes[64 * 1024];
    };

    void operator()(auto const& acc) const { acc.shared().bytes[0] = acc.block.reduce(char{1}); }
};

TEST_CASE("a simulated GPU refuses shared memory that fits only without that of the collectives") {
    Error const error = errorOf([] { Queue{simulate("gfx942")}.launch(WorkDiv{1, 64}, FillSharedMemory{}); });
    CHECK(error.kind() == ErrorKind::sharedMemory);
}

} // namespace suri::test::cpu_refusal_test
