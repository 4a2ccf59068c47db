# The Catch2 suites device_tests and host_tests.

# Instrumented code is slow to build and to run, so each sanitizer gets the tests that it has most to say about.
set(sanitized "presence|algorithm|buffer|error|lifetime|graph|queue|shared|strain|cpu_[a-z]+")
if(SURI_SANITIZER STREQUAL "asan")
    string(APPEND sanitized "|copy|sort|segments|matrix|dlpack|matrix_market|target|mock_[a-z]+")
else()
    string(APPEND sanitized "|atomic|warp|matrix|group_algorithm")
endif()

add_library(test_main STATIC support/main.cpp)
target_compile_features(test_main PRIVATE cxx_std_20)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
# This file holds all of Catch2 2, which is slow to optimise and slower to instrument. An archive is linked last, so the
# tests keep their own instrumented copies of inline functions.
target_compile_options(test_main PRIVATE -O0 -g0 -fno-sanitize=all)

# Replaces the list `files` by `count` files that include them. Most of the time to compile a test goes to the same
# headers, and to the same kernels of the library. CMake has no unity build for HIP.
function(_suri_bundle files prefix count)
    set(bundles "")
    set(next 0)
    # It turns a warning off in Suri's headers, and so must include them first.
    set(alone ${${files}})
    list(FILTER alone INCLUDE REGEX "/usage_test[.]cpp$")
    list(FILTER ${files} EXCLUDE REGEX "/usage_test[.]cpp$")
    foreach(source IN LISTS ${files})
        string(APPEND text${next} "#include \"${source}\" // NOLINT(bugprone-suspicious-include)\n")
        list(APPEND bundles ${next})
        math(EXPR next "(${next} + 1) % ${count}")
    endforeach()
    list(REMOVE_DUPLICATES bundles)
    foreach(bundle IN LISTS bundles)
        file(CONFIGURE OUTPUT ${prefix}${bundle}.cpp CONTENT "${text${bundle}}")
    endforeach()
    list(TRANSFORM bundles REPLACE ".+" "${prefix}\\0.cpp")
    set(${files} ${bundles} ${alone} PARENT_SCOPE)
endfunction()

# Builds FOLDER_tests from the sources in `folder`, if there are any, and runs it on each of the devices that follow.
function(_suri_add_suite folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT sources)
        return()
    endif()
    if(SURI_SANITIZER)
        list(FILTER sources INCLUDE REGEX "/(${sanitized})(_test)?[.]cpp$")
    endif()
    _suri_bundle(sources ${folder} 3)
    set(name ${folder}_tests)
    suri_add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE test_main)
    # Clang warns of a call inside the std::stable_sort of libstdc++ 12.
    target_compile_options(${name} PRIVATE
        $<$<OR:$<COMPILE_LANG_AND_ID:CXX,Clang>,$<COMPILE_LANG_AND_ID:HIP,Clang>>:-Wno-deprecated-declarations>)

    set(filter "")
    if(SURI_SANITIZER)
        set(filter "~[slow]~[strain]")
    elseif(SURI_HIP_ON_CPU)
        set(filter "~[huge]~[strain]")
    endif()
    foreach(device IN LISTS ARGN)
        _suri_add_run(${folder}/${device} ${device} ../bin/${name} ${filter})
    endforeach()
endfunction()

if(SURI_SANITIZER)
    list(REMOVE_ITEM _suri_devices cpu:sm_90)
endif()
_suri_add_suite(device ${_suri_devices})
if(_suri_backend STREQUAL "cpu" AND NOT SURI_SANITIZER)
    target_compile_options(device_tests PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
if(NOT SURI_SANITIZER STREQUAL "tsan")
    _suri_add_run(device/strain ${_suri_device} ../bin/device_tests [strain])
    # A stack for returned frames would take most of each launch.
    set_property(TEST device/strain APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_stack_use_after_return=0)
    if(NOT _suri_device STREQUAL "cpu")
        set_property(TEST device/strain PROPERTY RUN_SERIAL ON)
    endif()
endif()
if(_suri_backend STREQUAL "cpu")
    _suri_add_suite(host cpu)
    if(TARGET host_tests)
        target_link_libraries(host_tests PRIVATE example_common)
    endif()
endif()
