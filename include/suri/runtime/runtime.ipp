// The whole runtime, less the APIs.
#pragma once

#include <suri/support/linkage.hpp>

#include <atomic>
#include <bit>
#include <charconv>
#include <exception>
#include <list>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

SURI_DETAIL_BEGIN_QUICK_TO_COMPILE
#include <suri/profile/range.ipp>
#include <suri/runtime/device/device.ipp>
#include <suri/runtime/launch/compiled_kernel.ipp>
#include <suri/runtime/launch/launch.ipp>
#include <suri/runtime/launch/task.ipp>
#include <suri/runtime/memory/buffer.ipp>
#include <suri/runtime/memory/copy.ipp>
#include <suri/runtime/memory/erased_view.ipp>
#include <suri/runtime/queue/event.ipp>
#include <suri/runtime/queue/graph.ipp>
#include <suri/runtime/queue/host_function.ipp>
#include <suri/runtime/queue/queue.ipp>
SURI_DETAIL_END_QUICK_TO_COMPILE
