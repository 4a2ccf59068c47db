#!/usr/bin/env bash
# Usage: spills.sh PATH...
# Fails if a kernel spills registers, by the lists that hip_on_cpu/compile.py left in those folders or beside those objects.
set -euo pipefail

for path in "$@"; do
    find "$path"* -name '*.kernels' -exec grep --with-filename . {} +
done | awk '
    $3 + $4 > 0 { print $3 " vector and " $4 " scalar spills: " $1; ++spilling }
    END { print spilling + 0 " of " NR " kernels spill"; exit spilling > 0 || NR == 0 }'
