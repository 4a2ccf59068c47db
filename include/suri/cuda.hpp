/// Suri for CUDA alone, with nothing of Boost to link. A host compiler can include it too, for queues and buffers.
#pragma once

#include <suri/api/cuda/cuda.hpp>
#include <suri/runtime/common.hpp>
