#include "support/queued_work.hpp"

#include <suri/runtime/device/device_state.hpp>

#include <algorithm>
#include <array>
#include <random>

namespace suri::test::copy_test {

inline Index between(std::mt19937& random, Index low, Index high) {
    return std::uniform_int_distribution<Index>{low, high}(random);
}

/// A box within a dense array.
template <int N>
struct Box {
    /// The places of its elements in the array, in row-major order.
    std::vector<Index> places() const {
        std::vector<Index> result{0};
        for (int axis = 0; axis < N; ++axis) {
            std::vector<Index> longer;
            for (Index const place : result)
                for (Index i = 0; i < extent[axis]; ++i)
                    longer.push_back(place * whole[axis] + offset[axis] + i);
            result = longer;
        }
        return result;
    }

    Vec<N> whole;
    Vec<N> offset;
    Vec<N> extent;
};

/// Many axes are left whole, so that all ways of merging them occur.
template <int N>
Box<N> boxAround(std::mt19937& random, Vec<N> const& extent) {
    Box<N> box{extent, {}, extent};
    for (int axis = 0; axis < N; ++axis) {
        Index const margin = between(random, 0, 1) * between(random, 1, 3);
        box.whole[axis] += margin;
        box.offset[axis] = between(random, 0, margin);
    }
    return box;
}

template <int N>
Vec<N> someExtent(std::mt19937& random) {
    Vec<N> extent;
    for (int axis = 0; axis < N; ++axis)
        extent[axis] = between(random, 1, 4);
    return extent;
}

template <int N>
std::vector<int> copiedByLoop(std::vector<int> const& source, Box<N> const& from, std::vector<int> target,
                              Box<N> const& to) {
    auto const read = from.places();
    auto const written = to.places();
    for (std::size_t i = 0; i < read.size(); ++i)
        target[written[i]] = source[read[i]];
    return target;
}

template <int N>
void checkBoxCopy(Queue<Api> const& queue, std::mt19937& random) {
    Vec<N> const extent = someExtent<N>(random);
    Box<N> const from = boxAround(random, extent);
    Box<N> const to = boxAround(random, extent);
    std::vector<int> const source = countFrom(1, from.whole.product());
    std::vector<int> const blank(to.whole.product(), -1);
    std::vector<int> const expected = copiedByLoop(source, from, blank, to);
    auto const sourceBuffer = queue.upload(source, from.whole);

    auto fromDevice = queue.upload(blank, to.whole);
    queue.copy(sourceBuffer.subview(from.offset, extent), fromDevice.subview(to.offset, extent));
    CHECK(queue.download(fromDevice) == expected);

    auto fromHost = queue.upload(blank, to.whole);
    queue.copy(View{source.data(), from.whole}.subview(from.offset, extent), fromHost.subview(to.offset, extent));
    CHECK(queue.download(fromHost) == expected);

    std::vector<int> host = blank;
    queue.copy(sourceBuffer.subview(from.offset, extent), View{host.data(), to.whole}.subview(to.offset, extent));
    CHECK(host == expected);
}

TEST_CASE("copies between boxes of one to four axes equal a serial loop") {
    Queue const queue{testDevice()};
    for (unsigned seed = 0; seed < 30; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        checkBoxCopy<1>(queue, random);
        checkBoxCopy<2>(queue, random);
        checkBoxCopy<3>(queue, random);
        checkBoxCopy<4>(queue, random);
    }
}

TEST_CASE("a copy within one buffer is refused exactly when the boxes share an element") {
    Queue const queue{testDevice()};
    int refusals = 0;
    constexpr int trials = 100;
    for (unsigned seed = 0; seed < trials; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        Box<3> const from = boxAround(random, someExtent<3>(random));
        Box<3> to = from;
        for (int axis = 0; axis < 3; ++axis)
            to.offset[axis] = between(random, 0, to.whole[axis] - to.extent[axis]);
        auto const read = from.places();
        auto const written = to.places();
        bool const shared = std::find_first_of(read.begin(), read.end(), written.begin(), written.end()) != read.end();

        std::vector<int> const before = countFrom(0, from.whole.product());
        auto values = queue.upload(before, from.whole);
        auto const copy = [&] {
            queue.copy(values.subview(from.offset, from.extent), values.subview(to.offset, to.extent));
        };
        if (shared) {
            ++refusals;
            CHECK(mentions(errorOf(copy), "overlap"));
        } else {
            copy();
        }
        CHECK(queue.download(values) == (shared ? before : copiedByLoop(before, from, before, to)));
    }
    CHECK(refusals > 0);
    CHECK(refusals < trials);
}

TEST_CASE("a copy between a box and a dense view of the same memory is refused where they meet") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 40), Vec{5, 8});
    auto const box = values.subview({1, 2}, {2, 3});
    CHECK(mentions(errorOf([&] { queue.copy(box, View{values.data() + 6, 6}); }), "overlap"));
    CHECK(mentions(errorOf([&] { queue.copy(View{values.data() + 19, 6}, box); }), "overlap"));
    queue.copy(box, View{values.data(), 6});
    CHECK(queue.download(values.subview({0, 0}, {1, 6})) == std::vector{10, 11, 12, 18, 19, 20});
}

