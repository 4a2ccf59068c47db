#pragma once

#include "output/terminal.hpp"

#include <fmt/core.h>

#include <chrono>

namespace suri::cli {

/// Says on stderr how far long work has come. Short work says nothing.
class Progress {
public:
    explicit Progress(std::string activity) : activity_{std::move(activity)} {}

    void reach(std::size_t done, std::size_t all) {
        if (done == all || Clock::now() < next_)
            return;
        tell(fmt::format("{}: {}%", activity_, 100 * done / all));
        next_ = Clock::now() + interval;
    }

private:
    using Clock = std::chrono::steady_clock;

    static constexpr std::chrono::seconds interval{2};

    std::string activity_;
    Clock::time_point next_ = Clock::now() + interval;
};

} // namespace suri::cli
