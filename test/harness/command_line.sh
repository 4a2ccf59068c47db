#!/usr/bin/env bash
# Usage: command_line.sh BINARY COMPILER [ARGUMENT...]
# Passes if the command builds BINARY without a word, and BINARY then runs on the best device there is.
set -euo pipefail

binary=$1
shift

if ! output=$("$@" -o "$binary" 2>&1) || [[ $output =~ [^[:space:]] ]]; then
    echo "$output"
    echo "FAILED: this must build in silence: $*"
    exit 1
fi
env -u SURI_DEVICE "$binary"
