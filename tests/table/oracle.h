/* The definitions of the routines, as plain loops in long double. None comes from the table. */
#ifndef CUSHIM_TESTS_ORACLE_H
#define CUSHIM_TESTS_ORACLE_H

#include "sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GET(name) sample_get(call, name, 0)
#define SET(name, value) sample_set(call, name, 0, value)
#define INTEGER(name) sample_integer(call, name)
#define EACH(i, count) for (int64_t i = 0, i##_end = (count); (i) < i##_end; (i)++)

/* Each list ends with a null family. `prepare` makes the random data fit for the routine. */
typedef struct definition {
  const char *families; /* separated, and ended, by spaces */
  void (*define)(sample *), (*prepare)(sample *);
} definition;

extern const definition vector_definitions[], matrix_definitions[], factor_definitions[];

static inline bool is(const sample *call, const char *family) {
  return strcmp(call->routine->family, family) == 0;
}

static inline int64_t position(int64_t i, int64_t n, int64_t inc) {
  return (inc < 0 ? i + 1 - n : i) * inc;
}

/* A matrix in memory of its own, by columns. */
typedef struct dense {
  int64_t rows, cols;
  number *at;
} dense;

#define AT(matrix, i, j) (matrix).at[(i) + (j) * (matrix).rows]

dense dense_new(int64_t rows, int64_t cols);
/* These four free their matrix arguments. */
dense dense_after(int64_t operation, dense a);
dense dense_product(dense a, dense b);
dense dense_inverse(dense a);
void dense_store(sample *call, const char *name, dense a);
/* The whole of a general matrix argument. */
dense dense_load(const sample *call, const char *name, int64_t rows, int64_t cols);

#endif
