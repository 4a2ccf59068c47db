# Runs AMD's device code on the host: see docs/developing.md. Every HIP file of the build goes through compile.py, and
# every program gets hip_stand_in in place of AMD's runtime.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND "${CMAKE_HIP_COMPILER}" -print-prog-name=llc
                OUTPUT_VARIABLE llc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET llc PARENT_PATH llvm)
cmake_path(GET llvm PARENT_PATH llvm)

add_executable(retarget retarget/main.cpp)
target_compile_features(retarget PRIVATE cxx_std_20)
target_compile_options(retarget PRIVATE -O0)
target_include_directories(retarget SYSTEM PRIVATE "${llvm}/include")
target_link_libraries(retarget PRIVATE "${llvm}/lib/libLLVM.so")

file(GLOB sources CONFIGURE_DEPENDS device/*.cpp runtime/*.cpp)
add_library(hip_stand_in SHARED ${sources})
target_compile_features(hip_stand_in PRIVATE cxx_std_20)
target_compile_definitions(hip_stand_in PRIVATE __HIP_PLATFORM_AMD__)
target_include_directories(hip_stand_in PRIVATE .)
target_link_libraries(hip_stand_in PRIVATE Boost::context Threads::Threads ${CMAKE_DL_LIBS})
# A test knows the runtime's frames by the start of this name.
set_target_properties(hip_stand_in PROPERTIES
    OUTPUT_NAME amdhip64_stand_in CXX_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION ON)

# Through a custom target, CMake builds the tool before the objects of all that link the stand-in.
add_custom_target(retarget_first DEPENDS retarget)
add_dependencies(hip_stand_in retarget_first)

set_property(TARGET _suri::vendor _suri::hip_language PROPERTY INTERFACE_LINK_LIBRARIES hip_stand_in)
set_property(TARGET _suri::vendor APPEND PROPERTY INTERFACE_LINK_OPTIONS $<$<LINK_LANGUAGE:HIP>:-no-hip-rt>)
set(CMAKE_HIP_FLAGS "${CMAKE_HIP_FLAGS} -include \"${CMAKE_CURRENT_SOURCE_DIR}/old_headers.hpp\"" PARENT_SCOPE)
set(CMAKE_HIP_COMPILER_LAUNCHER "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/compile.py"
    "${PROJECT_BINARY_DIR}/bin/retarget" "${llc}" PARENT_SCOPE)

# Small problems for the examples that would take minutes. The matrix has the five bands of Poisson's.
set(side 40)
math(EXPR rows "${side} * ${side}")
math(EXPR entries "3 * ${rows} - 1 - ${side}")
set(matrix "%%MatrixMarket matrix coordinate real symmetric\n${rows} ${rows} ${entries}\n")
foreach(row RANGE 1 ${rows})
    string(APPEND matrix "${row} ${row} 4\n")
    foreach(step 1 ${side})
        math(EXPR column "${row} - ${step}")
        if(column GREATER 0)
            string(APPEND matrix "${row} ${column} -1\n")
        endif()
    endforeach()
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/example/grid.mtx" "${matrix}")
set(_suri_arguments_of_conjugate_gradient grid.mtx PARENT_SCOPE)
set(_suri_arguments_of_heat 500 300 20 PARENT_SCOPE)
