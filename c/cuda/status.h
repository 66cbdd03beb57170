/* Turns CUDA's and cuBLAS's statuses into cushim's, with a message. */
#ifndef CUSHIM_CUDA_STATUS_H
#define CUSHIM_CUDA_STATUS_H

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cushim.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

cushim_status cuda_failure(cudaError_t error);
cushim_status cublas_failure(cublasStatus_t error, cudaStream_t stream);

int cuda_foreign_error(bool forget);
const char *cuda_error_text(int code, bool as_name);

static inline cushim_status cuda_status(cudaError_t error) {
  return error == cudaSuccess ? CUSHIM_SUCCESS : cuda_failure(error);
}

#ifdef __cplusplus
}
#endif

#define TRY_CUDA(expression) TRY(cuda_status((cudaError_t)(expression)))

#endif
