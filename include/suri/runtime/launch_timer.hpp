// Times the launches of one queue for the report. It never waits: a time is read once its events have passed.
#pragma once

#include <suri/runtime/device.hpp>
#include <suri/runtime/report.hpp>

namespace suri::detail {

template <class TApi>
class LaunchTimer : Witness {
public:
    using Status = typename TApi::Status;

    /// The device's context must be open.
    LaunchTimer(Report& to, DeviceState<TApi>& on, typename TApi::Stream stream)
        : Witness{collectQuietly, to.addDevice(TApi::name, on.index, on.properties, &on)}, report{to}, state_{on},
          stream_{stream} {
        report.watch(*this);
    }

    LaunchTimer(LaunchTimer const&) = delete;
    LaunchTimer& operator=(LaunchTimer const&) = delete;

    /// The queue's work has ended.
    ~LaunchTimer() {
        report.forget(*this);
        collectQuietly(*this);
        discard(first_);
        discard(spare_);
        discard(anchor_);
    }

    Report& report;

    int place() const { return device; }

    /// Runs `launch` between two events. `fields` are for the timeline, and empty if that is full.
    /// The device must be current.
    Status time(Tally& tally, std::string const& fields, Callback<Status> launch) {
        Lock const turn{order_};
        Span* const span = take();
        span->tally = &tally;
        span->fields = fields;
        span->queuedAt = report.now();
        bool const started = !TApi::failed(TApi::record(span->start, stream_));
        Status status = launch();
        // A kernel that faults on the CPU has been launched, as it would have been on a GPU.
        ErrorKind const kind = TApi::failed(status) ? TApi::error(status).kind() : ErrorKind::kernelFault;
        bool const launched = kind == ErrorKind::kernelFault || kind == ErrorKind::divergence;
        tally.launches.add(launched ? 1 : 0);
        bool const timed = launched && started && !TApi::failed(TApi::record(span->stop, stream_));

        Lock const lock{mutex_};
        if (timed) {
            (first_ == nullptr ? first_ : last_->next) = span;
            last_ = span;
        } else {
            recycle(span);
        }
        collect();
        return status;
    }

private:
    struct Span {
        typename TApi::Event start{};
        typename TApi::Event stop{};
        Tally* tally = nullptr;
        std::string fields;
        Index queuedAt = 0;
        Span* next = nullptr;
    };

    static void collectQuietly(Witness& witness) {
        auto& self = static_cast<LaunchTimer&>(witness);
        quietly(self.state_, [&self] {
            Lock const lock{self.mutex_};
            self.collect();
            return Status{};
        });
    }

    Span* take() {
        {
            Lock const lock{mutex_};
            if (Span* const span = spare_) {
                spare_ = swapIn(span->next, nullptr);
                return span;
            }
        }
        Span made;
        state_.check(TApi::createEvent(made.start, true), "create an event");
        Status const status = TApi::createEvent(made.stop, true);
        if (TApi::failed(status))
            static_cast<void>(TApi::destroyEvent(made.start));
        state_.check(status, "create an event");
        return new Span{made};
    }

    void recycle(Span* span) {
        span->next = spare_;
        spare_ = span;
    }

    void discard(Span* span) {
        while (span != nullptr) {
            quietly(state_, [span] { return TApi::destroyEvent(span->start); });
            quietly(state_, [span] { return TApi::destroyEvent(span->stop); });
            delete swapIn(span, span->next);
        }
    }

    static Index nanosecondsBetween(typename TApi::Event start, typename TApi::Event stop) {
        float milliseconds = 0;
        bool const known = !TApi::failed(TApi::elapsed(start, stop, milliseconds));
        return known && milliseconds > 0 ? static_cast<Index>(static_cast<double>(milliseconds) * 1e6) : 0;
    }

    void collect() {
        bool done = false;
        while (first_ != nullptr && !TApi::failed(TApi::eventIsDone(first_->stop, done)) && done) {
            Span* const span = first_;
            first_ = swapIn(span->next, nullptr);
            Index const nanoseconds = nanosecondsBetween(span->start, span->stop);
            span->tally->nanoseconds.add(nanoseconds);
            if (!span->fields.empty())
                addToTimeline(*span, nanoseconds);
            if (Span* const old = swapIn(anchor_, span))
                recycle(old);
        }
    }

    /// Vendors give times as floats, so each start counts from the launch before, not from some first event. No launch
    /// starts before the host has queued it, which ties the device's clock to the host's.
    void addToTimeline(Span const& span, Index nanoseconds) {
        Index const afterAnchor = anchor_ == nullptr ? 0 : anchorEnd_ + nanosecondsBetween(anchor_->stop, span.start);
        Index const start = suri::max(afterAnchor, span.queuedAt);
        if (track_.empty())
            track_ = report.addTrack(device);
        report.addEvent(join({span.fields, track_}), start, nanoseconds);
        anchorEnd_ = start + nanoseconds;
    }

    DeviceState<TApi>& state_;
    typename TApi::Stream stream_;
    Mutex order_;       ///< Keeps another thread's launch from between two events.
    Mutex mutex_;       ///< For the rest. Nothing under it can block.
    std::string track_; ///< Made for its first event.
    Span* first_ = nullptr;
    Span* last_ = nullptr;
    Span* spare_ = nullptr;
    Span* anchor_ = nullptr; ///< The latest that has ended, at `anchorEnd_`.
    Index anchorEnd_ = 0;
};

} // namespace suri::detail
