# The Catch2 suites device_tests and host_tests.

# Each translation unit parses Catch2 and compiles Suri's runtime anew, which takes longer than most tests' own code.
set(SURI_TEST_BATCHES 2 CACHE STRING "Translation units per Catch2 suite; 0 for one per file")

# Instrumented code is slow to build and to run, so a sanitizer gets the tests of what is shared between threads.
set(sanitized "presence|algorithm|atomic|buffer|graph|queue|shared|warp|cpu_[a-z]+|matrix_market")

# An archive is linked last, so the tests keep their own optimised, instrumented copies of inline functions.
add_library(test_main STATIC support/main.cpp)
target_compile_features(test_main PUBLIC cxx_std_20)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
# This file holds all of Catch2 2, which is slow to optimise and slower to instrument.
target_compile_options(test_main PRIVATE -O0 -g0 -fno-sanitize=all)

# Deals the sources out to generated files that include them.
function(_suri_batch result name)
    set(batches "")
    set(position 0)
    foreach(source IN LISTS ARGN)
        math(EXPR batch "${position} % ${SURI_TEST_BATCHES}")
        math(EXPR position "${position} + 1")
        string(APPEND text_${batch} "#include \"${source}\" // NOLINT(bugprone-suspicious-include)\n")
        set(file "${CMAKE_CURRENT_BINARY_DIR}/${name}_${batch}.cpp")
        if(NOT file IN_LIST batches)
            list(APPEND batches "${file}")
        endif()
    endforeach()
    set(batch 0)
    foreach(file IN LISTS batches)
        file(CONFIGURE OUTPUT "${file}" CONTENT "${text_${batch}}" @ONLY)
        math(EXPR batch "${batch} + 1")
    endforeach()
    set(${result} ${batches} PARENT_SCOPE)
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
    set(name ${folder}_tests)
    if(SURI_TEST_BATCHES GREATER 0)
        _suri_batch(sources ${name} ${sources})
    endif()
    suri_add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE test_main)
    if(_suri_backend STREQUAL "cpu" AND SURI_TEST_BATCHES EQUAL 0)
        target_precompile_headers(${name} PRIVATE support/catch.hpp)
    endif()

    set(filter "")
    if(SURI_SANITIZER)
        set(filter "~[slow]")
    endif()
    foreach(device IN LISTS ARGN)
        _suri_add_run(${folder}/${device} ${device} ../bin/${name} ${filter})
    endforeach()
endfunction()

if(SURI_SANITIZER)
    list(REMOVE_ITEM _suri_devices cpu:sm_90)
endif()
_suri_add_suite(device ${_suri_devices})
if(_suri_backend STREQUAL "cpu")
    _suri_add_suite(host cpu)
    if(TARGET host_tests)
        target_link_libraries(host_tests PRIVATE example_common)
    endif()
endif()
