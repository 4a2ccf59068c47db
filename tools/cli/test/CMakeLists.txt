# The command's tests. Each NAME_test.py runs the built command as a user does; its first argument is the folder of
# the built programs.

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    message(STATUS "Suri leaves out the tests of the suri command, for want of Python 3")
    return()
endif()

file(RELATIVE_PATH scripts "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
file(RELATIVE_PATH programs "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_BINARY_DIR}/bin")

function(_suri_add_cli_test name)
    _suri_add_run(cli/${name} ${_suri_device} python3 -B "${scripts}/${name}_test.py" "${programs}" ${ARGN})
endfunction()

_suri_add_cli_test(devices ${_suri_device})

# The rest of the command is the same in every build.
if(_suri_backend STREQUAL "cpu")
    add_executable(suri_cli_fuzz fuzz.cpp)
    target_link_libraries(suri_cli_fuzz PRIVATE suri_cli_host example_common)
    target_compile_options(suri_cli_fuzz PRIVATE -O0)
    foreach(name usage occupancy report gate binary view)
        _suri_add_cli_test(${name})
    endforeach()
    find_package(ZLIB QUIET)
    _suri_add_cli_test(fuzz $<$<BOOL:${ZLIB_FOUND}>:gzip>)
    return()
endif()

_suri_add_cli_test(driver ${_suri_device})
if(_suri_backend STREQUAL "hip")
    _suri_find_hipcc(hipcc)
    _suri_add_cli_test(hip "${hipcc}")
    set_tests_properties(cli/hip PROPERTIES LABELS compile)
elseif(NOT SURI_HIP_ON_NVIDIA)
    _suri_add_cli_test(cuda "${CMAKE_CUDA_COMPILER}")
    set_tests_properties(cli/cuda PROPERTIES LABELS compile)
endif()
