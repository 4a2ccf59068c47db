// A device as the runtime sees it, and the scopes that make it current.
#pragma once

#include <suri/api/api_table.hpp>
#include <suri/runtime/ref_counted.hpp>
#include <suri/support/mutex.hpp>

namespace suri::detail {

class BlockCache;

/// One for each device, for the life of the process.
class DeviceState {
public:
    DeviceState(ApiTable const& table, int deviceIndex, DeviceProperties const& described)
        : api{table}, index{deviceIndex}, properties{described} {}

    ApiTable const& api;
    int const index;
    DeviceProperties const properties;

    std::atomic<int> captures{0};                  ///< Suri's own that are under way.
    std::atomic<int> orphanedErrors{0};            ///< That no wait has thrown, and whose queues have gone.
    mutable std::atomic<bool> faultIsKnown{false}; ///< Whether the user has been told of the vendor's lasting fault.

    // Made by `BlockCache::of`.
    std::atomic<BlockCache*> deviceCache{nullptr};
    std::atomic<BlockCache*> pinnedCache{nullptr};

    void noteThrown(Error const& error) const {
        if (error.kind() == ErrorKind::kernelFault)
            faultIsKnown = true;
    }

    /// Throws "cannot `action` on this device", with the vendor's reason, if a call failed.
    void check(Problem const& problem, char const* action) const {
        if (problem) [[unlikely]]
            fail(*problem, action);
    }

    /// Listing a device does not open it: a context takes time and hundreds of megabytes.
    Handle context() {
        if (!opened_) [[unlikely]]
            open();
        return context_;
    }

    /// Null where memory cannot be allocated in the order of a stream. The device must be current.
    Handle pool() {
        if (!api.has.pooling)
            return nullptr;
        std::lock_guard const lock{mutex_};
        if (!pooled_)
            check(api.createPool(index, pool_), "create a memory pool");
        pooled_ = true;
        return pool_;
    }

    /// Whether the vendor's runtime may be gone, because the process is ending.
    bool unloaded() const { return unloaded_; }

private:
    [[noreturn, gnu::cold, gnu::noinline]] void fail(Error const& reason, char const* action) const {
        noteThrown(reason);
        throw within({"cannot ", action, " on ", properties.name}, reason);
    }

    [[gnu::cold, gnu::noinline]] void open() {
        keepRuntimeLoaded();
        std::lock_guard const lock{mutex_};
        if (opened_)
            return;
        check(api.deviceContext(index, context_), "open a context");
        opened_ = true;
        // The vendor has registered its own handler by now, so this one runs first.
        if (!api.has.runsOnHost)
            atExit([](int, void* device) { static_cast<DeviceState*>(device)->unloaded_ = true; }, this);
    }

    Mutex mutex_;
    std::atomic<bool> opened_{false};
    std::atomic<bool> unloaded_{false};
    bool pooled_ = false;
    Handle context_ = nullptr;
    Handle pool_ = nullptr;
};

/// What a scope is for. While other code captures any stream in the vendor's global mode, allocations, queries and
/// waits fail and break that capture, unless the calling thread has asked for the relaxed mode.
enum class Calls : bool { launchOnly, any };

/// Makes a device current, and at its end puts back whatever the caller had.
class DeviceScope {
public:
    explicit DeviceScope(DeviceState& device, Calls calls = Calls::any) { enter(device, calls); }
    DeviceScope(DeviceScope const&) = delete;
    DeviceScope& operator=(DeviceScope const&) = delete;

    ~DeviceScope() {
        if (changed_ != nullptr || relaxed_ != nullptr)
            restore();
    }

protected:
    DeviceScope() = default;

    [[gnu::noinline]] void enter(DeviceState& device, Calls calls) {
        if (insideQueuedWork) [[unlikely]]
            refuse(ErrorKind::invalidArgument,
                   {"a kernel or a host function cannot use a queue or an event, since its own queue waits for it."});
        Handle wanted = device.context();
        device.check(device.api.getContext(previous_), "find the current device");
        if (previous_ != wanted) [[unlikely]] {
            device.check(device.api.setContext(wanted), "make the device current");
            changed_ = &device.api;
        }
        if (calls == Calls::any && device.api.has.sharingStreams && !device.api.swapCaptureMode(captureMode_))
            relaxed_ = &device.api;
    }

private:
    [[gnu::noinline]] void restore() {
        if (relaxed_ != nullptr)
            relaxed_->swapCaptureMode(captureMode_);
        if (changed_ != nullptr)
            changed_->setContext(previous_);
    }

    ApiTable const* changed_ = nullptr;
    ApiTable const* relaxed_ = nullptr;
    Handle previous_ = nullptr;
    int captureMode_ = relaxedCaptureMode;
};

/// The same for clean-up, where nobody can be told of a failure. It is false if the device cannot be used.
class CleanUpScope : DeviceScope {
public:
    [[gnu::noinline]] explicit CleanUpScope(DeviceState& device) noexcept {
        try {
            if (!device.unloaded()) {
                enter(device, Calls::any);
                entered_ = true;
            }
        } catch (...) {
            entered_ = false;
        }
    }

    explicit operator bool() const { return entered_; }

private:
    bool entered_ = false;
};

/// What the handles that users hold point to.
class DeviceResource : public RefCounted {
public:
    DeviceState& device;

protected:
    explicit DeviceResource(DeviceState& owner) : device{owner} {}
};

} // namespace suri::detail
