/* Most Level 2 and 3 routines are out = alpha*left*right + beta*out, for some way of seeing their
 * arrays as matrices. The routine table says how each family fits, and cushim's kernels take their
 * work in this form. */
#ifndef CUSHIM_CUDA_KERNELS_PRODUCT_H
#define CUSHIM_CUDA_KERNELS_PRODUCT_H

#include "backend/target.h"

enum { ANY_DISTANCE = 1 << 28 };

/* Element (i, j) is data[offset + i*row_step + j*col_step + packing*j*(j+1)/2]. Once a packed array
 * is transposed, it `packs_rows`, and the last term has i for j. */
typedef struct matrix_view {
  const void *data; /* NULL if the term has no such factor */
  int64_t offset, row_step, col_step, stride;
  int below, above; /* the diagonals that it has, or ANY_DISTANCE */
  int8_t packing;
  int8_t mirror; /* 1 if only the upper triangle is stored, and -1 if only the lower */
  bool hermitian, unit, packs_rows, conjugated, is_table, is_band;
} matrix_view;

typedef struct scalar_view {
  wide_number value;
  const void *address; /* if it is on the device */
  uint8_t type;        /* TYPE_OTHER stands for exactly 1 */
  bool conjugated;
} scalar_view;

typedef struct product_term {
  scalar_view factor;
  matrix_view left, right;
} product_term;

typedef struct matrix_product {
  int64_t rows, cols, inner, count;
  matrix_view out;
  scalar_view beta;
  int term_count;
  product_term terms[2];
  element_type type;
  bool solves;       /* the triangular factor is inverted, and `out` is the other factor */
  bool wants_cublas; /* the caller chose a way of computing that only cuBLAS has */
} matrix_product;

/* Runs a small product in one kernel, whose programmatic dependent launch takes less time than
 * cuBLAS needs to choose a kernel. It leaves `done` false for any other. */
cushim_status cuda_small_product(const blas_target *target, const matrix_product *product,
                                 bool *done);

static inline scalar_view scalar_of(const blas_target *target, array given, element_type type,
                                    bool conjugated) {
  const bool on_host = !target->scalars_on_device && type_is_standard(type);
  const scalar_view scalar = {on_host ? wide_read(type, given.data) : wide_of(0, 0),
                              on_host ? NULL : given.data, (uint8_t)type, conjugated};
  return scalar;
}

static inline matrix_view matrix_of(array given, int64_t ld) {
  const matrix_view view = {given.data, 0, 1, ld, 0, ANY_DISTANCE, ANY_DISTANCE};
  return view;
}

static inline matrix_view column_of(array given, int64_t inc, int64_t n) {
  const matrix_view view = {given.data, vector_start(n, inc), inc,         0,
                            0,          ANY_DISTANCE,         ANY_DISTANCE};
  return view;
}

static inline matrix_view in_batch(matrix_view view, int64_t stride, bool is_table) {
  view.stride = stride;
  view.is_table = is_table;
  return view;
}

static inline matrix_view triangle(int uplo, matrix_view view) {
  *(uplo == CUSHIM_FILL_MODE_UPPER ? &view.below : &view.above) = 0;
  return view;
}

static inline matrix_view packed_of(array given, int uplo, int64_t n) {
  matrix_view view = triangle(uplo, matrix_of(given, uplo == CUSHIM_FILL_MODE_UPPER ? 0 : n));
  view.packing = uplo == CUSHIM_FILL_MODE_UPPER ? 1 : -1;
  return view;
}

static inline matrix_view band(int64_t below, int64_t above, matrix_view view) {
  view.offset = above;
  view.col_step--;
  view.is_band = true;
  view.below = (int)smaller(below, ANY_DISTANCE);
  view.above = (int)smaller(above, ANY_DISTANCE);
  return view;
}

static inline matrix_view half_band(int uplo, int64_t k, matrix_view view) {
  return uplo == CUSHIM_FILL_MODE_UPPER ? band(0, k, view) : band(k, 0, view);
}

static inline matrix_view diagonal(matrix_view column) {
  column.below = column.above = 0;
  return column;
}

/* The whole of a matrix of which half is given. */
static inline matrix_view mirrored(bool hermitian, matrix_view half) {
  half.mirror = half.below == 0 ? 1 : -1;
  half.below = half.above = half.below + half.above;
  half.hermitian = hermitian;
  return half;
}

static inline matrix_view unit_if(int diag, matrix_view view) {
  view.unit = diag == CUSHIM_DIAG_UNIT;
  return view;
}

static inline matrix_view after(int operation, matrix_view view) {
  if (operation == CUSHIM_OP_N) return view;
  matrix_view seen = view;
  seen.row_step = view.col_step;
  seen.col_step = view.row_step;
  seen.below = view.above;
  seen.above = view.below;
  seen.mirror = (int8_t)-view.mirror;
  seen.packs_rows = !view.packs_rows;
  seen.conjugated = view.conjugated != (operation == CUSHIM_OP_C);
  return seen;
}

static inline matrix_view adjoint(bool conjugates, matrix_view view) {
  return after(conjugates ? CUSHIM_OP_C : CUSHIM_OP_T, view);
}

#endif
