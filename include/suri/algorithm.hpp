/// Algorithms over whole buffers and views: transform, reduce, scans and copyIf. Each is one asynchronous launch.
/// It includes <suri/suri.hpp>, unless <suri/cuda.hpp> or <suri/hip.hpp> came first.
#pragma once

#if !defined(SURI_DETAIL_ENTERED)
#include <suri/suri.hpp>
#endif

#include <suri/algorithm/copy_if.hpp>
#include <suri/algorithm/reduce.hpp>
#include <suri/algorithm/scan.hpp>
#include <suri/algorithm/transform.hpp>
