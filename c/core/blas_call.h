/* The steps of a BLAS call. The generated code for each family calls them in this order:
 * blas_open, the checks, the use_ functions, blas_order, the back end, blas_close. */
#ifndef CUSHIM_CORE_BLAS_CALL_H
#define CUSHIM_CORE_BLAS_CALL_H

#include "core/error.h"
#include "core/operand.h"
#include "core/startup.h"
#include "core/stream.h"

typedef enum usage {
  READ = 1,
  WRITE = 2,
  UPDATE = READ | WRITE,
  MAY_COINCIDE = 4 /* with another such operand, element for element */
} usage;

enum { MAX_OPERANDS = 4 };

typedef struct array_use {
  operand checked;
  usage usage;
  int64_t step;
} array_use;

typedef struct scalar_use {
  scalar_value local; /* aligned, as cuBLAS needs and Fortran does not promise */
  array *argument;    /* redirected to wherever the back end should look */
  void *address;
  int64_t bytes, alignment;
  usage usage;
  bool on_host;
  operand checked;
} scalar_use;

typedef struct blas_call {
  blas_target target;
  stream *queue;
  void *previous_context;
  cushim_pointer_mode mode;
  bool ordered, must_finish;
  int array_count, scalar_count;
  array_use arrays[MAX_OPERANDS];
  scalar_use scalars[MAX_SCALARS];
  scalar_use result; /* of a reduction; `address` is NULL without one */
} blas_call;

/* A NULL handle means the thread's own. blas_close must follow, whatever this returns. */
cushim_status blas_open(blas_call *call, const blas_routine *routine, const cushim_handle *handle);
cushim_status blas_order(blas_call *call);
cushim_status blas_close(blas_call *call, cushim_status status);

/* ---- Arrays and options (blas_array.c) ---- */

cushim_status check_operation(const char *name, cushim_operation operation);

/* Both leave the address and step as BLAS wants them, with any section resolved. */
cushim_status use_vector(blas_call *call, const char *name, array *x, const char *inc_name,
                         int64_t *inc, int64_t n, usage how);
cushim_status use_matrix(blas_call *call, const char *name, array *a, const char *ld_name,
                         int64_t *ld, int64_t rows, int64_t cols, usage how);

/* How many elements of an elementwise routine the back end can take at once. */
int64_t longest_piece(const blas_call *call);
/* Narrows a vector of n elements to `length` of them, from element `first`. */
void take_piece(element_type type, array *x, int64_t *inc, int64_t n, int64_t first,
                int64_t length);

/* ---- Scalars (blas_scalar.c) ---- */

cushim_status use_scalar(blas_call *call, const char *name, array *value, element_type type,
                         int count, usage how);
/* Only a host scalar is known to be zero. */
bool is_zero(const blas_call *call, const array *value);

/* Where a scalar lies, and with that, whether the host or the device handles it. */
cushim_status locate_scalar(const blas_call *call, scalar_use *use, const char *name,
                            const array *value, int64_t element_bytes, int count, usage how);
cushim_status scalars_send(blas_call *call);
cushim_status scalars_fetch(blas_call *call);
void scalars_write_back(const blas_call *call);

/* ---- Results of reductions (blas_result.c) ---- */

cushim_status use_result(blas_call *call, array *result, element_type type);
cushim_status use_index_result(blas_call *call, array *result, int64_t n);
cushim_status result_receive(blas_call *call, uint64_t ticket);
/* After a failure: a host result becomes NaN, or 0 if it is an index. */
void result_spoil(const array *result, element_type type);

#endif
