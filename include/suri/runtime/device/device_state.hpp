// A device as the runtime sees it, and the scopes that make it current.
#pragma once

#include <suri/api/api_table.hpp>
#include <suri/runtime/ref_counted.hpp>

#include <mutex>

namespace suri::detail {

/// One for each device, for the life of the process.
class DeviceState {
public:
    DeviceState(ApiTable const& table, int deviceIndex, DeviceProperties const& described)
        : api{table}, index{deviceIndex}, properties{described} {}

    ApiTable const& api;
    int const index;
    DeviceProperties const properties;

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

    std::mutex mutex_;
    std::atomic<bool> opened_{false};
    std::atomic<bool> unloaded_{false};
    bool pooled_ = false;
    Handle context_ = nullptr;
    Handle pool_ = nullptr;
};

/// Makes a device current, and at its end puts back whatever the caller had.
class DeviceScope {
public:
    explicit DeviceScope(DeviceState& device) { enter(device); }
    DeviceScope(DeviceScope const&) = delete;
    DeviceScope& operator=(DeviceScope const&) = delete;

    ~DeviceScope() {
        if (changed_ != nullptr) [[unlikely]]
            restore();
    }

protected:
    DeviceScope() = default;

    [[gnu::noinline]] void enter(DeviceState& device) {
        if (insideHostFunction) [[unlikely]]
            refuse(ErrorKind::invalidArgument,
                   {"a host function cannot use a queue or an event, since its own queue waits for it."});
        Handle wanted = device.context();
        device.check(device.api.getContext(previous_), "find the current device");
        if (previous_ == wanted) [[likely]]
            return;
        device.check(device.api.setContext(wanted), "make the device current");
        changed_ = &device.api;
    }

private:
    [[gnu::noinline]] void restore() { changed_->setContext(previous_); }

    ApiTable const* changed_ = nullptr;
    Handle previous_ = nullptr;
};

/// The same for clean-up, where nobody can be told of a failure. It is false if the device cannot be used.
class CleanUpScope : DeviceScope {
public:
    [[gnu::noinline]] explicit CleanUpScope(DeviceState& device) noexcept {
        try {
            if (!device.unloaded()) {
                enter(device);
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
