#include "support/device.hpp"

#include <suri/algorithm.hpp>
#include <suri/complex.hpp>

#include <complex>
#include <limits>
#include <random>
#include <vector>

namespace suri::test::complex_test {

constexpr int functions = 12;

using Wide = std::complex<long double>;

// The same text for Suri's type and for the standard's, which a SURI_FN function cannot hold.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define RESULTS(a, b, one)                                                                                             \
    {a / (2 * one) + b / (2 * one),                                                                                    \
     one - conj(a),                                                                                                    \
     a * (b / abs(b)) * (one / 4),                                                                                     \
     a / b,                                                                                                            \
     3 * one / b,                                                                                                      \
     abs(a / (2 * one)),                                                                                               \
     {arg(a), norm(b / abs(b))},                                                                                       \
     exp(a / abs(a) * (5 * one)),                                                                                      \
     log(a),                                                                                                           \
     sqrt(a),                                                                                                          \
     -a,                                                                                                               \
     (((a / b) *= 2 * one) -= one) + one * 9}
// NOLINTEND(bugprone-macro-parentheses)

template <class T>
struct Apply {
    SURI_FN void operator()(Index i) const {
        Complex<T> const a = in[i];
        Complex<T> const b = in[i ^ 1];
        Complex<T> const results[functions] = RESULTS(a, b, T{1});
        for (int function = 0; function < functions; ++function)
            out(i, function) = results[function];
    }

    View<std::complex<T> const> in;
    View<Complex<T>, 2> out;
};

TEMPLATE_TEST_CASE("Complex computes as std::complex does in a wider type, at any size", "", float, double) {
    using T = TestType;
    using Limits = std::numeric_limits<T>;
    static_assert(sizeof(Complex<T>) == sizeof(std::complex<T>) && alignof(Complex<T>) == alignof(std::complex<T>));

    std::vector<std::complex<T>> values{{-4, 0}, {-4, -T{0}}, {0, 2}, {1, 0}, {1, Limits::epsilon()}, {0, -1}};
    std::mt19937 engine{1};
    std::uniform_real_distribution<T> part{-1, 1};
    for (T const size : {T{1}, T{100}, Limits::max() / 2, Limits::min() * 1000})
        for (int i = 0; i < 50; ++i)
            values.emplace_back(size * part(engine), size * part(engine));

    Queue const queue{testDevice()};
    auto const in = queue.upload(values);
    auto out = alloc<Complex<T>>(queue, Vec{in.size(), functions});
    queue.forEach(in.size(), Apply<T>{in.view(), out.view()});
    auto const results = queue.download(out);
    for (std::size_t i = 0; i < values.size(); ++i) {
        Wide const a = values[i];
        Wide const b = values[i ^ 1];
        Wide expected[functions] = RESULTS(a, b, 1.0L);
        // Under HIP the standard's root ignores the sign of a zero.
        expected[9].imag(std::copysign(expected[9].imag(), a.imag()));
        for (int function = 0; function < functions; ++function) {
            std::complex<T> const result = results[i * functions + function];
            CAPTURE(function, a, b, result, expected[function]);
            REQUIRE(std::abs(Wide{result} - expected[function]) <=
                    32 * Limits::epsilon() * std::abs(expected[function]) + Limits::min());
        }
    }
}

#undef RESULTS

struct SumOnCircle {
    SURI_FN void operator()(auto const& acc, View<Complex<double>> sums) const {
        Complex const z = polar(2, 0.5 * 3.141592653589793 * (acc.block.rank() % 2));
        atomicAdd(sums[0], z);
        if (Complex const total = acc.block.reduce(z); acc.block.rank() == 0)
            atomicAdd(sums[1], total, Scope::device);
    }
};

TEST_CASE("Complex is added atomically and reduced") {
    Queue const queue{testDevice()};
    auto sums = alloc<Complex<double>>(queue, 2);
    queue.fill(sums, 0);
    queue.launch(WorkDiv{3, 100}, SumOnCircle{}, sums);
    for (std::complex<double> const sum : queue.download(sums))
        CHECK(std::abs(sum - std::complex<double>{300, 300}) < 1e-9);
}

TEST_CASE("complex numbers are reduced from a real init, and take the other precision in an assignment") {
    Queue const queue{testDevice()};
    auto sum = reduce(queue, queue.upload(std::vector<Complex<float>>(3, {1, 2})), 0.5F);
    sum *= Complex<double>{0, 1};
    CHECK((sum == Complex<float>{-6, 3.5F}));
}

} // namespace suri::test::complex_test
