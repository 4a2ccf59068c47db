// A queue on the CPU. It does its work before it returns, one host thread at a time.
#pragma once

#include <suri/api/cpu/command_runner.hpp>
#include <suri/api/cpu/stream_thread.hpp>

#include <ctime>

namespace suri::detail {

class CpuStream;

/// Recording a timed one waits for what other threads have under way. One without a time is Suri's own, as when a
/// buffer is dropped, and must not wait: it notes the command that is running instead.
struct CpuEvent {
    bool timed;
    timespec time{};
    CpuStream* stream = nullptr; ///< Which it keeps alive, if it has no time.
    Index step = 0;
};

class CpuStream {
public:
    explicit CpuStream(DeviceProperties const& device) : apart_{device.simulated && underTsan()} {
        runner_.emplace(apart_);
        if (apart_)
            thread_.emplace();
    }

    void release() {
        if (--references_ == 0)
            delete this;
    }

    /// Returns once the work that other threads have under way has ended.
    void wait() {
        std::lock_guard const lock{mutex_};
        if (apart_)
            thread_->join();
    }

    /// Runs the command after the work that other threads have under way, or records a copy of it.
    [[gnu::noinline]] Problem submit(CpuCommand const& command) {
        Turn const turn{*this};
        if (!capturing_)
            return run(command);
        recorded_.emplace_back(command);
        return {};
    }

    void record(CpuEvent& event) {
        if (event.timed) {
            std::lock_guard const lock{mutex_};
            clock_gettime(CLOCK_MONOTONIC, &event.time);
            if (apart_)
                thread_->release(&event);
        } else {
            ++references_;
            if (CpuStream* const earlier = std::exchange(event.stream, this))
                earlier->release();
            event.step = step_;
        }
    }

    static bool isDone(CpuEvent& event) {
        tsanAcquire(&event);
        return event.stream == nullptr || event.step % 2 == 0 || event.stream->step_ != event.step;
    }

    static void waitFor(CpuEvent& event) {
        if (!isDone(event) || (event.stream != nullptr && event.stream->apart_))
            event.stream->wait();
    }

    /// The work before an event that a stream waits for has always ended. Only ThreadSanitizer needs telling.
    void follow(CpuEvent& event) {
        if (!apart_)
            return tsanAcquire(&event);
        std::lock_guard const lock{mutex_};
        thread_->acquire(event.stream != nullptr && event.stream->apart_ ? event.stream->thread_->token() : &event);
    }

    void beginCapture() { capturing_ = true; }

    RecordedCommand& addMark(CpuEvent& event) {
        std::lock_guard const lock{mutex_};
        RecordedCommand& added = recorded_.emplace_back(CpuCommand{});
        added.mark = &event.time;
        return added;
    }

    CpuGraph* endCapture() {
        auto* const graph = new CpuGraph;
        graph->commands.swap(recorded_);
        capturing_ = false;
        return graph;
    }

    /// Stops at the first fault.
    Problem replay(CpuGraph& graph) {
        Turn const turn{*this};
        std::lock_guard const alone{graph.replaying};
        if (apart_)
            thread_->acquire(&graph);
        for (RecordedCommand const& recorded : graph.commands) {
            if (recorded.mark != nullptr)
                clock_gettime(CLOCK_MONOTONIC, recorded.mark);
            else if (Problem problem = run(recorded.command))
                return problem;
        }
        if (apart_)
            thread_->release(&graph);
        return {};
    }

private:
    /// One thread's use of the stream, during which `step_` is odd.
    class Turn {
    public:
        explicit Turn(CpuStream& stream) : stream_{stream}, lock_{stream.mutex_} {
            // In the child of a fork, a thread that has gone may have left the runner in any state.
            if (stream.step_.load(std::memory_order_relaxed) % 2 != 0) [[unlikely]]
                new (&stream.runner_) std::optional<CommandRunner>{std::in_place, stream.apart_};
            else
                advance();
        }

        Turn(Turn const&) = delete;
        Turn& operator=(Turn const&) = delete;
        ~Turn() { advance(); }

    private:
        void advance() {
            stream_.step_.store(stream_.step_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
        }

        CpuStream& stream_;
        std::lock_guard<LongMutex> const lock_;
    };

    struct CommandJob final : StreamThread::Job {
        CommandJob(CommandRunner& by, CpuCommand const& given) : runner{by}, recorded{given} { fegetmode(&mode); }

        Problem run() override {
            fesetmode(&mode);
            return runner.run(recorded.command);
        }

        CommandRunner& runner;
        RecordedCommand recorded;
        femode_t mode{};
    };

    /// A host function runs on the caller's thread, since the caller will free it.
    Problem run(CpuCommand const& command) {
        if (apart_ && command.call == nullptr) [[unlikely]]
            return thread_->run(new CommandJob{*runner_, command});
        if (apart_) [[unlikely]]
            thread_->join();
        return runner_->run(command);
    }

    bool const apart_; ///< Whether it has a StreamThread.
    std::atomic<int> references_{1};
    std::atomic<Index> step_{0};
    LongMutex mutex_;
    bool capturing_ = false;
    std::list<RecordedCommand> recorded_;
    std::optional<CommandRunner> runner_;
    std::optional<StreamThread> thread_;
};

} // namespace suri::detail
