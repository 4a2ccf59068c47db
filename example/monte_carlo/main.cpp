// Random numbers: the price of a call option, as the mean payoff of many random paths of its stock.

#include <suri/cooperative.hpp>
#include <suri/random.hpp>

#include <cmath>
#include <cstdio>
#include <exception>
#include <stdexcept>

/// The right to buy a stock for `strike` in a year.
struct Option {
    double spot = 100;
    double strike = 105;
    double interest = 0.03;
    double volatility = 0.2;

    /// What the option is worth today if the stock takes one random path, month by month.
    SURI_FN double payoff(suri::Philox generator) const {
        constexpr int months = 12;
        double const drift = (interest - (volatility * volatility / 2)) / months;
        double const spread = volatility / suri::sqrt(months);
        double growth = 0;
        for (int month = 0; month < months; ++month)
            growth += drift + (spread * suri::normal<double>(generator));
        return suri::exp(-interest) * suri::max((spot * suri::exp(growth)) - strike, 0.0);
    }

    /// The formula of Black and Scholes.
    double exactPrice() const {
        auto const below = [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; };
        double const d = ((std::log(spot / strike) + interest) / volatility) + (volatility / 2);
        return (spot * below(d)) - (strike * std::exp(-interest) * below(d - volatility));
    }
};

struct Price {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, Option option, int seed, suri::Index paths, suri::View<double> out) const {
        // A stream for each path, not for each thread: every device and work division then draws the same paths.
        double sum = 0;
        for (auto const path : acc.grid.each(paths))
            sum += option.payoff(suri::Philox{seed, path});
        sum = acc.grid.reduce(sum, suri::plus);
        if (acc.grid.rank() == 0)
            out[0] = sum / static_cast<double>(paths);
    }
};
SURI_KERNEL_NAME(price, Price);

int main() try {
    constexpr Option option;
    constexpr int seed = 42;
    constexpr suri::Index paths = 500'000;

    double mean = 0;
    double meanSquare = 0;
    for (suri::Index path = 0; path < paths; ++path) {
        double const payoff = option.payoff(suri::Philox{seed, path});
        mean += payoff / paths;
        meanSquare += payoff * payoff / paths;
    }
    double const standardError = std::sqrt((meanSquare - (mean * mean)) / paths);

    suri::Queue queue;
    auto out = suri::alloc<double>(queue, 1);
    queue.launch(suri::over(paths), Price{}, option, seed, paths, out);
    double const result = queue.download(out).front();
    std::printf("%ld paths on %s: %.6f +- %.6f (serial %.6f, exact %.6f)\n", paths,
                queue.device().properties().name.c_str(), result, standardError, mean, option.exactPrice());

    if (std::isnan(result) || std::abs(result - mean) > 1e-9 * mean)
        throw std::runtime_error("the price differs from the serial one by more than rounding");
    if (std::abs(result - option.exactPrice()) > 4 * standardError)
        throw std::runtime_error("the price differs from the exact one by more than chance");
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
