# shellcheck shell=bash
# Part of ./dev: the linters and formatters. Each check_* function is one verdict.

# The newest that both Debian 12 and Ubuntu 24.04 have. Other versions format differently.
clang_format=clang-format-19
clang_tidy=clang-tidy-19

# shellcheck disable=SC2034 # Read by test.sh too.
lint_packages=(git "$clang_format" "$clang_tidy" shellcheck catch2 libbenchmark-dev "${command_packages[@]:?}"
    "${page_packages[@]:?}" "${optional_packages[@]:?}")

# Sets `files` to the project's files that match the patterns, whether committed yet or not.
find_files() {
    local file
    files=()
    while IFS= read -rd '' file; do
        [[ ! -f $file ]] || files+=("$file")
    done < <(git ls-files -z --cached --others --exclude-standard -- "$@")
}

find_cpp_files() {
    find_files '*.hpp' '*.ipp' '*.cpp' '*.cu' '*.cuh' '*.hip'
}

# Installs the packages given and git, and enters the checkout.
prepare_linting() {
    install_packages git "$@" && cd "${root:?}" && git rev-parse --git-dir >/dev/null
}

check_format() {
    prepare_linting "$clang_format" || return
    find_cpp_files
    "$clang_format" --dry-run --Werror "${files[@]}"
}

# Checks whatever a CPU build compiles, and through that the headers.
check_tidy() {
    prepare_linting "${build_packages[@]:?}" "${lint_packages[@]}" || return
    cmake --preset cpu -B build/lint --log-level=WARNING -DSURI_BUILD_BENCHMARKS=ON \
        -DSURI_BUILD_PAGE=OFF >/dev/null || return
    sed -nE 's/^ *"file": "(.*)",?$/\1/p' build/lint/compile_commands.json | sort -u |
        xargs -d '\n' -n 1 -P "${jobs:?}" "$clang_tidy" -p build/lint --quiet --extra-arg=-fno-caret-diagnostics &&
        "$clang_tidy" --quiet tools/page/bridge/*.cpp -- --target=wasm32-wasi --sysroot=/usr -std=c++20 -Iinclude &&
        check_tidy_of_stand_in
}

check_tidy_of_stand_in() {
    can_run_hip_on_cpu || return 0
    install_packages "${hip_packages[@]:?}" "${hip_on_cpu_packages[@]:?}" || return
    find_files 'test/hip_on_cpu/*.cpp'
    printf '%s\n' "${files[@]}" | xargs -d '\n' -P "${jobs:?}" -I FILE "$clang_tidy" --quiet FILE -- -std=c++20 \
        -D__HIP_PLATFORM_AMD__ -Itest/hip_on_cpu -isystem /usr/lib/llvm-22/include -fno-caret-diagnostics
}

check_shell() {
    prepare_linting shellcheck || return
    find_files dev .ci/run '*.sh'
    shellcheck --external-sources "${files[@]}"
}

check_python() {
    prepare_linting || return
    find_files '*.py'
    ((${#files[@]} > 0)) || return 0
    install_python_linters || return
    ruff check --quiet "${files[@]}" && ruff format --quiet --diff --line-length 120 "${files[@]}" || return
    find_files '*.py' ':!:test/' ':!:*/test/*'
    mypy --strict --no-error-summary "${files[@]}"
}

# Runs a script of the page's package.json.
run_in_page() {
    prepare_linting nodejs npm && npm --prefix tools/page ci --prefer-offline --loglevel=error >&2 &&
        npm --prefix tools/page run --silent "$1"
}

# tsc, ESLint and Prettier.
check_page() {
    run_in_page lint
}

linters=(format tidy shell python page)

run_linters() {
    local linter failures=()
    for linter in "${linters[@]}"; do
        say "lint: $linter"
        "check_$linter" || failures+=("$linter")
    done
    if ((${#failures[@]} > 0)); then
        say "lint failed: ${failures[*]}"
        return 1
    fi
}

run_formatters() {
    prepare_linting "$clang_format"
    find_cpp_files
    "$clang_format" -i "${files[@]}"
    find_files '*.py'
    if ((${#files[@]} > 0)); then
        install_python_linters
        ruff format --quiet --line-length 120 "${files[@]}"
    fi
    run_in_page format
}
