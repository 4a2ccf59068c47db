# shellcheck shell=bash
# Part of ./dev: tests and times Suri on an AMD GPU, and writes one file that its owner can read and send.
# Each step runs whatever became of the one before, and the file is complete after each.

amd_work=${root:?}/build/amd-report
amd_report=$root/build/amd-report.txt
amd_verdicts=()
amd_failed=0

# Reads rocminfo's text, and prints a line for each GPU: its architecture, its compute units and its name.
parse_amd_gpus() {
    awk '
        function value() { sub(/^[^:]*: */, ""); sub(/ *$/, ""); return $0 }
        function finish() { if (type == "GPU") print architecture, units, name; type = architecture = name = "" }
        /^Agent [0-9]/ { finish() }
        /^ *Name:/ && architecture == "" { architecture = value() }
        /^ *Marketing Name:/ { name = value() }
        /^ *Device Type:/ { type = value() }
        /^ *Compute Unit:/ { units = value() + 0 }
        END { finish() }'
}

# Sets `amd_gpus` to those lines, or says why there are none.
find_amd_gpus() {
    local listing=
    if ! have rocminfo && [[ -e /dev/kfd ]]; then
        if have_own_rocm || ! install_packages rocminfo; then
            say "please install ROCm's rocminfo, which names the GPU"
            return 1
        fi
    fi
    ! have rocminfo || listing=$(timeout 60 rocminfo 2>&1) || true
    amd_gpus=$(parse_amd_gpus <<<"$listing")
    if [[ -n $amd_gpus ]]; then
        return 0
    elif [[ ! -e /dev/kfd ]]; then
        say "no AMD GPU was found: the amdgpu driver's /dev/kfd is missing. A container needs that and /dev/dri."
    elif [[ ! -w /dev/kfd ]]; then
        say "no AMD GPU can be used: join the group $(stat -c %G /dev/kfd), which owns /dev/kfd, and log in again."
    else
        say "no AMD GPU was found by rocminfo, which says: $(head -n 5 <<<"$listing")"
    fi
    return 1
}

