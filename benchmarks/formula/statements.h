/* The array statements that are timed. statements.f90 has them in Fortran, in this order. */
#ifndef CUSHIM_BENCHMARKS_STATEMENTS_H
#define CUSHIM_BENCHMARKS_STATEMENTS_H

#include <stdint.h>

typedef enum array_statement {
  EXPONENTIAL,
  SQUARED_DISTANCE,
  STENCIL,
  PERIODIC_STENCIL,
  SPREAD,
  TRANSPOSE,
  SUM_ALONG_1,
  SUM_ALONG_2,
  SUM_ALONG_3,
  PHASE,
  MIXED_TYPES,
  SINGLE_PRECISION,
  POLYNOMIAL,
  LARGEST_SIZE,
  NORM,
  UPDATE, /* the first of the small ones */
  UPDATE_IN_GROUP,
  SUM_ON_HOST,
  ARRAY_STATEMENTS
} array_statement;

/* The arrays are l by m by n. Each has room for that many complex numbers. */
typedef struct array_job {
  int64_t which, l, m, n;
  double *x, *y, *out, *partials;
  double on_host;
  void *reference;
} array_job;

#ifdef __cplusplus
extern "C" {
#endif

void array_statement_by_hand(array_job *job);
void array_statement_in_fortran(array_job *job, int64_t repeats);

#ifdef __cplusplus
}
#endif

#endif
