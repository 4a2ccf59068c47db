# The CUDA back end.

function(_suri_find_cuda_compiler result)
    if(CMAKE_CUDA_COMPILER)
        set(nvcc_path "${CMAKE_CUDA_COMPILER}")
    elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
        set(nvcc_path "$ENV{CUDACXX}")
    else()
        set(nvcc_path NOTFOUND)
        find_program(nvcc_path nvcc NO_CACHE HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH
                     PATH_SUFFIXES bin cuda/bin)
    endif()
    set(${result} "${nvcc_path}" PARENT_SCOPE)
endfunction()

function(_suri_enable_cuda)
    if(NOT CMAKE_CUDA_COMPILER_LOADED)
        if(NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
            _suri_find_cuda_compiler(nvcc)
            set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "CUDA compiler" FORCE)
        endif()
        _suri_enable_language(CUDA)
    endif()
    if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
        message(FATAL_ERROR "Suri needs nvcc 12 or later for C++20; ${CMAKE_CUDA_COMPILER} is "
                            "${CMAKE_CUDA_COMPILER_VERSION}. Set CMAKE_CUDA_COMPILER, or SURI_BACKEND=cpu.")
    endif()
    # CMake learned nvcc's flag in 3.25.2, and Debian 12 has 3.25.1.
    if(CMAKE_VERSION VERSION_LESS 3.25.2)
        set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
        set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    endif()

    if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
        set_property(GLOBAL PROPERTY _suri_default_architectures native)
    else()
        # Machine code for Turing to Hopper, and PTX for whatever is newer.
        set_property(GLOBAL PROPERTY _suri_default_architectures 75-real 80-real 90)
    endif()

    # Makes FindCUDAToolkit take the compiler's own toolkit.
    set(CMAKE_CUDA_COMPILER_LOADED TRUE)
    find_package(CUDAToolkit QUIET REQUIRED)
    string(TOLOWER "${CMAKE_CUDA_RUNTIME_LIBRARY}" runtime)
    if(runtime STREQUAL "shared")
        target_link_libraries(_suri::vendor INTERFACE CUDA::cudart)
    else()
        target_link_libraries(_suri::vendor INTERFACE CUDA::cudart_static)
    endif()
endfunction()
