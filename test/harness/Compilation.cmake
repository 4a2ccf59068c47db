# Tests that run a compiler or read the sources. They carry the label `compile`.

function(_suri_add_check name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS compile SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# The flags that find `directories`, less those that the compiler searches anyway.
function(_suri_system_includes result)
    set(directories ${ARGN})
    list(REMOVE_ITEM directories ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    set(flags "")
    foreach(directory IN LISTS directories)
        list(APPEND flags -isystem "${directory}")
    endforeach()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

get_target_property(boost_directories Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
_suri_system_includes(boost_includes ${boost_directories})
set(common -std=c++20 "-I${PROJECT_SOURCE_DIR}/include" ${boost_includes})
set(parse_on_host "${CMAKE_CXX_COMPILER}" ${common} -fsyntax-only ${_suri_warnings} -Werror)

# `bare` is the command line that a user types. `parse` is the quickest way to have the same compiler check a file,
# which is as CMake has it compiled.
set(linked -DSURI_DETAIL_LINKS_RUNTIME)
if(_suri_backend STREQUAL "cuda")
    set(bare "${CMAKE_CUDA_COMPILER}" ${common} -x cu)
    set(parse ${bare} ${linked} --extended-lambda -arch=compute_90 -c)
    set(strict -Werror all-warnings)
    _suri_system_includes(vendor_flags ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
elseif(_suri_backend STREQUAL "hip")
    _suri_find_hipcc(hipcc)
    set(bare "${hipcc}" ${common} --offload-arch=gfx90a)
    # One pass, or each error would be counted twice.
    set(parse ${bare} ${linked} --cuda-host-only -fsyntax-only -Wno-unused-command-line-argument -c)
    set(strict ${_suri_warnings} -Werror)
    _suri_system_includes(vendor_flags "${_suri_hip_include}")
    list(APPEND vendor_flags -D__HIP_PLATFORM_AMD__)
else()
    set(bare "${CMAKE_CXX_COMPILER}" ${common})
    set(parse ${bare} ${linked} -fsyntax-only)
    set(strict ${_suri_warnings} -Werror)
endif()

set(scratch "${CMAKE_CURRENT_BINARY_DIR}/scratch")
file(MAKE_DIRECTORY "${scratch}")

# Each header compiles alone: a vendor's with that vendor's compiler, the others with the plain one.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include/suri"
     "${PROJECT_SOURCE_DIR}/include/suri/*.[hi]pp")

function(_suri_builds_of result header)
    if(header MATCHES "^(api/)?(cuda|hip)[/.]")
        set(${result} ${CMAKE_MATCH_2} PARENT_SCOPE)
    elseif(header MATCHES "^api/gpu/")
        set(${result} gpu PARENT_SCOPE)
    else()
        set(${result} cpu PARENT_SCOPE)
    endif()
endfunction()

# A header that another starts by including is thereby compiled alone, and needs no test of its own.
foreach(header IN LISTS headers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/suri/${header}")
    file(READ "${PROJECT_SOURCE_DIR}/include/suri/${header}" start LIMIT 2000)
    if(start MATCHES "^(//[^\n]*\n)*#pragma once\n\n#include <suri/([^>]+)>")
        set(first "${CMAKE_MATCH_2}")
        _suri_builds_of(own "${header}")
        _suri_builds_of(others "${first}")
        if(own STREQUAL others)
            list(REMOVE_ITEM headers "${first}")
        endif()
    endif()
endforeach()

foreach(header IN LISTS headers)
    _suri_builds_of(builds "${header}")
    _suri_applies(applies "${header}" ${builds})
    if(NOT applies)
        continue()
    endif()
    set(source "${scratch}/${header}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include <suri/${header}>\n")
    _suri_add_check(header/${header} ${parse} ${strict} "${source}" -o "${source}.o")
    if(header STREQUAL "${_suri_backend}.hpp" AND NOT _suri_backend STREQUAL "cpu")
        _suri_add_check(header/${header}/host-only ${parse_on_host} ${vendor_flags} "${source}")
    endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS compile_error/*.cpp)
foreach(source IN LISTS sources)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    cmake_path(GET source STEM name)
    file(STRINGS "${source}" declaration REGEX "^// on:" LIMIT_COUNT 1)
    set(builds "cpu gpu")
    if(declaration MATCHES "^// on:(.*)$")
        set(builds "${CMAKE_MATCH_1}")
    endif()
    _suri_applies(applies "${source}" "${builds}")
    if(applies)
        _suri_add_check(compile_error/${name} bash "${harness}/compile_error.sh" "${source}"
                        ${parse} "-I${CMAKE_CURRENT_SOURCE_DIR}" -o "${scratch}/${name}.o")
    endif()
endforeach()

_suri_add_check(command_line bash "${harness}/command_line.sh" "${scratch}/saxpy"
                ${bare} -O2 "${PROJECT_SOURCE_DIR}/example/saxpy/main.cpp" -lboost_context)

# GNU's dialect has more macros. nvcc has no flag for it.
if(NOT _suri_backend STREQUAL "cuda")
    set(dialect -std=gnu++20)
endif()
_suri_add_check(foreign_macros ${bare} ${strict} ${dialect} -c "${harness}/foreign_macros.cpp" -o "${scratch}/macros.o")

if(_suri_backend STREQUAL "hip")
    _suri_add_check(flags/amd_code python3 "${harness}/amd_code.py" "${CMAKE_CURRENT_SOURCE_DIR}/flags/amd_code.cpp"
                    "${hipcc}" ${common} ${linked})
endif()

if(_suri_backend STREQUAL "cuda")
    _suri_add_check(assembly/entry_points python3 "${CMAKE_CURRENT_SOURCE_DIR}/assembly/entry_points.py" ${bare} ${linked})
endif()

set(fast_math "${CMAKE_CURRENT_SOURCE_DIR}/flags/fast_math.cpp" -O3 -lboost_context)
if(_suri_backend STREQUAL "cuda")
    list(APPEND fast_math --use_fast_math -Xcompiler -ffast-math)
else()
    list(APPEND fast_math -ffast-math)
endif()
_suri_add_check(flags/fast_math bash "${harness}/command_line.sh" "${scratch}/fast_math" ${bare} ${fast_math})
if(_suri_backend STREQUAL "hip")
    _suri_add_check(flags/unoptimised ${bare} ${linked} --offload-arch=gfx1030 -O0
                    -c "${CMAKE_CURRENT_SOURCE_DIR}/flags/unoptimised.cpp" -o "${scratch}/unoptimised.o")
    # The figures that it prints are for the rocPRIM and the compiler of one distribution.
    if(EXISTS /usr/include/rocprim AND hipcc STREQUAL "/usr/bin/hipcc")
        _suri_add_check(assembly/collectives python3 "${CMAKE_CURRENT_SOURCE_DIR}/assembly/collectives.py"
                        "${hipcc}" ${common} ${linked} -O3 -Wno-unused-command-line-argument)
    endif()
endif()

set(ways package subdirectory)
if(_suri_backend STREQUAL "cpu")
    set(ways package archive pkg-config fetch)
    _suri_add_check(layers bash "${harness}/layers.sh" "${PROJECT_SOURCE_DIR}/include/suri")
    _suri_add_check(qualified_calls python3 "${harness}/qualified_calls.py" "${PROJECT_SOURCE_DIR}/include")
    _suri_add_check(manual/quotes python3 "${harness}/manual.py" "${PROJECT_SOURCE_DIR}")
    _suri_add_check(manual/first_program ${parse_on_host} "${PROJECT_SOURCE_DIR}/benchmarks/compile/first_program.cpp")
    _suri_add_check(consumer/unknown-backend "${CMAKE_COMMAND}" -S "${PROJECT_SOURCE_DIR}" -B "${scratch}/unknown"
                    -G "${CMAKE_GENERATOR}" -DSURI_BACKEND=metal)
    set_tests_properties(consumer/unknown-backend PROPERTIES PASS_REGULAR_EXPRESSION "SURI_BACKEND is 'metal'")
    _suri_add_check(consumer/sources bash "${harness}/cmake_sources.sh" "${CMAKE_COMMAND}" "${CMAKE_CXX_COMPILER}")
    _suri_add_check(consumer/own-flags bash "${harness}/own_flags.sh" "${CMAKE_COMMAND}" "${CMAKE_CXX_COMPILER}")
endif()
foreach(way IN LISTS ways)
    _suri_add_check(consumer/${way} bash "${harness}/consumer.sh" "${CMAKE_COMMAND}" "${CMAKE_CXX_COMPILER}" ${way}
                    "${PROJECT_BINARY_DIR}" -G "${CMAKE_GENERATOR}"
                    -DSURI_BACKEND=${_suri_backend} "-DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}")
endforeach()
