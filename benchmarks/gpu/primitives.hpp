// The vendor's own device-wide algorithms: CUB's or rocPRIM's. Without `temporary`, a call only sets `bytes`.
#pragma once

#include "gpu.hpp"

#if defined(__HIP__)
#include <rocprim/rocprim.hpp>
#else
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#endif

namespace bench::primitives {

#if defined(__HIP__)

inline constexpr char const* name = "rocPRIM";

template <class T>
hipError_t sum(void* temporary, std::size_t& bytes, T* in, T* out, int count) {
    return rocprim::reduce(temporary, bytes, in, out, T{}, static_cast<std::size_t>(count), rocprim::plus<T>{},
                           stream());
}

template <class T>
hipError_t inclusiveSum(void* temporary, std::size_t& bytes, T* in, T* out, int count) {
    return rocprim::inclusive_scan(temporary, bytes, in, out, static_cast<std::size_t>(count), rocprim::plus<T>{},
                                   stream());
}

template <class T, class Predicate>
hipError_t copyIf(void* temporary, std::size_t& bytes, T* in, T* out, suri::Index* kept, suri::Index count,
                  Predicate predicate) {
    return rocprim::select(temporary, bytes, in, out, kept, static_cast<std::size_t>(count), predicate, stream());
}

#else

inline constexpr char const* name = "CUB";

template <class T>
cudaError_t sum(void* temporary, std::size_t& bytes, T* in, T* out, int count) {
    return cub::DeviceReduce::Sum(temporary, bytes, in, out, count, stream());
}

template <class T>
cudaError_t inclusiveSum(void* temporary, std::size_t& bytes, T* in, T* out, int count) {
    return cub::DeviceScan::InclusiveSum(temporary, bytes, in, out, count, stream());
}

template <class T, class Predicate>
cudaError_t copyIf(void* temporary, std::size_t& bytes, T* in, T* out, suri::Index* kept, suri::Index count,
                   Predicate predicate) {
    return cub::DeviceSelect::If(temporary, bytes, in, out, kept, count, predicate, stream());
}

#endif

} // namespace bench::primitives
