/* The vector, matrix and option arguments of a BLAS call. */
#include "core/blas_call.h"

#include <stdlib.h>

cushim_status check_operation(const char *name, cushim_operation operation) {
  REQUIRE((unsigned)operation <= CUSHIM_OP_C,
          "%s = %d; pass CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C", name, (int)operation);
  return CUSHIM_SUCCESS;
}

static bool coincide(const array_use *a, const array_use *b) {
  return (a->usage & b->usage & MAY_COINCIDE) && a->step == b->step &&
         regions_equal(&a->checked.access.region, &b->checked.access.region);
}

static cushim_status check_overlaps(const blas_call *call, const array_use *use) {
  for (const array_use *other = call->arrays; other < use; other++) {
    if (!((use->usage | other->usage) & WRITE)) continue;
    const array_use *output = use->usage & WRITE ? use : other,
                    *input = output == use ? other : use;
    REQUIRE(!operands_overlap(&use->checked, &other->checked) || coincide(use, other),
            "the output %s overlaps %s, which BLAS forbids; write to another array",
            output->checked.name, input->checked.name);
  }
  return CUSHIM_SUCCESS;
}

/* Turns a section into an address and a step, where BLAS can express it. */
static cushim_status resolve_section(array *data, const extent *asked, int64_t *step) {
  layout shape;
  operand_layout(&shape, data, asked);
  const int64_t size = asked->element_bytes;
  const struct axis outer = shape.walk.axis[shape.walk.rank - 1];
  const bool even = shape.section.rank == 0 && outer.step % size == 0;
  *step = outer.step / size;
  data->data = shape.base;
  if (asked->kind == EXTENT_VECTOR) {
    REQUIRE(even,
            "the elements of the section %s are not a whole number of elements apart, so BLAS "
            "cannot step through them; pass a one-dimensional section of a plain array",
            asked->name);
    if (*step < 0) data->data = shape.base + (outer.count - 1) * outer.step;
    return CUSHIM_SUCCESS;
  }
  const bool dense_columns = asked->rows == 1 || shape.walk.axis[0].step == size;
  REQUIRE(even && dense_columns && (asked->cols == 1 || *step >= asked->rows),
          "BLAS cannot express the section %s as a matrix; pass a block with stride 1 in its first "
          "dimension and columns in rising order, such as %s(i:i+m-1, j:j+n-1) with %s = m",
          asked->name, asked->name, asked->step_name);
  return CUSHIM_SUCCESS;
}

static cushim_status use_array(blas_call *call, array *data, const extent *asked, int64_t *step,
                               usage how) {
  array_use *use = &call->arrays[call->array_count++];
  TRY(operand_check(&use->checked, data, asked, how & WRITE, TRUST_OWN));
  TRY(operand_check_reach(&use->checked, call->target.context));
  if (data->section) TRY(resolve_section(data, asked, step));
  REQUIRE(((uintptr_t)data->data & (asked->element_bytes - 1)) == 0,
          "%s = %p is not aligned to its %" PRId64 "-byte elements, which the GPU requires; start "
          "it a whole number of elements into its allocation",
          asked->name, data->data, asked->element_bytes);
  if (asked->kind == EXTENT_VECTOR && asked->rows == 1) *step = 1;
  if (asked->kind == EXTENT_MATRIX && asked->cols == 1) *step = asked->rows;
  use->usage = how;
  use->step = *step;
  return check_overlaps(call, use);
}

cushim_status use_vector(blas_call *call, const char *name, array *x, const char *inc_name,
                         int64_t *inc, int64_t n, usage how) {
  if (n <= 0) {
    *x = array_at(NULL);
    *inc = 1;
    return CUSHIM_SUCCESS;
  }
  const extent asked = {EXTENT_VECTOR, name, inc_name, type_bytes(call->target.type), n, 1, *inc};
  return use_array(call, x, &asked, inc, how);
}

cushim_status use_matrix(blas_call *call, const char *name, array *a, const char *ld_name,
                         int64_t *ld, int64_t rows, int64_t cols, usage how) {
  if (rows == 0 || cols == 0) {
    *a = array_at(NULL);
    *ld = larger(rows, 1);
    return CUSHIM_SUCCESS;
  }
  const extent asked = {EXTENT_MATRIX, name, ld_name, type_bytes(call->target.type),
                        rows,          cols, *ld};
  return use_array(call, a, &asked, ld, how);
}

int64_t longest_piece(const blas_call *call) {
  int64_t widest = 1;
  for (const array_use *use = call->arrays; use < call->arrays + call->array_count; use++) {
    /* Reference BLAS updates such an output element by element. In one launch they would race. */
    if (use->step == 0 && use->usage & WRITE) return 1;
    widest = larger(widest, llabs(use->step));
  }
  return widest == 1 ? backend->longest_vector : larger(1, backend->longest_vector / widest);
}

void take_piece(element_type type, array *x, int64_t *inc, int64_t n, int64_t first,
                int64_t length) {
  const int64_t skipped = *inc < 0 ? n - first - length : first;
  x->data = (char *)x->data + skipped * llabs(*inc) * type_bytes(type);
  if (length == 1) *inc = 1;
}
