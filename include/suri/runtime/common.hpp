// Everything that the entry headers have in common: all but the APIs themselves.
#pragma once

#include <suri/api/kernel_name.hpp>
#include <suri/core/mdspan.hpp>
#include <suri/core/pack.hpp>
#include <suri/kernel/acc.hpp>
#include <suri/kernel/atomic.hpp>
#include <suri/kernel/math.hpp>
#include <suri/plan/best_block_size.hpp>
#include <suri/plan/headroom.hpp>
#include <suri/plan/target.hpp>
#include <suri/profile/range.hpp>
#include <suri/runtime/cast.hpp>
#include <suri/runtime/memory/slices.hpp>
#include <suri/runtime/queue/alloc.hpp>
#include <suri/support/vec_binding.hpp>

#include <cstdio>

#if defined(SURI_DETAIL_HEADER_ONLY)
#include <suri/runtime/runtime.ipp>
#elif !defined(SURI_DETAIL_RUNTIME_HAS_CUDA)
#include <suri/profile/nvtx.hpp>
#endif

// Tells the headers on top that an entry header has chosen the APIs.
#define SURI_DETAIL_ENTERED
