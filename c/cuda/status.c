#include "cuda/status.h"

#include "core/error.h"

/* These poison the context, and every later call returns them. */
static bool is_sticky(cudaError_t error) {
  return error == cudaErrorIllegalAddress || error == cudaErrorLaunchTimeout ||
         error == cudaErrorAssert || error == cudaErrorECCUncorrectable ||
         (error >= cudaErrorHardwareStackError && error <= cudaErrorLaunchFailure);
}

cushim_status cuda_failure(cudaError_t error) {
  cudaGetLastError(); /* so that the program's own next check does not find it */
  if (error == cudaErrorNotReady) return CUSHIM_NOT_READY;
  call_set_runtime_error(error);
  REQUIRE_OR(CUSHIM_DEVICE_ERROR, !is_sticky(error),
             "the device reports %s (%s). It came from earlier work, not from this call, and only "
             "a restart of the program clears it; compute-sanitizer can find the kernel",
             cudaGetErrorName(error), cudaGetErrorString(error));
  return FAIL(error == cudaErrorMemoryAllocation ? CUSHIM_OUT_OF_MEMORY : CUSHIM_DEVICE_ERROR,
              "CUDA reports %s (%s)", cudaGetErrorName(error), cudaGetErrorString(error));
}

cushim_status cublas_failure(cublasStatus_t error, cudaStream_t stream) {
  /* cuBLAS hides the runtime's error, which says more. This query is legal under capture too. */
  enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cudaError_t cause = cudaStreamIsCapturing(stream, &capture);
  if (cause == cudaSuccess && capture == cudaStreamCaptureStatusNone)
    cause = cudaStreamQuery(stream);
  if (is_sticky(cause)) return cuda_failure(cause);
  cudaGetLastError();
  const cushim_status status = error == CUBLAS_STATUS_ALLOC_FAILED    ? CUSHIM_OUT_OF_MEMORY
                               : error == CUBLAS_STATUS_INVALID_VALUE ? CUSHIM_INVALID_VALUE
                               : error == CUBLAS_STATUS_NOT_SUPPORTED ? CUSHIM_NOT_SUPPORTED
                               : error == CUBLAS_STATUS_ARCH_MISMATCH ? CUSHIM_NOT_SUPPORTED
                                                                      : CUSHIM_DEVICE_ERROR;
  return FAIL(status, "cuBLAS reports %s (%s)", cublasGetStatusName(error),
              cublasGetStatusString(error));
}
