/// Algorithms over whole buffers and views, on a queue or by a group inside a kernel: transforms, reductions, scans,
/// filters, sorts, histograms and searches.
/// It includes <suri/suri.hpp>, unless <suri/cuda.hpp> or <suri/hip.hpp> came first.
#pragma once

#if !defined(SURI_DETAIL_ENTERED)
#include <suri/suri.hpp>
#endif

#include <suri/algorithm/copy_if.hpp>
#include <suri/algorithm/group.hpp>
#include <suri/algorithm/histogram.hpp>
#include <suri/algorithm/partition.hpp>
#include <suri/algorithm/reduce.hpp>
#include <suri/algorithm/reduce_by_key.hpp>
#include <suri/algorithm/scan.hpp>
#include <suri/algorithm/search.hpp>
#include <suri/algorithm/segmented_reduce.hpp>
#include <suri/algorithm/sort.hpp>
#include <suri/algorithm/transform.hpp>
