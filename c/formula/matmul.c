/* matmul as one gemm or gemv, with transposes, conjugates and constant factors folded in. */
#include "formula/statement.h"

/* A matrix, or a vector as one column, as BLAS takes it. */
typedef struct blas_operand {
  array data;
  int operation;
  int64_t rows, cols, ld; /* as it is stored; a vector's `ld` is its increment */
} blas_operand;

static bool as_blas_operand(blas_operand *made, const node *leaf, element_type type) {
  if (leaf->kind != NODE_ARRAY || leaf->type != type) return false;
  const int64_t size = type_bytes(type), rows = leaf->extents[0],
                step = rows > 1 ? steps_in(leaf)[0] / size : 1;
  *made = (blas_operand){array_at(leaf->data), CUSHIM_OP_N, rows, 1, step};
  if (leaf->rank == 1) return step > 0;
  made->cols = leaf->extents[1];
  made->ld = made->cols > 1 ? steps_in(leaf)[1] / size : rows;
  return step == 1 && made->ld >= rows;
}

/* Whatever BLAS cannot see in place is evaluated into a temporary first. */
static cushim_status prepare(statement *running, const node *given, element_type type,
                             bool may_conjugate, blas_operand *made) {
  TRY(run_stages(running, given));
  const node *inner = given;
  bool transposes = false, conjugates = false;
  for (;; inner = inner->operands[0]) {
    if (inner->kind == NODE_TRANSPOSE)
      transposes = !transposes;
    else if (inner->kind == NODE_OPERATION && inner->operation == OPERATION_CONJG)
      conjugates = !conjugates;
    else
      break;
  }
  if ((!conjugates || (transposes && may_conjugate)) &&
      as_blas_operand(made, result_of(running, inner), type)) {
    if (transposes) made->operation = conjugates ? CUSHIM_OP_C : CUSHIM_OP_T;
    return CUSHIM_SUCCESS;
  }
  const node *copy = NULL;
  TRY(temporary_array(running, type, given->rank, given->extents, &copy));
  as_blas_operand(made, copy, type);
  return launch_formula(running, copy, given);
}

cushim_status run_matmul(statement *running, const node *to, const node *product, wide_number alpha,
                         wide_number beta) {
  if (element_count(to) == 0) return CUSHIM_SUCCESS;
  const node *left = product->operands[0], *right = product->operands[1];
  blas_operand a = {0}, b = {0}, c = {0};
  TRY(prepare(running, left, product->type, true, &a));
  TRY(prepare(running, right, product->type, left->rank == 2, &b));
  as_blas_operand(&c, to, product->type);
  scalar_value factors[2];
  wide_write(product->type, &factors[0], alpha);
  wide_write(product->type, &factors[1], beta);
  blas_target target = running->call.target;
  target.type = product->type;
  TRACE_NOTE("a %s", to->rank == 2 ? "gemm" : "gemv");
  if (to->rank == 2)
    return backend->blas->gemm(&target,
                               &(gemm_args){a.operation, b.operation, c.rows, c.cols,
                                            right->extents[0], array_at(&factors[0]), a.data, a.ld,
                                            b.data, b.ld, array_at(&factors[1]), c.data, c.ld});
  /* A vector times a matrix is the matrix's transpose times that vector. */
  const blas_operand *matrix = left->rank == 2 ? &a : &b, *vector = left->rank == 2 ? &b : &a;
  const int operation = left->rank == 2              ? a.operation
                        : b.operation == CUSHIM_OP_N ? CUSHIM_OP_T
                                                     : CUSHIM_OP_N;
  return backend->blas->gemv(&target, &(gemv_args){operation, matrix->rows, matrix->cols,
                                                   array_at(&factors[0]), matrix->data, matrix->ld,
                                                   vector->data, vector->ld, array_at(&factors[1]),
                                                   c.data, c.ld});
}

/* ---- Folding ---- */

typedef struct term {
  const node *what;
  wide_number factor;
} term;

static bool is_operation(const node *value, operation_code operation) {
  return value->kind == NODE_OPERATION && value->operation == operation;
}

static term without_factors(const node *value, double sign) {
  term found = {value, {sign, 0}};
  for (;;) {
    const node *const *operands = found.what->operands;
    if (is_operation(found.what, OPERATION_NEGATE)) {
      found = (term){operands[0], wide_scaled(found.factor, -1)};
      continue;
    }
    if (!is_operation(found.what, OPERATION_MULTIPLY)) return found;
    const int constant = operands[0]->kind == NODE_CONSTANT ? 0 : 1;
    if (operands[constant]->kind != NODE_CONSTANT) return found;
    found = (term){operands[1 - constant],
                   wide_product(false, found.factor, operands[constant]->value)};
  }
}

/* BLAS would skip a term whose factor is 0, where Fortran keeps its NaNs. */
static bool is_ordinary_factor(wide_number factor) {
  return (factor.re != 0 || factor.im != 0) && isfinite(factor.re) && isfinite(factor.im);
}

static bool may_read(const node *value, const node *array) {
  if (value->kind == NODE_ARRAY) return arrays_may_overlap(value, array);
  for (int i = 0; i < value->operand_count; i++)
    if (may_read(value->operands[i], array)) return true;
  return false;
}

cushim_status try_folded_matmul(statement *running, const node *to, const node *value, bool *done) {
  const bool subtracts = is_operation(value, OPERATION_SUBTRACT),
             has_two_terms = subtracts || is_operation(value, OPERATION_ADD);
  term product = without_factors(has_two_terms ? value->operands[1] : value, subtracts ? -1 : 1),
       rest = {NULL};
  if (has_two_terms) rest = without_factors(value->operands[0], 1);
  if (has_two_terms && product.what->kind != NODE_MATMUL) {
    const term second = product;
    product = rest;
    rest = second;
  }
  blas_operand unused;
  *done = product.what->kind == NODE_MATMUL && product.what->type == value->type &&
          as_blas_operand(&unused, to, value->type) && is_ordinary_factor(product.factor) &&
          (!rest.what || (is_same_array(rest.what, to) && is_ordinary_factor(rest.factor))) &&
          !may_read(product.what, to);
  return *done ? run_matmul(running, to, product.what, product.factor, rest.factor)
               : CUSHIM_SUCCESS;
}
