/* Array formulas from C: what the random Fortran statements do not reach. */
#include "formulas.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static cushim_handle handle;

static void store(cushim_formula to, cushim_formula value) {
  OK(cushim_formula_store(handle, to, value));
}

static void test_each_builder(void) {
  const double values[] = {1, 2, 3, 4, 5, 6};
  double *x = device_copy(values, sizeof values), got[6] = {0};
  const cushim_formula a = matrix(x, 2, 3);
  store(matrix(got, 3, 2), cushim_formula_transpose(a));
  CHECK(got[1] == 3 && got[3] == 2);
  store(vector(got, 2),
        cushim_formula_diagonal(cushim_formula_matmul(a, cushim_formula_transpose(a))));
  CHECK(got[0] == 35 && got[1] == 56);
  store(vector(got, 6), cushim_formula_cshift(cushim_formula_reshape(a, 1, &(int64_t){6}), 2, 0));
  CHECK(got[0] == 3 && got[5] == 2);
  store(vector(got, 6), cushim_formula_eoshift(vector(x, 6), -1, number(9), 0));
  CHECK(got[0] == 9 && got[5] == 5);
  CHECK(value_of(handle, sum_of(cushim_formula_spread(cushim_formula_indices(4), 0, 3))) == 30);
  CHECK(value_of(handle, cushim_formula_dot_product(vector(x, 6), vector(x, 6))) == 91);
  CHECK(value_of(handle, cushim_formula_scalar(cushim_expr_value(x + 2, CUSHIM_R_64F))) == 3);
  CHECK(value_of(handle, cushim_formula_convert(number(2.75), CUSHIM_R_32I)) == 2);
  CHECK(value_of(handle, cushim_formula_abs(
                             cushim_formula_complex(scalar(x + 2), whole(4), CUSHIM_C_64F))) == 5);
  CHECK(!signbit(value_of(handle, cushim_formula_int(number(-0.5)))));
  CHECK(!signbit(value_of(handle, cushim_formula_negate(whole(0)))));
  OK(cushim_free(x));
}

static void test_nan_in_min_and_max(void) {
  double *x = device_copy((double[]){NAN, 2, NAN, -1}, 32), got[4] = {0};
  store(vector(got, 4), cushim_formula_max(vector(x, 4), number(0)));
  CHECK(got[0] == 0 && got[1] == 2 && got[3] == 0);
  store(vector(got, 4), cushim_formula_min(number(NAN), vector(x, 4)));
  CHECK(isnan(got[0]) && got[1] == 2);
  CHECK(value_of(handle, reduced(CUSHIM_MAXVAL, vector(x, 4), 0)) == 2);
  CHECK(value_of(handle, reduced(CUSHIM_MINLOC, vector(x, 4), 0)) == 4);
  CHECK(isnan(value_of(handle, reduced(CUSHIM_MINVAL, vector(x, 1), 0))));
  CHECK(value_of(handle, reduced(CUSHIM_MAXLOC, vector(x, 1), 0)) == 1);
  CHECK(value_of(handle, reduced(CUSHIM_MAXVAL, vector(x, 0), 0)) < -1e308);
  OK(cushim_free(x));
}

/* A running sum of so many tenths would be wrong in its tenth digit. */
static void test_long_sums(void) {
  const int64_t n = 10000019;
  double *x = device_filled(n, 0.1);
  CHECK(fabs(value_of(handle, sum_of(vector(x, n))) / (0.1 * (double)n) - 1) < 1e-14);
  store(vector(x, n),
        cushim_formula_sin(cushim_formula_convert(cushim_formula_indices(n), CUSHIM_R_64F)));
  const double first = value_of(handle, sum_of(vector(x, n)));
  CHECK(fabs(first - sin((double)n / 2) * sin((double)(n + 1) / 2) / sin(0.5)) < 1e-9);
  for (int i = 0; i < 5; i++) CHECK(value_of(handle, sum_of(vector(x, n))) == first);
  OK(cushim_free(x));
}

static void test_norm_at_every_scale(void) {
  for (int exponent = -1070; exponent <= 1010; exponent += 3) {
    const double unit = ldexp(1, exponent);
    double *x =
        device_copy((double[]){0, 3 * unit, 12 * unit, 0x1p-1074, -4 * unit, 84 * unit}, 48);
    CHECK(value_of(handle, reduced(CUSHIM_NORM2, vector(x, 6), 0)) == 85 * unit);
    OK(cushim_free(x));
  }
}

