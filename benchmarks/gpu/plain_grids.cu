#include "plain_grids.hpp"

namespace bench::plain {
namespace {

void addRows() {
    addJob<FivePoint>("5-point stencil, f32", 100'000'000);
    addJob<NinePoint>("9-point stencil, f64");
    addJob<SevenPoint<float>>("7-point stencil, f32", 120'000'000);
    addJob<SevenPoint<double>>("7-point stencil, f64");
    addJob<ShortRows>("Rows of 3");
    addJob<FourAxes>("Four axes");
}

Rows const added{addRows};

} // namespace
} // namespace bench::plain
