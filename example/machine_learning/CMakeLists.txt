# A project to copy: the Python module `layers`, and a program that checks its kernels.
cmake_minimum_required(VERSION 3.25)
project(machine_learning LANGUAGES CXX)

if(NOT TARGET suri::suri)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release)
    endif()
    find_package(suri REQUIRED)
endif()
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED HINTS "${Python_SITELIB}/pybind11")

add_library(layer_kernels OBJECT)
suri_target_sources(layer_kernels layers.cpp)
set_target_properties(layer_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)

pybind11_add_module(layers NO_EXTRAS module.cpp)
target_link_libraries(layers PRIVATE layer_kernels)

add_executable(machine_learning main.cpp)
target_link_libraries(machine_learning PRIVATE layer_kernels)
