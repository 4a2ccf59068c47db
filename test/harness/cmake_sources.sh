#!/usr/bin/env bash
# Usage: cmake_sources.sh CMAKE COMPILER
# Configures small projects that give suri_target_sources each kind of source.
set -euo pipefail

cmake=$1 compiler=$2
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo 'int one() { return 1; }' >"$work/one.cpp"
echo 'int two() { return 2; }' >"$work/two.cpp"

# The project's commands come from stdin.
configure() {
    {
        echo 'cmake_minimum_required(VERSION 3.25)'
        echo 'project(sources LANGUAGES CXX)'
        echo "add_subdirectory([==[$checkout]==] suri)"
        cat
    } >"$work/CMakeLists.txt"
    "$cmake" -S "$work" -B "$work/build" -DCMAKE_CXX_COMPILER="$compiler" -DSURI_BACKEND=cpu 2>&1
}

# The export fails if the library hands Suri on to its users.
configure <<'END'
add_library(objects OBJECT one.cpp)
set_property(TARGET objects PROPERTY POSITION_INDEPENDENT_CODE ON)
add_custom_command(OUTPUT made.cpp COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/two.cpp" made.cpp)
add_library(kernels SHARED)
suri_target_sources(kernels PRIVATE made.cpp $<TARGET_OBJECTS:objects>)
install(TARGETS kernels EXPORT kernels)
install(EXPORT kernels DESTINATION cmake)
END
"$cmake" --build "$work/build"
[[ $(nm -DC --defined-only "$work/build/libkernels.so" | grep -cE ' (one|two)\(\)$') == 2 ]]

if refusal=$(configure <<<'suri_add_executable(app $<$<BOOL:1>:one.cpp>)'); then
    echo "FAILED: a generator expression was taken"
    exit 1
fi
grep 'cannot choose the compiler' <<<"$refusal"
