# SURI_HIP_ON_NVIDIA: HIP's headers turn each HIP call into its CUDA twin, so an NVIDIA GPU can test the Hip trait.

if(NOT _suri_backend STREQUAL "cuda" OR NOT CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    message(FATAL_ERROR "SURI_HIP_ON_NVIDIA needs SURI_BACKEND=cuda and nvcc 12. For the preset hip-nvidia, set the "
                        "environment variable SURI_CUDA12_ROOT to the folder that holds bin/nvcc, and use --fresh.")
endif()

find_path(_suri_hip_include hip/hip_runtime_api.h HINTS ENV ROCM_PATH PATH_SUFFIXES include REQUIRED)
target_include_directories(_suri::vendor INTERFACE "${_suri_hip_include}")
target_compile_definitions(_suri::vendor INTERFACE __HIP_PLATFORM_NVIDIA__)
target_compile_options(_suri::vendor INTERFACE "SHELL:-include \"${CMAKE_CURRENT_LIST_DIR}/hip_on_nvidia.hpp\"")
