/// Suri for HIP alone, with nothing of Boost to link. A host compiler can include it too, for queues and buffers.
#pragma once

#include <suri/api/hip/hip.hpp>
#include <suri/runtime/common.hpp>
