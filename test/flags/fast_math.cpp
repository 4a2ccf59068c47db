// Built with -ffast-math, under which the compiler takes every real for finite and every zero for positive.
#include <suri/algorithm.hpp>
#include <suri/suri.hpp>

#include <cstdio>
#include <vector>

/// Gives a bit for each wrong answer. `special` holds a NaN, minus infinity, minus zero and one.
template <class T>
SURI_FN int mistakes(suri::View<T> special) {
    T const nan = special[0];
    T const infinite = special[1];
    T const one = special[3];
    suri::atomicMin(special[2], one);
    bool const negative = suri::signbit(special[2]);
    suri::atomicMax(special[0], one);
    suri::atomicMin(special[3], nan);
    bool const right[] = {suri::isnan(nan) && !suri::isnan(infinite) && !suri::isnan(one),
                          suri::isinf(infinite) && !suri::isinf(nan) && !suri::isinf(one),
                          suri::isfinite(one) && !suri::isfinite(nan) && !suri::isfinite(infinite),
                          negative && suri::signbit(infinite) && !suri::signbit(one),
                          suri::isnan(suri::minimum(nan, one)) && suri::isnan(suri::minimum(one, nan)),
                          suri::isnan(suri::maximum(nan, one)) && suri::isnan(suri::maximum(one, nan)),
                          suri::isnan(special[0]) && suri::isnan(special[3])};
    int wrong = 0;
    for (bool const answer : right)
        wrong = 2 * wrong + (answer ? 0 : 1);
    return wrong;
}

struct Classify {
    SURI_FN void operator()(auto const&, suri::View<float> floats, suri::View<double> doubles,
                            suri::View<int> out) const {
        out[0] = mistakes(floats) << 8 | mistakes(doubles);
    }
};

/// From bits, since the flag forbids such constants.
template <class T, class Bits>
auto uploadAs(suri::AnyQueue const& queue, std::vector<Bits> const& bits) {
    return queue.upload(suri::View{reinterpret_cast<T const*>(bits.data()), bits.size()});
}

static_assert(suri::detail::Minimum{}(2.0, 1.0) == 1.0);

int main() {
    suri::Queue const queue;
    auto floats = uploadAs<float, unsigned>(queue, {0x7fc0'0000, 0xff80'0000, 0x8000'0000, 0x3f80'0000});
    auto doubles = uploadAs<double, unsigned long>(queue, {0x7ff8UL << 48, 0xfff0UL << 48, 1UL << 63, 0x3ffUL << 52});
    auto out = suri::alloc<int>(queue, 1);
    queue.launch(suri::WorkDiv{1, 1}, Classify{}, floats, doubles, out);
    int const wrong = queue.download(out)[0];

    std::vector<unsigned> many(1000, 0x3f80'0000);
    many[321] = 0x7fc0'0000;
    bool const wins = suri::isnan(suri::reduce(queue, uploadAs<float>(queue, many), 0, suri::maximum));
    std::printf("wrong answers: %#x; a NaN wins a reduction: %d\n", wrong, wins);
    return wrong == 0 && wins ? 0 : 1;
}
