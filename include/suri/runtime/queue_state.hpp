// What the handles of one queue share.
#pragma once

#include <suri/kernel/config.hpp>
#include <suri/plan/environment.hpp>
#include <suri/runtime/buffer.hpp>

namespace suri {

struct QueueOptions {
    bool blocking = false; ///< Whether every call waits for its work.
};

namespace detail {

template <class TApi>
class QueueState final : public Releasable {
public:
    /// Makes a stream, unless one is given.
    static std::shared_ptr<QueueState> make(DeviceState<TApi>& device, std::optional<typename TApi::Stream> adopted,
                                            QueueOptions options) {
        DeviceScope const scope{device};
        auto queue = share(new QueueState{device, options});
        auto native = adopted.value_or(typename TApi::Stream{});
        if (!adopted)
            device.check(TApi::createStream(native), "create a queue");
        queue->ownsStream_ = !adopted;
        queue->stream = std::make_shared<Stream<TApi>>(device, native);
        return queue;
    }

    DeviceState<TApi>& device;
    std::shared_ptr<Stream<TApi>> stream;
    bool const blocking;
    bool const logs = environmentFlag("SURI_LOG");
    bool const waitsForLaunches = environmentFlag("SURI_SYNC");

    /// Notes that work on `operand` is about to be queued. The device must be current.
    template <class T>
    void use(T const& operand) {
        if constexpr (isBufferView<T>)
            if constexpr (std::is_same_v<typename T::Api, TApi>)
                if (Allocation<TApi>* allocation = Access::stateOf(operand))
                    allocation->useIn(stream);
    }

    void wait() {
        auto const status = [&] {
            DeviceScope const scope{device};
            return TApi::waitForStream(stream->native);
        }();
        releasePostponed();
        device.check(status, "finish the work");
        stream->throwKeptError();
    }

    /// To be called after queueing any work.
    void queued() {
        if (blocking)
            wait();
    }

    /// Room for the collectives of the largest cooperative grid. Kernels of one queue never overlap, so one is enough.
    unsigned char* gridScratch() {
        if (unsigned char* scratch = gridScratch_.load(std::memory_order_acquire))
            return scratch;
        Lock const lock{mutex_};
        if (!gridAllocation_) {
            Index const blocks =
                Index{device.properties.maxBlocksPerMultiprocessor} * device.properties.multiprocessors;
            gridAllocation_ = Allocation<TApi>::make(stream, Memory::device, 2 * blocks * maxCollectiveBytes);
            gridScratch_ = static_cast<unsigned char*>(gridAllocation_->data());
        }
        return gridScratch_;
    }

private:
    QueueState(DeviceState<TApi>& owner, QueueOptions options) : device{owner}, blocking{options.blocking} {}

    bool release() noexcept override {
        if (!stream)
            return true;
        gridAllocation_.reset();
        quietly(device, [&] { return TApi::waitForStream(stream->native); });
        stream->close();
        if (ownsStream_)
            quietly(device, [&] { return TApi::destroyStream(stream->native); });
        releasePostponed();
        return true;
    }

    bool ownsStream_ = false;
    Mutex mutex_;
    std::shared_ptr<Allocation<TApi>> gridAllocation_;
    std::atomic<unsigned char*> gridScratch_{nullptr};
};

/// A user's function on its way through a stream. It deletes itself once it has run.
template <class TApi, class Function>
struct HostFunction : HostCall {
    HostFunction(std::shared_ptr<Stream<TApi>> in, Function&& given)
        : HostCall{invoke}, stream{std::move(in)}, function{std::move(given)} {}

    static void invoke(HostCall* call) {
        auto* self = static_cast<HostFunction*>(call);
        insideHostFunction = true;
        try {
            self->function();
        } catch (...) {
            self->stream->keepError(std::current_exception());
        }
        delete self;
        insideHostFunction = false;
    }

    std::shared_ptr<Stream<TApi>> stream;
    Function function;
};

} // namespace detail
} // namespace suri
