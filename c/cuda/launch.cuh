#pragma once

#include "cuda/status.h"

#include <cuda_runtime.h>

// Unlike <<<>>>, this returns the launch's own error and not one left by other code.
template <class... Parameters, class... Arguments>
cushim_status launch(void (*kernel)(Parameters...), int64_t blocks, int threads,
                     cudaStream_t stream, const Arguments &...arguments) {
  cudaLaunchConfig_t config = {};
  config.gridDim = static_cast<unsigned>(blocks);
  config.blockDim = threads;
  config.stream = stream;
  return cuda_status(cudaLaunchKernelEx(&config, kernel, arguments...));
}

inline __host__ __device__ int64_t divide_up(int64_t total, int64_t part) {
  return (total + part - 1) / part;
}
