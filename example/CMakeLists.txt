# Every folder NAME with a main.cpp gives the program NAME. Its main.cpp is compiled for the back end, its other
# sources by the plain C++ compiler. common/ holds what the examples share.

file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(example_common STATIC ${common_sources})
target_include_directories(example_common PUBLIC .)
target_link_libraries(example_common PUBLIC suri::suri)

file(GLOB mains CONFIGURE_DEPENDS */main.cpp)
if(SURI_SANITIZER)
    set(_suri_devices cpu)
    list(FILTER mains INCLUDE REGEX "/(conjugate_gradient|histogram|transpose)/main.cpp$")
endif()

foreach(main IN LISTS mains)
    cmake_path(GET main PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    file(GLOB host_sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    list(REMOVE_ITEM host_sources "${main}")

    suri_add_executable(${name} "${main}")
    target_sources(${name} PRIVATE ${host_sources})
    target_link_libraries(${name} PRIVATE example_common)

    foreach(device IN LISTS _suri_devices)
        _suri_add_run(example/${name}/${device} ${device} ../bin/${name})
        if(NOT _suri_backend STREQUAL "cpu")
            set_tests_properties(example/${name}/${device} PROPERTIES SKIP_REGULAR_EXPRESSION "no such device")
        endif()
    endforeach()
endforeach()
