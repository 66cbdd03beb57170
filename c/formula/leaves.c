/* The operands of array formulas. */
#include "base/blas_option.h"
#include "formula/builders.h"
#include "order/write_log.h"

#include <inttypes.h>

element_type formula_type(int data_type) {
  return data_type == CUSHIM_LOGICAL ? TYPE_LOGICAL : named_type(data_type);
}

static bool is_formula_type(element_type type) {
  return type_is_standard(type) || type == TYPE_INT32 || type == TYPE_LOGICAL;
}

static const node *unknown_type(element_type type) {
  return FAULT("an operand is %s; pass real or complex data in single or double precision, or "
               "4-byte integers or logicals",
               element_type_name(type));
}

const node *cushim_core_formula_constant(element_type type, wide_number value) {
  if (!is_formula_type(type)) return unknown_type(type);
  if (real_type(type) == TYPE_R4) value = wide_of(in_single(value.re), in_single(value.im));
  if (type == TYPE_INT32) value.re = trunc(value.re) + 0.0;
  if (type == TYPE_LOGICAL) value.re = value.re != 0;
  if (!type_is_complex(type)) value.im = 0;
  return add_node((node){.kind = NODE_CONSTANT, .type = type, .value = value}, NULL, NULL);
}

const node *cushim_core_formula_array(const void *data, element_type type, int rank,
                                      const int64_t *extents, const int64_t *steps) {
  if (!is_formula_type(type)) return unknown_type(type);
  int64_t own_steps[MAX_AXES], packed = type_bytes(type), reach = 0;
  bool overflows = false;
  for (int axis = 0; axis < rank; axis++) {
    if (extents[axis] < 0)
      return FAULT("an extent is %" PRId64 "; it cannot be negative", extents[axis]);
    own_steps[axis] = extents[axis] <= 1 ? 0 : steps ? steps[axis] : packed;
    overflows |= __builtin_mul_overflow(packed, extents[axis], &packed) ||
                 __builtin_mul_overflow(own_steps[axis], extents[axis], &reach) ||
                 reach > INT64_C(1) << 52 || reach < -(INT64_C(1) << 52);
  }
  if (overflows) return FAULT("the byte count of an array overflows; check for an undefined size");
  const node leaf = {.kind = NODE_ARRAY,
                     .type = type,
                     .rank = (uint8_t)rank,
                     .data = (char *)data,
                     .writes_before = write_log_count()};
  return add_node(leaf, extents, own_steps);
}

const node *indices_node(int64_t n) {
  return add_node((node){.kind = NODE_INDICES, .type = TYPE_INT32, .rank = 1},
                  &(int64_t){larger(n, 0)}, NULL);
}

static const node *vector_node(blas_vector x, element_type type) {
  const int64_t n = larger(x.n, 0), size = type_bytes(type);
  if (n > INT32_MAX * INT64_C(1024) || x.inc > INT32_MAX || x.inc < INT32_MIN)
    return FAULT("the byte count of a vector overflows; check for an undefined size");
  return cushim_core_formula_array(
      (void *)((uintptr_t)x.data + (uint64_t)vector_start(n, x.inc) * size), type, 1, &n,
      &(int64_t){x.inc * size});
}

static const node *scalar_leaf(const expression *given, int leaf, int *reductions) {
  const typed_code code = given->program.leaf_codes[leaf];
  const union leaf *content = &given->program.leaves[leaf];
  if (code.kind == LEAF_ADDRESS)
    return cushim_core_formula_array(content->address, code.type, 0, NULL, NULL);
  /* An integer of a scalar expression is a real(4) that has not been rounded. */
  if (code.kind == LEAF_CONSTANT)
    return add_node((node){.kind = NODE_CONSTANT, .type = code.type, .value = content->constant},
                    NULL, NULL);
  const reduction *vectors = &given->reductions[--*reductions];
  const node *x = vector_node(vectors->x, vectors->type);
  if (!vectors->is_norm) return dot_node(x, vector_node(vectors->y, vectors->type));
  return reduction_node(CUSHIM_NORM2, operate(OPERATION_ABS, x, NULL, NULL), CUSHIM_ALL_AXES, NULL);
}

