# How Suri's own examples, tests and benchmarks are built and run. A project that uses Suri sees none of this.

set(SURI_SANITIZER "" CACHE STRING "Build Suri's own programs with a sanitizer: asan (with undefined) or tsan")
option(SURI_HIP_ON_NVIDIA "Build Suri's own programs through the Hip trait on HIP's NVIDIA platform" OFF)
option(SURI_HIP_ON_CPU "Run the AMD device code of Suri's own programs on the host" OFF)

get_property(_suri_backend GLOBAL PROPERTY _suri_backend)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT DEFINED CMAKE_COMPILE_WARNING_AS_ERROR)
    set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_HIP_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The generator expression stops multi-configuration generators from adding a folder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# Clang's -Wconversion includes -Wsign-conversion and g++'s does not; all compilers are held to the same rules.
set(_suri_warnings -Wall -Wextra -Wconversion -Wno-sign-conversion -Wshadow)
list(JOIN _suri_warnings "," _suri_nvcc_warnings)
set(_suri_nvcc_warnings "-Xcompiler=${_suri_nvcc_warnings}")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX,HIP>:${_suri_warnings}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${_suri_nvcc_warnings}>")

# The value of SURI_DEVICE that runs this build's kernels, and all values that a full run tries.
set(_suri_device ${_suri_backend})
if(SURI_HIP_ON_NVIDIA)
    include(cmake/HipOnNvidia.cmake)
    set(_suri_device hip)
endif()
set(_suri_devices ${_suri_device})
if(_suri_backend STREQUAL "cpu")
    list(APPEND _suri_devices cpu:sm_90 cpu:gfx942)
elseif(SURI_HIP_ON_CPU)
    add_subdirectory(test/hip_on_cpu)
    set(_suri_devices hip:0 hip:1)
endif()

# _suri_optimize_host(level)
# Sets the level of a Release build's host code, in this directory and below. Device code stays at -O3.
macro(_suri_optimize_host level)
    foreach(language CXX CUDA HIP)
        string(REGEX REPLACE "^-O[0-3]" -O${level} CMAKE_${language}_FLAGS_RELEASE "${CMAKE_${language}_FLAGS_RELEASE}")
    endforeach()
endmacro()
# nvcc's -O is for the host alone, and Clang's for both sides.
add_compile_options("$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:HIP>>:SHELL:-Xarch_device -O3>")

set(_suri_launcher "")
if(SURI_SANITIZER)
    include(cmake/Sanitizer.cmake)
endif()

# _suri_add_run(name device command...)
# Adds a test, labelled `run`, that runs a built program with SURI_DEVICE=device; exit status 77 is a skip.
# With paths relative to the current binary directory, such a test also works in a copy of the tree.
function(_suri_add_run name device)
    add_test(NAME "${name}" COMMAND ${_suri_launcher} ${ARGN})
    set_tests_properties("${name}" PROPERTIES
        ENVIRONMENT SURI_DEVICE=${device} LABELS run SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()
