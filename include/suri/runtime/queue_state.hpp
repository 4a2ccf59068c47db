// What the handles of one queue share.
#pragma once

#include <suri/api/markers.hpp>
#include <suri/kernel/config.hpp>
#include <suri/plan/environment.hpp>
#include <suri/runtime/buffer.hpp>
#include <suri/runtime/launch_timer.hpp>
#include <suri/runtime/recording.hpp>

namespace suri {

struct QueueOptions {
    bool blocking = false; ///< Whether every call waits for its work.
};

namespace detail {

template <class TApi>
class QueueState final : public Releasable {
public:
    using SharedAllocation = Ref<Allocation<TApi>>;

    /// Makes a stream, unless one is given.
    static Ref<QueueState> make(DeviceState<TApi>& device, typename TApi::Stream const* adopted, QueueOptions options) {
        Report* const report = Report::get();
        auto queue = open(device, adopted, options);
        if (report != nullptr)
            queue->timer = new LaunchTimer<TApi>{*report, device, queue->stream->native};
        queue->observed = report != nullptr || Marker::anyoneListens();
        return queue;
    }

    static Ref<QueueState> makeRecorder(QueueState const& origin) {
        auto recorder = open(origin.device, nullptr, {});
        recorder->memoryStream = origin.stream;
        recorder->recording = Ref{new Recording<TApi>};
        return recorder;
    }

    DeviceState<TApi>& device;
    Ref<Stream<TApi>> stream;
    Ref<Stream<TApi>> memoryStream;     ///< A recorder allocates at once, on the queue that it stands for.
    Ref<Recording<TApi>> recording;     ///< Null except in a recorder.
    LaunchTimer<TApi>* timer = nullptr; ///< Its own, under SURI_REPORT.
    bool observed = false;              ///< By the report or a profiler. A recorder is not.
    bool const logs = environmentFlag("SURI_LOG");

    /// For its lifetime this thread's calls on `origin` go to a second queue, the recorder. So other threads go on
    /// using the queue, and the graph has scratch memory of its own.
    class Capture {
    public:
        Capture(QueueState& origin, QueueState& recorder) : origin_{origin}, recorder_{recorder} {
            Lock const lock{origin_.captureMutex_};
            next_ = origin_.captures_.exchange(this);
        }

        Capture(Capture const&) = delete;
        Capture& operator=(Capture const&) = delete;

        ~Capture() {
            Lock const lock{origin_.captureMutex_};
            Capture* first = origin_.captures_;
            Capture** link = &first;
            while (*link != this)
                link = &(*link)->next_;
            *link = next_;
            origin_.captures_ = first;
        }

    private:
        friend QueueState;
        QueueState& origin_;
        QueueState& recorder_;
        pthread_t const thread_ = pthread_self();
        Capture* next_ = nullptr;
    };

    /// Where this thread's work goes: here, or to a recorder.
    QueueState& current() {
        stream->noteThread();
        if (captures_.loadRelaxed() == nullptr) [[likely]]
            return *this;
        Lock const lock{captureMutex_};
        for (Capture const* capture = captures_; capture != nullptr; capture = capture->next_)
            if (pthread_equal(capture->thread_, pthread_self()) != 0)
                return capture->recorder_;
        return *this;
    }

    void requireLive(char const* action) const {
        if (recording) [[unlikely]]
            refuse(ErrorKind::invalidArgument,
                   {"cannot ", action, " during a capture, which only records work for later."});
    }

    void requireFullCapture(char const* what, ErrorKind kind) const {
        if (recording && !device.properties.allotment.fullCapture) [[unlikely]]
            refuse(kind, {"cannot capture ", what, " on ", device.properties.name,
                          ", since HIP cannot record one. Queue it between graphs."});
    }

    /// Notes that work on `operand` is about to be queued. The device must be current.
    template <class T>
    void use(T const& operand) {
        if constexpr (isBufferView<T>)
            if constexpr (std::is_same_v<typename T::Api, TApi>)
                useAllocation(Access::stateOf(operand).any);
    }

    /// The same for an allocation of this API, or for none.
    void useAllocation(AnyAllocation* any) {
        auto* const allocation = static_cast<Allocation<TApi>*>(any);
        if (allocation != nullptr && recording) [[unlikely]]
            recording->keep(*allocation);
        else if (allocation != nullptr)
            allocation->useIn(stream);
    }

