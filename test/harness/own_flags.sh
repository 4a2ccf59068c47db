#!/usr/bin/env bash
# Usage: own_flags.sh CMAKE COMPILER
# Builds a project whose targets have flags that the runtime's library lacks, and one that has none of its own.
set -euo pipefail

cmake=$1 compiler=$2
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/main.cpp" <<'END'
#include <suri/suri.hpp>

#include <thread>

struct Reverse {
    static constexpr suri::Vec block{64};
    struct Shared {
        int values[64];
    };

    SURI_FN void operator()(auto const& acc, bool syncs, suri::View<int> out) const {
        acc.shared().values[acc.block.rank()] = acc.block.rank();
        if (syncs)
            acc.block.sync();
        out[acc.grid.rank()] = acc.shared().values[63 - acc.block.rank()];
    }
};

int main(int count, char**) {
    suri::Queue queue;
    auto out = suri::alloc<int>(queue, 64 * 64);
    for (int round = 0; round < 10; ++round)
        std::thread{[&] { queue.launch(suri::WorkDiv{64, 64}, Reverse{}, count == 1, out); }}.join();
    return queue.download(out)[64] == 63 && !queue.device().properties().architecture.empty() ? 0 : 1;
}
END
cat >"$work/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.25)
project(flags LANGUAGES CXX)
add_compile_options(\$<\$<STREQUAL:\$<TARGET_PROPERTY:NAME>,suri_runtime>:-Wsign-conversion\$<SEMICOLON>-Werror>)
add_subdirectory([==[$checkout]==] suri)
foreach(name plain tsan asan abi)
    suri_add_executable(\${name} main.cpp)
endforeach()
target_compile_options(tsan PRIVATE -fsanitize=thread)
target_link_options(tsan PRIVATE -fsanitize=thread)
target_compile_options(asan PRIVATE -fsanitize=address)
target_link_options(asan PRIVATE -fsanitize=address)
target_compile_definitions(abi PRIVATE _GLIBCXX_USE_CXX11_ABI=0 _GLIBCXX_DEBUG)
END
"$cmake" -S "$work" -B "$work/build" -DCMAKE_CXX_COMPILER="$compiler" -DSURI_BACKEND=cpu
"$cmake" --build "$work/build"
cd "$work/build"

symbols=$(nm -C CMakeFiles/plain.dir/main.cpp.o)
grep -q ' U suri::detail::launchKernel' <<<"$symbols" || {
    echo "FAILED: the runtime was compiled with the user's file"
    exit 1
}

# The sanitizers of g++ 12 and 13 crash at start where the kernel randomises 32 bits of each address.
run=(env SURI_DEVICE=cpu:sm_90 SURI_THREADS=4)
! setarch -R true 2>/dev/null || run+=(setarch -R)
for program in plain tsan asan abi; do
    "${run[@]}" ./$program
done
if report=$("${run[@]}" ./tsan racing 2>&1); then
    echo "FAILED: the race was not found"
    exit 1
fi
grep 'ThreadSanitizer: data race' <<<"$report"
