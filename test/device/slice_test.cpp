// Boxes, slices and strided views.
#include "support/device.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include <vector>

namespace suri::test::slice_test {

std::vector<int> counting(Index count) {
    std::vector<int> values(static_cast<std::size_t>(count));
    std::iota(values.begin(), values.end(), 0);
    return values;
}

/// Adds 1 at each index, from `origin` on.
template <int N>
struct Mark {
    SURI_FN void operator()(Vec<N> const& at) const { ++marks[at - origin]; }

    View<int, N> marks;
    Vec<N> origin;
};

struct MarkByEach {
    template <int N>
    SURI_FN void operator()(auto const& acc, Box<N> const& box, Mark<N> const& mark) const {
        for (auto const at : acc.grid.each(box))
            mark(at);
    }
};

TEST_CASE("a Box goes wherever an extent does, with negative indices too") {
    Queue const queue{testDevice()};
    Vec const extent = GENERATE(Vec{5, 6}, Vec{onGpu ? 1200 : 40, 501});
    auto marks = alloc<int>(queue, extent);
    Mark<2> const mark{marks.view(), {-3, 10}};
    Box const interior{mark.origin + 1, mark.origin + extent - 1};
    queue.fill(marks, 0);
    queue.forEach(interior, mark);
    queue.launch(over(interior), MarkByEach{}, interior, mark);
    queue.forEach(Box{Vec{0, 12}, Vec{-1, 11}}, mark);
    queue.forEach(Box{-2, 2}, Mark<1>{slice<0>(marks, 0), -2});

    std::vector<int> expected;
    expected.reserve(marks.size());
    for (Index i = 0; i < marks.size(); ++i)
        expected.push_back(interior.contains(mark.origin + Vec{i / extent[1], i % extent[1]}) ? 2 : i < 4 ? 1 : 0);
    CHECK((queue.download(marks) == expected));
    CHECK(interior.size() == (extent - 2).product());
    CHECK(Box{1, 0}.empty());
}

struct AddDigits {
    SURI_FN void operator()(Vec<5> const& at) const {
        auto const [a, b, c, d, e] = at;
        out[at] = a * 10'000 + b * 1000 + c * 100 + d * 10 + e;
    }

