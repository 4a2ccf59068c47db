if(SURI_HIP_ON_NVIDIA OR SURI_HIP_ON_CPU)
    return() # HIP's module calls need libcuda on the first, and AMD's machine code cannot run on the second.
endif()

_suri_add_example(${name})
target_link_libraries(${name} PRIVATE suri::rtc)

# Its time goes to the compilers that it runs.
target_compile_options(${name} PRIVATE -O0)

file(RELATIVE_PATH check "${CMAKE_CURRENT_BINARY_DIR}" "${folder}/check.sh")
set(devices ${_suri_backend})
if(_suri_backend STREQUAL "cpu")
    list(APPEND devices opencl)
endif()
foreach(device IN LISTS devices)
    _suri_add_run(example/${name}/${device} ${device} bash "${check}" ../bin/${name})
    set_property(TEST example/${name}/${device} APPEND PROPERTY
                 ENVIRONMENT SURI_CACHE_DIR=cache POCL_CACHE_DIR=cache/pocl)
endforeach()