TEST_CASE("a copy of 1000 elements into 100, or of 100 into 1000, is refused") {
    Queue const queue{testDevice()};
    auto large = queue.upload(countFrom(0, 1000));
    auto small = queue.upload(countFrom(5000, 100));
    std::vector<int> host(100, -1);

    Error const error = errorOf([&] { queue.copy(large, small); });
    CHECK(error.kind() == ErrorKind::invalidArgument);
    CHECK(mentions(error, "1000 elements into 100:"));
    CHECK(mentions(errorOf([&] { queue.copy(small, large); }), "100 elements into 1000:"));
    CHECK(mentions(errorOf([&] { queue.copy(large, host); }), "1000 elements into 100:"));
    CHECK(mentions(errorOf([&] { queue.upload(host, Vec{3, 33}); }), "100 elements into 3 x 33:"));

    CHECK(queue.download(large) == countFrom(0, 1000));
    CHECK(queue.download(small) == countFrom(5000, 100));
    CHECK(host == std::vector<int>(100, -1));
}

TEST_CASE("a copy between matrices of one size and different shapes is refused") {
    Queue const queue{testDevice()};
    auto const wide = alloc<int>(queue, Vec{2, 6});
    auto tall = alloc<int>(queue, Vec{6, 2});
    CHECK(mentions(errorOf([&] { queue.copy(wide, tall); }), "2 x 6 elements into 6 x 2"));
}

TEST_CASE("a copy is done with ordinary host memory when it returns") {
    Queue const queue{testDevice()};
    std::vector<int> host = countFrom(0, 1000);
    auto values = alloc<int>(queue, 1000);
    holdUp(queue);
    queue.copy(host, values);
    std::fill(host.begin(), host.end(), -1);
    holdUp(queue);
    queue.copy(values, host);
    CHECK(host == countFrom(0, 1000));
}

TEST_CASE("a queue copies to and from a buffer of the CPU") {
    Queue const queue{testDevice()};
    Queue const cpu{Device<Cpu>{}};
    auto const values = queue.upload(cpu.upload(countFrom(0, 100)));
    auto back = alloc<int>(cpu, 100);
    queue.copy(values, back);
    CHECK(cpu.download(back) == countFrom(0, 100));
}

TEST_CASE("a queue of the CPU copies a buffer of this API between that queue's earlier and later work") {
    Queue const queue{testDevice()};
    Queue const cpu{simulate("sm_80")};
    auto values = queue.upload(countFrom(0, 100));
    holdUp(queue);
    queue.launch(over(values.size()), AddToEach{}, values, 1);
    CHECK(cpu.download(values) == countFrom(1, 100));

    holdUp(queue);
    queue.launch(over(values.size()), AddToEach{}, values, 1);
    cpu.copy(countFrom(50, 100), values);
    CHECK(queue.download(values) == countFrom(50, 100));
}

TEST_CASE("a queue of the CPU waits for an event of this API") {
    Queue const queue{testDevice()};
    Queue const cpu{Device<Cpu>{}};
    auto values = allocPinned<int>(queue, 100);
    queue.copy(countFrom(0, 100), values);
    holdUp(queue);
    queue.launch(over(values.size()), AddToEach{}, values, 1);
    cpu.waitFor(queue.record());
    CHECK(cpu.download(View{values.data(), 100}) == countFrom(1, 100));
}

/// The test's device once more, as a second one with its own memory pool.
inline Device<Api> twinDevice() {
    static auto* const state =
        new detail::DeviceState{detail::apiTable<Api>(), testDevice().index(), testDevice().properties()};
    return detail::Access::make<Device<Api>>(state);
}

TEST_CASE("a copy between two devices comes between the earlier and the later work of both") {
    Queue const first{testDevice()};
    Queue const second{devices<Api>().back() != testDevice() ? devices<Api>().back() : twinDevice()};
    Index const columns = GENERATE(10, 7);
    auto from = first.upload(countFrom(0, 100));
    auto to = second.upload(countFrom(0, 100), Vec{10, 10});
    holdUp(first);
    first.launch(over(from.size()), AddToEach{}, from, 1);
    second.copy(from.subview(0, 10 * columns), to.subview({0, 0}, {10, columns}));
    first.launch(over(from.size()), AddToEach{}, from, 1);
    from = {};
    CHECK(second.download(to.subview({0, 0}, {10, columns})) == countFrom(1, 10 * columns));
}

TEST_CASE("fill sets a box, and nothing around it") {
    Queue const queue{testDevice()};
    Box<2> const box{{9, 70}, {2, 3}, {5, 66}};
    std::vector<int> expected = countFrom(0, box.whole.product());
    auto values = queue.upload(expected, box.whole);
    queue.fill(values.subview(box.offset, box.extent), -7);
    for (Index const place : box.places())
        expected[place] = -7;
    CHECK(queue.download(values) == expected);
}

struct NoDefault {
    explicit NoDefault(char given) : letters{given, given, given} {}
    char letters[3];
};

TEST_CASE("upload and download take arrays, booleans and types without a default") {
    Queue const queue{testDevice()};
    bool const flags[] = {true, false, true};
    CHECK(queue.download(queue.upload(flags)) == std::vector{true, false, true});
    CHECK(queue.download(queue.upload(std::array{1.5, 2.5})) == std::vector{1.5, 2.5});
    CHECK(queue.download(queue.upload(std::vector{NoDefault{'a'}, NoDefault{'b'}})).at(1).letters[2] == 'b');
}

} // namespace suri::test::copy_test
