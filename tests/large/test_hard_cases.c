/* What the routes must keep that random data does not show. */
#include "routes.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

#define LOWER CUSHIM_FILL_MODE_LOWER
#define LEFT CUSHIM_SIDE_LEFT
#define PLAIN CUSHIM_OP_N
#define NON_UNIT CUSHIM_DIAG_NON_UNIT
enum { MOST = 300, SIDES = 5 };

static cushim_handle handle;
static double a[MOST][MOST], b[SIDES][MOST], x[SIDES][MOST]; /* by column */
static double *device_a, *device_x;

static void copy(void *to, const void *from, int64_t bytes) {
  OK(cushim_memcpy(to, from, bytes, CUSHIM_MEMCPY_DEFAULT));
}

/* Outside the band of the lower triangle, the matrix holds NaN. */
static void draw_system(int n, int bandwidth, double scale) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[j][i] = i < j || i > j + bandwidth
                    ? NAN
                    : scale * (i == j ? 0.3 + 0.1 * random_signed() : random_signed());
  for (int side = 0; side < SIDES; side++)
    for (int i = 0; i < n; i++) b[side][i] = scale * random_signed();
}

static void send_system(void) {
  copy(device_a, a, sizeof a);
  copy(device_x, b, sizeof b);
}

/* Substitution leaves a small residual in every row, however ill conditioned the triangle is. A
 * solve through an inverse does not. */
static void check_residual(int n, int bandwidth, int sides, double precision) {
  copy(x, device_x, sizeof x);
  for (int side = 0; side < sides; side++) {
    for (int i = 0; i < n; i++) {
      long double residual = b[side][i], size = 0;
      for (int j = i > bandwidth ? i - bandwidth : 0; j <= i; j++) {
        residual -= (long double)a[j][i] * x[side][j];
        size += fabsl((long double)a[j][i] * x[side][j]);
      }
      CHECK(fabsl(residual) <= 32 * precision * size);
    }
  }
}

/* The second scale makes the diagonal too small to have a reciprocal, and leaves it fewer bits. */
static void solves_stably(const char *route, int longest) {
  static const double one = 1, scales[] = {1, 0x1p-1025},
                      precisions[] = {DBL_EPSILON, 64 * DBL_EPSILON};
  const bool is_band = strcmp(route, "band_solve") == 0;
  force_route(route);
  for (int i = 0; i < COUNT(scales); i++) {
    testing("a solve by %s, at scale %g", route, scales[i]);
    const int n = i ? 40 : longest, bandwidth = is_band ? 20 : n;
    draw_system(n, bandwidth, scales[i]);
    send_system();
    if (is_band)
      OK(cushim_dtbsv(handle, LOWER, PLAIN, NON_UNIT, n, bandwidth, device_a, MOST + 1, device_x,
                      1));
    else
      OK(cushim_dtrsm(handle, LEFT, LOWER, PLAIN, NON_UNIT, n, SIDES, &one, device_a, MOST,
                      device_x, MOST));
    check_residual(n, bandwidth, is_band ? 1 : SIDES, precisions[i]);
    CHECK(i > 0 || fabs(x[0][n - 1]) > 1e16);
  }
}

static void keeps_infinity_out_of_earlier_rows(const char *route) {
  static const double one = 1;
  const int n = 100, row = 77;
  const bool is_band = strcmp(route, "band_product") == 0;
  testing("an infinity, by %s", route);
  force_route(route);
  draw_system(n, n, 1);
  b[0][row] = INFINITY;
  send_system();
  if (is_band)
    OK(cushim_dtbmv(handle, LOWER, PLAIN, NON_UNIT, n, 40, device_a, MOST + 1, device_x, 1));
  else
    OK(cushim_dtrmm(handle, LEFT, LOWER, PLAIN, NON_UNIT, n, SIDES, &one, device_a, MOST, device_x,
                    MOST, device_x, MOST));
  copy(x, device_x, sizeof x);
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = is_band && i > 40 ? i - 40 : 0; j <= i; j++) sum += a[j][i] * b[0][j];
    CHECK(i < row ? fabs(x[0][i] - sum) < 1e-12 : x[0][i] == sum);
  }
}

