#include "shapes.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static visitor *visit;
static const routine_entry *current;

/* The elements of a call's largest array, which is several times the size of the L2 cache. */
static long volume(void) {
  return random_magnitude(150000000, 400000000) / type_bytes(current->type);
}
static long side_of(long elements) { return lround(sqrt((double)elements)); }
static long square_order(void) { return random_magnitude(1500, 3000); }

__attribute__((format(printf, 2, 3))) static void sweep(const char *group, const char *format,
                                                        ...) {
  char shape[SHAPE_BYTES];
  const int used = sprintf(shape, "round=%d beta0=%d inplace=%d ", (int)random_between(0, 1),
                           (int)random_between(0, 1), (int)random_between(0, 1));
  va_list sizes;
  va_start(sizes, format);
  vsnprintf(shape + used, sizeof shape - used, format, sizes);
  va_end(sizes);
  visit(current, group, shape, 0);
}

/* The short side of a shape is drawn once from each of these ranges. */
#define EACH_SHORT_SIDE(side)                                                                      \
  for (long range = 0, (side);                                                                     \
       range < 2 && ((side) = range ? random_magnitude(17, 256) : random_magnitude(2, 16));        \
       range++)

static void general_matrices(void) {
  sweep("square", "m=%ld n=%ld", side_of(volume()), side_of(volume()));
  EACH_SHORT_SIDE(side) sweep("tall", "m=%ld n=%ld", volume() / side, side);
  EACH_SHORT_SIDE(side) sweep("wide", "m=%ld n=%ld", side, volume() / side);
}

static void triangles(void) {
  for (int uplo = 0; uplo < 2; uplo++)
    sweep("square", "uplo=%d n=%ld", uplo, side_of(2 * volume()));
}

/* The orders stop where cuBLAS would take seconds. */
static void bands(void) {
  static const long widths[][2] = {{1, 4}, {5, 40}, {41, 600}};
  const long longest = is_among(current, "tbsv") ? random_magnitude(20000, 50000)
                                                 : random_magnitude(500000, 1000000);
  for (int i = 0; i < COUNT(widths); i++) {
    const long k = random_magnitude(widths[i][0], widths[i][1]), n = smaller(longest, volume() / k);
    sweep("banded", "m=%ld n=%ld k=%ld kl=%ld ku=%ld", n, n, k, k,
          random_magnitude(widths[i][0], k));
  }
}

static void general_products(void) {
  sweep("square", "m=%ld n=%ld k=%ld", square_order(), square_order(), square_order());
  EACH_SHORT_SIDE(side) sweep("tall", "m=%ld n=%ld k=%ld", volume() / side, side, side);
  EACH_SHORT_SIDE(side) sweep("wide", "m=%ld n=%ld k=%ld", side, volume() / side, side);
  EACH_SHORT_SIDE(side) sweep("deep", "m=%ld n=%ld k=%ld", side, side, volume() / side);
  const long order = side_of(volume());
  sweep("low rank", "m=%ld n=%ld k=%ld", order, order, random_magnitude(2, 64));
  sweep("few columns", "m=%ld n=%ld k=%ld", order, random_magnitude(2, 64), order);
}

static void sweep_by_side(const char *group, long order, long others) {
  const int side = (int)random_between(0, 1);
  sweep(group, "side=%d m=%ld n=%ld", side, side ? others : order, side ? order : others);
}

static void products_by_side(void) {
  sweep_by_side("square", square_order(), square_order());
  EACH_SHORT_SIDE(order) sweep_by_side("many columns", order, volume() / order);
  EACH_SHORT_SIDE(columns) sweep_by_side("few columns", side_of(2 * volume()), columns);
}

/* Here too, k stops where cuBLAS would take a large part of a second. */
static void rank_updates(void) {
  sweep("square", "n=%ld k=%ld", square_order(), square_order());
  EACH_SHORT_SIDE(n) sweep("deep", "n=%ld k=%ld", n, smaller(volume() / n, 3000000));
  const long n = random_magnitude(257, 1200);
  sweep("deep", "n=%ld k=%ld", n, volume() / n);
  EACH_SHORT_SIDE(k) sweep("low rank", "n=%ld k=%ld", side_of(2 * volume()), k);
}

static void batches(void) {
  static const long orders[][2] = {{2, 4}, {5, 10}, {11, 32}, {33, 96}};
  for (int i = 0; i < COUNT(orders) - is_among(current, "matinv_batched"); i++) {
    const long n = random_magnitude(orders[i][0], orders[i][1]);
    const long m = is_among(current, "geqrf_batched gels_batched") ? random_magnitude(n, 2 * n) : n;
    sweep(n > 32 ? "many square" : "many tiny", "m=%ld n=%ld k=%ld nrhs=%ld count=%ld", m, n, n,
          random_magnitude(1, n), smaller(volume() / (m * n), 2000000));
  }
}

void each_drawn_shape(visitor *to_visit, uint64_t seed) {
  visit = to_visit;
  EACH_ROUTINE(routine) {
    if (!takes_large_samples(routine)) continue;
    current = routine;
    random_seed(seed * 1000 + (routine - routine_table));
    if (strstr(routine->name, "Batched"))
      batches();
    else if (is_among(routine, "gemv ger gerc geam dgmm"))
      general_matrices();
    else if (is_among(routine, "gbmv sbmv hbmv tbmv tbsv"))
      bands();
    else if (is_among(routine, "gemm"))
      general_products();
    else if (is_among(routine, "symm hemm trmm trsm"))
      products_by_side();
    else if (is_among(routine, "syrk herk syr2k her2k syrkx herkx"))
      rank_updates();
    else
      triangles();
  }
}
