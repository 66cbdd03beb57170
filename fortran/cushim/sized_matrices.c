/* cushim_gemv, cushim_gemm and cushim_gemm_abs2. A section is indexed as if it were packed, so
 * leading dimensions and strides follow from the shapes. */
#include "blas_families.h"
#include "common/outcome.h"
#include "cushim/sized.h"
#include "front_end.h"

/* A matrix, or a batch of them, after its operation. */
typedef struct factor {
  shaped given;
  int op;
  int64_t rows, cols, ld, stride;
  bool is_batch;
} factor;

static cushim_status decode_factor(factor *decoded, const char *name, descriptor data,
                                   const char *op_name, const char *letter) {
  const shaped *given = &decoded->given;
  TRY(require_shaped(&decoded->given, name, data));
  TRY(require_rank(given, 2, 3));
  TRY(require_computable(given));
  decoded->op = letter ? decode_letter(op_name, *letter, "NTC") : CUSHIM_OP_N;
  decoded->rows = extent_of(given, decoded->op != CUSHIM_OP_N);
  decoded->cols = extent_of(given, decoded->op == CUSHIM_OP_N);
  decoded->ld = larger(extent_of(given, 0), 1);
  decoded->is_batch = given->shape.rank == 3;
  decoded->stride = decoded->is_batch ? extent_of(given, 0) * extent_of(given, 1) : 0;
  return CUSHIM_SUCCESS;
}

typedef struct product {
  factor a, b, c;
  int64_t count;
} product;

static const char same_count[] = "the arrays of a batch must agree in their last extent";

static cushim_status decode_product(product *decoded, descriptor a_data, descriptor b_data,
                                    descriptor c_data, const char *transa, const char *transb) {
  factor *a = &decoded->a, *b = &decoded->b, *c = &decoded->c;
  TRY(decode_factor(a, "a", a_data, "transa", transa));
  TRY(decode_factor(b, "b", b_data, "transb", transb));
  TRY(decode_factor(c, "c", c_data, NULL, NULL));
  TRY(require_type(&b->given, a->given.data.type, &a->given));
  TRY(require_shapes(a->cols == b->rows, &a->given, &b->given,
                     "op(a) needs as many columns as op(b) has rows"));
  TRY(require_shapes(a->rows == c->rows, &a->given, &c->given, "c needs as many rows as op(a)"));
  TRY(require_shapes(b->cols == c->cols, &b->given, &c->given, "c needs as many columns as op(b)"));
  decoded->count = extent_of(a->is_batch ? &a->given : &b->given, 2);
  return require_shapes(!b->is_batch || extent_of(&b->given, 2) == decoded->count, &a->given,
                        &b->given, same_count);
}

static cushim_status gemm(const product *p, const cushim_expr *alpha, const cushim_expr *beta,
                          const cushim_handle *handle) {
  const factor *a = &p->a, *b = &p->b, *c = &p->c, *batch = a->is_batch ? a : b;
  const int64_t count = extent_of(&c->given, 2);
  TRY(require_type(&c->given, a->given.data.type, &a->given));
  TRY(require_shapes(!batch->is_batch || count == p->count, &batch->given, &c->given, same_count));
  const blas_routine routine = {"cushim_gemm", a->given.data.type};
  if (!c->is_batch)
    return cushim_core_gemm(&routine, handle,
                            &(gemm_args){a->op, b->op, c->rows, c->cols, a->cols,
                                         array_of_expression(alpha), a->given.data, a->ld,
                                         b->given.data, b->ld, array_of_expression(beta),
                                         c->given.data, c->ld});
  return cushim_core_gemm_strided_batched(
      &routine, handle,
      &(gemm_strided_batched_args){a->op, b->op, c->rows, c->cols, a->cols,
                                   array_of_expression(alpha), a->given.data, a->ld, a->stride,
                                   b->given.data, b->ld, b->stride, array_of_expression(beta),
                                   c->given.data, c->ld, c->stride, count});
}

static cushim_status begin_factors(scalar_argument *factors, const formula *alpha,
                                   const formula *beta, const cushim_handle *handle) {
  factors[1].temporary = NULL;
  TRY(scalar_argument_begin(&factors[0], alpha, handle));
  return scalar_argument_begin(&factors[1], beta, handle);
}

static void end_factors(const scalar_argument *factors) {
  scalar_argument_end(&factors[0]);
  scalar_argument_end(&factors[1]);
}

