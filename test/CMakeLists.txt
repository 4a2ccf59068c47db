# Tests are found by folder, so adding one needs no change here.
#
#   device/*.cpp         Catch2 tests written once for all APIs: device_tests, compiled for the back end
#   host/*.cpp           Catch2 tests that need no GPU compiler: host_tests, in CPU builds
#   program/NAME.cpp     Behaviour that needs a process of its own: program_NAME, compiled for the back end
#   compile_error/*.cpp  Mistakes that must stop the compiler with one clear message
#
# flags/ has programs that need compiler flags of their own, and assembly/ checks of what compilers make of Suri.
# harness/Compilation.cmake names each. hip_on_cpu/ runs AMD's device code on the host.
#
# Give each file of device/ and of host/ its own namespace, since several are compiled as one.
#
# A program declares its cases in comments that start in the first column. Only `case` is required.
#
#   // case: NAME            Starts a case. Letters, digits, spaces and _ . , ' = -
#   // on: cpu gpu           The builds, of cpu, gpu, cuda, hip, hip-on-cpu, asan and tsan. Default: cpu gpu
#   // env: NAME=VALUE ...   Split at spaces; may repeat. SURI_DEVICE is the build's back end unless set here
#   // args: WORD ...        Split at spaces; may repeat
#   // exit: zero            zero (the default); non-zero, which includes signals; or trap, for SIGILL. 77 is a skip
#   // output: REGEX         A line of stdout or stderr must match this POSIX extended expression; may repeat
#   // not-output: REGEX     No line may match; may repeat
#
# A compile error declares:
#
#   // error: TEXT           Plain text that the one and only error must hold
#   // on: cpu cuda hip      The back ends whose compilers are tried. Default: all

if(NOT Catch2_FOUND OR Catch2_VERSION VERSION_LESS 2.13)
    message(FATAL_ERROR "The tests need Catch2 2.13 or 3 (apt: catch2). Install it, or set SURI_BUILD_TESTS=OFF.")
endif()

# Optimising takes longer than most tests run. The examples show what -O3 makes of Suri.
_suri_optimize_host(0)
include_directories(.)

set(harness "${CMAKE_CURRENT_SOURCE_DIR}/harness")
include(harness/Suites.cmake)
if(SURI_HIP_ON_CPU)
    set(CMAKE_HIP_ARCHITECTURES gfx942 gfx1100) # The rest of the tests only for the targets that run.
endif()
include(harness/Programs.cmake)
if(TARGET program_older_code)
    set_property(TARGET program_older_code PROPERTY CUDA_ARCHITECTURES 80)
endif()

# The other builds would only repeat the checks of the cpu, cuda and hip builds.
if(NOT SURI_SANITIZER AND NOT SURI_HIP_ON_NVIDIA AND NOT SURI_HIP_ON_CPU)
    include(harness/Compilation.cmake)
endif()

if(_suri_backend STREQUAL "cpu" AND NOT SURI_SANITIZER)
    _suri_add_check(dev/report-amd bash "${CMAKE_CURRENT_SOURCE_DIR}/dev/report_amd.sh" "${PROJECT_SOURCE_DIR}")
endif()

if(SURI_HIP_ON_CPU)
    _suri_add_run(assembly/spills hip bash "${CMAKE_CURRENT_SOURCE_DIR}/assembly/spills.sh")
    _suri_add_run(assembly/matrix_cores hip bash "${CMAKE_CURRENT_SOURCE_DIR}/assembly/matrix_cores.sh")
endif()

if(NOT SURI_SANITIZER)
    add_subdirectory(link)
    add_subdirectory(occupancy)
    add_subdirectory(report)
endif()
add_subdirectory(rtc)