    View<Index, 5> out;
};

TEST_CASE("a structured binding takes apart a Vec of any rank") {
    Queue const queue{testDevice()};
    auto out = alloc<Index>(queue, Vec{2, 3, 4, 5, 6});
    queue.forEach(out.extent(), AddDigits{out.view()});
    CHECK(queue.download(out).back() == 12'345);

    Vec four{1, 2, 3, 4};
    auto& [a, b, c, d] = four;
    d = a + b + c;
    CHECK(four == Vec{1, 2, 3, 6});
}

/// out = the transposed plane `layer` of `in`, plus its first column.
struct Combine {
    SURI_FN void operator()(auto const& acc, View<int const, 3> in, Index layer, StridedView<int, 2> out) const {
        View<int const, 2> const plane = slice<1>(in, layer);
        for (auto const [row, column] : acc.grid.each(out.extent()))
            out(row, column) = transposed(plane)(row, column) + slice<1>(plane, 0)[column];
    }
};

TEST_CASE("kernels slice and transpose views, and take strided ones") {
    Queue const queue{testDevice()};
    Vec const extent = GENERATE(Vec{2, 3, 4}, Vec{300, 3, onGpu ? 2001 : 5});
    auto const in = queue.upload(counting(extent.product()), extent);
    auto out = alloc<int>(queue, Vec{extent[0], extent[2]});
    queue.launch(over(transposed(out).extent()), Combine{}, in, 2, transposed(out));
    std::vector<int> expected;
    expected.reserve(out.size());
    for (Index i = 0; i < out.size(); ++i)
        expected.push_back(static_cast<int>(2 * (i / extent[2] * 3 + 2) * extent[2] + i % extent[2]));
    CHECK((queue.download(out) == expected));
}

/// A view with any order and direction of its axes, and gaps, among 1000 elements.
StridedView<int, 3> randomView(int* memory, Vec<3> const& extent, std::mt19937& engine) {
    int axes[] = {0, 1, 2};
    std::shuffle(axes, axes + 3, engine);
    Vec<3> strides;
    Index span = 1 + engine() % 2;
    memory += engine() % 100;
    for (int const axis : axes) {
        strides[axis] = engine() % 3 == 0 ? -span : span;
        memory += strides[axis] < 0 ? span * (extent[axis] - 1) : 0;
        span = span * extent[axis] + engine() % 3;
    }
    return StridedView{memory, extent, strides};
}

std::vector<Index> offsetsIn(int const* memory, StridedView<int, 3> const& view) {
    std::vector<Index> offsets;
    offsets.reserve(view.size());
    for (Index i = 0; i < view.size(); ++i)
        offsets.push_back(
            &view(i / view.extent(2) / view.extent(1), i / view.extent(2) % view.extent(1), i % view.extent(2)) -
            memory);
    return offsets;
}

TEST_CASE("views of any strides are copied, and refused just if they overlap") {
    Queue const queue{testDevice()};
    std::mt19937 engine{1};
    auto data = alloc<int>(queue, 1000);
    int refusals = 0;
    for (int trial = 0; trial < 200; ++trial) {
        Vec const extent{1 + engine() % 4, 1 + engine() % 4, 1 + engine() % 4};
        auto const from = randomView(data.data(), extent, engine);
        auto const to = randomView(data.data(), extent, engine);
        auto const read = offsetsIn(data.data(), from);
        auto const written = offsetsIn(data.data(), to);
        auto expected = counting(1000);
        queue.copy(expected, data);
        if (std::find_first_of(read.begin(), read.end(), written.begin(), written.end()) != read.end()) {
            REQUIRE(mentions(errorOf([&] { queue.copy(from, to); }), "overlap"));
            ++refusals;
        } else {
            queue.copy(from, to);
            for (std::size_t i = 0; i < read.size(); ++i)
                expected[written[i]] = static_cast<int>(read[i]);
        }
        REQUIRE((queue.download(data) == expected));
    }
    CHECK((refusals > 20 && refusals < 180));
}

TEST_CASE("strided views of buffers are copied, filled, uploaded and captured") {
    Queue const queue{testDevice()};
    auto const values = counting(6);
    std::vector const turned{0, 3, 1, 4, 2, 5};
    auto const wide = queue.upload(values, Vec{2, 3});
    auto tall = queue.upload(transposed(View{values.data(), Vec{2, 3}}));
    CHECK(queue.download(tall) == turned);
    CHECK(queue.download(transposed(wide)) == turned);
    CHECK(queue.download(StridedView{wide.data() + 1, 3, 0}) == std::vector{1, 1, 1});

    auto const graph = queue.capture([&] {
        queue.copy(wide, transposed(tall));
        queue.fill(slice<1>(tall, 0), 9);
        queue.copy(slice<1>(wide, 2), slice<0>(tall, 0));
    });
    queue.fill(tall, 0);
    queue.launch(graph);
    CHECK(queue.download(tall) == std::vector{2, 5, 9, 4, 9, 5});
    CHECK(
        mentions(errorOf([&] { queue.copy(slice<0>(wide, 0), StridedView{tall.data(), 3, 0}); }), "may share memory"));
}

TEST_CASE("a queue of any API copies between strided views and the host") {
    AnyQueue const queue{testDevice()};
    auto matrix = queue.upload(counting(6), Vec{2, 3});
    queue.copy(std::vector{7, 8}, slice<1>(matrix, 1));
    CHECK(queue.download(transposed(matrix)) == std::vector{0, 3, 7, 8, 2, 5});
    CHECK(queue.download(StridedView{matrix.data(), 3, 2}) == std::vector{0, 2, 8});
    CHECK(mentions(errorOf([&] { queue.copy(counting(4), View{matrix.data(), Vec{2, 2}, Vec{1, 1}}); }),
                   "may share memory"));
}

TEST_CASE("a slice has its buffer's checks, and keeps it alive once it is queued") {
    Queue const queue{testDevice()};
    auto const in = queue.upload(counting(24), Vec{2, 3, 4});
    auto out = alloc<int>(queue, Vec{2, 4});
    auto kept = alloc<int>(queue, Vec{4, 2});
    CHECK(mentions(errorOf([&] { slice<1>(in, 3); }), "the slice 3 on axis 1 is outside the extent 2 x 3 x 4"));
    CHECK(mentions(errorOf([&] { transposed(out).subview(Box{0, Vec{2, 4}}); }), "does not lie within"));

    StridedBufferView<Any, int, 2> const turned = transposed(out);
    auto const graph = queue.capture([&] {
        queue.launch(over(turned.extent()), Combine{}, in, 0, turned);
        queue.copy(turned, kept);
    });
    out = {};
    auto const other = queue.upload(std::vector(8, -1));
    queue.launch(graph);
    CHECK(queue.download(kept) == std::vector{0, 24, 1, 25, 2, 26, 3, 27});
    CHECK(queue.download(other) == std::vector(8, -1));

    auto const gone = slice<1>(queue.upload(counting(4), Vec{2, 2}), 0);
    queue.wait();
    CHECK(mentions(errorOf([&] { queue.fill(gone, 0); }), "has gone"));
}

} // namespace suri::test::slice_test