/* A vector this long passes through scratch in pieces, and cuBLAS would take seconds over it. */
static void multiplies_long_band_in_place(int uplo) {
  const int64_t n = 5000000;
  double *band = device_filled(2 * n, 1), *values = host_bytes(n * 8);
  testing("a long tbmv, uplo %d", uplo);
  force_route("");
  for (int64_t i = 0; i < n; i++) values[i] = (double)i;
  double *vector = device_copy(values, n * 8);
  OK(cushim_dtbmv(handle, uplo, PLAIN, NON_UNIT, n, 1, band, 2, vector, 1));
  copy(values, vector, n * 8);
  for (int64_t i = 1; i < n - 1; i++)
    CHECK(values[i] == (double)(2 * i + (uplo == LOWER ? -1 : 1)));
  OK(cushim_free(band));
  OK(cushim_free(vector));
  free(values);
}

static void pivots_as_lapack_does(const char *route) {
  /* The first column has a tie, which |re| + |im| and the modulus would break differently. The
   * second is twice the first, so its pivot is exactly 0. */
  double complex matrix[3][3] = {{5, 4 + 4 * I, 4 - 4 * I}, {10, 8 + 8 * I, 8 - 8 * I}, {1, 0, 0}};
  int found[4];
  testing("pivots, by %s", route);
  force_route(route);
  copy(device_a, matrix, sizeof matrix);
  int *outputs = (int *)device_x;
  OK(cushim_zgetrf_batched(handle, 3, (cushim_double_complex *[]){(void *)device_a}, 3, outputs,
                           outputs + 3, 1));
  copy(found, outputs, sizeof found);
  copy(matrix, device_a, sizeof matrix);
  CHECK(found[0] == 2 && found[1] == 2 && found[2] == 3 && found[3] == 2);
  CHECK(matrix[0][1] == 0.625 - 0.625 * I && matrix[1][1] == 0 && matrix[1][2] == 0 &&
        matrix[2][1] == 1);
}

static void reflects_at_any_scale(double scale) {
  double column[] = {3 * scale, 4 * scale}, tau = 0;
  int info = -1;
  testing("geqrf at scale %g", scale);
  force_route("staged_qr");
  copy(device_a, column, sizeof column);
  OK(cushim_dgeqrf_batched(handle, 2, 1, &device_a, 2, &device_x, &info, 1));
  copy(column, device_a, sizeof column);
  copy(&tau, device_x, sizeof tau);
  CHECK(info == 0 && fabs(column[0] / scale + 5) < 1e-14 && fabs(column[1] - 0.5) < 1e-15 &&
        fabs(tau - 1.6) < 1e-15);
}

int main(void) {
  require_routes();
  OK(cushim_create(&handle));
  OK(cushim_malloc((void **)&device_a, 2 * sizeof a));
  OK(cushim_malloc((void **)&device_x, sizeof x));
  solves_stably("substitution", 120);
  solves_stably("strip_solve", MOST);
  solves_stably("band_solve", MOST);
  static const char *const products[] = {"band_product", "triangle_product", "tile_product",
                                         "substitution", "halving"};
  for (int i = 0; i < COUNT(products); i++) keeps_infinity_out_of_earlier_rows(products[i]);
  multiplies_long_band_in_place(LOWER);
  multiplies_long_band_in_place(CUSHIM_FILL_MODE_UPPER);
  pivots_as_lapack_does("register_lu");
  pivots_as_lapack_does("staged_lu");
  reflects_at_any_scale(0x1p900);
  reflects_at_any_scale(0x1p-900);
  solves_stably("halving", MOST);
}
