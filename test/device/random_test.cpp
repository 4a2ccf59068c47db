#include "support/device.hpp"

#include <suri/random.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

namespace suri::test::random_test {

static_assert(std::is_trivially_copyable_v<Philox>);
static_assert(std::uniform_random_bit_generator<Philox>);
static_assert(Philox{0}() == 0x6627'e8d5);

using Words = std::array<unsigned, 4>;

Words wordsOf(detail::PhiloxBlock block) {
    return {block.a, block.b, block.c, block.d};
}

struct Encrypt {
    SURI_FN void operator()(auto const&, detail::PhiloxBlock counter, unsigned long long key,
                            View<detail::PhiloxBlock> out) const {
        out[0] = detail::philox(counter, key);
    }
};

// The lines "philox4x32 10" of the file kat_vectors in Random123, by D. E. Shaw Research.
TEST_CASE("Philox gives the published known answers, on the host and on the device") {
    Queue const queue{testDevice()};
    auto out = alloc<detail::PhiloxBlock>(queue, 1);
    auto const check = [&](detail::PhiloxBlock counter, unsigned long long key, Words expected) {
        CHECK(wordsOf(detail::philox(counter, key)) == expected);
        queue.launch(WorkDiv{1, 1}, Encrypt{}, counter, key, out);
        CHECK(wordsOf(queue.download(out).front()) == expected);
    };
    check({0, 0, 0, 0}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    check({~0U, ~0U, ~0U, ~0U}, ~0ULL, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
    check({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0'a4093822,
          {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

Words nextFour(Philox& generator) {
    return {generator(), generator(), generator(), generator()};
}

TEST_CASE("the seed is Philox's key, and the offset and the stream are its counter") {
    constexpr unsigned long long seed = 0x299f31d0'a4093822;
    Philox generator{seed, 0x03707344'13198a2e, 4 * 0x5'ffffffffULL};
    CHECK(nextFour(generator) == wordsOf(detail::philox({~0U, 5, 0x13198a2e, 0x03707344}, seed)));
    CHECK(nextFour(generator) == wordsOf(detail::philox({0, 6, 0x13198a2e, 0x03707344}, seed)));
}

// The C++26 standard requires this of std::philox4x32, whose default seed this is.
TEST_CASE("the 10000th word is that of the standard's engine") {
    CHECK(Philox{20111115, 0, 9999}() == 1955073260);
}

TEST_CASE("an offset and discard both skip words, from any place in a block") {
    std::vector<unsigned> words(24);
    std::generate(words.begin(), words.end(), Philox{7, 3});
    for (int offset = 0; offset < 9; ++offset) {
        for (int skipped = 0; skipped < 9; ++skipped) {
            Philox generator{7, 3, offset};
            CHECK(generator() == words[offset]);
            generator.discard(skipped);
            Words const next = nextFour(generator);
            CHECK(std::equal(next.begin(), next.end(), words.begin() + offset + 1 + skipped));
        }
    }
}

TEST_CASE("a stream starts again after its last word") {
    Philox last{7, 3, ~0ULL};
    Philox first{7, 3};
    last();
    CHECK(nextFour(last) == nextFour(first));
}

TEST_CASE("the standard library draws from a Philox") {
    Philox generator{1};
    std::vector<int> cards(52);
    std::iota(cards.begin(), cards.end(), 0);
    std::shuffle(cards.begin(), cards.end(), generator);
    CHECK_FALSE(std::is_sorted(cards.begin(), cards.end()));
    CHECK(std::uniform_int_distribution<int>{1, 6}(generator) <= 6);
}

struct Word {
    SURI_FN unsigned operator()(Philox& generator) const { return generator(); }
};

template <class T>
struct Uniform {
    SURI_FN T operator()(Philox& generator) const { return uniform<T>(generator); }
};

template <class T>
struct Normal {
    SURI_FN T operator()(Philox& generator) const { return normal<T>(generator); }
};

constexpr Index streams = 1000;
constexpr Index draws = 201;
constexpr double samples = streams * draws;

/// Each stream has its own offset, so that the lanes of a warp refill at different times.
template <class Draw, class T>
SURI_FN void drawStream(Draw draw, Index stream, View<T> out) {
    Philox generator{0x1234'5678'9abc'def0, stream, stream % 7};
    for (Index i = 0; i < draws; ++i)
        out[stream * draws + i] = draw(generator);
}

struct DrawStreams {
    template <class Draw, class T>
    SURI_FN void operator()(auto const& acc, Draw draw, View<T> out) const {
        for (Index const stream : acc.grid.each(out.size() / draws))
            drawStream(draw, stream, out);
    }
};

template <class Draw>
auto onDevice(Draw draw) {
    Queue const queue{testDevice()};
    auto out = alloc<std::invoke_result_t<Draw, Philox&>>(queue, streams * draws);
    queue.launch(over(streams), DrawStreams{}, draw, out);
    return queue.download(out);
}

template <class Draw>
auto onHost(Draw draw) {
    std::vector<std::invoke_result_t<Draw, Philox&>> out(streams * draws);
    for (Index stream = 0; stream < streams; ++stream)
        drawStream(draw, stream, View{out});
    return out;
}

TEST_CASE("words and uniform values have the same bits on the device as on the host") {
    CHECK((onDevice(Word{}) == onHost(Word{})));
    CHECK((onDevice(Uniform<float>{}) == onHost(Uniform<float>{})));
    CHECK((onDevice(Uniform<double>{}) == onHost(Uniform<double>{})));
}

template <class Draw>
bool takesWords(Draw draw, int count) {
    Philox generator{5};
    draw(generator);
    return generator() == Philox{5, 0, count}();
}

TEST_CASE("each distribution takes a fixed number of words") {
    CHECK(takesWords(Uniform<float>{}, 1));
    CHECK(takesWords(Uniform<double>{}, 2));
    CHECK(takesWords(Normal<float>{}, 2));
    CHECK(takesWords(Normal<double>{}, 4));
}

/// Whether the mean of `f` is within four standard errors of `expected`.
template <class T, class F>
bool hasMean(std::vector<T> const& values, F f, double expected) {
    double sum = 0;
    double squares = 0;
    for (double const value : values) {
        double const deviation = f(value) - expected;
        sum += deviation;
        squares += deviation * deviation;
    }
    UNSCOPED_INFO("mean " << expected + sum / samples << ", expected " << expected);
    return std::abs(sum) < 4 * std::sqrt(squares);
}

TEMPLATE_TEST_CASE("uniform values fill [0, 1) and have its moments", "", float, double) {
    auto const values = onDevice(Uniform<TestType>{});
    auto const [least, most] = std::minmax_element(values.begin(), values.end());
    CHECK((*least >= 0 && *least < 1e-4));
    CHECK((*most < 1 && *most > 1 - 1e-4));
    for (int power = 1; power <= 4; ++power)
        CHECK(hasMean(values, [=](double x) { return std::pow(x, power); }, 1.0 / (power + 1)));
}

TEMPLATE_TEST_CASE("normal values have the distribution's moments and tails", "", float, double) {
    auto const values = onDevice(Normal<TestType>{});
    constexpr double moments[] = {1, 0, 1, 0, 3};
    for (int power = 1; power <= 4; ++power)
        CHECK(hasMean(values, [=](double x) { return std::pow(x, power); }, moments[power]));
    for (double const bound : {-3.0, -1.0, 0.0, 0.5, 2.0, 3.0})
        CHECK(hasMean(values, [=](double x) { return x > bound ? 1.0 : 0.0; }, std::erfc(bound / std::sqrt(2.0)) / 2));
}

TEMPLATE_TEST_CASE("normal values differ from the host's only by rounding", "", float, double) {
    auto const values = onDevice(Normal<TestType>{});
    auto const expected = onHost(Normal<TestType>{});
    CHECK(std::equal(values.begin(), values.end(), expected.begin(), [](TestType a, TestType b) {
        return std::abs(a - b) <= 8 * std::numeric_limits<TestType>::epsilon() * std::abs(b);
    }));
}

TEMPLATE_TEST_CASE("the series for the sine is right to rounding", "", float, double) {
    TestType worst = 0;
    for (int i = -1000; i <= 1000; ++i) {
        auto const x = static_cast<TestType>(i * std::acos(0.0) / 1000);
        worst = std::max(worst, std::abs(detail::sineNearZero(x) - std::sin(x)));
    }
    CHECK(worst <= 2 * std::numeric_limits<TestType>::epsilon());
}

// The first word of all ones and the first of all zeros in one stream, found by search.
TEST_CASE("the extreme words give values within the range") {
    Philox const ones{0, 0, 6153212237};
    Philox const zeros{0, 0, 5992377491};
    auto const first = [](auto draw, Philox generator) { return draw(generator); };
    REQUIRE(first(Word{}, ones) == Philox::max());
    REQUIRE(first(Word{}, zeros) == Philox::min());
    CHECK(first(Uniform<float>{}, ones) == std::nextafter(1.0f, 0.0f));
    CHECK(first(Uniform<float>{}, zeros) == 0);
    CHECK(first(Normal<float>{}, ones) == 0);
    CHECK(std::abs(first(Normal<float>{}, zeros)) < 6.8f);
}

} // namespace suri::test::random_test
