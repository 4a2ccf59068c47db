#!/usr/bin/env bash
# Usage: program.sh BINARY SOURCE CASE
# Runs one case that SOURCE declares, in the format given at the top of test/CMakeLists.txt.
set -euo pipefail

binary=$1 source=$2 name=$3

fail() {
    echo "FAILED: $*"
    exit 1
}

# Prints the values of the case's lines with the key $1.
declared() {
    awk -v start="// case: $name" -v key="// $1: " '
        /^\/\/ case:/ { inside = ($0 == start) }
        inside && index($0, key) == 1 { print substr($0, length(key) + 1) }' "$source"
}

# Whether a line of the output matches $1. A malformed expression must not pass for an absent one.
matches() {
    local result=0
    grep -aqE -- "$1" <<<"$output" || result=$?
    ((result < 2)) || fail "'$1' is not a regular expression"
    return "$result"
}

[[ $(declared case) == "$name" ]] || fail "$source must declare the case '$name' once"
read -ra environment <<<"$(declared env | tr '\n' ' ')"
read -ra arguments <<<"$(declared args | tr '\n' ' ')"

ulimit -c 0
status=0
output=$(env "${environment[@]}" "$binary" "${arguments[@]}" 2>&1) || status=$?
echo "$output"
((status != 77)) || exit 77
((status != 126 && status != 127)) || fail "$binary could not be started"

case $(declared exit) in
"" | zero) ((status == 0)) || fail "the exit status is $status, not zero" ;;
non-zero) ((status != 0)) || fail "the exit status is zero" ;;
trap) ((status == 128 + $(kill -l ILL))) || fail "the exit status is $status, not that of a trap" ;;
*) fail "'exit' must be zero, non-zero or trap" ;;
esac

while IFS= read -r pattern; do
    matches "$pattern" || fail "no line matches '$pattern'"
done < <(declared output)

while IFS= read -r pattern; do
    ! matches "$pattern" || fail "a line matches '$pattern'"
done < <(declared not-output)
