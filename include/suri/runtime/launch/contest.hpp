#pragma once

#include <suri/plan/division_choice.hpp>

#include <utility>
#include <vector>

namespace suri::detail {

/// The divisions that are tried for one kernel and size, and what has been seen of them.
class Contest {
public:
    /// The least of so many times is a candidate's, which takes out the first launch and any disturbance.
    static constexpr int rounds = 4;
    static constexpr int noTrial = -1;

    explicit Contest(std::vector<DivisionChoice> candidates)
        : candidates_{std::move(candidates)}, seconds_(candidates_.size()) {}

    /// The candidate that the next launch tries, if any is left. They take turns, so that a drift hits all alike.
    int nextTrial() const {
        auto const count = static_cast<int>(candidates_.size());
        return count > 1 && started_ < rounds * count ? started_ % count : noTrial;
    }

    void startTrial() { ++started_; }

    void addTime(int trial, double seconds) {
        double& least = seconds_[static_cast<std::size_t>(trial)];
        least = least > 0 && least < seconds ? least : seconds;
    }

    /// That of a trial, or else the fastest so far. It takes a clear gain to leave the usual rule.
    DivisionChoice choiceOf(int trial) const {
        constexpr double clearGain = 0.99;
        if (trial != noTrial)
            return candidates_[static_cast<std::size_t>(trial)];
        DivisionChoice best;
        double least = seconds_.empty() ? 0 : seconds_[0] * clearGain;
        for (std::size_t i = 1; i < seconds_.size(); ++i)
            if (seconds_[i] > 0 && seconds_[i] < least) {
                best = candidates_[i];
                least = seconds_[i];
            }
        return best;
    }

private:
    std::vector<DivisionChoice> candidates_;
    std::vector<double> seconds_; ///< 0 until it has been timed.
    int started_ = 0;
};

} // namespace suri::detail
