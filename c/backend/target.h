/* Where a BLAS call runs, as the back ends and their kernels see it. */
#ifndef CUSHIM_BACKEND_TARGET_H
#define CUSHIM_BACKEND_TARGET_H

#include "backend/result_address.h"

#include <cushim.h>
#include <stdalign.h>
#include <string.h>

/* A CUDA context. A device has several if other libraries make their own. */
typedef struct context {
  void *native;
  void *temporaries; /* the back end's pool, for `allocate_temporary` */
  int device;
  int multiprocessors;
  int compute_capability; /* such as 90, or 0 without kernels */
  int most_shared_bytes;  /* that one block can be granted */
  bool addresses_pageable_memory;
  bool managed_needs_idle_device; /* the host may not touch managed memory while a kernel runs */
  bool ended;                     /* it has been destroyed; see context.h */
  bool has_dependent_launch;      /* a kernel may start before the previous one has ended */
  bool has_clusters;              /* of blocks, which can wait for each other */
} context;

/* Room for any scalar argument, the five parameters of rotm included. */
typedef union scalar_value {
  alignas(16) char bytes[48];
  float singles[12];
  double doubles[6];
} scalar_value;

enum { SCALAR_BYTES = 16, MAX_SCALARS = 5, SCRATCH_BYTES = 1 << 16, MOST_SPLIT_GROUPS = 960 };

/* Device memory that belongs to one stream, whose order makes reuse safe. */
typedef struct stream_scratch {
  unsigned finished_blocks, finished_splits[MOST_SPLIT_GROUPS]; /* 0 between reductions */
  scalar_value scalars[MAX_SCALARS], reduced[MAX_REDUCTIONS];
  alignas(256) char area[SCRATCH_BYTES];
} stream_scratch;

/* How many elements after its address a BLAS vector starts. With a negative increment it starts at
 * the far end. */
static inline HOST_AND_DEVICE int64_t vector_start(int64_t n, int64_t inc) {
  return inc < 0 && n > 0 ? (1 - n) * inc : 0;
}

typedef struct blas_routine {
  const char *name;
  element_type type;
} blas_routine;

struct command;

typedef struct blas_target {
  const context *context;
  void *vendor_handle;
  cushim_stream stream;
  uint64_t stream_identity; /* differs for a new stream at an old address */
  stream_scratch *scratch;  /* only for reductions */
  element_type type;
  bool scalars_on_device;
  result_address result;
  /* For a reduction, this program turns its value into the result. For axpy or scal it is alpha. */
  const struct program *program;
  /* In a group, `defer` adds each command to this list, and nothing is launched. */
  struct deferred_list *deferred;
  cushim_status (*defer)(struct deferred_list *list, const struct command *job,
                         const struct program *code);
} blas_target;

#endif
