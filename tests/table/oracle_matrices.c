/* Levels 2 and 3, and their kin. A family's first two letters say how its special matrix is stored.
 */
#include "oracle.h"

static const char *stem(const sample *call) {
  const char *after = strchr(call->routine->family, '_');
  return after ? after + 1 : call->routine->family;
}

static int64_t or_else(const sample *call, const char *name, int64_t otherwise) {
  return sample_has(call, name) ? INTEGER(name) : otherwise;
}

static bool is_left(const sample *call) {
  return or_else(call, "side", CUSHIM_SIDE_LEFT) == CUSHIM_SIDE_LEFT;
}
static int64_t order_of(const sample *call) {
  return sample_has(call, "side") && is_left(call) ? INTEGER("m") : INTEGER("n");
}
static const char *a_name(const sample *call) { return sample_has(call, "lda") ? "a" : "ap"; }

/* Where element (i, j) of a triangle or band lies, or -1 if it is not stored. */
static int64_t stored_at(const sample *call, const char *name, int64_t i, int64_t j) {
  if (is(call, "gbmv"))
    return i - j > INTEGER("kl") || j - i > INTEGER("ku")
               ? -1
               : INTEGER("ku") + i - j + j * INTEGER("lda");
  const bool upper = INTEGER("uplo") == CUSHIM_FILL_MODE_UPPER;
  if (upper ? i > j : i < j) return -1;
  if (strcmp(name, "ap") == 0)
    return upper ? i + j * (j + 1) / 2 : i + j * (2 * INTEGER("n") - j - 1) / 2;
  const int64_t ld = INTEGER(name[0] == 'a' ? "lda" : "ldc");
  if (stem(call)[1] != 'b') return i + j * ld;
  return llabs(i - j) > INTEGER("k") ? -1 : (upper ? INTEGER("k") : 0) + i - j + j * ld;
}

static dense load_special(const sample *call, int64_t rows, int64_t cols) {
  const char kind = stem(call)[0], *name = a_name(call);
  const dense a = dense_new(rows, cols);
  EACH(j, cols) EACH(i, rows) {
    const int64_t at = stored_at(call, name, i, j);
    if (at < 0) continue;
    const number value = sample_get(call, name, at);
    if (kind == 's' || kind == 'h') AT(a, j, i) = kind == 'h' ? conjl(value) : value;
    AT(a, i, j) = i != j                     ? value
                  : kind == 'h'              ? creall(value)
                  : or_else(call, "diag", 0) ? 1
                                             : value;
  }
  return a;
}

static dense load_vector(const sample *call, const char *name, int64_t n) {
  const dense x = dense_new(n, 1);
  EACH(i, n)
  x.at[i] = sample_get(call, name, position(i, n, INTEGER(name[0] == 'x' ? "incx" : "incy")));
  return x;
}

static void store_vector(sample *call, const char *name, dense x) {
  EACH(i, x.rows)
  sample_set(call, name, position(i, x.rows, INTEGER(name[0] == 'x' ? "incx" : "incy")), x.at[i]);
  free(x.at);
}

/* alpha*a + beta*b, where a zero factor hides a NaN. */
static dense combine(number alpha, dense a, number beta, dense b) {
  EACH(i, a.rows * a.cols)
  a.at[i] = (alpha == 0 ? 0 : alpha * a.at[i]) + (beta == 0 ? 0 : beta * b.at[i]);
  free(b.at);
  return a;
}

static dense load_after(const sample *call, const char *name, int64_t operation, int64_t rows,
                        int64_t cols) {
  const bool plain = operation == CUSHIM_OP_N;
  return dense_after(operation, dense_load(call, name, plain ? rows : cols, plain ? cols : rows));
}

static void matrix_times_vector(sample *call) {
  const int64_t n = INTEGER("n"), m = or_else(call, "m", n);
  if (m == 0 || n == 0) return;
  const dense a =
      dense_after(or_else(call, "trans", CUSHIM_OP_N),
                  is(call, "gemv") ? dense_load(call, "a", m, n) : load_special(call, m, n));
  const dense y = load_vector(call, "y", a.rows);
  store_vector(
      call, "y",
      combine(GET("alpha"), dense_product(a, load_vector(call, "x", a.cols)), GET("beta"), y));
}

static dense triangular_operator(const sample *call) {
  const dense a = dense_after(INTEGER("trans"), load_special(call, order_of(call), order_of(call)));
  return stem(call)[2] == 's' ? dense_inverse(a) : a;
}

static void triangle_times_vector(sample *call) {
  store_vector(call, "x",
               dense_product(triangular_operator(call), load_vector(call, "x", INTEGER("n"))));
}

static dense on_side(const sample *call, dense a, dense b) {
  return is_left(call) ? dense_product(a, b) : dense_product(b, a);
}
static dense load_block(const sample *call, const char *name) {
  return dense_load(call, name, INTEGER("m"), INTEGER("n"));
}

static void triangle_times_matrix(sample *call) {
  const dense product = on_side(call, triangular_operator(call), load_block(call, "b"));
  dense_store(call, is(call, "trmm") ? "c" : "b",
              combine(GET("alpha"), product, 0, dense_new(0, 0)));
}

