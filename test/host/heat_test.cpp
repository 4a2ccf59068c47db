#include "support/device.hpp"

#include <heat/plate.hpp>
#include <heat/serial.hpp>

#include <suri/random.hpp>

#include <algorithm>
#include <vector>

namespace suri::test::heat_test {

std::vector<float> randomPlate(Vec<2> extent) {
    std::vector<float> values(extent.product());
    Philox generator{extent.product()};
    std::generate(values.begin(), values.end(), [&] { return uniform<float>(generator); });
    return values;
}

bool matchesSerial(char const* target, Vec<2> extent, Index steps, Index blocks) {
    UNSCOPED_INFO(target << ": " << extent[0] << " x " << extent[1] << ", " << steps << " steps");
    auto const start = randomPlate(extent);
    example::Plate plate{Queue{simulate(target, 4)}, start, extent};
    plate.advance(steps, blocks);
    return plate.temperatures() == example::serialHeat(start, extent[0], extent[1], steps);
}

TEST_CASE("heat is right on a plate smaller than a tile") {
    char const* const target = GENERATE("sm_90", "gfx90a");
    for (Vec<2> const extent : {Vec{1, 1}, Vec{1, 37}, Vec{37, 1}, Vec{8, 8}, Vec{111, 239}, Vec{112, 240}})
        CHECK(matchesSerial(target, extent, 11, 1));
}

TEST_CASE("heat is right across the edges and corners of four tiles, whether or not they stay on the chip") {
    char const* const target = GENERATE("sm_90", "gfx90a");
    Index const blocks = GENERATE(4, 3, 1);
    CAPTURE(blocks);
    CHECK(matchesSerial(target, {113, 241}, 17, blocks));
    CHECK(matchesSerial(target, {203, 301}, 27, blocks));
}

TEST_CASE("heat is right for steps that end on either side of a round") {
    Index const blocks = GENERATE(2, 1);
    CAPTURE(blocks);
    for (Index const steps : {0, 1, 7, 8, 9, 16})
        CHECK(matchesSerial("sm_90", {21, 275}, steps, blocks));
}

TEST_CASE("a plate takes as few tiles whichever way it lies, and gives the same bits") {
    for (Vec<2> const extent : {Vec{100, 230}, Vec{230, 100}}) {
        CHECK(example::Plate{Queue{testDevice()}, randomPlate(extent), extent}.tiles() == 1);
        CHECK(matchesSerial("sm_90", extent, 11, 1));
    }
}

TEST_CASE("a second launch of heat goes on where the first ended") {
    Vec const extent{130, 19};
    auto const start = randomPlate(extent);
    example::Plate plate{Queue{testDevice()}, start, extent};
    plate.advance(5, plate.usefulBlocks());
    plate.advance(20, plate.usefulBlocks());
    CHECK((plate.temperatures() == example::serialHeat(start, extent[0], extent[1], 25)));
}

} // namespace suri::test::heat_test