void cushim_f_gemm(descriptor a, descriptor b, descriptor c, const char *transa, const char *transb,
                   const formula *alpha, const formula *beta, HANDLE_AND_STATUS) {
  product decoded;
  scalar_argument factors[2];
  outcome_open("cushim_gemm", stat);
  cushim_status status = begin_factors(factors, alpha, beta, handle);
  if (status == CUSHIM_SUCCESS) status = decode_product(&decoded, a, b, c, transa, transb);
  if (status == CUSHIM_SUCCESS) status = gemm(&decoded, factors[0].value, factors[1].value, handle);
  end_factors(factors);
  outcome_store(status, stat, errmsg);
}

static cushim_status gemm_abs2(const product *p, const cushim_handle *handle) {
  const factor *a = &p->a, *b = &p->b, *c = &p->c;
  TRY(require_rank(&c->given, 2, 2));
  TRY(require_type(&c->given, real_type(a->given.data.type), &a->given));
  return cushim_core_gemm_abs2(a->given.data.type, handle,
                               &(gemm_abs2_args){a->op, b->op, c->rows, c->cols, a->cols,
                                                 a->given.data, a->ld, a->stride, b->given.data,
                                                 b->ld, b->stride, c->given.data, c->ld, p->count});
}

void cushim_f_gemm_abs2(descriptor a, descriptor b, descriptor c, const char *transa,
                        const char *transb, HANDLE_AND_STATUS) {
  product decoded;
  outcome_open("cushim_gemm_abs2", stat);
  const cushim_status status = decode_product(&decoded, a, b, c, transa, transb);
  outcome_store(status == CUSHIM_SUCCESS ? gemm_abs2(&decoded, handle) : status, stat, errmsg);
}

static cushim_status decode_vectors(shaped *decoded, const char *name, descriptor data,
                                    const factor *a) {
  TRY(require_shaped(decoded, name, data));
  TRY(require_rank(decoded, 1, 2));
  return require_type(decoded, a->given.data.type, &a->given);
}

static cushim_status gemv(descriptor a_data, descriptor x_data, descriptor y_data,
                          const char *trans, const cushim_expr *alpha, const cushim_expr *beta,
                          const cushim_handle *handle) {
  factor a;
  shaped x, y;
  TRY(decode_factor(&a, "a", a_data, "trans", trans));
  TRY(decode_vectors(&x, "x", x_data, &a));
  TRY(decode_vectors(&y, "y", y_data, &a));
  const int64_t count = extent_of(&y, 1), m = extent_of(&a.given, 0), n = extent_of(&a.given, 1);
  TRY(require_shapes(extent_of(&x, 0) == a.cols, &a.given, &x,
                     "x needs an element for each column of op(a)"));
  TRY(require_shapes(extent_of(&y, 0) == a.rows, &a.given, &y,
                     "y needs an element for each row of op(a)"));
  TRY(require_shapes(!a.is_batch || extent_of(&a.given, 2) == count, &a.given, &y, same_count));
  TRY(require_shapes(x.shape.rank == 1 || extent_of(&x, 1) == count, &x, &y, same_count));
  const blas_routine routine = {"cushim_gemv", y.data.type};
  /* With no columns the product is 0, but BLAS would leave y unscaled. */
  if (a.cols == 0) {
    const cushim_expr zero = cushim_expr_constant(0);
    return cushim_core_gemv(&routine, handle,
                            &(gemv_args){CUSHIM_OP_T, 1, a.rows * count, array_of_expression(&zero),
                                         a.given.data, 1, x.data, 1, array_of_expression(beta),
                                         y.data, 1});
  }
  if (y.shape.rank == 1)
    return cushim_core_gemv(&routine, handle,
                            &(gemv_args){a.op, m, n, array_of_expression(alpha), a.given.data, a.ld,
                                         x.data, 1, array_of_expression(beta), y.data, 1});
  return cushim_core_gemv_strided_batched(
      &routine, handle,
      &(gemv_strided_batched_args){a.op, m, n, array_of_expression(alpha), a.given.data, a.ld,
                                   a.stride, x.data, 1, x.shape.rank == 1 ? 0 : a.cols,
                                   array_of_expression(beta), y.data, 1, a.rows, count});
}

void cushim_f_gemv(descriptor a, descriptor x, descriptor y, const char *trans,
                   const formula *alpha, const formula *beta, HANDLE_AND_STATUS) {
  scalar_argument factors[2];
  outcome_open("cushim_gemv", stat);
  cushim_status status = begin_factors(factors, alpha, beta, handle);
  if (status == CUSHIM_SUCCESS)
    status = gemv(a, x, y, trans, factors[0].value, factors[1].value, handle);
  end_factors(factors);
  outcome_store(status, stat, errmsg);
}
