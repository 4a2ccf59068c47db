#include "support/device.hpp"

#include <vector>

namespace suri::test::names_test {

template <int factor, int offset>
struct Line {
    static constexpr Vec block{32};

    SURI_FN void operator()(auto const& acc, View<Index> out) const {
        for (Index const i : acc.grid.each(out.size()))
            out[i] = factor * i + offset;
    }
};

} // namespace suri::test::names_test

SURI_KERNEL_NAME(doubledPlusOne, suri::test::names_test::Line<2, 1>);
SURI_KERNEL_SCOPED_NAME(lines::steep, tripled, suri::test::names_test::Line<3, 0>);

namespace suri::test::names_test {

template <class Kernel>
void checkNamed(std::string const& name, std::vector<Index> const& expected) {
    Queue const queue{testDevice()};
    auto out = alloc<Index>(queue, expected.size());
    CHECK(plan(queue.device(), WorkDiv{1, 32}, Kernel{}, out).attributes.maxThreadsPerBlock == 32);
    CHECK(mentions(errorOf([&] { queue.launch(WorkDiv{1, 64}, Kernel{}, out); }), name));
    queue.launch(WorkDiv{1, 32}, Kernel{}, out);
    CHECK(queue.download(out) == expected);
}

TEST_CASE("a named kernel with commas in its type runs, keeps its launch bounds, and has its name in errors") {
    checkNamed<Line<2, 1>>("launch doubledPlusOne on", {1, 3, 5});
    checkNamed<Line<3, 0>>("launch lines::steep::tripled on", {0, 3, 6});
}

TEST_CASE("naming one instance of a kernel template leaves the others under their type's name") {
    checkNamed<Line<2, 0>>("Line<2, 0>", {0, 2, 4});
}

} // namespace suri::test::names_test
