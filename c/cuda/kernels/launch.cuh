#pragma once

#include "cuda/kernels/kernels.h"
#include "cuda/status.h"

#include <cuda_runtime.h>

// Lets a kernel take a large parameter's address without a copy. The oldest GPUs make the copy.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define IN_PLACE const __grid_constant__
#else
#define IN_PLACE const
#endif

struct launch_shape {
  int64_t blocks;
  dim3 threads;
  cudaStream_t stream;
  // Lets the launch overlap the end of the previous kernel, which saves about half a microsecond.
  // The kernel must then begin with wait_for_previous_kernel.
  bool early = false;
  size_t shared_bytes = 0;
  bool is_one_cluster = false;
};

inline launch_shape dependent_launch(const blas_target *target, int64_t blocks, dim3 threads,
                                     size_t shared_bytes = 0) {
  return {blocks, threads, target->stream, target->context->has_dependent_launch, shared_bytes};
}

inline __device__ void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

// Unlike <<<>>>, this returns the launch's own error and not one left by other code.
template <class... Parameters, class... Arguments>
cushim_status launch(void (*kernel)(Parameters...), launch_shape shape,
                     const Arguments &...arguments) {
  cudaLaunchAttribute attributes[2];
  unsigned count = 0;
  if (shape.early) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  if (shape.is_one_cluster) {
    attributes[count].id = cudaLaunchAttributeClusterDimension;
    attributes[count++].val.clusterDim = {static_cast<unsigned>(shape.blocks), 1, 1};
  }
  const cudaLaunchConfig_t config = {static_cast<unsigned>(shape.blocks),
                                     shape.threads,
                                     shape.shared_bytes,
                                     shape.stream,
                                     attributes,
                                     count};
  return cuda_status(cudaLaunchKernelEx(&config, kernel, arguments...));
}

inline __host__ __device__ int64_t divide_up(int64_t total, int64_t part) {
  return (total + part - 1) / part;
}