    void wait() {
        requireLive("wait");
        auto const status = [this] {
            DeviceScope const scope{device};
            return stream->wait();
        }();
        releasePostponed();
        device.check(status, "finish the work");
        stream->throwKeptError();
    }

    /// To be called after queueing any work.
    void queued() {
        if (blocking_)
            wait();
    }

    /// The same for kernels, with the device current.
    void launched(std::string_view name) {
        if (waitsForLaunches_ && !recording) [[unlikely]] {
            if (auto const status = stream->wait(); TApi::failed(status))
                throw within({name, " faulted on ", device.properties.name}, TApi::error(status));
            stream->throwKeptError();
        }
        queued();
    }

    /// The CPU knows of a kernel's fault at once. This keeps it for the next wait, where a GPU reports one, so that
    /// programs behave alike. Says whether `status` was such a fault.
    [[gnu::cold]] bool keptFault(typename TApi::Status const& status) {
        Error const error = TApi::error(status);
        if (error.kind() != ErrorKind::kernelFault && error.kind() != ErrorKind::divergence)
            return false;
        stream->keepFault(std::make_exception_ptr(error));
        Lock const lock{mutex_};
        scratchBytes_ = 0;
        return true;
    }

    /// Room for the collectives of the largest cooperative grid. Kernels of one queue never overlap, so one is enough.
    unsigned char* gridScratch() {
        if (unsigned char* memory = gridScratch_)
            return memory;
        Lock const lock{mutex_};
        if (!gridAllocation_) {
            Index const blocks =
                Index{device.properties.maxBlocksPerMultiprocessor} * device.properties.multiprocessors;
            gridAllocation_ = allocateOwn(2 * blocks * maxCollectiveBytes, Contents::any);
            gridScratch_ = static_cast<unsigned char*>(gridAllocation_->data());
        }
        return gridScratch_;
    }

    /// Held from `scratch` to the launch where that runs the kernel, whose fault would spoil a board that another
    /// thread already has.
    Mutex scratchTurn;

    /// The algorithms' board: at least `bytes`, zero when new and afterwards as the last launch left them. Hold the
    /// result until the launch is queued, since another thread may replace it.
    SharedAllocation scratch(Index bytes) {
        // A board's epochs have 32 bits, and a new board ends any doubt about an old post.
        constexpr Index mostUses = Index{1} << 30;
        Lock const lock{mutex_};
        if (bytes > scratchBytes_ || ++scratchUses_ > mostUses) {
            Index const roomy = roundUp(bytes + bytes / 8, 4096);
            scratch_ = allocateOwn(roomy, Contents::zeros);
            scratchBytes_ = roomy;
            scratchUses_ = 0;
        }
        return scratch_;
    }

private:
    QueueState(DeviceState<TApi>& owner, QueueOptions options) : device{owner}, blocking_{options.blocking} {}

    static Ref<QueueState> open(DeviceState<TApi>& device, typename TApi::Stream const* adopted, QueueOptions options) {
        DeviceScope const scope{device};
        auto queue = Ref{new QueueState{device, options}};
        auto native = adopted != nullptr ? *adopted : typename TApi::Stream{};
        if (adopted == nullptr)
            device.check(TApi::createStream(native), "create a queue");
        queue->ownsStream_ = adopted == nullptr;
        queue->stream = Ref{new Stream<TApi>{device, native}};
        queue->memoryStream = queue->stream;
        return queue;
    }

    SharedAllocation allocateOwn(Index bytes, Contents contents) {
        auto allocation = Allocation<TApi>::make(memoryStream, Memory::device, bytes, contents);
        useAllocation(allocation.get());
        return allocation;
    }

    bool release() noexcept override {
        if (!stream)
            return true;
        gridAllocation_.reset();
        scratch_.reset();
        quietly(device, [this] { return TApi::waitForStream(stream->native); });
        delete timer;
        stream->close();
        if (ownsStream_)
            quietly(device, [this] { return TApi::destroyStream(stream->native); });
        releasePostponed();
        return true;
    }

    bool const blocking_;
    bool const waitsForLaunches_ = environmentFlag("SURI_SYNC");
    bool ownsStream_ = false;
    Mutex captureMutex_;
    Atomic<Capture*> captures_;
    Mutex mutex_;
    SharedAllocation gridAllocation_;
    Atomic<unsigned char*> gridScratch_{nullptr};
    SharedAllocation scratch_;
    Index scratchBytes_ = 0;
    Index scratchUses_ = 0;
};

} // namespace detail
} // namespace suri
