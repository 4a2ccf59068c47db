# Its last __global__ kernel ties it to CUDA.
if(NOT _suri_device STREQUAL "cuda")
    return()
endif()

add_executable(from_cuda from_cuda/main.cpp)
suri_target_sources(from_cuda from_cuda/particles.cu)
_suri_run_example(from_cuda)