# Sets `amd_architecture` to the largest GPU's, and hides those of other architectures, such as a processor's own
# graphics. Where the user has chosen GPUs, it is the first one's.
choose_amd_architecture() {
    if [[ -n ${ROCR_VISIBLE_DEVICES:-} ]]; then
        amd_architecture=${amd_gpus%% *}
    elif [[ ${HIP_VISIBLE_DEVICES:-} =~ ^[0-9]+ ]]; then
        amd_architecture=$(awk -v chosen="${BASH_REMATCH[0]}" 'NR == 1 || NR == chosen + 1 { found = $1 }
                                                               END { print found }' <<<"$amd_gpus")
    else
        amd_architecture=$(awk 'NR == 1 || $2 > most { most = $2; found = $1 } END { print found }' <<<"$amd_gpus")
        ROCR_VISIBLE_DEVICES=$(awk -v wanted="$amd_architecture" '$1 == wanted { print NR - 1 }' <<<"$amd_gpus" |
            paste -sd ,)
        export ROCR_VISIBLE_DEVICES
    fi
}

literal_pattern() {
    printf '%s\n' "$1" | sed 's/[][\\.*^$+?(){}|/]/\\&/g'
}

# Adds to `script` a command of sed that replaces the text $1 by $2, where it is not part of a longer word.
add_replacement() {
    ((${#1} > 1)) || return 0
    local text
    text=$(literal_pattern "$1")
    # Twice, since one match takes the character that would open the next.
    script+=$(printf 's/(^|[^[:alnum:]])%s($|[^[:alnum:]])/\\1%s\\2/g;' "$text" "$2" "$text" "$2")
}

# Copies its input without colours, and without what names the user or the machine.
anonymise() {
    local script='s/\x1b\[[0-9;]*[A-Za-z]//g;' path name
    # A path may follow an option such as -I.
    for path in "$root" "$(realpath -m "${HOME:-/}")" "${HOME:-/}"; do
        [[ $path != / ]] || continue
        name='<home>'
        [[ $path != "$root" ]] || name='<suri>'
        script+="s/$(literal_pattern "${path%/}")/$name/g;"
    done
    name=$(uname -n)
    add_replacement "$name" '<host>'
    add_replacement "${name%%.*}" '<host>'
    for name in "$(id -un 2>/dev/null)" "${USER:-}" "${SUDO_USER:-}"; do
        [[ $name == root ]] || add_replacement "$name" '<user>'
    done
    LC_ALL=C sed -E "$script"
}

# Drops the lines of progress and of passed tests, and the middle of what is still very long.
shorten() {
    awk -v kept=600 '
        /^\[[0-9]+\/[0-9]+\] / || /^ *Start +[0-9]+: / || /Test +#[0-9]+: .* Passed +[0-9.]+ sec$/ { next }
        ++count <= kept { print substr($0, 1, 600); next }
        { last[count % kept] = substr($0, 1, 600) }
        END {
            if (count > 2 * kept) print "[" count - 2 * kept " lines left out]"
            for (i = count > 2 * kept ? count - kept + 1 : kept + 1; i <= count; ++i) print last[i % kept]
        }'
}

write_amd_report() {
    {
        printf 'Suri on %s, by ./dev report-amd\n\n' "$amd_architecture"
        printf '%s\n' "${amd_verdicts[@]}"
        cat "$amd_work/sections"
    } >"$amd_report"
}

# The counts of the verdicts in CTest's output, if its input is that.
count_tests() {
    awk '/^ *[0-9]+\/[0-9]+ Test +#[0-9]+: / { ++all; passed += / Passed +[0-9.]+ sec$/; skipped += /\*\*\*Skipped / }
         END { if (all) printf ": %d passed, %d failed, %d skipped", passed, all - passed - skipped, skipped }'
}

# amd_step TITLE COMMAND... adds the command's verdict and output to the report, and gives its status.
amd_step() {
    local title=$1 log=$amd_work/step.log status=0 verdict=ok
    shift
    say "$title"
    amd_verdicts+=("unfinished  $title")
    write_amd_report
    SECONDS=0
    "$@" 2>&1 | tee "$log" >&2 || status=$?
    ((status == 0)) || verdict=FAILED amd_failed=1
    amd_verdicts[-1]=$(printf '%-11s %s (%d s)%s' "$verdict" "$title" "$SECONDS" "$(count_tests <"$log")")
    {
        printf '\n==== %s\n\n' "$title"
        anonymise <"$log" | shorten
    } >>"$amd_work/sections"
    write_amd_report
    return "$status"
}

# In groups, since apt installs nothing if it lacks one package.
install_for_amd() {
    local status=0
    install_packages "${build_packages[@]:?}" catch2 python3 || status=1
    install_packages "${hip_packages[@]:?}" || status=1
    install_packages libbenchmark-dev || status=1
    if ! have_own_rocm; then
        install_packages librocprim-dev || status=1
    elif [[ ! -f $(rocm_root)/include/rocprim/rocprim.hpp ]]; then
        say "please install your ROCm's rocprim-dev or rocprim-devel: without it the algorithms are not timed"
        status=1
    fi
    return "$status"
}

rocm_root() {
    dirname "$(dirname "$(realpath "$(command -v hipcc)")")"
}

describe_amd_machine() {
    local changed=
    [[ -z $(git -C "$root" status --porcelain --untracked-files=no 2>/dev/null) ]] || changed=", with changes"
    echo "Commit: $(git -C "$root" rev-parse HEAD 2>/dev/null || echo unknown)$changed"
    echo "Date: $(date -u +%F)"
    sed -E 's/^(\S+) (\S+) (.*)/GPU: \3, \1, \2 compute units/' <<<"$amd_gpus"
    echo "CPU: $(sed -n 's/^model name\s*: //p;T;q' /proc/cpuinfo), $(nproc) threads"
    echo "System: $(sed -n 's/^PRETTY_NAME=//p' /etc/os-release | tr -d '"'), Linux $(uname -r)"
    echo "amdgpu: $(cat /sys/module/amdgpu/version 2>/dev/null || echo "no version of its own")"
    echo "ROCm: $(cat "$(rocm_root)/.info/version" 2>/dev/null || echo "no version file")"
    echo "rocPRIM: $(sed -n 's/^#define ROCPRIM_VERSION //p' "$(rocm_root)/include/rocprim/rocprim_version.hpp")"
    env | grep -E '^(HSA_(OVERRIDE_GFX_VERSION|XNACK|COOP_CU_COUNT|ENABLE_SDMA)|(HIP|ROCR)_VISIBLE_DEVICES)=' |
        sed -E 's/GPU-[0-9a-f]+/<uuid>/g'
    cmake --version | sed -n 1p
    "${CXX:-c++}" --version | sed -n 1p
    hipcc --version
}

# Builds the target $2 in the folder $1, as far as it builds. Further arguments go to CMake.
build_for_amd() {
    local directory=$amd_work/$1 target=$2
    shift 2
    # An old program must not stand in for one that no longer builds.
    rm -rf "${directory:?}/bin"
    cmake --fresh -S "$root" -B "$directory" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DSURI_BACKEND=hip -DCMAKE_HIP_ARCHITECTURES="$amd_architecture" -DSURI_BUILD_COMMAND=OFF \
        -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF "$@" &&
        cmake --build "$directory" --target "$target" --parallel "${jobs:?}" -- -k 0
}

run_amd_tests() {
    ctest --test-dir "$amd_work/tests" --output-on-failure --no-tests=error "$@"
}

# The device tests are one process, so a fault or a hang hides all that follow.
run_device_tests_by_file() {
    local file name status=0
    for file in "$root"/test/device/*.cpp; do
        name=$(basename "$file" .cpp)
        grep -q TEST_CASE "$file" || continue
        echo "-- $name"
        SURI_DEVICE=hip timeout --verbose --kill-after=10 120 "$amd_work/tests/bin/device_tests" \
            --filenames-as-tags "[#$name]~[.]" || status=1
    done
    return "$status"
}

run_amd_benchmarks() {
    [[ -x $amd_work/benchmarks/bin/bench_gpu ]] || { echo "bench_gpu was not built" && return 1; }
    python3 "$root/benchmarks/report.py" "$amd_work/benchmarks/bin" --only gpu --verbose --row-limit 180
}

report_amd() {
    # ROCm's own packages leave its programs off the PATH.
    if [[ -n ${ROCM_PATH:-} ]]; then
        PATH=$ROCM_PATH/bin:$PATH
    else
        PATH=$PATH:/opt/rocm/bin
    fi
    find_amd_gpus || return
    choose_amd_architecture
    mkdir -p "$amd_work"
    : >"$amd_work/sections"

    amd_step "Packages" install_for_amd || true
    amd_step "Versions" describe_amd_machine || true
    amd_step "Build of the tests" build_for_amd tests all -DSURI_BUILD_TESTS=ON || true
    if ! amd_step "Tests on the GPU" run_amd_tests --label-regex run &&
        grep -aqE 'Test +#[0-9]+: device/hip .*\*\*\*(Exception|Timeout)' "$amd_work/step.log"; then
        amd_step "Device tests, file by file" run_device_tests_by_file || true
    fi
    amd_step "Build of the benchmarks" build_for_amd benchmarks bench_gpu -DSURI_BUILD_TESTS=OFF \
        -DSURI_BUILD_BENCHMARKS=ON || true
    amd_step "Benchmarks" run_amd_benchmarks || true
    amd_step "Tests of the compiler" run_amd_tests --label-exclude run --parallel "$jobs" || true

    printf '%s\n' "" "${amd_verdicts[@]}" ""
    echo "Please read $amd_report and send it to Suri's maintainers, failures and all. Nothing has been sent."
    return "$amd_failed"
}
