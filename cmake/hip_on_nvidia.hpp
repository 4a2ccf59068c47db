#pragma once

// HIP 5's headers for the NVIDIA platform wrap the texture references that CUDA 12 removed. These declarations let
// the wrappers parse; nothing calls them, so nothing defines them.

#include <cuda_runtime_api.h>

struct textureReference;

template <class T, int dimensions, cudaTextureReadMode mode>
struct texture;

cudaError_t cudaBindTexture(...);
cudaError_t cudaBindTexture2D(...);
cudaError_t cudaBindTextureToArray(...);
cudaError_t cudaUnbindTexture(...);
cudaError_t cudaGetTextureAlignmentOffset(...);

// They also hide their graph calls from a host compiler.
#if !defined(__CUDACC__)
#include <hip/hip_runtime_api.h>

// NOLINTBEGIN(readability-identifier-naming): the names are HIP's.
#define hipStreamBeginCapture(...) hipCUDAErrorTohipError(cudaStreamBeginCapture(__VA_ARGS__))
#define hipStreamEndCapture(...) hipCUDAErrorTohipError(cudaStreamEndCapture(__VA_ARGS__))
#define hipStreamGetCaptureInfo(...) hipCUDAErrorTohipError(cudaStreamGetCaptureInfo(__VA_ARGS__))
#define hipGraphInstantiateWithFlags(...) hipCUDAErrorTohipError(cudaGraphInstantiateWithFlags(__VA_ARGS__))
#define hipGraphDestroy(...) hipCUDAErrorTohipError(cudaGraphDestroy(__VA_ARGS__))
#define hipGraphLaunch(...) hipCUDAErrorTohipError(cudaGraphLaunch(__VA_ARGS__))
#define hipGraphExecDestroy(...) hipCUDAErrorTohipError(cudaGraphExecDestroy(__VA_ARGS__))
// NOLINTEND(readability-identifier-naming)
#endif
