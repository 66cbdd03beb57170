/* The matrix routines that CBLAS lacks. */
#include "cpu/cblas_support.h"
#include "cpu/elements.h"

#include <string.h>

static void *cell(element_type type, const array *a, int64_t ld, int64_t i, int64_t j) {
  return (char *)host_view(a->data) + (i + j * ld) * type_bytes(type);
}

static double complex cell_after(element_type type, int op, const array *a, int64_t ld, int64_t i,
                                 int64_t j) {
  const double complex value =
      element_read(type, op == CUSHIM_OP_N ? cell(type, a, ld, i, j) : cell(type, a, ld, j, i));
  return op == CUSHIM_OP_C ? conj(value) : value;
}

static double complex value_of(element_type type, const array *scalar) {
  return element_read(type, host_view(scalar->data));
}

static double complex vector_at(element_type type, const array *x, int64_t inc, int64_t n,
                                int64_t i) {
  return element_read(type, element_at(type, x, inc, n, i));
}

/* The rows of column j that a triangle holds. */
typedef struct rows {
  int64_t first, end;
} rows;

static rows rows_of(int fill, int64_t n, int64_t j) {
  return fill == CUSHIM_FILL_MODE_UPPER ? (rows){0, j + 1} : (rows){j, n};
}

cushim_status cpu_complex_symv(const blas_target *target, const complex_symv_args *args) {
  const element_type type = target->type;
  const double complex alpha = value_of(type, &args->alpha), beta = value_of(type, &args->beta);
  for (int64_t i = 0; i < args->n; i++) {
    double complex sum = 0;
    for (int64_t j = 0; j < args->n; j++) {
      const bool stored = (i <= j) == (args->uplo == CUSHIM_FILL_MODE_UPPER);
      sum += cell_after(type, stored ? CUSHIM_OP_N : CUSHIM_OP_T, &args->a, args->lda, i, j) *
             vector_at(type, &args->x, args->incx, args->n, j);
    }
    void *y = element_at(type, &args->y, args->incy, args->n, i);
    element_write(type, y, alpha * sum + (beta == 0 ? 0 : beta * element_read(type, y)));
  }
  return CUSHIM_SUCCESS;
}

static cushim_status add_outer_products(element_type type, double weight,
                                        const complex_syr2_args *args) {
  const double complex alpha = weight * value_of(type, &args->alpha);
  const int64_t n = args->n;
  for (int64_t j = 0; j < n; j++) {
    const rows held = rows_of(args->uplo, n, j);
    const double complex xj = vector_at(type, &args->x, args->incx, n, j),
                         yj = vector_at(type, &args->y, args->incy, n, j);
    for (int64_t i = held.first; i < held.end; i++) {
      void *a = cell(type, &args->a, args->lda, i, j);
      element_write(type, a,
                    element_read(type, a) +
                        alpha * (vector_at(type, &args->x, args->incx, n, i) * yj +
                                 vector_at(type, &args->y, args->incy, n, i) * xj));
    }
  }
  return CUSHIM_SUCCESS;
}

cushim_status cpu_complex_syr2(const blas_target *target, const complex_syr2_args *args) {
  return add_outer_products(target->type, 1, args);
}

cushim_status cpu_complex_syr(const blas_target *target, const complex_syr_args *args) {
  const complex_syr2_args twice = {args->uplo, args->n,    args->alpha, args->x,  args->incx,
                                   args->x,    args->incx, args->a,     args->lda};
  return add_outer_products(target->type, 0.5, &twice);
}

/* One gemm for each column of the triangle. */
static cushim_status triangle_product(const blas_target *target, const syrkx_args *args,
                                      bool hermitian) {
  const element_type type = target->type;
  const bool plain = args->trans == CUSHIM_OP_N;
  const int flip = hermitian ? CUSHIM_OP_C : CUSHIM_OP_T;
  scalar_value beta;
  element_write(type, &beta, value_of(hermitian ? real_type(type) : type, &args->beta));
  for (int64_t j = 0; j < args->n; j++) {
    const rows held = rows_of(args->uplo, args->n, j);
    const gemm_args column = {plain ? CUSHIM_OP_N : flip,
                              plain ? flip : CUSHIM_OP_N,
                              held.end - held.first,
                              1,
                              args->k,
                              args->alpha,
                              strided_entry(type, &args->a, plain ? 1 : args->lda, held.first),
                              args->lda,
                              strided_entry(type, &args->b, plain ? 1 : args->ldb, j),
                              args->ldb,
                              array_at(&beta),
                              array_at(cell(type, &args->c, args->ldc, held.first, j)),
                              args->ldc};
    TRY(cpu_gemm(target, &column));
    void *diagonal = cell(type, &args->c, args->ldc, j, j);
    if (hermitian) element_write(type, diagonal, creal(element_read(type, diagonal)));
  }
  return CUSHIM_SUCCESS;
}

cushim_status cpu_syrkx(const blas_target *target, const syrkx_args *args) {
  return triangle_product(target, args, false);
}

cushim_status cpu_herkx(const blas_target *target, const herkx_args *args) {
  const syrkx_args same = {args->uplo, args->trans, args->n,   args->k,    args->alpha, args->a,
                           args->lda,  args->b,     args->ldb, args->beta, args->c,     args->ldc};
  return triangle_product(target, &same, true);
}

