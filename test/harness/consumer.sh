#!/usr/bin/env bash
# Usage: consumer.sh CMAKE WAY SURI_BUILD_DIRECTORY [CMAKE_OPTION...]
# Builds and runs test/consumer, which gets Suri in one WAY: package, subdirectory or fetch.
set -euo pipefail

cmake=$1 way=$2 suri_build=$3
shift 3
consumer=$(dirname "$0")/../consumer
work=$suri_build/test/scratch/consumer-$way
rm -rf "$work"

if [[ $way == package ]]; then
    "$cmake" --install "$suri_build" --prefix "$work/installed" >/dev/null
    mv "$work/installed" "$work/moved"
    set -- "$@" -DCMAKE_PREFIX_PATH="$work/moved"
fi

"$cmake" -S "$consumer" -B "$work/build" -DWAY="$way" --no-warn-unused-cli "$@"
# A second run starts from the cache that the first one left.
"$cmake" "$work/build"
"$cmake" --build "$work/build" --parallel 1
env -u SURI_DEVICE "$work/build/app/app"
