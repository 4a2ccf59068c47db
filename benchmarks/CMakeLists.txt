# The target `benchmarks` builds bench_cpu and, for CUDA or HIP, bench_gpu. report.py runs them and prints the ratios.

find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(bench_harness STATIC harness.cpp)
target_compile_features(bench_harness PUBLIC cxx_std_20)
target_include_directories(bench_harness PUBLIC . ../example)
target_link_libraries(bench_harness PRIVATE benchmark::benchmark)

file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
add_executable(bench_cpu ${cpu_sources})

target_link_libraries(bench_cpu PRIVATE bench_harness suri::suri OpenMP::OpenMP_CXX)
add_custom_target(benchmarks DEPENDS bench_cpu)

if(_suri_backend STREQUAL "cpu")
    return()
endif()

file(GLOB gpu_sources CONFIGURE_DEPENDS gpu/*.cu)
add_executable(bench_gpu)
if(_suri_backend STREQUAL "cuda")
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(bench_gpu PRIVATE suri::rtc CUDA::cublas CUDA::cusparse CUDA::nvrtc)
else()
    # Their baselines are cuSPARSE, cuBLAS, NVRTC and CUB alone.
    list(FILTER gpu_sources EXCLUDE REGEX "/(conjugate_gradient|matrix|particles|rtc|segments|sort|sparse_product)[.]cu$")
    # Only beside HIP's own headers, since one ROCm's rocPRIM need not compile with another's.
    if(NOT EXISTS "${_suri_hip_include}/rocprim/rocprim.hpp")
        message(WARNING "No rocPRIM (librocprim-dev, or ROCm's rocprim-dev), so bench_gpu leaves out the algorithms")
        list(FILTER gpu_sources EXCLUDE REGEX "/algorithms(_in_graphs)?[.]cu$")
    endif()
    # The rocPRIM of ROCm 5 takes its tunings from this macro, in which gfx90a is 910.
    if(CMAKE_HIP_ARCHITECTURES MATCHES "^gfx(908|90a|1030)$")
        string(REPLACE 90a 910 number ${CMAKE_MATCH_1})
        target_compile_definitions(bench_gpu PRIVATE ROCPRIM_TARGET_ARCH=${number})
    endif()
endif()
suri_target_sources(bench_gpu ${gpu_sources})
target_link_libraries(bench_gpu PRIVATE bench_harness example_common)
add_dependencies(benchmarks bench_gpu)

# For pytorch.py, beside the example's module.
if(TARGET layers AND _suri_backend STREQUAL "cuda")
    add_library(layers_by_hand MODULE)
    suri_target_sources(layers_by_hand python/layers_by_hand.cu)
    find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
    find_package(pybind11 CONFIG REQUIRED)
    target_link_libraries(layers_by_hand PRIVATE pybind11::headers Python::Module)
    set_target_properties(layers_by_hand PROPERTIES
        PREFIX "" CUDA_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    add_dependencies(benchmarks layers layers_by_hand)
endif()