/* These shapes are compiled on a GPU, in tiles and in splits. */
static void test_large_shapes(void) {
  const int64_t shapes[][2] = {{1031, 517}, {3, 200003}, {200003, 3},
                               {40, 9001},  {9001, 40},  {1, 300000}};
  for (int i = 0; i < COUNT(shapes); i++) {
    const int64_t m = shapes[i][0], n = shapes[i][1];
    testing("%ld by %ld", (long)m, (long)n);
    double *host = host_bytes(m * n * 8), *got = host_bytes(m * n * 8);
    for (int64_t k = 0; k < m * n; k++) host[k] = (double)random_between(-99, 99);
    double *a = device_copy(host, m * n * 8);
    store(matrix(got, n, m),
          cushim_formula_transpose(cushim_formula_cshift(matrix(a, m, n), 1, 1)));
    for (int64_t k = 0; k < m * n; k++) CHECK(got[k] == host[k / n + (k % n + 1) % n * m]);
    for (int axis = 0; axis < 2; axis++) {
      const int64_t outputs = axis ? m : n;
      store(vector(got, outputs), reduced(CUSHIM_SUM, matrix(a, m, n), axis));
      for (int64_t k = 0; k < m * n; k++) got[axis ? k % m : k / m] -= host[k];
      for (int64_t k = 0; k < outputs; k++) CHECK(got[k] == 0);
    }
    OK(cushim_free(a));
    free(host);
    free(got);
  }
}

static void test_lengths(void) {
  double *x = device_filled(100, 1), *y = device_filled(100, 0);
  for (int terms = 100; terms <= 400; terms += 300) {
    cushim_formula left = vector(x, 100), right = left;
    for (int i = 0; i < terms; i++) {
      left = cushim_formula_add(left, i % 2 ? vector(x, 100) : number(1));
      right = cushim_formula_add(vector(x, 100), right);
    }
    store(vector(y, 100), terms == 100 ? cushim_formula_add(left, right) : right);
    CHECK(device_holds(y, 100, terms == 100 ? 202 : 401));
    if (terms == 400)
      REFUSED(CUSHIM_INVALID_VALUE,
              cushim_formula_store(handle, vector(y, 100), cushim_formula_add(left, right)),
              "more than 1000");
  }
  OK(cushim_free(x));
  OK(cushim_free(y));
}

static void test_scatter(int64_t n, int64_t count, int adds) {
  testing("%ld values into %ld, adds %d", (long)count, (long)n, adds);
  int32_t *index = host_bytes(count * 4);
  double *values = host_bytes(count * 8), *wanted = calloc(n, 8), *got = host_bytes(n * 8);
  for (int64_t i = 0; i < count; i++) {
    index[i] = (int32_t)random_between(1, n);
    values[i] = (double)random_between(-9, 9);
    wanted[index[i] - 1] = adds * wanted[index[i] - 1] + 2 * values[i];
  }
  void *places = device_copy(index, count * 4);
  double *x = device_copy(values, count * 8), *y = device_filled(n, 0);
  const cushim_formula at = typed_vector(places, CUSHIM_R_32I, count);
  OK(cushim_formula_scatter(handle, vector(y, n), at,
                            cushim_formula_multiply(whole(2), vector(x, count)), adds));
  store(vector(got, n), vector(y, n));
  for (int64_t i = 0; i < n; i++) CHECK(got[i] == wanted[i]);
  store(vector(values, count), cushim_formula_gather(vector(y, n), at));
  for (int64_t i = 0; i < count; i++) CHECK(values[i] == wanted[index[i] - 1]);
  for (int turn = 0; turn < 2; turn++) {
    store(vector(y, n), number(0));
    OK(cushim_formula_scatter(handle, vector(y, n), at, cushim_formula_sin(vector(x, count)),
                              adds));
    store(vector(turn ? got : wanted, n), vector(y, n));
  }
  for (int64_t i = 0; i < n; i++) CHECK(got[i] == wanted[i]);
  OK(cushim_free(places));
  OK(cushim_free(x));
  OK(cushim_free(y));
  free(index), free(values), free(wanted), free(got);
}

