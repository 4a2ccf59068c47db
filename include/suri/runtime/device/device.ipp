#pragma once

#include <suri/profile/report.hpp>
#include <suri/runtime/device/device.hpp>
#include <suri/runtime/device/device_list.hpp>
#include <suri/support/environment.hpp>

namespace suri::detail {

/// An ApiChoice, spelled out.
class Candidates {
public:
    [[gnu::cold]] explicit Candidates(ApiChoice const& choice) {
        Report::get(); // A run that finds no device must not leave the last run's report either.
        for (auto* const linked : {linkedCuda, linkedHip})
            if (choice.withLinkedGpus && linked != nullptr)
                add(linked());
        for (int i = 0; i < choice.count; ++i)
            add(*choice.tables[i]);
    }

    /// Null if there is none of that name.
    ApiTable const* find(std::string_view name) const {
        for (ApiTable const* const api : apis)
            if (name == api->name)
                return api;
        return nullptr;
    }

    /// "cuda, cpu"
    [[gnu::cold]] std::string names() const {
        std::string result;
        for (ApiTable const* const api : apis)
            result += join({result.empty() ? "" : ", ", api->name});
        return apis.empty() ? "no API (include <suri/suri.hpp>)" : result;
    }

    std::vector<ApiTable const*> apis;

private:
    void add(ApiTable const& api) {
        if (find(api.name) == nullptr)
            apis.push_back(&api);
    }
};

SURI_DETAIL_RUNTIME void retain(RefCounted* object) noexcept {
    if (object != nullptr)
        object->retain();
}

SURI_DETAIL_RUNTIME void release(RefCounted* object) noexcept {
    if (object != nullptr)
        object->release();
}

SURI_DETAIL_RUNTIME ApiTable const& apiOf(DeviceState const& device) {
    return device.api;
}

SURI_DETAIL_RUNTIME int indexOf(DeviceState const& device) {
    return device.index;
}

SURI_DETAIL_RUNTIME DeviceProperties const* propertiesOf(DeviceState const& device) {
    return &device.properties;
}

SURI_DETAIL_RUNTIME DeviceState* deviceOf(RefCounted const* resource) {
    return resource != nullptr ? &static_cast<DeviceResource const*>(resource)->device : nullptr;
}

SURI_DETAIL_RUNTIME int deviceCount(ApiChoice const& apis) {
    Candidates const candidates{apis};
    std::size_t count = 0;
    for (ApiTable const* const api : candidates.apis)
        count += DeviceList::of(*api).devices.size();
    return static_cast<int>(count);
}

[[gnu::cold]] SURI_DETAIL_RUNTIME DeviceState& deviceAt(ApiChoice const& apis, int index) {
    Candidates const candidates{apis};
    int count = 0;
    std::string reasons;
    for (ApiTable const* const api : candidates.apis) {
        DeviceList const& list = DeviceList::of(*api);
        for (DeviceState* const device : list.devices)
            if (count++ == index)
                return *device;
        reasons += list.whyNone;
    }
    refuse(ErrorKind::noDevice,
           {"no such device: ", candidates.apis.size() == 1 ? candidates.apis[0]->name : Any::name, ":", index,
            " was asked for, and there ", count == 1 ? "is " : "are ", count, ".", reasons});
}

SURI_DETAIL_RUNTIME DeviceState& deviceOfApi(ApiChoice const& apis, char const* name, int index) {
    Candidates const candidates{apis};
    ApiTable const* const api = candidates.find(name);
    if (api == nullptr)
        refuse(ErrorKind::noDevice, {"no such device. This program was built for ", candidates.names(), "."});
    return deviceAt({&api, 1, false}, index);
}

inline constexpr int mostSimulatedMultiprocessors = 1024;

SURI_DETAIL_RUNTIME int defaultSimulatedMultiprocessors() {
    // Few, so that a cooperative grid is small; and odd, which shows up a kernel that counts on a power of two.
    constexpr int usual = 3;
    return static_cast<int>(environmentNumber("SURI_MULTIPROCESSORS", {1, mostSimulatedMultiprocessors}, usual));
}

[[gnu::cold]] SURI_DETAIL_RUNTIME DeviceState& simulatedDevice(ApiTable const& api, std::string_view name,
                                                               int multiprocessors) {
    Report::get();
    if (multiprocessors < 1 || multiprocessors > mostSimulatedMultiprocessors)
        refuse(ErrorKind::invalidArgument, {"a simulated device has 1 to ", mostSimulatedMultiprocessors,
                                            " multiprocessors, not ", multiprocessors, "."});
    return DeviceList::of(api).simulated(target(name), multiprocessors);
}

/// `which` follows the colon of SURI_DEVICE.
[[gnu::cold]] inline DeviceState& namedDevice(ApiTable const& api, std::string const& which) {
    if (DeviceState* const best = which.empty() ? DeviceList::of(api).best() : nullptr)
        return *best;
    ApiTable const* const table = &api;
    if (Index const index = which.empty() ? 0 : parseCount(which); index >= 0 && index <= 0xffff)
        return deviceAt({&table, 1, false}, static_cast<int>(index));
    if (!api.has.simulating)
        refuse(ErrorKind::noDevice, {"no such device: a device's number must follow the colon."});
    return simulatedDevice(api, which, defaultSimulatedMultiprocessors());
}

[[gnu::cold]] SURI_DETAIL_RUNTIME DeviceState& chooseDevice(ApiChoice const& apis) {
    Candidates const candidates{apis};
    std::string const setting = environment("SURI_DEVICE");
    if (setting.empty()) {
        for (ApiTable const* const api : candidates.apis)
            if (DeviceState* const best = DeviceList::of(*api).best())
                return *best;
        refuse(ErrorKind::noDevice, {"no such device: none was found for ", candidates.names(), "."});
    }
    std::string_view const text = setting;
    auto const colon = text.find(':');
    try {
        if (ApiTable const* const api = candidates.find(normalized(text.substr(0, colon))))
            return namedDevice(*api, normalized(colon == text.npos ? "" : text.substr(colon + 1)));
        refuse(ErrorKind::noDevice, {"no such device. This program was built for ", candidates.names(),
                                     "; write API, API:NUMBER or cpu:TARGET."});
    } catch (Error const& error) {
        refuse(ErrorKind::noDevice, {"SURI_DEVICE is \"", setting, "\": ", error.what()});
    }
}

} // namespace suri::detail
