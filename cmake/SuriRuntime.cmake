# The static library suri_runtime, which each project builds once for its own compiler and back end.

# _suri_link_runtime(target sources headers)
# Builds it from the folder `sources`, with the include folder `headers`, and has the users of `target` link it.
function(_suri_link_runtime target sources headers)
    get_property(backend GLOBAL PROPERTY _suri_backend)
    if(NOT TARGET suri_runtime)
        _suri_add_runtime("${sources}" "${headers}" ${backend})
    endif()

    # An installed copy serves every back end, so its package config calls this again.
    string(TOUPPER ${backend} api)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                 $<BUILD_INTERFACE:suri_runtime> $<BUILD_INTERFACE:_suri::vendor>)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
                 $<BUILD_INTERFACE:SURI_DETAIL_LINKS_RUNTIME> $<BUILD_INTERFACE:SURI_DETAIL_RUNTIME_HAS_${api}>)
endfunction()

function(_suri_add_runtime sources headers backend)
    set(files runtime cpu ${backend})
    list(REMOVE_DUPLICATES files)
    list(TRANSFORM files REPLACE ".+" "${sources}/\\0.cpp")
    add_library(suri_runtime STATIC EXCLUDE_FROM_ALL ${files})
    target_compile_features(suri_runtime PRIVATE cxx_std_20)
    target_compile_definitions(suri_runtime PRIVATE SURI_DETAIL_BUILDS_RUNTIME)
    target_include_directories(suri_runtime PRIVATE "${headers}")
    target_link_libraries(suri_runtime PRIVATE _suri::vendor Boost::headers Boost::context Threads::Threads)
    if(NOT suri_IS_TOP_LEVEL)
        target_compile_options(suri_runtime PRIVATE -w) # A project's warnings are for its own code.
    endif()
    # Without a build type, a project may still optimise its own targets.
    target_compile_options(suri_runtime PRIVATE $<$<CONFIG:>:-O2>)
    # Any executable or shared library may get a copy, and a GPU compiler may be the one that links it.
    set_target_properties(suri_runtime PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
endfunction()
