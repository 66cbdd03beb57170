/* The checks that every array argument goes through, for BLAS calls and transfers alike. */
#ifndef CUSHIM_MEMORY_OPERAND_H
#define CUSHIM_MEMORY_OPERAND_H

#include "backend/pointer_info.h"
#include "order/tracker.h"

typedef enum extent_kind { EXTENT_RUN, EXTENT_VECTOR, EXTENT_MATRIX } extent_kind;

/* What a call's arguments ask of an array. It is not empty. */
typedef struct extent {
  extent_kind kind;
  const char *name, *step_name;
  int64_t element_bytes;
  int64_t rows, cols;      /* a run or vector has one column */
  int64_t step;            /* the increment or leading dimension */
  const char *stride_name; /* only for a batch */
  int64_t count, stride;   /* the stride is not negative */
} extent;

typedef struct operand {
  const char *name;
  pointer_info pointer;
  memory_access access; /* with several strides, its region also holds bytes that the call skips */
} operand;

cushim_status check_size(const char *name, int64_t size);
cushim_status check_leading_dimension(const char *name, int64_t ld, int64_t rows);

/* Finds where the array lies, and refuses it if the extent does not fit. */
cushim_status operand_check(operand *checked, const array *data, const extent *asked, bool writes,
                            shortcut allowed);

/* Refuses memory that kernels of the context `home` cannot address. */
cushim_status operand_check_reach(const operand *checked, const context *home);

/* For an operand that passed operand_check. A vector keeps one axis, a matrix two, and a batch has
 * one more. */
void operand_layout(layout *shape, const array *data, const extent *asked);

/* Packs a run of elements on the host that passed operand_check. */
void operand_gather(const array *data, const extent *asked, void *packed);

/* False only if they certainly share no byte. overlap.h has the finer test. */
static inline bool operands_overlap(const operand *a, const operand *b) {
  return regions_overlap(&a->access.region, &b->access.region);
}

#endif
