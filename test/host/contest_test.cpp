#include "support/catch.hpp"

#include <suri/runtime/launch/contest.hpp>

#include <vector>

namespace suri::test::contest_test {

using detail::Contest;

/// The threads of the winner, if candidate i has 100 + i and takes `seconds[i]` in all rounds but a slow first one.
int winnerOf(std::vector<double> const& seconds) {
    std::vector<detail::DivisionChoice> candidates(seconds.size());
    for (std::size_t i = 1; i < seconds.size(); ++i)
        candidates[i].threads = 100 + static_cast<int>(i);
    Contest contest{candidates};
    std::size_t launches = 0;
    for (int trial = 0; (trial = contest.nextTrial()) != Contest::noTrial; ++launches) {
        contest.startTrial();
        CHECK(contest.choiceOf(trial) == candidates[static_cast<std::size_t>(trial)]);
        contest.addTime(trial, launches < seconds.size() ? 9 - trial : seconds[static_cast<std::size_t>(trial)]);
    }
    CHECK(launches == (seconds.size() > 1 ? Contest::rounds * seconds.size() : 0));
    return contest.choiceOf(Contest::noTrial).threads;
}

TEST_CASE("tuning keeps the division with the least time, and the usual one unless another is clearly faster") {
    CHECK(winnerOf({1.0, 0.9, 0.7, 0.8}) == 102);
    CHECK(winnerOf({1.0, 1.1, 1.2}) == 0);
    CHECK(winnerOf({1.0, 0.995}) == 0);
    CHECK(winnerOf({1.0}) == 0);
}

} // namespace suri::test::contest_test
