# Suri's CMake interface, the same from the source tree and from an installed package.

include_guard(GLOBAL)
cmake_policy(VERSION 3.25...4.1)

include("${CMAKE_CURRENT_LIST_DIR}/SuriBackend.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SuriCuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SuriHip.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SuriRuntime.cmake")

# suri_add_executable(name sources...)
# Adds an executable whose sources are compiled for the back end.
function(suri_add_executable name)
    add_executable(${name})
    suri_target_sources(${name} ${ARGN})
endfunction()

# suri_target_sources(target [PRIVATE] sources...)
# Adds sources that are compiled for the back end, and links suri::suri: for the target's users too, unless PRIVATE.
# The target's other files keep their compiler.
function(suri_target_sources target)
    cmake_parse_arguments(given PRIVATE "" "" ${ARGN})
    get_property(language GLOBAL PROPERTY _suri_language)
    foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
        _suri_add_source(${target} "${source}" ${language})
    endforeach()

    # target_link_libraries would commit the target's owner to its plain or its keyword signature.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES suri::suri)
    get_target_property(type ${target} TYPE)
    if(NOT given_PRIVATE)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES suri::suri)
    elseif(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:suri::suri>)
    endif()

    if(NOT language STREQUAL "CXX")
        _suri_require_cxx20(${target} ${language})
        _suri_default_architectures(${target} ${language})
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda>)
        if(SURI_ALLOW_HOST_CALLS)
            target_compile_definitions(${target} PRIVATE SURI_ALLOW_HOST_CALLS)
        endif()
    endif()
endfunction()

function(_suri_add_source target source language)
    if(source MATCHES "^\\$<TARGET_OBJECTS:")
        target_sources(${target} PRIVATE "${source}")
        return()
    elseif(source MATCHES "\\$<")
        message(FATAL_ERROR "Suri cannot choose the compiler of ${source}, since CMake evaluates a generator expression "
                            "too late. Choose the files of ${target} with if().")
    endif()
    # As in CMake's own commands, a relative path that is not in the source folder is a generated file's.
    cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS "${path}")
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE path)
    endif()
    target_sources(${target} PRIVATE "${path}")
    if(path MATCHES "\\.(cpp|cc|cxx|c\\+\\+|C|CPP|cu|hip)$")
        set_source_files_properties("${path}" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE ${language})
    endif()
endfunction()

function(_suri_require_cxx20 target language)
    get_target_property(standard ${target} ${language}_STANDARD)
    if(NOT standard MATCHES "^2[0-9]$")
        set_property(TARGET ${target} PROPERTY ${language}_STANDARD 20)
    endif()
endfunction()

# Replaces the architecture that CMake falls back on, which is the oldest that the compiler knows.
function(_suri_default_architectures target language)
    get_target_property(architectures ${target} ${language}_ARCHITECTURES)
    get_property(default GLOBAL PROPERTY _suri_default_architectures)
    if(architectures MATCHES "NOTFOUND$" OR architectures STREQUAL "${_suri_${language}_fallback_architectures}")
        set_property(TARGET ${target} PROPERTY ${language}_ARCHITECTURES ${default})
    endif()
endfunction()

# A function, so that the packages' variables stay out of the caller's scope. `mode` is REQUIRED or QUIET.
function(_suri_find_dependencies mode)
    find_package(Threads ${mode})
    if(NOT TARGET Boost::context)
        find_package(Boost 1.74 CONFIG ${mode} COMPONENTS context)
    endif()
endfunction()
