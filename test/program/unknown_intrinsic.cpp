// case: an instruction that the stand-in lacks is an error
// on: hip-on-cpu
// exit: non-zero
// output: undefined symbol: amdgcn.ds.permute

#include <hip/hip_runtime.h>

__global__ void scatter(int* values) {
    values[threadIdx.x] = __builtin_amdgcn_ds_permute(0, values[threadIdx.x]);
}

int main() {
    scatter<<<1, 1>>>(nullptr);
}
