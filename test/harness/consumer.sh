#!/usr/bin/env bash
# Usage: consumer.sh CMAKE COMPILER WAY SURI_BUILD_DIRECTORY [CMAKE_OPTION...]
# Builds and runs a copy of test/consumer outside the checkout. It gets Suri in one WAY: package (installed, then
# moved), archive (CPack's), pkg-config, subdirectory, or fetch (from a git URL).
set -euo pipefail

cmake=$1 compiler=$2 way=$3 suri_build=$4
shift 4
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/moved prefix"
cp -r "$checkout/test/consumer" "$work"
unset SURI_DEVICE

install_and_move() {
    "$cmake" --install "$suri_build" --prefix "$work/installed" >/dev/null
    mv "$work/installed" "$prefix"
}

unpack_archive() {
    "$(dirname "$cmake")/cpack" --config "$suri_build/CPackConfig.cmake" -B "$work/packed" >/dev/null
    mkdir "$prefix"
    tar -xf "$work"/packed/suri-*.tar.gz -C "$prefix" --strip-components=1
}

# The files as they are now, whether committed or not.
make_repository() {
    mkdir "$work/suri"
    cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,include,src} "$work/suri"
    git -C "$work/suri" init --quiet --initial-branch=main
    git -C "$work/suri" add .
    git -C "$work/suri" -c user.name=test -c user.email=test -c commit.gpgsign=false commit --quiet --message=Suri
}

# Whatever the build has, the installed copy must have too.
check_command() {
    [[ -x $suri_build/bin/suri ]] || return 0
    "$prefix/bin/suri" devices --test
    [[ -f $suri_build/page/index.html ]] || return 0
    "$prefix/bin/suri" view -o "$work/page.html"
    grep -q 'id="suri-data"' "$work/page.html"
}

build_with_cmake() {
    "$cmake" -S "$work/consumer" -B "$work/build" -DWAY="$way" -DCMAKE_CXX_COMPILER="$compiler" --no-warn-unused-cli "$@"
    # A second run starts from the cache that the first one left.
    "$cmake" "$work/build"
    "$cmake" --build "$work/build" --parallel 1
    "$work/build/app/app"
}

build_with_pkg_config() {
    local flags
    # Without -r, read undoes pkg-config's escaping of spaces.
    # shellcheck disable=SC2162
    read -a flags < <(PKG_CONFIG_PATH="$prefix/share/pkgconfig" pkg-config --cflags --libs suri)
    cd "$work/consumer"
    "$compiler" -std=c++20 -Ikernels app/main.cpp kernels/twice.cpp "${flags[@]}" -o "$work/app"
    "$work/app"
}

case $way in
package)
    install_and_move
    build_with_cmake -DCMAKE_PREFIX_PATH="$prefix" "$@"
    check_command
    ;;
archive)
    unpack_archive
    build_with_cmake -DCMAKE_PREFIX_PATH="$prefix" "$@"
    check_command
    ;;
pkg-config)
    command -v pkg-config >/dev/null || exit 77
    install_and_move
    build_with_pkg_config
    ;;
fetch)
    make_repository
    build_with_cmake -DSURI_SOURCE="file://$work/suri" "$@"
    ;;
subdirectory) build_with_cmake -DSURI_SOURCE="$checkout" "$@" ;;
*) exit 2 ;;
esac
