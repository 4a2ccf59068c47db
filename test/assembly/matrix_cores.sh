#!/usr/bin/env bash
# Fails unless the example's product has matrix instructions for every architecture that hip_on_cpu/compile.py has left
# assembly of. It runs in the build's folder test/.
set -euo pipefail

for assembly in ../example/CMakeFiles/machine_learning.dir/machine_learning/layers.cpp.o.*.s; do
    for type in f16 bf16; do
        count=$(grep -cE "^\s+v_(mfma|wmma)_f32_16x16x16_?$type" "$assembly")
        echo "${assembly##*/}: $count matrix instructions for $type"
    done
done
