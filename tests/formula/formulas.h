/* Short spellings for the tests of formulas. */
#ifndef CUSHIM_TESTS_FORMULAS_H
#define CUSHIM_TESTS_FORMULAS_H

#include "check.h"

static inline cushim_formula typed_vector(const void *x, cushim_data_type type, int64_t n) {
  return cushim_formula_array(x, type, 1, &n, NULL);
}
static inline cushim_formula vector(const double *x, int64_t n) {
  return typed_vector(x, CUSHIM_R_64F, n);
}
static inline cushim_formula matrix(const double *x, int64_t rows, int64_t cols) {
  return cushim_formula_array(x, CUSHIM_R_64F, 2, (int64_t[]){rows, cols}, NULL);
}
static inline cushim_formula scalar(const double *x) {
  return cushim_formula_array(x, CUSHIM_R_64F, 0, NULL, NULL);
}
static inline cushim_formula number(double value) {
  return cushim_formula_constant(value, 0, CUSHIM_R_64F);
}
static inline cushim_formula whole(int value) {
  return cushim_formula_constant(value, 0, CUSHIM_R_32I);
}

static inline cushim_formula reduced(cushim_reduction how, cushim_formula a, int axis) {
  return cushim_formula_reduce(how, a, axis, (cushim_formula){0});
}
static inline cushim_formula sum_of(cushim_formula a) {
  return reduced(CUSHIM_SUM, a, CUSHIM_ALL_AXES);
}

static inline double value_of(cushim_handle handle, cushim_formula a) {
  double value = 0;
  OK(cushim_formula_store(handle, scalar(&value), a));
  return value;
}

#endif
