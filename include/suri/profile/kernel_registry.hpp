// Every kernel that the process can launch, whether it has yet or not.
#pragma once

#include <suri/profile/kernel_row.hpp>
#include <suri/support/mutex.hpp>
#include <suri/support/process_state.hpp>

#include <list>

namespace suri::detail {

class DeviceState;

struct RegisteredKernel {
    /// Adds the kernel's row, unless it is not for that device. One that cannot be loaded there has no figures.
    void (*describe)(void* kernel, DeviceState& device, std::list<KernelRow>& rows);
    void* kernel;
};

class KernelRegistry {
public:
    static KernelRegistry& get() { return singleton<KernelRegistry>(); }

    void add(RegisteredKernel const& entry) {
        std::lock_guard const lock{mutex_};
        entries_.push_back(entry);
    }

    /// It looks at the latest first, which is the order in which static objects go.
    void remove(void const* kernel) {
        std::lock_guard const lock{mutex_};
        auto entry = entries_.end();
        while ((--entry)->kernel != kernel) {
        }
        entries_.erase(entry);
    }

    /// This loads all kernels.
    std::list<KernelRow> rowsFor(DeviceState& device) {
        std::list<KernelRow> rows;
        std::lock_guard const lock{mutex_};
        for (RegisteredKernel const& entry : entries_)
            entry.describe(entry.kernel, device, rows);
        return rows;
    }

private:
    Mutex mutex_;
    std::list<RegisteredKernel> entries_;
};

} // namespace suri::detail
