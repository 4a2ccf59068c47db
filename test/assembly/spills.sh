#!/usr/bin/env bash
# Fails if a kernel of the examples or the algorithms spills registers, by the lists that hip_on_cpu/compile.py has left.
# Those named in `lenient` may spill scalar ones, which go to a vector register's lanes and not to memory.
# It runs in the build's folder test/.
set -euo pipefail

{
    grep -r --include='*.kernels' . ../example
    grep -rE --include='*.kernels' '^_ZN4suri9gpuKernelINS_6detail[0-9]+(Reduce|Scan|CopyIf|Transform|Histogram|Partition|Segmented|Radix|Merge|Sort)' .
} | awk -v lenient='Partition|SegmentedReduce|ReduceByKey|RadixSort|StepInOneLaunch|Softmax' '
    $3 > 0 || ($4 > 0 && $1 !~ lenient) { print $3 " vector and " $4 " scalar spills: " $1; ++spilling }
    END { print spilling + 0 " of " NR " kernels spill"; exit spilling > 0 }'
