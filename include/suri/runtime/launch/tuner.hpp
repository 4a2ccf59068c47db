// Finds the fastest division of one kernel on one device, by timing the program's own launches. It never waits: a time
// is taken in once its events have passed.
#pragma once

#include <suri/plan/candidates.hpp>
#include <suri/runtime/launch/contest.hpp>
#include <suri/runtime/queue/event_state.hpp>

#include <bit>
#include <deque>
#include <vector>

namespace suri::detail {

class Tuner {
public:
    struct Turn {
        DivisionChoice choice;
        Contest* contest;
        int trial;
    };

    /// What the next launch does is asked by `plan`; one in a capture cannot be timed.
    enum class Asker { launch, plan, capture };

    [[gnu::noinline]] Turn turnOf(KernelInfo const& kernel, Division const& over, Asker asker) {
        collectTimes();
        SizeClass const size = sizeClassOf(over);
        std::unique_lock lock{mutex_};
        Contest* contest = find(size);
        if (contest == nullptr) {
            lock.unlock(); // Planning may call the kernel's `dynamicShared`.
            Contest fresh{candidatesFor(kernel, over)};
            lock.lock();
            contests_.emplace_back(size, std::move(fresh));
            contest = find(size);
        }
        int const trial = asker == Asker::capture ? Contest::noTrial : contest->nextTrial();
        if (asker == Asker::launch && trial != Contest::noTrial)
            contest->startTrial();
        return {contest->choiceOf(trial), contest, trial};
    }

    void addTrial(Turn const& turn, Ref<EventState> const& start, Ref<EventState> const& stop) {
        // Nobody waits for these, so they must not keep an error from being printed.
        start->dependencies = {};
        stop->dependencies = {};
        std::lock_guard const lock{mutex_};
        pending_.push_back({turn, start, stop});
    }

private:
    /// Extents share a contest if no axis differs by more than about a quarter, so a changing size still settles.
    struct SizeClass {
        friend bool operator==(SizeClass const&, SizeClass const&) = default;

        Vec<3> extent;
        Vec<3> grain;
    };

    struct Trial {
        Turn turn;
        Ref<EventState> start;
        Ref<EventState> stop;
    };

    static SizeClass sizeClassOf(Division const& over) {
        constexpr int keptBits = 3;
        SizeClass size{over.extent, over.kind == Division::Kind::overPerThread ? over.grain : Vec<3>{}};
        for (int axis = 0; axis < 3; ++axis) {
            auto const bits = static_cast<int>(std::bit_width(static_cast<unsigned long>(over.extent[axis])));
            int const dropped = suri::max(bits - keptBits, 0);
            size.extent[axis] = over.extent[axis] >> dropped << dropped;
        }
        return size;
    }

    Contest* find(SizeClass const& size) {
        for (auto& [own, contest] : contests_)
            if (own == size)
                return &contest;
        return nullptr;
    }

    /// The vendor is asked without the lock.
    void collectTimes() {
        std::vector<Trial> trials;
        std::unique_lock lock{mutex_};
        trials.swap(pending_);
        auto first = trials.begin();
        for (; first != trials.end(); ++first) {
            lock.unlock();
            bool const passed = first->stop->hasPassed();
            double const seconds = passed ? secondsOf(*first) : 0;
            lock.lock();
            if (!passed)
                break;
            if (seconds > 0)
                first->turn.contest->addTime(first->turn.trial, seconds);
        }
        pending_.insert(pending_.begin(), first, trials.end());
    }

    /// 0 after a fault, which the queue reports.
    static double secondsOf(Trial const& trial) {
        try {
            return trial.stop->secondsSince(*trial.start);
        } catch (Error const&) {
            return 0;
        }
    }

    Mutex mutex_;
    std::deque<std::pair<SizeClass, Contest>> contests_;
    std::vector<Trial> pending_;
};

} // namespace suri::detail
