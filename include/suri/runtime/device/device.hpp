#pragma once

#include <suri/api/api_table.hpp>
#include <suri/api/file_apis.hpp>
#include <suri/runtime/device/native_handle.hpp>
#include <suri/runtime/ref.hpp>

#include <vector>

namespace suri {

/// Stands where `Cuda`, `Hip` or `Cpu` does, for an API that is known only when the program runs.
struct Any {
    static constexpr char const* name = "any";

    using Stream = detail::NativeHandle;
    using Event = detail::NativeHandle;
};

namespace detail {

class DeviceState;

/// Some APIs, in order of preference.
struct ApiChoice {
    ApiTable const* const* tables;
    int count;
    bool withLinkedGpus; ///< Whether the GPU APIs that other files of the program were compiled for come first.
};

/// Throws `ErrorKind::noDevice`. The devices of several APIs are counted one API after another.
DeviceState& deviceAt(ApiChoice const& apis, int index);
int deviceCount(ApiChoice const& apis);

/// That device of the API with that name. Throws `ErrorKind::noDevice`.
DeviceState& deviceOfApi(ApiChoice const& apis, char const* name, int index);

/// The device that SURI_DEVICE names, or else the best one of the first API that has any.
DeviceState& chooseDevice(ApiChoice const& apis);

ApiTable const& apiOf(DeviceState const& device);
int indexOf(DeviceState const& device);
DeviceProperties const* propertiesOf(DeviceState const& device);

/// Of a queue, event or graph. Null gives null.
DeviceState* deviceOf(RefCounted const* resource);

/// The APIs that a file can launch on, when it has a queue of `TApi`. See api/file_apis.hpp.
template <class TApi, class Later>
using LaunchApis = Conditional<isSame<TApi, Any>, FileApis<Later>, ApiList<TApi>>;

/// Converts to an ApiChoice, which is valid while this lives.
template <class... Apis>
struct TablesOf {
    SURI_DETAIL_INLINE TablesOf(ApiList<Apis...>, bool withLinkedGpus) : linked{withLinkedGpus} {}
    SURI_DETAIL_INLINE operator ApiChoice() const { return {tables, sizeof...(Apis), linked}; }

    ApiTable const* tables[sizeof...(Apis) + 1] = {&detail::apiTable<Apis>()...};
    bool linked;
};

/// Whether a handle of `From` converts to one of `To` without a check.
template <class From, class To>
concept ErasesTo = isSame<To, Any> && !isSame<From, Any>;

/// Whether handles of these two may be of one API, which is then checked when the program runs.
template <class A, class B>
concept Compatible = isSame<A, B> || isSame<A, Any> || isSame<B, Any>;

} // namespace detail

/// A handle to one device of an API. It is cheap to copy.
template <class TApi>
class Device {
    static constexpr bool isAny = detail::isSame<TApi, Any>;

public:
    using Api = TApi;

    /// Device 0 of a typed API. For `Any` it is the device that SURI_DEVICE names, or else the best, among the GPU APIs
    /// that any file of the program was compiled for and then the CPU. Throws `ErrorKind::noDevice`.
    template <class Later = void, class Apis = detail::LaunchApis<TApi, Later>>
    explicit(!isAny) Device() {
        detail::TablesOf const apis{Apis{}, isAny};
        state_ = isAny ? &detail::chooseDevice(apis) : &detail::deviceAt(apis, 0);
    }

    /// That one of `devices<TApi>()`. Throws `ErrorKind::noDevice` if there is no such device.
    template <class Later = void, class Apis = detail::LaunchApis<TApi, Later>>
    explicit Device(int index) : state_{&detail::deviceAt(detail::TablesOf{Apis{}, isAny}, index)} {}

    template <detail::ErasesTo<TApi> Typed>
    Device(Device<Typed> const& typed) : state_{detail::Access::stateOf(typed)} {}

    /// Its API's `name`, which for a `Device<Any>` is that of the true one.
    char const* apiName() const { return detail::apiOf(*state_).name; }

    /// Among the devices of its API.
    int index() const { return detail::indexOf(*state_); }

    // g++ 13 and later take the reference to dangle once a temporary handle has gone.
#if defined(__GNUC__) && __GNUC__ >= 13 && !defined(__clang__) && defined(SURI_DETAIL_HOST_PASS)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-reference"
#endif
    /// They live as long as the process.
    DeviceProperties const& properties() const { return *detail::propertiesOf(*state_); }
#if defined(__GNUC__) && __GNUC__ >= 13 && !defined(__clang__) && defined(SURI_DETAIL_HOST_PASS)
#pragma GCC diagnostic pop
#endif

    friend bool operator==(Device const&, Device const&) = default;

private:
    friend detail::Access;
    Device(detail::Access, detail::DeviceState* state) : state_{state} {}

    detail::DeviceState* state_;
};

Device() -> Device<Any>;
Device(int) -> Device<Any>;

/// Every device of an API; for `Any`, of each API that `Device<Any>{}` chooses among. Without a driver or a GPU an API
/// has none.
template <class TApi, class Apis = detail::LaunchApis<TApi, TApi>>
std::vector<Device<TApi>> devices() {
    detail::TablesOf const apis{Apis{}, detail::isSame<TApi, Any>};
    std::vector<Device<TApi>> result;
    for (int index = 0, count = detail::deviceCount(apis); index < count; ++index)
        // NOLINTNEXTLINE(performance-inefficient-vector-operation)
        result.push_back(detail::Access::make<Device<TApi>>(&detail::deviceAt(apis, index)));
    return result;
}

} // namespace suri
