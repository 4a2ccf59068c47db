# shellcheck shell=bash
# Part of ./dev: runs the linters and presets, each whatever became of the one before, and sums them up.

total_passed=0 total_failed=0 total_skipped=0
summary=()

# record NAME PASSED FAILED SKIPPED [REMARK], for the step that began when SECONDS was last reset.
record() {
    total_passed=$((total_passed + $2))
    total_failed=$((total_failed + $3))
    total_skipped=$((total_skipped + $4))
    summary+=("$(printf '%-12s %6d %6d %7d %7d%s' "$1" "$2" "$3" "$4" "$SECONDS" "${5:+  $5}")")
}

# The linters run beside the presets, in the time that those leave idle.
start_lint() {
    mkdir -p build
    (
        renice -n 19 -p "$BASHPID" >/dev/null || true
        run_linters
    ) &>build/lint.log &
    lint_job=$!
}

finish_lint() {
    local status=0 failures=()
    wait "$lint_job" || status=$?
    cat build/lint.log
    read -ra failures <<<"$(sed -n 's/^dev: lint failed: //p' build/lint.log)"
    ((status == 0 || ${#failures[@]} > 0)) || failures=(unfinished)
    # shellcheck disable=SC2154 # It is lint.sh's.
    record lint $((${#linters[@]} - ${#failures[@]})) "${#failures[@]}" 0 "${failures[*]}"
}

# Counts the verdicts in CTest's output, which is in the file $2; $3 is its exit status.
record_ctest() {
    local verdict='^ *[0-9]+/[0-9]+ Test +#[0-9]+: ' all passed skipped failed remark=
    all=$(grep -acE "$verdict" "$2" || true)
    passed=$(grep -acE "$verdict.* Passed +[0-9.]+ sec$" "$2" || true)
    skipped=$(grep -acE "$verdict.*\*\*\*Skipped +[0-9.]+ sec$" "$2" || true)
    failed=$((all - passed - skipped))
    if (($3 != 0 && failed == 0)); then
        failed=1 remark="ctest failed"
    elif ((skipped > 0)); then
        remark="compiled, but no device here runs the skipped tests"
    fi
    record "$1" "$passed" "$failed" "$skipped" "$remark"
}

# Adds what a step needs to `packages`.
add_packages_of() {
    packages+=("${build_packages[@]:?}" catch2 python3 "${optional_packages[@]:?}")
    case $1 in
    lint) packages+=("${lint_packages[@]:?}") ;;
    cpu) packages+=("${command_packages[@]:?}" "${page_packages[@]:?}" git pkg-config clang-tools-19) ;;&
    cpu | clang | asan | tsan) packages+=(ocl-icd-libopencl1 pocl-opencl-icd) ;;&
    clang | asan) packages+=(clang-19 libclang-rt-19-dev llvm-19) ;;
    cuda | hip) packages+=("${command_packages[@]}") ;;&
    hip) have_own_rocm || packages+=(librocprim-dev) ;;&
    hip | hip-nvidia) packages+=("${hip_packages[@]:?}") ;;
    hip-on-cpu) ! can_run_hip_on_cpu || packages+=("${hip_packages[@]}" "${hip_on_cpu_packages[@]:?}") ;;
    esac
}

test_preset() {
    local preset=$1 status=0 packages=() targets=(all)
    add_packages_of "$preset"
    # Named, so that a page that was left out is a failure.
    [[ $preset != cpu ]] || targets+=(suri_page)

    say "preset: $preset"
    if [[ $preset == cuda ]] && ! have_nvcc; then
        record cuda 0 0 1 "left out: no CUDA Toolkit was found"
    elif [[ $preset == hip-on-cpu ]] && ! can_run_hip_on_cpu; then
        record hip-on-cpu 0 0 1 "left out: it needs Debian 12 on x86-64, its own HIP, and micromamba"
    elif ! install_packages "${packages[@]}" || { [[ $preset == hip-on-cpu ]] && ! install_device_libraries; }; then
        record "$preset" 0 1 0 "packages are missing"
    elif ! cmake --preset "$preset" --log-level=WARNING; then
        record "$preset" 0 1 0 "does not configure"
    elif ! cmake --build --preset "$preset" --parallel "${jobs:?}" --target "${targets[@]}" -- -k 0; then
        record "$preset" 0 1 0 "does not build"
    else
        ctest --preset "$preset" --parallel "$jobs" | tee "build/$preset/ctest.log" || status=$?
        record_ctest "$preset" "build/$preset/ctest.log" "$status"
    fi
}

run_tests() {
    if (($# == 0)); then
        set -- lint cpu cuda hip hip-on-cpu asan tsan
    fi
    cd "${root:?}" || return
    local step packages=()
    # One call to apt is much quicker than one for each step. If it fails, each step tries again and reports it.
    for step in "$@"; do
        add_packages_of "$step"
    done
    install_packages "${packages[@]}" || true
    [[ " $* " != *" cpu "* ]] || install_browser
    [[ " $* " != *" cuda "* ]] || install_cuobjdump

    local lint_job=
    [[ " $* " != *" lint "* ]] || start_lint
    for step in "$@"; do
        SECONDS=0
        [[ $step == lint ]] || test_preset "$step"
    done
    SECONDS=0
    [[ -z $lint_job ]] || finish_lint

    printf '\n%-12s %6s %6s %7s %7s\n' "" passed failed skipped seconds
    printf '%s\n' "${summary[@]}" ""
    echo "$total_passed passed, $total_failed failed, $total_skipped skipped"
    ((total_failed == 0))
}
