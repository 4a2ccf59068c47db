#include <common/poisson.hpp>
#include <common/sparse_matrix.hpp>
#include <support/catch.hpp>

#include <cstdint>
#include <stdexcept>
#include <vector>

TEST_CASE("a sparse matrix times a vector equals the product worked by hand") {
    auto const matrix = example::assemble(3, {{2, 0, -1.0}, {0, 1, 2.0}, {2, 2, 0.5}});
    CHECK(example::multiply(matrix, std::vector{1.0, 10.0, 100.0}) == std::vector{20.0, 0.0, 49.0});
}

TEST_CASE("a sparse matrix refuses entries outside it, and sizes beyond its indices") {
    CHECK_THROWS_AS(example::assemble(2, {{0, 2, 1.0}}), std::out_of_range);
    CHECK_THROWS_AS(example::assemble(2, {{-1, 0, 1.0}}), std::out_of_range);
    CHECK_THROWS_AS(example::assemble(std::int64_t{1} << 31, {}), std::length_error);
    CHECK_THROWS_AS(example::poisson2d(30'000), std::length_error);
    CHECK_THROWS_AS(example::poisson2d(-1), std::length_error);
}

TEST_CASE("the Poisson matrix couples each point to its neighbours, and not across the border") {
    auto const matrix = example::poisson2d(3);
    CHECK(matrix.values.size() == 33);
    CHECK(example::multiply(matrix, std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9}) ==
          std::vector<double>{-2, -1, 4, 3, 0, 7, 16, 11, 22});
}
