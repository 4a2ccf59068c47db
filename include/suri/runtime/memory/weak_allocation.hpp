#pragma once

#include <suri/core/index.hpp>

namespace suri::detail {

class Allocation;
class DeviceState;
struct AllocationSlot;

/// How a view refers to its buffer's memory. It keeps nothing alive, and the runtime can tell when that has gone.
struct WeakAllocation {
    explicit operator bool() const { return slot != nullptr; }

    AllocationSlot* slot = nullptr; ///< Null for an empty buffer.
    Index serial = 0;
};

/// Null for an empty buffer. Throws `ErrorKind::invalidArgument` if the memory has gone.
DeviceState* deviceOf(WeakAllocation const& allocation);

} // namespace suri::detail
