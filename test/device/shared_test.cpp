#include "support/device.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace suri::test::shared_test {

SURI_FN inline unsigned wordOf(Index block, Index i) {
    return static_cast<unsigned>(block * 1'000'003 + i * 7 + 1);
}

template <Index bytes>
struct Static {
    struct Shared {
        unsigned words[bytes / 4];
    };
};

template <>
struct Static<0> {};

/// Fills its static and then its dynamic shared memory, and has other threads read both back in reverse.
template <Index staticBytes>
struct Mirror : Static<staticBytes> {
    static auto dynamicShared(Vec<1>, View<unsigned, 2> out) {
        return arrays<unsigned>(out.extent(1) - staticBytes / 4);
    }

    SURI_FN void operator()(auto const& acc, View<unsigned, 2> out) const {
        Index const block = acc.grid.block();
        Index const words = out.extent(1);
        for (Index const i : acc.block.each(words))
            at(acc, i) = wordOf(block, i);
        acc.block.sync();
        for (Index const i : acc.block.each(words))
            out(block, i) = at(acc, words - 1 - i);
    }

    SURI_FN static unsigned& at(auto const& acc, Index i) {
        if constexpr (staticBytes > 0)
            if (i < staticBytes / 4)
                return acc.shared().words[i];
        auto const [dynamic] = acc.dynamicShared();
        return dynamic[i - staticBytes / 4];
    }
};

inline constexpr WorkDiv mirrors{3, 96};

inline std::vector<unsigned> mirrored(Index words) {
    std::vector<unsigned> result;
    for (Index block = 0; block < mirrors.blocks[0]; ++block)
        for (Index i = words - 1; i >= 0; --i)
            result.push_back(wordOf(block, i));
    return result;
}

/// The launch works if the device has that much shared memory, and otherwise is refused and changes nothing.
template <Index staticBytes>
void checkMirror(Index dynamicBytes) {
    CAPTURE(staticBytes, dynamicBytes);
    Queue const queue{testDevice()};
    Index const limit = queue.device().properties().sharedBytesPerBlock;
    Index const words = (staticBytes + dynamicBytes) / 4;
    std::vector<unsigned> const zeros(mirrors.blocks[0] * words);
    auto out = queue.upload(zeros, Vec{mirrors.blocks[0], words});
    auto const launch = [&] { queue.launch(mirrors, Mirror<staticBytes>{}, out); };
    if (staticBytes + dynamicBytes <= limit) {
        launch();
        CHECK((queue.download(out) == mirrored(words)));
    } else {
        Error const error = errorOf(launch);
        CHECK(error.kind() == ErrorKind::sharedMemory);
        CHECK(mentions(error, std::to_string(limit)));
        CHECK((queue.download(out) == zeros));
    }
}

TEST_CASE("each block has a Shared of its own") {
    checkMirror<4096>(0);
}

TEST_CASE("a Shared above 48 KiB works where the device has the room, and is refused where it has not") {
    checkMirror<60 * 1024>(0);
    checkMirror<60 * 1024>(1000);
    checkMirror<100 * 1024>(0);
    checkMirror<300 * 1024>(0);
}

