// A host-only file, which can still use the GPU's API.

#include "twice.hpp"

#if defined(EXPECT_CUDA)
#include <suri/cuda.hpp>
using Api = suri::Cuda;
#elif defined(EXPECT_HIP)
#include <suri/hip.hpp>
using Api = suri::Hip;
#else
#include <suri/suri.hpp>
using Api = suri::Cpu;
#endif

#include <cstdio>

#if defined(__CUDACC__) || defined(__HIP__)
#error "this file must be compiled by the plain C++ compiler"
#endif

int main() {
    std::printf("%zu devices\n", suri::devices<Api>().size());
    return twice(21) == 42 ? 0 : 1;
}
