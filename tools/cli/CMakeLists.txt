# The target suri_cli. Of its sources only devices.cpp is compiled for the back end; page.cpp holds the page, and all
# others are in the library suri_cli_host.

set(missing "")
set(packages CLI11 nlohmann_json fmt)
set(apt_packages libcli11-dev nlohmann-json3-dev libfmt-dev)
foreach(package apt_package IN ZIP_LISTS packages apt_packages)
    find_package(${package} CONFIG QUIET)
    if(NOT ${package}_FOUND)
        string(APPEND missing " ${apt_package}")
    endif()
endforeach()
if(missing)
    message(STATUS "Suri leaves out the suri command, for want of these packages:${missing}")
    return()
endif()

# The command mostly waits for other tools, and compiles much faster at -O1.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "^-O[23]")
    _suri_optimize_host(1)
endif()

file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp input/*.cpp output/*.cpp)
add_library(suri_cli_host STATIC main.cpp files.cpp opencl.cpp ${sources})
target_compile_features(suri_cli_host PUBLIC cxx_std_20)
target_compile_definitions(suri_cli_host PRIVATE SURI_CLI_VERSION="${PROJECT_VERSION}")
target_include_directories(suri_cli_host PUBLIC . .. "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(suri_cli_host PUBLIC fmt::fmt-header-only
                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json suri::rtc)

# The libraries' templates are most of the compiler's work. So nlohmann-json and fmt are compiled once for all files;
# and those with CLI11 and the run-time compiler, which do little, are not optimised at all.
set_target_properties(suri_cli_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
set_source_files_properties(main.cpp opencl.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

add_executable(suri_cli page.cpp)
suri_target_sources(suri_cli devices.cpp)
set_target_properties(suri_cli PROPERTIES OUTPUT_NAME suri)
target_link_libraries(suri_cli PRIVATE suri_cli_host)

if(TARGET suri_page)
    set(page "${PROJECT_BINARY_DIR}/page/index.html")
    add_dependencies(suri_cli suri_page)
    set_source_files_properties(page.cpp PROPERTIES COMPILE_DEFINITIONS SURI_CLI_PAGE="${page}" OBJECT_DEPENDS "${page}")
endif()

if(SURI_INSTALL)
    # The library can be installed without building anything.
    install(TARGETS suri_cli RUNTIME OPTIONAL)
endif()
if(SURI_BUILD_TESTS)
    add_subdirectory(test)
endif()
