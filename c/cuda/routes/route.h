/* A route is a way to run a product other than the cuBLAS routine that the caller named. Each says
 * what it can run. choice.c alone says where that is quicker.
 *
 * A route gets its product in normal form: if a factor is a triangle, a band or mirrored, it is the
 * left one, and every size fits an int. */
#ifndef CUSHIM_CUDA_ROUTES_ROUTE_H
#define CUSHIM_CUDA_ROUTES_ROUTE_H

#include "base/error.h"
#include "cuda/kernels/product.h"

#include <stdlib.h>

enum { MOST_SCRATCH_BYTES = 60000000 };

typedef struct route {
  const char *name; /* for CUSHIM_TRACE and CUSHIM_ROUTE */
  bool (*fits)(const matrix_product *job);
  int64_t (*scratch_bytes)(const blas_target *target, const matrix_product *job); /* may be NULL */
  cushim_status (*run)(const blas_target *target, const matrix_product *job, void *scratch);
} route;

/* Kernels. */
extern const route update_route, band_route, triangle_route, deep_route, tile_route, staged_route,
    substitution_route, strip_solve_route, band_solve_route;
/* These break a product into others. */
extern const route full_gemm_route, expansion_route, halving_route;

/* Runs a product that is part of a route, by the best route or else by gemm. */
cushim_status run_part(const blas_target *target, matrix_product part);
/* Leaves `done` false if gemm cannot express the product. */
cushim_status run_as_gemm(const blas_target *target, const matrix_product *job, bool *done);

/* Sets the output from the sum of `count` dense matrices of its shape, in order. The sum takes the
 * factor of the last term. */
cushim_status add_partials(const blas_target *target, const matrix_product *job,
                           const void *partials, int64_t count);
/* Writes alpha and then beta to the device, in the product's type. */
cushim_status store_scalars(const blas_target *target, const matrix_product *job, void *pair);

static inline bool is_general(const matrix_view *view) {
  return view->below == ANY_DISTANCE && view->above == ANY_DISTANCE && !view->mirror &&
         !view->is_band;
}

/* It may be packed. */
static inline bool is_triangle(const matrix_view *view) {
  return !view->is_band && view->below + view->above == ANY_DISTANCE;
}

static inline bool is_diagonal(const matrix_view *view) {
  return !view->is_band && view->below + view->above == 0;
}

/* Whether the elements of a column lie closer together than those of a row. */
static inline bool runs_down_columns(const matrix_view *view) {
  if (view->packing) return !view->packs_rows;
  return view->col_step == 0 ||
         (view->row_step != 0 && llabs(view->row_step) <= llabs(view->col_step));
}

static inline bool is_single(const matrix_product *job) {
  return job->count == 1 && !job->out.is_table;
}

/* Whether there are two factors to multiply, which there are not with alpha = 0 or k = 0. */
static inline bool multiplies(const matrix_product *job) {
  return job->terms->left.data && job->terms->right.data && job->inner > 0;
}

/* Whether the right factor is the left one transposed, and perhaps conjugated. */
static inline bool is_gram(const matrix_product *job) {
  const matrix_view *left = &job->terms->left, *right = &job->terms->right;
  return job->term_count == 1 && job->rows == job->cols && left->data == right->data &&
         left->offset == right->offset && left->row_step == right->col_step &&
         left->col_step == right->row_step;
}

static inline bool is_in_place(const matrix_product *job) {
  return job->out.data == job->terms->right.data && job->out.offset == job->terms->right.offset &&
         !is_general(&job->terms->left);
}

static inline scalar_view constant(double value) {
  const scalar_view scalar = {{value, 0}, NULL, (uint8_t)(value == 1 ? TYPE_OTHER : TYPE_R8)};
  return scalar;
}

/* The view from that element on. A structured view must be cut on its diagonal. */
static inline matrix_view from_element(matrix_view view, int64_t row, int64_t col) {
  view.offset += row * view.row_step + col * view.col_step;
  return view;
}

/* The product whose output is the transpose of this one's. */
static inline matrix_product transposed_product(const matrix_product *job) {
  matrix_product flipped = *job;
  flipped.rows = job->cols;
  flipped.cols = job->rows;
  flipped.out = after(CUSHIM_OP_T, job->out);
  for (int i = 0; i < job->term_count; i++) {
    const product_term *term = &job->terms[i];
    flipped.terms[i].left = after(CUSHIM_OP_T, term->right.data ? term->right : term->left);
    if (term->right.data) flipped.terms[i].right = after(CUSHIM_OP_T, term->left);
  }
  return flipped;
}

/* to = from, for `rows` by `cols` elements. */
static inline matrix_product copy_of(element_type type, int64_t rows, int64_t cols, matrix_view to,
                                     matrix_view from) {
  const matrix_product copy = {rows, cols, 1, 1, to, constant(0), 1, {{constant(1), from}}, type};
  return copy;
}

#endif