const node *cushim_core_formula_step(step_kind step, const node *a, const node *b) {
  static const operation_code codes[] = {[STEP_ADD] = OPERATION_ADD,
                                         [STEP_SUBTRACT] = OPERATION_SUBTRACT,
                                         [STEP_MULTIPLY] = OPERATION_MULTIPLY,
                                         [STEP_DIVIDE] = OPERATION_DIVIDE,
                                         [STEP_POWER] = OPERATION_REPEATED_PRODUCT,
                                         [STEP_NEGATE] = OPERATION_NEGATE,
                                         [STEP_SQRT] = OPERATION_SQRT,
                                         [STEP_ABS] = OPERATION_ABS,
                                         [STEP_IMAG] = OPERATION_AIMAG,
                                         [STEP_CONJ] = OPERATION_CONJG};
  if (step == STEP_REAL)
    return converted(a, type_is_standard(a->type) ? real_type(a->type) : TYPE_R4);
  /* A scalar expression takes the imaginary part, and the conjugate, of a real too. */
  if (step == STEP_IMAG && type_is_standard(a->type)) a = converted(a, promoted(a->type, TYPE_C4));
  if (step == STEP_CONJ && !type_is_complex(a->type)) return a;
  if (step >= STEP_NEGATE) return operate(codes[step], a, NULL, NULL);
  return operate(step == STEP_POWER && b->type == TYPE_INT32 ? OPERATION_POWER : codes[step], a, b,
                 NULL);
}

/* How far a program has been read, from its end. */
typedef struct program_reader {
  const expression *given;
  int steps, leaves, reductions;
} program_reader;

static const node *read_operand(program_reader *reader) {
  const step_kind step = reader->given->program.steps[--reader->steps].kind;
  if (step == STEP_LEAF) return scalar_leaf(reader->given, --reader->leaves, &reader->reductions);
  const node *last = read_operand(reader);
  return step < STEP_NEGATE ? cushim_core_formula_step(step, read_operand(reader), last)
                            : cushim_core_formula_step(step, last, last);
}

const node *cushim_core_formula_scalar(const cushim_expr *value) {
  const expression *given = expression_in(value);
  if (cushim_core_fault_of(given)) return FAULT("a scalar operand %s", cushim_core_fault_of(given));
  return read_operand(&(program_reader){given, given->program.step_count, given->program.leaf_count,
                                        given->reduction_count});
}

cushim_formula cushim_formula_array(const void *x, cushim_data_type type, int rank,
                                    const int64_t *extents, const int64_t *steps) {
  if (rank < 0 || rank > MAX_AXES || (rank > 0 && !extents))
    return formula_of(FAULT("an array has rank %d; pass a rank from 0 to %d, and that many extents",
                            rank, MAX_AXES));
  int64_t in_bytes[MAX_AXES] = {0};
  for (int axis = 0; axis < rank && steps; axis++)
    if (__builtin_mul_overflow(steps[axis], type_bytes(formula_type(type)), &in_bytes[axis]))
      in_bytes[axis] = INT64_MAX;
  return formula_of(
      cushim_core_formula_array(x, formula_type(type), rank, extents, steps ? in_bytes : NULL));
}

cushim_formula cushim_formula_constant(double re, double im, cushim_data_type type) {
  return formula_of(cushim_core_formula_constant(formula_type(type), wide_of(re, im)));
}
cushim_formula cushim_formula_scalar(cushim_expr value) {
  return formula_of(cushim_core_formula_scalar(&value));
}
cushim_formula cushim_formula_indices(int64_t n) { return formula_of(indices_node(n)); }