cushim_status cpu_trmm(const blas_target *target, const trmm_args *args) {
  const element_type type = target->type;
  TRY(check_fits_int("the largest size", larger(args->n, larger(args->lda, args->ldc))));
  for (int64_t j = 0; j < args->n; j++)
    memmove(cell(type, &args->c, args->ldc, 0, j), cell(type, &args->b, args->ldb, 0, j),
            args->m * type_bytes(type));
  const enum CBLAS_SIDE side = as_cblas_side_mode(args->side);
  const enum CBLAS_UPLO uplo = as_cblas_fill_mode(args->uplo);
  const enum CBLAS_TRANSPOSE trans = as_cblas_operation(args->trans);
  const enum CBLAS_DIAG diag = as_cblas_diag_type(args->diag);
  const int m = (int)args->m, n = (int)args->n, lda = (int)args->lda, ldc = (int)args->ldc;
  void *alpha = host_view(args->alpha.data), *a = host_view(args->a.data),
       *c = host_view(args->c.data);
  if (type == TYPE_R4)
    cblas_strmm(CblasColMajor, side, uplo, trans, diag, m, n, *(float *)alpha, a, lda, c, ldc);
  else if (type == TYPE_R8)
    cblas_dtrmm(CblasColMajor, side, uplo, trans, diag, m, n, *(double *)alpha, a, lda, c, ldc);
  else
    (type == TYPE_C4 ? cblas_ctrmm : cblas_ztrmm)(CblasColMajor, side, uplo, trans, diag, m, n,
                                                  alpha, a, lda, c, ldc);
  return CUSHIM_SUCCESS;
}

cushim_status cpu_geam(const blas_target *target, const geam_args *args) {
  const element_type type = target->type;
  const double complex alpha = value_of(type, &args->alpha), beta = value_of(type, &args->beta);
  for (int64_t j = 0; j < args->n; j++)
    for (int64_t i = 0; i < args->m; i++)
      element_write(
          type, cell(type, &args->c, args->ldc, i, j),
          (alpha == 0 ? 0 : alpha * cell_after(type, args->transa, &args->a, args->lda, i, j)) +
              (beta == 0 ? 0 : beta * cell_after(type, args->transb, &args->b, args->ldb, i, j)));
  return CUSHIM_SUCCESS;
}

cushim_status cpu_dgmm(const blas_target *target, const dgmm_args *args) {
  const element_type type = target->type;
  const bool left = args->side == CUSHIM_SIDE_LEFT;
  for (int64_t j = 0; j < args->n; j++)
    for (int64_t i = 0; i < args->m; i++)
      element_write(type, cell(type, &args->c, args->ldc, i, j),
                    vector_at(type, &args->x, args->incx, left ? args->m : args->n, left ? i : j) *
                        element_read(type, cell(type, &args->a, args->lda, i, j)));
  return CUSHIM_SUCCESS;
}

static cushim_status repack(element_type type, int fill, int64_t n, const array *a, int64_t lda,
                            const array *ap, bool packs) {
  char *packed = host_view(ap->data);
  for (int64_t j = 0; j < n; j++) {
    const rows held = rows_of(fill, n, j);
    const int64_t bytes = (held.end - held.first) * type_bytes(type);
    char *column = cell(type, a, lda, held.first, j);
    memmove(packs ? packed : column, packs ? column : packed, bytes);
    packed += bytes;
  }
  return CUSHIM_SUCCESS;
}

cushim_status cpu_tpttr(const blas_target *target, const tpttr_args *args) {
  return repack(target->type, args->uplo, args->n, &args->a, args->lda, &args->ap, false);
}

cushim_status cpu_trttp(const blas_target *target, const trttp_args *args) {
  return repack(target->type, args->uplo, args->n, &args->a, args->lda, &args->ap, true);
}

cushim_status cpu_gemm_grouped_batched_ex(const blas_target *target,
                                          const gemm_grouped_batched_ex_args *args) {
  blas_target typed = *target;
  typed.type = named_type(args->ctype);
  if (args->atype != args->ctype || args->btype != args->ctype ||
      scalar_type(args->computetype, args->ctype) != typed.type)
    return refuse_types();
  const int64_t *m = args->m.data, *n = args->n.data, *k = args->k.data, *sizes = args->sizes.data;
  const int64_t *lda = args->lda.data, *ldb = args->ldb.data, *ldc = args->ldc.data;
  const int *transa = args->transa.data, *transb = args->transb.data;
  for (int64_t g = 0, first = 0; g < args->groups; first += sizes[g++]) {
    const gemm_batched_args group = {transa[g],
                                     transb[g],
                                     m[g],
                                     n[g],
                                     k[g],
                                     strided_entry(typed.type, &args->alpha, 1, g),
                                     array_at((void **)args->a.data + first),
                                     lda[g],
                                     array_at((void **)args->b.data + first),
                                     ldb[g],
                                     strided_entry(typed.type, &args->beta, 1, g),
                                     array_at((void **)args->c.data + first),
                                     ldc[g],
                                     m[g] && n[g] ? sizes[g] : 0};
    TRY(cpu_gemm_batched(&typed, &group));
  }
  return CUSHIM_SUCCESS;
}
