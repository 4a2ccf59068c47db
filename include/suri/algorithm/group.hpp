// The algorithms that a block or a cooperative grid runs inside a kernel. Run-time kernels have them too, so these
// headers include no standard one.
#pragma once

#include <suri/algorithm/group/copy_if.hpp>
#include <suri/algorithm/group/histogram.hpp>
#include <suri/algorithm/group/reduce.hpp>
#include <suri/algorithm/group/sort.hpp>
#include <suri/api/grid_barrier.hpp>
