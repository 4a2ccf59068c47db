# Programs of several objects and libraries, built by different compilers and with different flags.

# The libraries lie beside the program, so that a copy of bin/ works.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# place.cpp becomes the function `name`. With hidden symbols a library has its own copy of Suri's code.
function(_suri_add_place name type visibility)
    add_library(link_${name} ${type})
    suri_target_sources(link_${name} place.cpp)
    target_compile_definitions(link_${name} PRIVATE PLACE=${name})
    foreach(language CXX CUDA HIP)
        set_property(TARGET link_${name} PROPERTY ${language}_VISIBILITY_PRESET ${visibility})
    endforeach()
endfunction()

_suri_add_place(addInLibrary SHARED default)
_suri_add_place(addInObject OBJECT default)
_suri_add_place(addInHiddenObject OBJECT hidden)

# One library is linked and one is opened later. Both have the same code.
set_property(TARGET link_addInHiddenObject PROPERTY POSITION_INDEPENDENT_CODE ON)
add_library(link_addInHiddenLibrary SHARED)
add_library(link_addInPlugin MODULE)
target_link_libraries(link_addInHiddenLibrary PRIVATE link_addInHiddenObject)
target_link_libraries(link_addInPlugin PRIVATE link_addInHiddenObject)

# host_only.cpp keeps the host compiler, whatever the back end.
suri_add_executable(link_places main.cpp)
target_sources(link_places PRIVATE host_only.cpp)
target_link_libraries(link_places PRIVATE link_addInLibrary link_addInHiddenLibrary link_addInObject)
add_dependencies(link_places link_addInPlugin)

string(TOUPPER "${_suri_device}" api)
foreach(target places addInLibrary addInHiddenObject addInObject)
    target_compile_definitions(link_${target} PRIVATE LINK_${api})
endforeach()

set(cases capture files table host-only any)
# There each module has a static copy of CUDA's runtime, and HIP's calls all reach the first, which lacks the others'
# kernels. On AMD all modules share one runtime.
if(NOT SURI_HIP_ON_NVIDIA)
    list(APPEND cases libraries own-kernels)
endif()
foreach(case IN LISTS cases)
    _suri_add_run(link/${case} ${_suri_device} ../../bin/link_places ${case})
endforeach()

if(_suri_device STREQUAL "cuda")
    suri_add_executable(link_debug debug.cpp)
    target_compile_options(link_debug PRIVATE -G)
    _suri_add_run(link/debug cuda ../../bin/link_debug)
endif()
