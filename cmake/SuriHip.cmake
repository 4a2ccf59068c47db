# The HIP back end, from ROCm's own packages or from those of Debian and Ubuntu.

function(_suri_find_hipcc result)
    set(hipcc_path NOTFOUND)
    find_program(hipcc_path hipcc NO_CACHE HINTS ENV ROCM_PATH ENV HIP_PATH PATH_SUFFIXES bin rocm/bin)
    set(${result} "${hipcc_path}" PARENT_SCOPE)
endfunction()

function(_suri_enable_hip)
    _suri_find_hipcc(hipcc)
    set(root "${CMAKE_HIP_COMPILER_ROCM_ROOT}")
    if(hipcc)
        file(REAL_PATH "${hipcc}" root)
        cmake_path(GET root PARENT_PATH root)
        cmake_path(GET root PARENT_PATH root)
    endif()
    find_library(_suri_hip_library amdhip64 HINTS "${root}" PATH_SUFFIXES lib lib64 REQUIRED)
    find_path(_suri_hip_include hip/hip_runtime_api.h HINTS "${root}/include" REQUIRED)
    mark_as_advanced(_suri_hip_library _suri_hip_include)
    target_link_libraries(_suri::vendor INTERFACE "${_suri_hip_library}")
    target_include_directories(_suri::vendor INTERFACE "${_suri_hip_include}")
    target_compile_definitions(_suri::vendor INTERFACE __HIP_PLATFORM_AMD__)
    # Clang also links a program that only depends on a library of kernels.
    target_link_options(_suri::vendor INTERFACE $<$<LINK_LANGUAGE:HIP>:--hip-link>)

    if(NOT CMAKE_HIP_COMPILER_LOADED)
        if(hipcc)
            _suri_follow_hipcc("${hipcc}" "${root}")
        endif()
        # The language's runtime is an imported target, which every directory must see.
        set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL TRUE)
        _suri_enable_language(HIP)
    endif()

    if(EXISTS /dev/kfd)
        # CMake has asked the driver which GPUs there are.
        set_property(GLOBAL PROPERTY _suri_default_architectures ${CMAKE_HIP_ARCHITECTURES})
    elseif(CMAKE_HIP_COMPILER_VERSION VERSION_LESS 18)
        set_property(GLOBAL PROPERTY _suri_default_architectures gfx90a gfx1030)
    elseif(CMAKE_HIP_COMPILER_VERSION VERSION_LESS 19)
        set_property(GLOBAL PROPERTY _suri_default_architectures gfx90a gfx942 gfx1030 gfx1100)
    elseif(CMAKE_HIP_COMPILER_VERSION VERSION_LESS 20)
        set_property(GLOBAL PROPERTY _suri_default_architectures gfx90a gfx942 gfx1030 gfx1100 gfx1201)
    else()
        set_property(GLOBAL PROPERTY _suri_default_architectures gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201)
    endif()
endfunction()

# CMake wants the Clang behind hipcc, and ROCm's own layout under `root`. Asks hipcc for the first. Debian and Ubuntu
# have another layout, so there it also hands CMake hipcc's paths and a root that holds the one package it looks for.
function(_suri_follow_hipcc hipcc root)
    execute_process(
        COMMAND "${CMAKE_COMMAND}" -E env HIP_PLATFORM=amd HIPCC_VERBOSE=1
                "${hipcc}" --offload-arch=gfx90a "-###" -c -x hip /dev/null
        OUTPUT_VARIABLE output
        ERROR_VARIABLE errors)
    if(NOT output MATCHES "hipcc-cmd: *([^\n]+)")
        message(FATAL_ERROR "${hipcc} does not run:\n${output}${errors}")
    endif()
    separate_arguments(command UNIX_COMMAND "${CMAKE_MATCH_1}")
    list(POP_FRONT command clang)
    # The hipcc that is written in Perl may name the C driver, which links no C++ library.
    if(clang MATCHES "/clang$" AND EXISTS "${clang}++")
        string(APPEND clang ++)
    endif()
    set(CMAKE_HIP_PLATFORM amd CACHE STRING "HIP platform")
    if(NOT CMAKE_HIP_COMPILER AND "$ENV{HIPCXX}" STREQUAL "")
        set(CMAKE_HIP_COMPILER "${clang}" CACHE FILEPATH "HIP compiler" FORCE)
    endif()
    if(EXISTS "${root}/lib/cmake/hip-lang")
        return()
    endif()

    list(FILTER command INCLUDE REGEX "^--(rocm|hip)-(path|version|device-lib-path)=")
    list(REMOVE_DUPLICATES command)
    list(JOIN command " " path_flags)
    set(stand_in_root "${CMAKE_BINARY_DIR}/CMakeFiles/suri-rocm")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hip-lang-config.cmake.in"
                   "${stand_in_root}/lib/cmake/hip-lang/hip-lang-config.cmake" @ONLY)
    set(CMAKE_HIP_COMPILER_ROCM_ROOT "${stand_in_root}" CACHE INTERNAL "")
    # For CMake's own test compilations only: the caller is a function too.
    set(CMAKE_HIP_FLAGS "${CMAKE_HIP_FLAGS} $ENV{HIPFLAGS} ${path_flags}" PARENT_SCOPE)
endfunction()
