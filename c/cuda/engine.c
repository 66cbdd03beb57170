#include "cuda/engine.h"

#include "core/error.h"
#include "core/latch.h"
#include "core/place.h"
#include "cuda/graph.h"
#include "cuda/status.h"

#include <stdlib.h>

static const uint64_t no_stream = UINT64_MAX;

typedef struct engine {
  latch lock;
  cublasHandle_t handle;
  uint64_t stream_identity; /* what the handle is set to */
  bool scalars_on_device;
  bool unusual; /* whether anything below needs a look */

  engine_settings settings;
  atomic_bool has_math_mode; /* read without the lock */
  bool stale;                /* reset, but cuBLAS has not been told */
  /* A borrower may change the handle at any time, and must find it as it left it. */
  bool lent;
  cudaStream_t borrowers_stream;
  cublasPointerMode_t borrowers_mode;
} engine;

static cushim_status status_of(cublasStatus_t outcome, cudaStream_t stream) {
  return outcome == CUBLAS_STATUS_SUCCESS ? CUSHIM_SUCCESS : cublas_failure(outcome, stream);
}

cushim_status engine_create(void **created) {
  engine *fresh = calloc(1, sizeof *fresh);
  REQUIRE_MEMORY(fresh);
  const cublasStatus_t status = DESPITE_CAPTURE(cublasCreate(&fresh->handle));
  if (status != CUBLAS_STATUS_SUCCESS) {
    free(fresh);
    return cublas_failure(status, NULL);
  }
  *created = fresh;
  return CUSHIM_SUCCESS;
}

static cublasStatus_t set_modes(const engine *shared, const engine_settings *settings) {
  const cublasStatus_t status = cublasSetMathMode(shared->handle, settings->math_mode);
  return status != CUBLAS_STATUS_SUCCESS
             ? status
             : cublasSetAtomicsMode(shared->handle, settings->atomics_mode);
}

static void set_pointer_mode(engine *shared, bool on_device) {
  cublasSetPointerMode(shared->handle,
                       on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
  shared->scalars_on_device = on_device;
}

/* cuBLAS drops its workspace with every change of stream. */
static void set_stream(engine *shared, cudaStream_t stream, uint64_t identity) {
  const engine_settings *settings = &shared->settings;
  cublasSetStream(shared->handle, stream);
  if (settings->has_workspace && settings->workspace_stream == identity)
    cublasSetWorkspace(shared->handle, settings->workspace, settings->workspace_bytes);
  shared->stream_identity = identity;
}

static void drop_freed_workspace(engine *shared) {
  engine_settings *settings = &shared->settings;
  if (!settings->has_workspace || !settings->workspace) return;
  place found;
  if (!place_is_known(settings->workspace, TRUST_OWN, &found))
    found = place_of(settings->workspace);
  if (found.base &&
      (char *)settings->workspace - found.base + settings->workspace_bytes <= found.bytes)
    return;
  settings->has_workspace = false;
  shared->stream_identity = no_stream;
}

static void catch_up(engine *shared, const blas_target *target) {
  if (shared->stale) {
    set_modes(shared, &shared->settings);
    set_pointer_mode(shared, false);
    shared->stale = false;
  }
  drop_freed_workspace(shared);
  if (shared->lent) {
    cublasGetStream(shared->handle, &shared->borrowers_stream);
    cublasGetPointerMode(shared->handle, &shared->borrowers_mode);
    shared->scalars_on_device = shared->borrowers_mode == CUBLAS_POINTER_MODE_DEVICE;
    if (shared->borrowers_stream != target->stream) shared->stream_identity = no_stream;
  }
  shared->unusual = shared->lent || shared->settings.has_workspace;
}

bool engine_has_default_math(const blas_target *target) {
  return !((const engine *)target->engine)->has_math_mode;
}

cublasHandle_t engine_take(const blas_target *target) {
  engine *shared = target->engine;
  latch_take(&shared->lock);
  if (shared->unusual) catch_up(shared, target);
  if (shared->stream_identity != target->stream_identity)
    set_stream(shared, target->stream, target->stream_identity);
  if (shared->scalars_on_device != target->scalars_on_device)
    set_pointer_mode(shared, target->scalars_on_device);
  return shared->handle;
}

cushim_status engine_give_back(const blas_target *target, cublasStatus_t outcome) {
  engine *shared = target->engine;
  if (shared->lent) {
    if (shared->borrowers_stream != target->stream)
      set_stream(shared, shared->borrowers_stream, no_stream);
    set_pointer_mode(shared, shared->borrowers_mode == CUBLAS_POINTER_MODE_DEVICE);
  }
  latch_release(&shared->lock);
  return status_of(outcome, target->stream);
}

cushim_status engine_lend(const blas_target *target, cublasHandle_t *native) {
  engine *shared = target->engine;
  *native = engine_take(target);
  shared->lent = shared->unusual = true;
  latch_release(&shared->lock);
  return CUSHIM_SUCCESS;
}

cushim_status engine_configure(void *configured, const engine_settings *settings) {
  engine *shared = configured;
  TRY(check_emulation(settings->math_mode & CUSHIM_FP64_EMULATED_FIXEDPOINT_MATH));
  latch_take(&shared->lock);
  const cublasStatus_t status = set_modes(shared, settings);
  if (status == CUBLAS_STATUS_SUCCESS) {
    if (settings->has_workspace || shared->settings.has_workspace)
      shared->stream_identity = no_stream;
    shared->settings = *settings;
    shared->has_math_mode = settings->math_mode != CUSHIM_DEFAULT_MATH;
    shared->unusual = true;
  }
  latch_release(&shared->lock);
  return status_of(status, NULL);
}

void engine_reset(void *forgotten) {
  engine *shared = forgotten;
  latch_take(&shared->lock);
  shared->settings = (engine_settings){0};
  shared->stream_identity = no_stream;
  shared->has_math_mode = shared->lent = false;
  shared->stale = shared->unusual = true;
  latch_release(&shared->lock);
}
