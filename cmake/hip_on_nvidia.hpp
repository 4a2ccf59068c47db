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