TEST_CASE("98,304 dynamic bytes work where the device has the room, and are refused where it has not") {
    checkMirror<0>(98'304);
    checkMirror<0>(4);
    checkMirror<0>(0);
}

TEST_CASE("49,152 dynamic bytes and a Shared are both counted") {
    checkMirror<4096>(49'152);
    View<unsigned, 2> const out{nullptr, {3, (4096 + 49'152) / 4}};
    auto const planned = plan(testDevice(), mirrors, Mirror<4096>{}, out);
    CHECK(planned.attributes.staticSharedBytes == 4096);
    CHECK(planned.dynamicSharedBytes == 49'152);
}

TEST_CASE("the reported maximum of dynamic shared memory launches, and one word more is refused") {
    View<unsigned, 2> const out{nullptr, {3, 1024}};
    Index const most = plan(testDevice(), mirrors, Mirror<4096>{}, out).attributes.maxDynamicSharedBytes;
    REQUIRE(most + 4096 == testDevice().properties().sharedBytesPerBlock);
    checkMirror<4096>(most);
    checkMirror<4096>(most + 4);
}

struct alignas(256) Wide {
    SURI_FN Wide(Index number) : value{number} {}
    SURI_FN explicit operator Index() const { return value; }

    Index value;
};

struct Found {
    Index size;
    Index misalignment;
    Index sum;

    bool operator==(Found const&) const = default;
};

struct MixedArrays {
    struct Shared {
        char bytes[3];
    };

    static auto dynamicShared(Vec<1> block, Index count, View<Found>) {
        return arrays<char, double, short, Wide, int>(count, block.product(), 0, count, 3);
    }

    SURI_FN void operator()(auto const& acc, Index, View<Found> found) const {
        auto const [chars, doubles, shorts, wides, ints] = acc.dynamicShared();
        View<char> const fixed{acc.shared().bytes, 3};
        exercise(acc, found.data(), chars, doubles, shorts, wides, ints, fixed);
    }

    /// All arrays are written before any is read, so that an overlap shows.
    template <class... Ts>
    SURI_FN static void exercise(auto const& acc, Found* found, View<Ts>... views) {
        (write(acc, views), ...);
        acc.block.sync();
        if (acc.block.rank() == 0)
            ((*found++ = read(views)), ...);
    }

    template <class T>
    SURI_FN static void write(auto const& acc, View<T> view) {
        for (Index const i : acc.block.each(view.size()))
            view[i] = static_cast<T>(i + 1);
    }

    template <class T>
    SURI_FN static Found read(View<T> view) {
        Index sum = 0;
        for (T const& value : view)
            sum += static_cast<Index>(value);
        // Volatile, or the compiler would answer from the alignment that it assumes.
        std::uintptr_t const volatile address = reinterpret_cast<std::uintptr_t>(view.data());
        return {view.size(), static_cast<Index>(address % alignof(T)), sum};
    }
};

TEST_CASE("dynamic arrays of mixed and large alignment are each aligned, and do not overlap") {
    Queue const queue{testDevice()};
    auto found = alloc<Found>(queue, 6);
    for (Index const count : {1, 7, 33}) {
        constexpr Index threads = 37;
        CAPTURE(count);
        std::vector<Found> expected;
        for (Index const size : {count, threads, Index{0}, count, Index{3}, Index{3}})
            expected.push_back({size, 0, size * (size + 1) / 2});
        queue.launch(WorkDiv{1, threads}, MixedArrays{}, count, found);
        CHECK((queue.download(found) == expected));
    }
}

/// Left alone, a GPU compiler would keep all these values in registers, and two such blocks would not fit.
struct Hungry {
    static constexpr Vec block{512};
    static constexpr int minBlocksPerMultiprocessor = 2;

    SURI_FN static unsigned churn(unsigned seed, int steps) {
        constexpr unsigned count = 80;
        unsigned values[count];
        for (unsigned i = 0; i < count; ++i)
            values[i] = seed + i;
        for (int step = 0; step < steps; ++step)
            for (unsigned i = 0; i < count; ++i)
                values[i] = values[i] * 3 + values[(i + 1) % count];
        return values[0];
    }

    SURI_FN void operator()(auto const& acc, int steps, View<unsigned> out) const {
        for (Index const i : acc.grid.each(out.size()))
            out[i] = churn(static_cast<unsigned>(i), steps);
    }
};

TEST_CASE("a kernel's block and minBlocksPerMultiprocessor bound its launches") {
    Queue const queue{testDevice()};
    std::vector<unsigned> expected(700);
    for (unsigned i = 0; i < expected.size(); ++i)
        expected[i] = Hungry::churn(i, 3);
    auto out = alloc<unsigned>(queue, expected.size());

    auto const planned = plan(queue.device(), over(out.size()), Hungry{}, 3, out);
    CHECK(planned.workDiv.threads[0] == 512);
    CHECK(planned.attributes.maxThreadsPerBlock == 512);
    CHECK(planned.occupancy.blocksPerMultiprocessor >= 2);
    CHECK(errorOf([&] { queue.launch(WorkDiv{1, 256}, Hungry{}, 3, out); }).kind() == ErrorKind::invalidWorkDiv);
    queue.launch(over(out.size()), Hungry{}, 3, out);
    CHECK(queue.download(out) == expected);
}

} // namespace suri::test::shared_test
