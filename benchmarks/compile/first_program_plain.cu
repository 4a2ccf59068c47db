// The same program in plain CUDA.
#include <vector>

__global__ void saxpy(float a, float const* x, float* y, int count) {
    int const i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] += a * x[i];
}

int main() {
    int const count = 1 << 20;
    std::vector<float> const ones(count, 1.0F);
    std::vector<float> result(count);
    float* x = nullptr;
    float* y = nullptr;
    cudaMalloc(&x, count * sizeof(float));
    cudaMalloc(&y, count * sizeof(float));
    cudaMemcpy(x, ones.data(), count * sizeof(float), cudaMemcpyDefault);
    cudaMemcpy(y, ones.data(), count * sizeof(float), cudaMemcpyDefault);
    saxpy<<<count / 256, 256>>>(2.0F, x, y, count);
    cudaMemcpy(result.data(), y, count * sizeof(float), cudaMemcpyDefault);
    cudaFree(x);
    cudaFree(y);
}