static void test_bad_indices(void) {
  double *x = device_filled(3, 1), *y = device_filled(4, 0);
  store(vector(y, 4), cushim_formula_gather(vector(x, 3), cushim_formula_indices(4)));
  REFUSED(CUSHIM_INVALID_VALUE, cushim_device_synchronize(), "index outside its vector");
  CHECK(device_holds(y, 3, 1) && isnan(device_value(y + 3)));
  OK(cushim_formula_scatter(handle, vector(y, 2),
                            cushim_formula_subtract(cushim_formula_indices(4), whole(1)), number(7),
                            0));
  double first = 0;
  REFUSED(CUSHIM_INVALID_VALUE, cushim_memcpy(&first, y, 8, CUSHIM_MEMCPY_DEFAULT),
          "index outside its vector");
  CHECK(device_holds(y, 2, 7) && device_value(y + 2) == 1);
  OK(cushim_free(x));
  OK(cushim_free(y));
}

static void *build_elsewhere(void *made) {
  *(cushim_formula *)made = number(1);
  return NULL;
}

#define REFUSES(to, value, ...)                                                                    \
  REFUSED(CUSHIM_INVALID_VALUE, cushim_formula_store(handle, to, value), __VA_ARGS__)

static void test_mistakes(void) {
  double *x = device_filled(12, 1), *y = device_filled(12, 0), host[12] = {0};
  REFUSES(vector(y, 12), cushim_formula_add(vector(x, 12), matrix(x, 3, 4)), "(12) and (3, 4)");
  REFUSES(matrix(y, 4, 3), matrix(x, 3, 4), "left side has shape (4, 3)",
          "right side has shape (3, 4)");
  REFUSES(matrix(y, 3, 4), cushim_formula_matmul(matrix(x, 3, 4), matrix(x, 3, 4)),
          "inner extents");
  REFUSES(vector(y, 12),
          cushim_formula_array(x, CUSHIM_R_64F, 1, &(int64_t){12}, &(int64_t){1 << 20}),
          "an array in the formula");
  REFUSES(cushim_formula_array(y, CUSHIM_R_64F, 1, &(int64_t){12}, &(int64_t){0}), vector(x, 12),
          "step of 0");
  REFUSES(vector(y, 12), vector(NULL, 12), "null");
  REFUSES(vector(y, 12), typed_vector(x, CUSHIM_R_16F, 12), "half");
  REFUSES(vector(y, 12), cushim_formula_less(vector(x, 12), number(0)), "logical");
  REFUSES(vector(y, 6), cushim_formula_erf(typed_vector(x, CUSHIM_C_64F, 6)),
          "erf takes no operand");
  REFUSES(vector(y, 3), reduced(CUSHIM_SUM, matrix(x, 3, 4), 2), "dim = 3");
  REFUSES(typed_vector(y, CUSHIM_R_32I, 3), number(3e9), "does not fit");
  REFUSES(number(1), number(1), "left side is a formula");
  REFUSES(vector(y, 12), (cushim_formula){0}, "never built");
  REFUSES(vector(y, 12), (cushim_formula){12345}, "expired");
  if (!ordinary_memory_is_operand()) REFUSES(vector(y, 12), vector(host, 12), "host");

  cushim_formula kept = {0};
  pthread_t other;
  OK(pthread_create(&other, NULL, build_elsewhere, &kept));
  OK(pthread_join(other, NULL));
  REFUSES(vector(y, 12), kept, "another thread");
  kept = number(1);
  for (int i = 0; i < 100000; i++) number(i);
  REFUSES(vector(y, 12), kept, "expired");
  kept = cushim_formula_negate(vector(x, 12));
  OK(cushim_memset(x, 0, 8));
  REFUSES(vector(y, 12), kept, "written since");
  CHECK(device_holds(y, 12, 0));
  OK(cushim_free(x));
  OK(cushim_free(y));
}

int main(void) {
  silence_errors();
  OK(cushim_create(&handle));
  test_each_builder();
  test_nan_in_min_and_max();
  test_long_sums();
  test_norm_at_every_scale();
  test_large_shapes();
  test_lengths();
  for (int adds = 0; adds < 2; adds++) {
    test_scatter(1, 5000, adds);
    test_scatter(7, 100003, adds);
    test_scatter(50021, 20011, adds);
  }
  test_bad_indices();
  test_mistakes();
  OK(cushim_destroy(handle));
  return 0;
}