static void symmetric_times_matrix(sample *call) {
  const dense product =
      on_side(call, load_special(call, order_of(call), order_of(call)), load_block(call, "b"));
  dense_store(call, "c", combine(GET("alpha"), product, GET("beta"), load_block(call, "c")));
}

static void gemm(sample *call) {
  const dense a = load_after(call, "a", INTEGER("transa"), INTEGER("m"), INTEGER("k"));
  const dense b = load_after(call, "b", INTEGER("transb"), INTEGER("k"), INTEGER("n"));
  dense_store(call, "c",
              combine(GET("alpha"), dense_product(a, b), GET("beta"), load_block(call, "c")));
}

static void geam(sample *call) {
  const dense a = load_after(call, "a", INTEGER("transa"), INTEGER("m"), INTEGER("n"));
  const dense b = load_after(call, "b", INTEGER("transb"), INTEGER("m"), INTEGER("n"));
  dense_store(call, "c", combine(GET("alpha"), a, GET("beta"), b));
}

static void dgmm(sample *call) {
  const dense x = load_vector(call, "x", order_of(call)), a = load_block(call, "a");
  EACH(j, a.cols) EACH(i, a.rows) AT(a, i, j) *= x.at[is_left(call) ? i : j];
  free(x.at);
  dense_store(call, "c", a);
}

static void outer_product(sample *call) {
  const dense row = dense_after(is(call, "gerc") ? CUSHIM_OP_C : CUSHIM_OP_T,
                                load_vector(call, "y", INTEGER("n")));
  dense_store(call, "a",
              combine(GET("alpha"), dense_product(load_vector(call, "x", INTEGER("m")), row), 1,
                      load_block(call, "a")));
}

static dense factor_of(const sample *call, bool second) {
  if (sample_has(call, "incx"))
    return load_vector(call, second && sample_has(call, "incy") ? "y" : "x", INTEGER("n"));
  return load_after(call, second && sample_has(call, "ldb") ? "b" : "a", INTEGER("trans"),
                    INTEGER("n"), INTEGER("k"));
}

static const char *updated_name(const sample *call) {
  return sample_has(call, "ldc") ? "c" : a_name(call);
}

static void triangle_update(sample *call) {
  const bool hermitian = stem(call)[0] == 'h', twice = strchr(stem(call), '2');
  const int flip = hermitian ? CUSHIM_OP_C : CUSHIM_OP_T;
  const char *name = updated_name(call);
  const number alpha = GET("alpha"), beta = sample_has(call, "beta") ? GET("beta") : 1;
  const dense p = dense_product(factor_of(call, false), dense_after(flip, factor_of(call, true)));
  EACH(j, p.cols) EACH(i, p.rows) {
    const int64_t at = stored_at(call, name, i, j);
    if (at < 0) continue;
    const number mirrored = !twice      ? 0
                            : hermitian ? conjl(alpha * AT(p, j, i))
                                        : alpha * AT(p, j, i);
    const number value = alpha * AT(p, i, j) + mirrored + beta * sample_get(call, name, at);
    sample_set(call, name, at, hermitian && i == j ? creall(value) : value);
  }
  free(p.at);
}

static void repack(sample *call) {
  const char *from = is(call, "tpttr") ? "ap" : "a", *to = is(call, "tpttr") ? "a" : "ap";
  EACH(j, INTEGER("n")) EACH(i, INTEGER("n")) {
    if (stored_at(call, from, i, j) >= 0)
      sample_set(call, to, stored_at(call, to, i, j),
                 sample_get(call, from, stored_at(call, from, i, j)));
  }
}

/* Well conditioned, also with a unit diagonal. */
static void dominate(sample *call) {
  const char *name = a_name(call);
  const buffer *data = &call->buffers[sample_index(call, name)];
  const int64_t order = order_of(call), first = call->entry * data->stride;
  EACH(i, data->span)
  number_store(data->type, data->expected, first + i,
               number_load(data->type, data->expected, first + i) / order);
  EACH(i, order)
  sample_set(call, name, stored_at(call, name, i, i),
             2 + random_signed() / 2 + random_signed() * I);
}

/* BLAS leaves it open what an update does with the imaginary part of a diagonal. */
static void make_diagonal_real(sample *call) {
  const char *name = updated_name(call);
  EACH(i, INTEGER("n")) sample_set(call, name, stored_at(call, name, i, i), random_signed());
}

/* For the form that works in place. */
static void copy_b_to_c(sample *call) { dense_store(call, "c", load_block(call, "b")); }

const definition matrix_definitions[] = {
    {"gemv gbmv symv complex_symv hemv sbmv hbmv spmv hpmv ", matrix_times_vector},
    {"trmv tbmv tpmv ", triangle_times_vector},
    {"trsv tbsv tpsv ", triangle_times_vector, dominate},
    {"ger gerc ", outer_product},
    {"syr complex_syr spr syr2 complex_syr2 spr2 syrk syr2k syrkx ", triangle_update},
    {"her hpr her2 hpr2 herk her2k herkx ", triangle_update, make_diagonal_real},
    {"gemm ", gemm},
    {"symm hemm ", symmetric_times_matrix},
    {"trmm ", triangle_times_matrix, copy_b_to_c},
    {"trsm ", triangle_times_matrix, dominate},
    {"geam ", geam},
    {"dgmm ", dgmm},
    {"tpttr trttp ", repack},
    {NULL}};
