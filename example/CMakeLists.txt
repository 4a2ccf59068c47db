# Every folder NAME with a main.cpp gives the program NAME. Its main.cpp is compiled for the back end, its other
# sources by the plain C++ compiler. common/ holds what the examples share.
#
# A folder that needs more, or suits only some builds, has an example.cmake. That is included instead, with `name` and
# `folder` set, and may call the two functions below.

file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(example_common STATIC ${common_sources})
target_include_directories(example_common PUBLIC .)
target_link_libraries(example_common PUBLIC suri::suri)

find_package(ZLIB QUIET)
if(ZLIB_FOUND)
    target_link_libraries(example_common PRIVATE ZLIB::ZLIB)
    target_compile_definitions(example_common PRIVATE EXAMPLE_HAS_ZLIB)
else()
    message(STATUS "No zlib (zlib1g-dev), so the examples will not read .mtx.gz files")
endif()

# Builds the program `name` from the folder of that name.
function(_suri_add_example name)
    set(main "${CMAKE_CURRENT_SOURCE_DIR}/${name}/main.cpp")
    file(GLOB host_sources CONFIGURE_DEPENDS "${name}/*.cpp")
    list(REMOVE_ITEM host_sources "${main}")

    suri_add_executable(${name} "${main}")
    target_sources(${name} PRIVATE ${host_sources})
    target_link_libraries(${name} PRIVATE example_common)
endfunction()

# Adds the tests example/NAME/DEVICE, which run the program on each device of this build with the arguments that follow.
function(_suri_run_example name)
    foreach(device IN LISTS _suri_devices)
        _suri_add_run(example/${name}/${device} ${device} ../bin/${name} ${ARGN})
        if(NOT _suri_backend STREQUAL "cpu")
            set_tests_properties(example/${name}/${device} PROPERTIES SKIP_REGULAR_EXPRESSION "no such device")
        endif()
    endforeach()
endfunction()

file(GLOB mains CONFIGURE_DEPENDS */main.cpp)
if(SURI_SANITIZER)
    set(_suri_devices cpu)
endif()

file(GLOB fragments CONFIGURE_DEPENDS */example.cmake)
foreach(main IN LISTS mains)
    cmake_path(GET main PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    if("${folder}/example.cmake" IN_LIST fragments)
        include("${folder}/example.cmake")
    else()
        _suri_add_example(${name})
        _suri_run_example(${name} ${_suri_arguments_of_${name}})
    endif()
endforeach()
