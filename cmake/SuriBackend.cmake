# Turns SURI_BACKEND into an enabled language and the target _suri::vendor, the vendor's runtime for host code.

# Sets the global properties _suri_backend (cuda, hip or cpu) and _suri_language (CUDA, HIP or CXX).
function(_suri_enable_backend)
    _suri_choose_backend(backend)
    get_property(earlier GLOBAL PROPERTY _suri_backend)
    if(NOT earlier)
        message(STATUS "Suri back end: ${backend}")
    elseif(NOT earlier STREQUAL backend)
        message(FATAL_ERROR "SURI_BACKEND gives ${backend} here and ${earlier} elsewhere; a build has one back end.")
    endif()
    set_property(GLOBAL PROPERTY _suri_backend ${backend})

    add_library(_suri::vendor INTERFACE IMPORTED)
    if(backend STREQUAL "cuda")
        set_property(GLOBAL PROPERTY _suri_language CUDA)
        _suri_enable_cuda()
    elseif(backend STREQUAL "hip")
        set_property(GLOBAL PROPERTY _suri_language HIP)
        _suri_enable_hip()
    else()
        set_property(GLOBAL PROPERTY _suri_language CXX)
    endif()
endfunction()

function(_suri_choose_backend result)
    set(SURI_BACKEND auto CACHE STRING "What Suri compiles kernels for: auto, cuda, hip or cpu")
    set_property(CACHE SURI_BACKEND PROPERTY STRINGS auto cuda hip cpu)
    string(TOLOWER "${SURI_BACKEND}" backend)
    if(NOT backend MATCHES "^(auto|cuda|hip|cpu)$")
        message(FATAL_ERROR "SURI_BACKEND is '${SURI_BACKEND}'; it must be auto, cuda, hip or cpu.")
    endif()

    _suri_find_cuda_compiler(cuda_compiler)
    _suri_find_hipcc(hipcc)
    if(backend STREQUAL "cuda" AND NOT cuda_compiler)
        message(FATAL_ERROR "SURI_BACKEND is cuda, but nvcc was not found. "
                            "Put it on PATH, set CMAKE_CUDA_COMPILER, or choose another back end.")
    elseif(backend STREQUAL "hip" AND NOT hipcc AND NOT CMAKE_HIP_COMPILER)
        message(FATAL_ERROR "SURI_BACKEND is hip, but hipcc was not found. "
                            "Put it on PATH, set ROCM_PATH, or choose another back end.")
    elseif(backend STREQUAL "auto")
        set(backend cpu)
        if(hipcc OR CMAKE_HIP_COMPILER)
            set(backend hip)
        endif()
        # Each vendor's driver creates its device file.
        if(cuda_compiler AND (backend STREQUAL "cpu" OR EXISTS /dev/nvidiactl OR NOT EXISTS /dev/kfd))
            set(backend cuda)
        endif()
    endif()
    set(${result} ${backend} PARENT_SCOPE)
endfunction()

# enable_language, for the whole build. CMake keeps a language's rules in variables of the directory that enabled it,
# where the parent and the siblings of a subproject cannot see them; so they are copied to the cache.
function(_suri_enable_language language)
    foreach(name IN LISTS _suri_${language}_rules)
        unset(${name} CACHE)
    endforeach()
    get_cmake_property(earlier_names VARIABLES)

    enable_language(${language})

    get_cmake_property(names VARIABLES)
    list(REMOVE_ITEM names ${earlier_names})
    if("CMAKE_${language}_ARCHITECTURES" IN_LIST names AND NOT (language STREQUAL "CUDA" AND DEFINED ENV{CUDAARCHS}))
        set(_suri_${language}_fallback_architectures "${CMAKE_${language}_ARCHITECTURES}" CACHE INTERNAL "")
    endif()

    list(FILTER names INCLUDE REGEX "^_?CMAKE_(.*_)?${language}([0-9]*_.*)?$")
    # These would stop the project from enabling the language itself.
    list(FILTER names EXCLUDE REGEX "_(LOADED|INIT|DEVICE_RUNTIME_TARGET)$")
    # Left over from identifying the compiler.
    list(FILTER names EXCLUDE REGEX "_COMPILER_(ID|PRODUCED)_")
    set(rules "")
    foreach(name IN LISTS names)
        if(NOT DEFINED CACHE{${name}})
            set(${name} "${${name}}" CACHE INTERNAL "")
            list(APPEND rules ${name})
        endif()
    endforeach()
    set(_suri_${language}_rules "${rules}" CACHE INTERNAL "")
endfunction()
