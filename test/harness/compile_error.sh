#!/usr/bin/env bash
# Usage: compile_error.sh SOURCE COMPILER [FLAG...]
# Passes if SOURCE fails to compile with exactly one error, which holds the text of its `// error:` line.
set -euo pipefail

source=$1
shift

fail() {
    echo "FAILED: $*"
    exit 1
}

expected=$(sed -n 's|^// error: ||p' "$source")
[[ -n $expected && $expected != *$'\n'* ]] || fail "$source must have one line '// error: TEXT'"

status=0
output=$(LC_ALL=C "$@" "$source" 2>&1) || status=$?
echo "$output"
((status != 0)) || fail "it compiles"

mapfile -t errors < <(grep -E '^[^ ].*: (fatal |catastrophic )?error( #[-0-9D]+)?:' <<<"$output")
((${#errors[@]} == 1)) || fail "there are ${#errors[@]} errors, not one"
[[ ${errors[0]} == *"$expected"* ]] || fail "the error does not say '$expected'"
