#pragma once

#include <suri/api/api.hpp>
#include <suri/runtime/releasable.hpp>

#include <cstdlib>
#include <type_traits>
#include <vector>

namespace suri {
namespace detail {

template <class TApi>
[[noreturn, gnu::cold, gnu::noinline]] void throwFailure(typename TApi::Status const& status, char const* action,
                                                         DeviceProperties const& device) {
    throw within({"cannot ", action, " on ", device.name}, TApi::error(status));
}

template <class TApi>
struct PoolOf : Identity<void*> {};
template <Pooling TApi>
struct PoolOf<TApi> : Identity<typename TApi::Pool> {};

/// One for each device, for the life of the process.
template <class TApi>
class DeviceState {
public:
    DeviceState(int deviceIndex, DeviceProperties const& described) : index{deviceIndex}, properties{described} {}

    int const index;
    DeviceProperties const properties;
    DeviceState* next = nullptr; ///< In its list of devices.

    /// Throws "cannot `action` on this device", with the vendor's reason, if the call failed.
    void check(typename TApi::Status const& status, char const* action) const {
        if (TApi::failed(status)) [[unlikely]]
            throwFailure<TApi>(status, action, properties);
    }

    /// Listing a device does not open it: a context takes time and hundreds of megabytes.
    typename TApi::Context context() {
        if (!opened_) [[unlikely]]
            open();
        return context_;
    }

    /// Null where memory cannot be allocated in the order of a stream. The device must be current.
    typename PoolOf<TApi>::Type pool() {
        if constexpr (Pooling<TApi>) {
            Lock const lock{mutex_};
            if (!pooled_)
                check(TApi::createPool(index, pool_), "create a memory pool");
            pooled_ = true;
        }
        return pool_;
    }

    /// Whether the vendor's runtime may be gone, because the process is ending.
    static inline Atomic<bool> unloaded{false};

private:
    [[gnu::cold]] void open() {
        Lock const lock{mutex_};
        if (opened_)
            return;
        check(TApi::deviceContext(index, context_), "open a context");
        opened_ = true;
        // The vendor has registered its own handler by now, so this one runs first.
        if constexpr (!std::is_same_v<TApi, Cpu>)
            std::atexit([] { unloaded = true; });
    }

    Mutex mutex_;
    Atomic<bool> opened_{false};
    bool pooled_ = false;
    typename TApi::Context context_{};
    typename PoolOf<TApi>::Type pool_{};
};

/// Makes a device current, and at its end puts back whatever the caller had.
template <class TApi>
class DeviceScope {
public:
    explicit DeviceScope(DeviceState<TApi>& device) {
        if (insideHostFunction) [[unlikely]]
            refuse(ErrorKind::invalidArgument,
                   {"a host function cannot use a queue or an event, since its own queue waits for it."});
        auto const wanted = device.context();
        device.check(TApi::getContext(previous_), "find the current device");
        changed_ = previous_ != wanted;
        if (changed_) [[unlikely]]
            device.check(TApi::setContext(wanted), "make the device current");
    }

    DeviceScope(DeviceScope const&) = delete;
    DeviceScope& operator=(DeviceScope const&) = delete;

    ~DeviceScope() {
        if (changed_) [[unlikely]]
            static_cast<void>(TApi::setContext(previous_));
    }

private:
    typename TApi::Context previous_{};
    bool changed_ = false;
};

/// For clean-up, where nobody can be told: runs `action` on the device, and says whether that went well.
template <class TApi>
bool quietly(DeviceState<TApi>& device, Callback<typename TApi::Status> action) noexcept {
    if (DeviceState<TApi>::unloaded)
        return false;
    try {
        DeviceScope const scope{device};
        device.check(action(), "clean up");
        return true;
    } catch (...) {
        return false;
    }
}

/// The devices of an API, found once.
template <class TApi>
struct DeviceList {
    static DeviceList const& get() { return singleton<DeviceList>(); }

    DeviceState<TApi>* first = nullptr;
    int count = 0;
    std::string whyNone;

    DeviceList() {
        int present = 0;
        auto status = TApi::deviceCount(present);
        for (DeviceState<TApi>** link = &first; count < present && !TApi::failed(status); link = &(*link)->next) {
            DeviceProperties properties;
            status = TApi::describe(count, properties);
            if (TApi::failed(status))
                break;
            *link = new DeviceState<TApi>{count++, properties};
        }
        if (TApi::failed(status))
            whyNone = join({" The runtime says: ", TApi::error(status).what()});
    }
};

/// How Suri's own layers reach what users may not.
struct Access {
    template <class T>
    static auto const& stateOf(T const& handle) {
        return handle.state_;
    }

    template <class T, class... Parts>
    static T make(Parts&&... parts) {
        return T(Access{}, static_cast<Parts&&>(parts)...);
    }
};

} // namespace detail

/// A handle to one device of an API. It is cheap to copy.
template <class TApi>
class Device {
public:
    using Api = TApi;

    /// Throws `ErrorKind::noDevice` if there is no such device.
    explicit Device(int index = 0) {
        auto const& list = detail::DeviceList<TApi>::get();
        int const count = list.count;
        if (index < 0 || index >= count)
            detail::refuse(ErrorKind::noDevice,
                           {"no such device: ", TApi::name, ":", index, " was asked for, and there ",
                            count == 1 ? "is " : "are ", count, ".", list.whyNone});
        for (state_ = list.first; state_->index != index;)
            state_ = state_->next;
    }

    int index() const { return state_->index; }

    // g++ 13 and later take the reference to dangle once a temporary handle has gone.
#if defined(__GNUC__) && __GNUC__ >= 13 && !defined(__clang__) && defined(SURI_DETAIL_HOST_PASS)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-reference"
#endif
    /// They live as long as the process.
    DeviceProperties const& properties() const { return state_->properties; }
#if defined(__GNUC__) && __GNUC__ >= 13 && !defined(__clang__) && defined(SURI_DETAIL_HOST_PASS)
#pragma GCC diagnostic pop
#endif

    friend bool operator==(Device const&, Device const&) = default;

private:
    friend detail::Access;
    Device(detail::Access, detail::DeviceState<TApi>* state) : state_{state} {}

    detail::DeviceState<TApi>* state_;
};

/// Every device of an API. Without a driver or a GPU the list is empty.
template <detail::Api TApi>
std::vector<Device<TApi>> devices() {
    std::vector<Device<TApi>> result;
    for (int index = 0; index < detail::DeviceList<TApi>::get().count; ++index)
        result.push_back(Device<TApi>{index}); // NOLINT(performance-inefficient-vector-operation)
    return result;
}

} // namespace suri
