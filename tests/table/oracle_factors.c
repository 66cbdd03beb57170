/* The batched factorisations. */
#include "oracle.h"

static dense load_square(const sample *call) {
  return dense_load(call, "a", INTEGER("n"), INTEGER("n"));
}

static void swap_rows(dense a, int64_t i, int64_t k) {
  EACH(j, a.cols) {
    const number kept = AT(a, i, j);
    AT(a, i, j) = AT(a, k, j);
    AT(a, k, j) = kept;
  }
}

static void report_success(sample *call) {
  if (sample_has(call, "infos") && INTEGER("n") > 0) sample_set(call, "infos", call->entry, 0);
}

static void getrf(sample *call) {
  const dense a = load_square(call);
  EACH(k, a.rows) {
    int64_t pivot = k;
    for (int64_t i = k; i < a.rows && sample_has(call, "pivots"); i++)
      if (cabsl(AT(a, i, k)) > cabsl(AT(a, pivot, k))) pivot = i;
    if (sample_has(call, "pivots")) sample_set(call, "pivots", call->entry * a.rows + k, pivot + 1);
    swap_rows(a, k, pivot);
    for (int64_t i = k + 1; i < a.rows; i++) {
      AT(a, i, k) /= AT(a, k, k);
      for (int64_t j = k + 1; j < a.cols; j++) AT(a, i, j) -= AT(a, i, k) * AT(a, k, j);
    }
  }
  dense_store(call, "a", a);
  report_success(call);
}

/* The inverse of the matrix whose factors and pivots are given. */
static dense inverse_from_factors(const sample *call) {
  const dense lower = load_square(call), upper = load_square(call),
              order = dense_new(lower.rows, lower.rows);
  EACH(j, lower.cols) EACH(i, lower.rows) {
    if (i <= j) AT(lower, i, j) = AT(order, i, j) = i == j;
    if (i > j) AT(upper, i, j) = 0;
  }
  EACH(k, sample_has(call, "pivots") ? order.rows : 0)
  swap_rows(order, k,
            (int64_t)creall(sample_get(call, "pivots", call->entry * order.rows + k)) - 1);
  return dense_product(dense_inverse(dense_product(lower, upper)), order);
}

static void getrs(sample *call) {
  const dense b = dense_load(call, "b", INTEGER("n"), INTEGER("nrhs"));
  dense_store(call, "b",
              dense_product(dense_after(INTEGER("trans"), inverse_from_factors(call)), b));
}

static void invert(sample *call) {
  dense_store(call, "c",
              is(call, "getri_batched") ? inverse_from_factors(call)
                                        : dense_inverse(load_square(call)));
  report_success(call);
}

/* Householder reflectors, with LAPACK's signs. */
static void geqrf(sample *call) {
  const dense a = dense_load(call, "a", INTEGER("m"), INTEGER("n"));
  EACH(k, a.cols) {
    long double squares = 0;
    for (int64_t i = k; i < a.rows; i++) squares += powl(cabsl(AT(a, i, k)), 2);
    const number head = AT(a, k, k), r = -copysignl(sqrtl(squares), creall(head)),
                 tau = (r - head) / r;
    for (int64_t i = k; i < a.rows; i++) AT(a, i, k) = i == k ? 1 : AT(a, i, k) / (head - r);
    for (int64_t j = k + 1; j < a.cols; j++) {
      number along = 0;
      for (int64_t i = k; i < a.rows; i++) along += conjl(AT(a, i, k)) * AT(a, i, j);
      for (int64_t i = k; i < a.rows; i++) AT(a, i, j) -= conjl(tau) * along * AT(a, i, k);
    }
    AT(a, k, k) = r;
    sample_set(call, "tau", k, tau);
  }
  dense_store(call, "a", a);
}

static void leave_open(sample *call, const char *name, int64_t cols) {
  const dense any = dense_new(INTEGER("m"), cols);
  EACH(i, any.rows * cols) any.at[i] = UNSPECIFIED;
  dense_store(call, name, any);
}

/* By the normal equations. */
static void gels(sample *call) {
  const int64_t m = INTEGER("m"), n = INTEGER("n"), nrhs = INTEGER("nrhs");
  if (n == 0 || nrhs == 0) return;
  const dense gram = dense_product(dense_after(CUSHIM_OP_C, dense_load(call, "a", m, n)),
                                   dense_load(call, "a", m, n));
  const dense right = dense_product(dense_after(CUSHIM_OP_C, dense_load(call, "a", m, n)),
                                    dense_load(call, "c", m, nrhs));
  leave_open(call, "a", n);
  leave_open(call, "c", nrhs);
  dense_store(call, "c", dense_product(dense_inverse(gram), right));
  report_success(call);
}

/* A large diagonal leaves no doubt about a pivot or a sign. For getrf the rows are then shuffled.
 */
static void dominate(sample *call) {
  const int64_t n = INTEGER("n");
  const dense a = dense_load(call, "a", sample_has(call, "m") ? INTEGER("m") : n, n);
  EACH(j, n) EACH(i, a.rows) AT(a, i, j) = AT(a, i, j) / a.rows + (i == j ? 3 : 0);
  EACH(k, sample_has(call, "pivots") ? n : 0) {
    if (is(call, "getrf_batched"))
      swap_rows(a, k, random_between(k, n - 1));
    else
      sample_set(call, "pivots", call->entry * n + k, random_between(k + 1, n));
  }
  dense_store(call, "a", a);
}

const definition factor_definitions[] = {{"getrf_batched ", getrf, dominate},
                                         {"getrs_batched ", getrs, dominate},
                                         {"getri_batched matinv_batched ", invert, dominate},
                                         {"geqrf_batched ", geqrf, dominate},
                                         {"gels_batched ", gels, dominate},
                                         {NULL}};
