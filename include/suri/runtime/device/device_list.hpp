#pragma once

#include <suri/plan/target.hpp>
#include <suri/runtime/device/device_state.hpp>
#include <suri/support/mutex.hpp>

#include <vector>

namespace suri::detail {

/// The devices of one API, which are found once for the process.
class DeviceList {
public:
    static DeviceList& of(ApiTable const& api) {
        auto const make = [](void const* table) -> void* {
            return new DeviceList{*static_cast<ApiTable const*>(table)};
        };
        auto const discard = [](void* unused) {
            auto* const list = static_cast<DeviceList*>(unused);
            for (DeviceState const* const device : list->devices)
                delete device;
            delete list;
        };
        return *static_cast<DeviceList*>(sharedObject(api.name, make, discard, &api));
    }

    ApiTable const& api;
    std::vector<DeviceState*> devices;
    std::string whyNone; ///< A sentence with a space before it, if the runtime gave a reason.

    /// A dedicated device rather than an integrated one, then the one with the most multiprocessors. Null if none.
    DeviceState* best() const {
        DeviceState* best = nullptr;
        for (DeviceState* const device : devices) {
            DeviceProperties const& own = device->properties;
            if (best == nullptr || (own.integrated != best->properties.integrated
                                        ? !own.integrated
                                        : own.multiprocessors > best->properties.multiprocessors))
                best = device;
        }
        return best;
    }

    /// The same arguments give the same device.
    [[gnu::cold]] DeviceState& simulated(Target const& target, int multiprocessors) {
        std::lock_guard const lock{mutex_};
        for (DeviceState* const known : simulated_)
            if (known->properties.architecture == target.name && known->properties.multiprocessors == multiprocessors)
                return *known;
        DeviceProperties properties;
        if (Problem const problem = api.describeSimulated(target, multiprocessors, properties))
            throw Error{*problem};
        simulated_.push_back(new DeviceState{api, 0, properties});
        return *simulated_.back();
    }

private:
    [[gnu::cold]] explicit DeviceList(ApiTable const& table) : api{table} {
        keepModuleLoaded(&table);
        if (Problem const problem = findDevices())
            whyNone = join({" The runtime says: ", problem->what()});
    }

    [[gnu::cold]] Problem findDevices() {
        int count = 0;
        if (Problem problem = api.deviceCount(count))
            return problem;
        for (int index = 0; index < count; ++index) {
            DeviceProperties properties;
            if (Problem problem = api.describe(index, properties))
                return problem;
            devices.push_back(new DeviceState{api, index, properties});
        }
        return {};
    }

    Mutex mutex_;
    std::vector<DeviceState*> simulated_;
};

} // namespace suri::detail
