/* One small operation in plain data, for a back end with kernels of its own: a Level 1 routine, a
 * copy, a fill or a program. */
#ifndef CUSHIM_BACKEND_COMMAND_H
#define CUSHIM_BACKEND_COMMAND_H

#include "backend/formula_plan.h"
#include "backend/target.h"
#include "base/layout.h"

typedef enum command_kind {
  COMMAND_AXPY,
  COMMAND_SCAL,
  COMMAND_REAL_SCAL,
  COMMAND_COPY,
  COMMAND_SWAP,
  COMMAND_FILL,
  COMMAND_REAL_ROT,
  COMMAND_COMPLEX_ROT,
  COMMAND_ROTM,
  COMMAND_DOT, /* the first reduction */
  COMMAND_DOTC,
  COMMAND_NRM2,
  COMMAND_ASUM,
  COMMAND_IAMAX,
  COMMAND_IAMIN,
  COMMAND_GIVENS, /* the first with no vector */
  COMMAND_EVALUATE
} command_kind;

typedef struct command_vector {
  void *first; /* in the order of the elements, so the highest if `inc` is negative */
  int64_t inc;
} command_vector;

typedef struct command {
  uint8_t kind, type; /* a command_kind and an element_type */
  bool scalars_on_device;
  bool reads_payload;     /* in a list: x.first is an offset into the payload */
  uint16_t program_bytes; /* in a list: of the program that follows it */
  uint16_t partner_bytes; /* in a list: of the next command, if that may run at the same time */
  int64_t n;
  command_vector x, y; /* y repeats x in a command with one vector */
  union {
    scalar_value values; /* of host scalars, 16 bytes apart */
    void *addresses[MAX_SCALARS];
    result_address result;
  };
} command;

enum { LIST_BYTES = 32 << 10, CARRIED_LIST_BYTES = 4000 };

/* A list on the host travels as a kernel's argument, so it has at most CARRIED_LIST_BYTES in all.
 */
typedef struct command_list {
  const char *payload, *commands;
  int64_t payload_bytes, bytes;
  bool on_host;
  bool has_plans; /* of formulas, in place of commands. Each starts at a multiple of 16 bytes. */
} command_list;

static inline HOST_AND_DEVICE int listed_plan_bytes(const formula_plan *plan) {
  return (int)(plan_bytes(plan) + 15) / 16 * 16;
}

static inline HOST_AND_DEVICE const program *program_of(const command *listed) {
  return (const program *)(listed + 1);
}

/* The generated command_ function of each Level 1 family calls one of these two. `first` and
 * `second` are its scalars, or NULL. */
cushim_status command_on_vectors(const blas_target *target, command_kind kind, int64_t n,
                                 const array *x, int64_t incx, const array *y, int64_t incy,
                                 const array *first, const array *second);
cushim_status command_givens(const blas_target *target, void *const scalars[MAX_SCALARS]);

/* A back end puts this in its table, with the command_ functions of blas_families.h. */
cushim_status command_evaluate(const blas_target *target);

/* False unless the layouts are vectors of aligned elements of 4, 8 or 16 bytes. */
bool describe_copy(command *copy, const layout *to, const layout *from, int64_t bytes);
bool describe_fill(command *fill, const layout *to, const void *value, int64_t width,
                   int64_t count);

#endif
