#include "cuda/engine.h"

#include "core/error.h"
#include "cuda/status.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct engine {
  pthread_mutex_t lock;
  cublasHandle_t handle;
} engine;

cushim_status engine_create(void **created) {
  engine *fresh = malloc(sizeof *fresh);
  REQUIRE_MEMORY(fresh);
  const cublasStatus_t status = cublasCreate(&fresh->handle);
  if (status != CUBLAS_STATUS_SUCCESS) {
    free(fresh);
    return cublas_failure(status, NULL);
  }
  pthread_mutex_init(&fresh->lock, NULL);
  *created = fresh;
  return CUSHIM_SUCCESS;
}

cublasHandle_t engine_take(const blas_target *target) {
  engine *shared = target->engine;
  pthread_mutex_lock(&shared->lock);
  cublasSetStream(shared->handle, target->stream);
  cublasSetPointerMode(shared->handle, target->scalars_on_device ? CUBLAS_POINTER_MODE_DEVICE
                                                                 : CUBLAS_POINTER_MODE_HOST);
  return shared->handle;
}

cushim_status engine_give_back(const blas_target *target, cublasStatus_t outcome) {
  engine *shared = target->engine;
  pthread_mutex_unlock(&shared->lock);
  return outcome == CUBLAS_STATUS_SUCCESS ? CUSHIM_SUCCESS
                                          : cublas_failure(outcome, target->stream);
}
