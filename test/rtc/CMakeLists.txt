# rtc_tests: every *_test.cpp here. Those that run kernels are written once for all APIs, as the tests of device/ are.

# The rest need no GPU compiler, so CPU builds alone have them.
set(for_all_apis "kernel|dialect|layout")

if(SURI_SANITIZER STREQUAL "tsan")
    return() # Its threads are those of the launch path, which the other suites cover.
elseif(SURI_HIP_ON_NVIDIA OR SURI_HIP_ON_CPU)
    return() # HIP's module calls need libcuda on the first, and AMD's machine code cannot run on the second.
endif()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
if(NOT _suri_backend STREQUAL "cpu")
    list(FILTER sources INCLUDE REGEX "/(${for_all_apis})_test[.]cpp$")
endif()
list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/presence.cpp")
_suri_bundle(sources rtc 1)
suri_add_executable(rtc_tests ${sources})
target_link_libraries(rtc_tests PRIVATE test_main suri::rtc)
# Their time goes to the compilers that they run.
target_compile_options(rtc_tests PRIVATE -O0)

# _suri_add_rtc_run(name device filter [NAME=VALUE...])
# The runs of a build share a cache, and take turns so that none compiles what another is about to.
function(_suri_add_rtc_run name device filter)
    _suri_add_run(rtc/${name} ${device} ../../bin/rtc_tests "${filter}")
    set_property(TEST rtc/${name} APPEND PROPERTY ENVIRONMENT SURI_CACHE_DIR=cache ${ARGN})
    set_property(TEST rtc/${name} PROPERTY RESOURCE_LOCK rtc_cache)
endfunction()

# A test with one of these tags needs a tool, and has a run of its own, which presence.cpp skips if that is missing.
set(no_tool "~[system]~[nvrtc]~[hiprtc]~[hiprtc6]~[opencl]")

if(SURI_SANITIZER)
    _suri_add_rtc_run(cpu cpu "${no_tool}~[slow]")
    return()
endif()
foreach(device IN LISTS _suri_devices)
    _suri_add_rtc_run(${device} ${device} "${no_tool}")
endforeach()

if(_suri_backend STREQUAL "cpu")
    find_file(SURI_TEST_HIPRTC6 libhiprtc.so.6 HINTS ENV SURI_HIPRTC6_ROOT ENV ROCM_PATH PATH_SUFFIXES lib
              DOC "A hipRTC 6 for the tests, beside the system's")
    _suri_add_rtc_run(system cpu [system])
    _suri_add_rtc_run(nvrtc cpu [nvrtc] SURI_TEST_NEEDS=nvrtc)
    _suri_add_rtc_run(hiprtc cpu [hiprtc] SURI_TEST_NEEDS=hiprtc)
    _suri_add_rtc_run(hiprtc6 cpu [hiprtc6] SURI_TEST_NEEDS=hiprtc "SURI_HIPRTC=${SURI_TEST_HIPRTC6}")
    _suri_add_rtc_run(opencl cpu [opencl] SURI_TEST_NEEDS=opencl)
endif()
