// What the CPU finds in a kernel of matrix tiles, and the layouts of the GPUs that nothing here runs.
#include "support/device.hpp"

#include <suri/matrix.hpp>

#include <cmath>
#include <vector>

namespace suri::test::tile_diagnosis_test {

/// Of a lane: the row and column of its second result and of its last, and the row and k of its first operand.
template <class Result, class Operands>
Vec<6> placesOf(unsigned lane) {
    auto const start = Operands::template start<detail::Operand::a>(lane, 0);
    return {Result::row(lane, 1),
            Result::column(lane, 0),
            Result::row(lane, Result::rows - 1),
            Result::column(lane, 0),
            start.row,
            start.k};
}

TEST_CASE("the layouts have the places that AMD's matrix instruction calculator prints") {
    using namespace detail;
    CHECK(placesOf<CdnaResultLayout<float>, CdnaOperandLayout<16>>(21) == Vec{5, 5, 7, 5, 5, 4});
    CHECK(placesOf<CdnaResultLayout<float>, CdnaOperandLayout<8>>(61) == Vec{13, 13, 15, 13, 13, 6});
    CHECK(placesOf<CdnaResultLayout<int>, CdnaOperandLayout<32>>(61) == Vec{13, 13, 15, 13, 13, 24});
    CHECK(placesOf<CdnaResultLayout<double>, CdnaOperandLayout<4>>(21) == Vec{5, 5, 13, 5, 5, 1});
    CHECK(placesOf<Rdna3ResultLayout, Rdna3OperandLayout>(21) == Vec{3, 5, 15, 5, 5, 0});
    CHECK(placesOf<Rdna4ResultLayout, Rdna4OperandLayout>(21) == Vec{9, 5, 15, 5, 5, 8});
    CHECK(placesOf<Rdna4ResultLayout, Rdna4OperandLayout>(1) == Vec{1, 1, 7, 1, 1, 0});
}

enum class Mistake { none, waitsForTooFew, diverges, tooLarge, targetTooSmall };

struct Square {
    struct Shared {
        PaddedMatrix<Half, 32, 16> staged;
    };

    void operator()(auto const& acc, View<Half const, 2> in, View<float, 2> out, Mistake mistake) const {
        auto const whole = acc.shared().staged.view();
        auto const staged = whole.subview({0, 0}, {mistake == Mistake::targetTooSmall ? 8 : 16, 16});
        auto copies = suri::copyPipeline(acc.block);
        copies.start(in, staged);
        copies.wait(mistake == Mistake::waitsForTooFew ? 1 : 0);
        auto tile = suri::accumulator<float, 16, 16>(acc.warp);
        if (mistake != Mistake::diverges || acc.block.rank() != 3)
            tile.multiplyAdd(mistake == Mistake::tooLarge ? whole : staged, staged);
        tile.store(out);
    }
};

TEST_CASE("the CPU shows up the mistakes of a kernel of matrix tiles") {
    auto const run = [](char const* target, int threads, Mistake mistake) {
        Queue const queue{simulate(target)};
        auto out = alloc<float>(queue, Vec{16, 16});
        queue.launch(WorkDiv{1, threads}, Square{}, queue.upload(std::vector<Half>(256, 1), Vec{16, 16}), out, mistake);
        return queue.download(out);
    };
    auto const fails = [&run](char const* target, Mistake mistake, char const* text) {
        return mentions(errorOf([&] { run(target, 32, mistake); }), text);
    };
    CHECK(run("sm_90", 32, Mistake::none) == std::vector<float>(256, 16));
    CHECK(run("gfx942", 64, Mistake::none) == std::vector<float>(256, 16));
    CHECK(std::isnan(run("sm_90", 32, Mistake::waitsForTooFew)[0]));
    CHECK(fails("gfx942", Mistake::none, "needs a full warp, and this one has 32 of 64 lanes"));
    CHECK(fails("sm_90", Mistake::diverges, "warp.multiplyAdd"));
    CHECK(fails("sm_90", Mistake::tooLarge, "is larger than the accumulator of 16 x 16"));
    CHECK(fails("sm_90", Mistake::targetTooSmall, "the target must hold the source"));
}

} // namespace suri::test::tile_diagnosis_test
