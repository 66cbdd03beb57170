/* The settings of a handle that only the BLAS library reads, and lending that library's handle. */
#ifndef CUSHIM_CORE_TUNING_H
#define CUSHIM_CORE_TUNING_H

#include "core/backend.h"
#include "core/latch.h"

/* Zeroed, it has the defaults. All threads share it. */
typedef struct tuning {
  atomic_bool changed; /* most handles never are, and pay only for reading this */
  atomic_bool lent;
  latch lock; /* over `settings` */
  engine_settings settings;
} tuning;

void tuning_reset(tuning *state, void *engine);

/* For a handle whose tuning has changed, after its stream or pointer mode has been set. */
cushim_status tuning_follow_stream(cushim_handle handle);
cushim_status tuning_follow_pointer_mode(cushim_handle handle);

/* cublasSetWorkspace, for front ends that know more of an array than its address. */
CUSHIM_API cushim_status cushim_core_set_workspace(cushim_handle handle, array workspace,
                                                   int64_t bytes);

#endif
