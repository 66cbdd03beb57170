#include "cuda/engine.h"

#include "core/error.h"
#include "core/latch.h"
#include "cuda/status.h"

#include <stdlib.h>

typedef struct engine {
  latch lock;
  cublasHandle_t handle;
  uint64_t stream_identity; /* what the handle is set to */
  bool scalars_on_device;
} engine;

cushim_status engine_create(void **created) {
  engine *fresh = calloc(1, sizeof *fresh);
  REQUIRE_MEMORY(fresh);
  const cublasStatus_t status = cublasCreate(&fresh->handle);
  if (status != CUBLAS_STATUS_SUCCESS) {
    free(fresh);
    return cublas_failure(status, NULL);
  }
  *created = fresh;
  return CUSHIM_SUCCESS;
}

cublasHandle_t engine_take(const blas_target *target) {
  engine *shared = target->engine;
  latch_take(&shared->lock);
  if (shared->stream_identity != target->stream_identity)
    cublasSetStream(shared->handle, target->stream);
  if (shared->scalars_on_device != target->scalars_on_device)
    cublasSetPointerMode(shared->handle, target->scalars_on_device ? CUBLAS_POINTER_MODE_DEVICE
                                                                   : CUBLAS_POINTER_MODE_HOST);
  shared->stream_identity = target->stream_identity;
  shared->scalars_on_device = target->scalars_on_device;
  return shared->handle;
}

cushim_status engine_give_back(const blas_target *target, cublasStatus_t outcome) {
  engine *shared = target->engine;
  latch_release(&shared->lock);
  return outcome == CUBLAS_STATUS_SUCCESS ? CUSHIM_SUCCESS
                                          : cublas_failure(outcome, target->stream);
}
