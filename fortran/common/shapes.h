/* The arguments of the calls that take their sizes from the arrays. */
#ifndef CUSHIM_FORTRAN_COMMON_SHAPES_H
#define CUSHIM_FORTRAN_COMMON_SHAPES_H

#include "common/decode.h"
#include "front_end.h"

typedef struct shape {
  int rank;
  int64_t extents[MAX_AXES];
} shape;

typedef struct shaped {
  const char *name;
  array data; /* it may point to `section` */
  lattice section;
  shape shape;
} shaped;

/* These return a mistake, as the rest of a sentence that starts with the array's name, or NULL. */
const char *decode_shaped(shaped *decoded, const char *name, descriptor data);
const char *as_blas_vector(const shaped *given, blas_vector *vector);

/* These fail the open call. */
cushim_status require_shaped(shaped *decoded, const char *name, descriptor data);
cushim_status require_rank(const shaped *given, int lowest, int highest);
cushim_status require_type(const shaped *given, element_type type, const shaped *other);
cushim_status require_computable(const shaped *given);
cushim_status require_vector(const shaped *given, blas_vector *vector);

/* Unless `agree`, names both shapes, and the rule that they break. */
cushim_status require_shapes(bool agree, const shaped *a, const shaped *b, const char *rule);
cushim_status require_same_shape(const shaped *a, const shaped *b);

/* An axis beyond the array's rank has an extent of 1. */
static inline int64_t extent_of(const shaped *given, int axis) {
  return axis < given->shape.rank ? given->shape.extents[axis] : 1;
}

#endif
