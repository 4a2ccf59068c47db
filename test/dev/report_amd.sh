#!/usr/bin/env bash
# Usage: report_amd.sh SOURCE_DIR
# Runs `./dev report-amd` in a copy of the scripts, with mocks for ROCm, CMake, apt and the built programs.
set -euo pipefail

scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
export HOME=$scratch/home/ada.l USER=ada.l ROCM_PATH=$scratch/rocm MOCKS=$scratch/mocks PYTHONDONTWRITEBYTECODE=1
unset ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES
checkout=$HOME/suri
report=$checkout/build/amd-report.txt
mkdir -p "$checkout"/{benchmarks,test/device} "$ROCM_PATH"/{bin,include/rocprim} "$MOCKS"
cp -r "$1/dev" "$1/scripts" "$checkout"
cp "$1"/benchmarks/*.py "$checkout/benchmarks"
echo TEST_CASE | tee "$checkout"/test/device/{atomic,warp}_test.cpp >/dev/null
echo '#define ROCPRIM_VERSION 300400' | tee "$ROCM_PATH"/include/rocprim/rocprim{,_version}.hpp >/dev/null

# Makes a program of its input. The command puts ROCm's folder first on the PATH.
mock() {
    { echo '#!/usr/bin/env bash' && cat; } >"${2:-$ROCM_PATH/bin}/$1"
    chmod +x "${2:-$ROCM_PATH/bin}/$1"
}

mock apt-get <<<'exit 0'
mock sudo <<<'exit 0'
mock uname <<<'echo engine.example.org'
mock hipcc <<<'echo "HIP version: 6.4.1"'
mock rocminfo <<'END'
agent() {
    printf '%s\n' "Agent $1" "  Name:     $2   " "  Uuid:     GPU-5e81a1" "  Marketing Name:  $3  " \
        "  Device Type:  $4  " "  Compute Unit:  $5  " "    ISA 1" "      Name:   amdgcn-amd-amdhsa--$2"
}
agent 1 "AMD Ryzen 9" "AMD Ryzen 9" CPU 128
[[ $CASE != absent ]] || exit 0
agent 2 gfx1036 "AMD Radeon Graphics" GPU 2
agent 3 gfx1100 "Radeon RX 7900 XTX" GPU 96
END
mock cmake <<'END'
echo "$* on ${ROCR_VISIBLE_DEVICES:-all}" >>"$MOCKS/calls"
[[ $1 == --build ]] || exit 0
echo "[1/2] Building a file"
[[ $CASE != unbuilt ]] || { echo "error: no such intrinsic" && exit 1; }
mkdir -p "$2/bin" && cp "$MOCKS"/{bench_gpu,device_tests} "$2/bin"
[[ $CASE != broken || $4 != all ]] || { echo "-I$HOME/suri/include $HOME/x: error: by $USER@engine" && exit 1; }
END
mock ctest <<'END'
echo "1/3 Test #1: example/saxpy/hip ....   Passed    0.10 sec"
echo "2/3 Test #2: program/peers ....***Skipped   0.10 sec"
[[ $CASE == broken && $* == *--label-regex* ]] || exit 0
echo "3/3 Test #3: device/hip ....Subprocess aborted***Exception:   0.10 sec"
seq 5000
echo "Memory access fault on engine.example.org"
exit 8
END
mock device_tests "$MOCKS" <<'END'
[[ $2 != *atomic* ]] || exit 134
echo "All tests passed in $2"
END
mock bench_gpu "$MOCKS" <<'END'
rows=("Reduce, 2^16/iterations:31" "grid.sync()/iterations:31" "heat/iterations:31")
[[ $1 == --seed=* ]] && shift
[[ $1 != --benchmark_list_tests ]] || { printf '%s\n' "${rows[@]}" && exit 0; }
row=$(printf '%s\n' "${rows[@]}" | grep -E "${2#*=}")
case $row in
Reduce*) fields='"label": "speed 1.5 0 ", "by suri": 2e-6, "by rocPRIM": 5e-6' ;;
grid*) fields='"error_occurred": true, "error_message": "left out: no cooperative launch"' ;;&
grid*) [[ $CASE != broken ]] || exit 134 ;;
heat*) fields='"label": "speed 2.5 0 ", "by suri": 1e-3, "by graph": 3e-3' ;;
esac
echo "{\"context\": {\"hardware\": \"a mock\"}, \"benchmarks\": [{\"name\": \"$row\", $fields}]}"
END

fail() {
    echo "case $CASE: $*"
    tail -n 60 "$scratch/output"
    exit 1
}

# run CASE STATUS
run() {
    local status=0
    export CASE=$1
    : >"$MOCKS/calls"
    "$checkout/dev" report-amd &>"$scratch/output" || status=$?
    ((status == $2)) || fail "the exit status is $status"
}

has() {
    grep -qE -- "$1" "${2:-$report}" || fail "nothing matches '$1'"
}

lacks() {
    ! grep -E -- "$1" "$report" || fail "the report matches '$1'"
}

run absent 1
has 'no AMD GPU' "$scratch/output"
[[ ! -e $report && ! -s $MOCKS/calls ]] || fail "it went on"

run working 0
has 'ARCHITECTURES=gfx1100 .* on 1$' "$MOCKS/calls"
has '^GPU: Radeon RX 7900 XTX, gfx1100, 96 compute units$'
has '^HIP version: 6.4.1'
has '^ok +Tests on the GPU .*: 1 passed, 0 failed, 1 skipped$'
has 'Reduce, 2\^16 .* rocPRIM .* 2.500 x speed'
has '^Left out: grid.sync\(\): no cooperative launch'
lacks 'FAILED|unfinished|file by file|5e81a1|Building a file'

run broken 1
has '^FAILED +Build of the tests'
has '^-I<suri>/include <home>/x: error: by <user>@<host>$'
has '^FAILED +Tests on the GPU .*: 1 passed, 1 failed, 1 skipped$'
has '^Memory access fault on <host>$'
has 'lines left out'
has 'All tests passed in \[#warp_test\]'
has '^FAILED grid.sync\(\): exit status 134'
has 'heat .* 3.000 x speed'
has '^ok +Tests of the compiler'
lacks "ada|engine|example.org|$scratch"

rm "$ROCM_PATH/include/rocprim/rocprim.hpp"
HIP_VISIBLE_DEVICES=0 run unbuilt 1
has 'ARCHITECTURES=gfx1036 .* on all$' "$MOCKS/calls"
has 'please install .*rocprim-dev'
has '^bench_gpu was not built'
