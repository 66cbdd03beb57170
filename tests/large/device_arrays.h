/* Fills and compares arrays where they lie, since the large ones would take too long to move. */
#ifndef CUSHIM_TESTS_DEVICE_ARRAYS_H
#define CUSHIM_TESTS_DEVICE_ARRAYS_H

#include "base/array.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Element j of entry e is at e*stride + first + j*step + packing*j*(j+1)/2, moved down by `shift`
 * rows with wrap-around. */
typedef struct diagonal_place {
  int64_t length, first, step, packing, shift, count, stride;
} diagonal_place;

/* Each real number is drawn from [-scale, scale). */
void fill_random(void *data, element_type type, int64_t elements, double scale, uint64_t seed);
void add_to_diagonal(void *data, element_type type, diagonal_place place, double value);
/* Pivots as getrf could have chosen them. */
void fill_pivots(int *pivots, int64_t n, int64_t count);
void fill_table(void **table, void *first, int64_t stride_bytes, int64_t count);
/* The largest difference over the largest expected size. It is infinite where one holds a NaN that
 * the other does not, or where integers differ. */
double relative_difference(const void *actual, const void *expected, element_type type,
                           int64_t elements);

#ifdef __cplusplus
}
#endif

#endif
