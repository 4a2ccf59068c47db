# shellcheck shell=bash
# Part of ./dev: finds the tools, and installs those that are missing. Package names are Debian's and Ubuntu's.

# shellcheck disable=SC2034 # Read by the other parts.
build_packages=(g++ cmake ninja-build libboost-context-dev zlib1g-dev)
# shellcheck disable=SC2034
hip_packages=(hipcc libamdhip64-dev rocm-device-libs)
# shellcheck disable=SC2034
hip_on_cpu_packages=(clang-22 clang-tools-22 lld-22 llvm-22-dev)
# shellcheck disable=SC2034
command_packages=(libcli11-dev nlohmann-json3-dev libfmt-dev llvm-19 clang-tools-19)
# shellcheck disable=SC2034
page_packages=(nodejs npm clang-19 lld-19 wasi-libc libc++-19-dev-wasm32 libc++abi-19-dev-wasm32
    libclang-rt-19-dev-wasm32)
# shellcheck disable=SC2034 # Without them parts of the project are left out.
optional_packages=(opencl-c-headers libopenmpi-dev openmpi-bin libdlpack-dev pybind11-dev python3-dev python3-numpy)

have() {
    command -v "$1" >/dev/null
}

have_header() {
    have g++ && g++ -E -x c++ - <<<"#if !__has_include(<$1>)"$'\n#error\n#endif' &>/dev/null
}

have_nvcc() {
    have "${CUDACXX:-nvcc}" || [[ -x ${CUDAToolkit_ROOT:-${CUDA_PATH:-/usr/local/cuda}}/bin/nvcc ]]
}

# A ROCm that did not come from the distribution, whose packages must not be mixed with it.
have_own_rocm() {
    [[ -x ${ROCM_PATH:-}/bin/hipcc && -n ${ROCM_PATH:-} ]] || have_deb rocm-core ||
        { have hipcc && [[ $(realpath "$(command -v hipcc)") != /usr/bin/* ]]; }
}

have_deb() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Whether what the package provides is here, from whatever source.
have_package() {
    case $1 in
    ninja-build) have ninja ;;
    libboost-context-dev) have_deb "$1" || { have g++ && [[ $(g++ -print-file-name=libboost_context.so) == /* ]]; } ;;
    libbenchmark-dev) have_header benchmark/benchmark.h ;;
    zlib1g-dev) have_header zlib.h ;;
    catch2) have_header catch2/catch.hpp || have_header catch2/catch_test_macros.hpp ;;
    hipcc | libamdhip64-dev | rocm-device-libs) have_own_rocm || have_deb "$1" ;;
    nodejs) have node ;;
    llvm-19) have llc-19 ;;
    clang-tools-*) have "clang-offload-bundler-${1##*-}" ;;
    openmpi-bin) have mpiexec ;;
    lib* | *-dev | *-headers | *-icd | *-libopencl1 | wasi-libc | python3-*) have_deb "$1" ;;
    *) have "$1" ;;
    esac
}

install_packages() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package in "$@"; do
        [[ " ${missing[*]} " == *" $package "* ]] || have_package "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ! have apt-get || { ((EUID != 0)) && ! have sudo; }; then
        say "please install these, or their equivalents: ${missing[*]}"
        return 1
    fi
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "installing with apt: ${missing[*]}"
    # One unreachable third-party source fails the update, though the packages may well be had.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
}

# Ubuntu has Chromium only as a snap, which a container cannot run. Without a browser the page's test is a skip.
install_browser() {
    if [[ -z ${SURI_CHROMIUM:-} ]] && ! have chromium-browser && ! have google-chrome; then
        install_packages chromium || say "no Chromium was found, so the page is built and not driven"
    fi
}

# A partial CUDA Toolkit may lack cuobjdump. Without it the test of `suri kernels` on CUDA binaries is a skip.
install_cuobjdump() {
    local tools=${root:?}/build/cuobjdump
    PATH=$PATH:$tools/bin
    if have_nvcc && ! have cuobjdump && have micromamba; then
        say "installing with micromamba into build/cuobjdump: cuda-cuobjdump"
        micromamba create --quiet --yes --prefix "$tools" --channel conda-forge cuda-cuobjdump cuda-nvdisasm >&2 || true
    fi
}

# The preset hip-on-cpu is made for Debian 12's HIP and Clang 22, and for device libraries that only conda-forge has.
can_run_hip_on_cpu() {
    have micromamba && ! have_own_rocm && [[ $(uname -m) == x86_64 ]] &&
        grep -qsx VERSION_CODENAME=bookworm /etc/os-release
}

install_device_libraries() {
    local tools=${root:?}/build/rocm-device-libs
    [[ ! -d $tools/lib/amdgcn/bitcode ]] || return 0
    say "installing with micromamba into build/rocm-device-libs: rocm-device-libs"
    micromamba create --quiet --yes --no-deps --prefix "$tools" --channel conda-forge rocm-device-libs=6.4.3 >&2
}

# Debian 12 and Ubuntu 24.04 have no ruff, so both Python linters go to build/tools, from conda-forge or PyPI.
install_python_linters() {
    local tools=${root:?}/build/tools
    PATH=$PATH:$tools/bin
    if have ruff && have mypy; then
        return
    fi
    rm -rf "$tools"
    if have micromamba; then
        say "installing with micromamba into build/tools: ruff mypy"
        micromamba create --quiet --yes --prefix "$tools" --channel conda-forge ruff mypy >&2
    else
        install_packages python3 || return
        python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv || return
        say "installing with pip into build/tools: ruff mypy"
        python3 -m venv "$tools" && "$tools/bin/pip" install --quiet ruff mypy >&2
    fi
}
