/// Tensors of NumPy, PyTorch, CuPy and all else that speaks DLPack: `fromDlpack`, `toDlpack`, `dlpackDevice`, `holds`.
/// It includes <suri/suri.hpp>, unless <suri/cuda.hpp> or <suri/hip.hpp> came first.
#pragma once

#if !defined(SURI_DETAIL_ENTERED)
#include <suri/suri.hpp>
#endif

#include <suri/interop/from_dlpack.hpp>
#include <suri/interop/to_dlpack.hpp>
