/* Fortran's reductions and products, each as one elemental operation that combines its elements. */
#include "formula/builders.h"

#include <float.h>

enum {
  REALS = 1 << KIND_REAL,
  ORDERED = REALS | 1 << KIND_INTEGER,
  NUMBERS = ORDERED | 1 << KIND_COMPLEX,
  LOGICALS = 1 << KIND_LOGICAL
};

/* fmax and fmin ignore NaN, so it is their identity. */
static const struct {
  const char *name;
  unsigned kinds;
  operation_code combine;
  double identity;
} rules[] = {[CUSHIM_SUM] = {"sum", NUMBERS, OPERATION_ADD, 0},
             [CUSHIM_PRODUCT] = {"product", NUMBERS, OPERATION_MULTIPLY, 1},
             [CUSHIM_MAXVAL] = {"maxval", ORDERED, OPERATION_MAX, NAN},
             [CUSHIM_MINVAL] = {"minval", ORDERED, OPERATION_MIN, NAN},
             [CUSHIM_COUNT] = {"count", LOGICALS, OPERATION_ADD, 0},
             [CUSHIM_ANY] = {"any", LOGICALS, OPERATION_MAX, 0},
             [CUSHIM_ALL] = {"all", LOGICALS, OPERATION_MIN, 1},
             [CUSHIM_NORM2] = {"norm2", REALS, OPERATION_SUM_OF_SQUARES, 0},
             [CUSHIM_MAXLOC] = {"maxloc", ORDERED, OPERATION_FIRST_LARGEST, 0},
             [CUSHIM_MINLOC] = {"minloc", ORDERED, OPERATION_FIRST_LARGEST, 0}};

/* What maxval and minval give where there is no element. */
static double far_end(cushim_reduction how, element_type type) {
  if (type == TYPE_INT32) return how == CUSHIM_MAXVAL ? INT32_MIN : INT32_MAX;
  return (how == CUSHIM_MAXVAL ? -1 : 1) * (type == TYPE_R4 ? FLT_MAX : DBL_MAX);
}

/* maxloc and minloc combine pairs of a value and its position. */
static const node *with_positions(cushim_reduction how, const node *a, int axis) {
  if (axis == CUSHIM_ALL_AXES && a->rank != 1)
    return FAULT("%s takes a vector, or a dim", rules[how].name);
  const node *values = converted(a, TYPE_R8);
  if (how == CUSHIM_MINLOC) values = operate(OPERATION_NEGATE, values, NULL, NULL);
  return operate_to(TYPE_C8, OPERATION_FROM_PARTS, values, positions_along(a, axis < 0 ? 0 : axis));
}

const node *reduction_node(cushim_reduction how, const node *a, int axis, const node *mask) {
  PASS_ON_FAULT(a);
  PASS_ON_FAULT(mask);
  if ((unsigned)how > CUSHIM_MINLOC)
    return FAULT("the reduction is %d; pass CUSHIM_SUM or another cushim_reduction", (int)how);
  const char *name = rules[how].name;
  if (axis < CUSHIM_ALL_AXES || axis >= a->rank) return missing_axis(name, a, axis);
  if (!(rules[how].kinds >> kind_of(a->type) & 1))
    return FAULT("%s takes no array that is %s", name, element_type_name(a->type));
  if (mask && (mask->type != TYPE_LOGICAL || (mask->rank > 0 && !same_shape(mask, a))))
    return FAULT("%s has an array of shape (%s), and a mask of shape (%s) that is %s; pass a "
                 "logical mask of the array's shape",
                 name, shape_of(a).text, shape_of(mask).text, element_type_name(mask->type));

  const bool locates = how == CUSHIM_MAXLOC || how == CUSHIM_MINLOC;
  const node *terms = locates               ? with_positions(how, a, axis)
                      : how == CUSHIM_NORM2 ? operate_to(TYPE_C8, OPERATION_SCALED_SQUARE, a, NULL)
                                            : a;
  PASS_ON_FAULT(terms);
  node made = {.kind = NODE_REDUCTION,
               .type = how == CUSHIM_COUNT ? TYPE_INT32
                       : locates           ? terms->type
                                           : a->type,
               .operand_count = 1,
               .operation = rules[how].combine,
               .operand_type = type_is_complex(terms->type) ? TYPE_C8 : TYPE_R8,
               .axis = (int8_t)axis,
               .identity = {rules[how].identity, 0},
               .instead_of_nan = NAN};
  const int64_t length = axis < 0 ? element_count(a) : a->extents[axis];
  if (isnan(rules[how].identity) && (mask || length == 0))
    made.instead_of_nan = far_end(how, a->type);
  if (mask && terms->type == TYPE_LOGICAL)
    terms = operate_to(TYPE_R8, OPERATION_REAL_PART, terms, NULL);
  if (mask)
    terms =
        operate(OPERATION_MERGE, terms, cushim_core_formula_constant(TYPE_R8, made.identity), mask);
  PASS_ON_FAULT(terms);
  made.operands[0] = terms;
  made.rank = axis < 0 ? 0 : a->rank - 1;
  int64_t extents[MAX_AXES];
  for (int i = 0; i < made.rank; i++) extents[i] = a->extents[i + (i >= axis)];
  const node *reduced = add_node(made, extents, NULL);
  return locates ? converted(operate(OPERATION_AIMAG, reduced, NULL, NULL), TYPE_INT32) : reduced;
}

static const node *sum_of_products(const node *a, const node *b, int axis) {
  const bool is_logical = a->type == TYPE_LOGICAL;
  return reduction_node(is_logical ? CUSHIM_ANY : CUSHIM_SUM,
                        operate(is_logical ? OPERATION_AND : OPERATION_MULTIPLY, a, b, NULL), axis,
                        NULL);
}

const node *dot_node(const node *a, const node *b) {
  PASS_ON_FAULT(a);
  PASS_ON_FAULT(b);
  if (a->rank != 1 || !same_shape(a, b))
    return FAULT(
        "the operands of dot_product have shapes (%s) and (%s); pass two vectors of one length",
        shape_of(a).text, shape_of(b).text);
  return sum_of_products(type_is_complex(a->type) ? operate(OPERATION_CONJG, a, NULL, NULL) : a, b,
                         CUSHIM_ALL_AXES);
}

static const node *matmul_node(const node *a, const node *b) {
  PASS_ON_FAULT(a);
  PASS_ON_FAULT(b);
  if (a->rank < 1 || b->rank < 1 || a->rank + b->rank < 3 || a->rank > 2 || b->rank > 2 ||
      a->extents[a->rank - 1] != b->extents[0])
    return FAULT("the operands of matmul have shapes (%s) and (%s); pass a matrix, and a matrix or "
                 "a vector, whose inner extents agree",
                 shape_of(a).text, shape_of(b).text);
  const element_type type = promoted(a->type, b->type);
  /* BLAS has no integers or logicals, and its gemv leaves the output alone if there is nothing to
   * add. */
  if (!type_is_standard(type) || b->extents[0] == 0)
    return sum_of_products(b->rank == 2 ? spread_node(a, a->rank, b->extents[1]) : a,
                           a->rank == 2 ? spread_node(b, 0, a->extents[0]) : b, a->rank - 1);
  const node made = {.kind = NODE_MATMUL,
                     .type = type,
                     .rank = a->rank + b->rank - 2,
                     .operand_count = 2,
                     .operands = {a, b}};
  return add_node(
      made, (int64_t[]){a->rank == 2 ? a->extents[0] : b->extents[1], b->extents[b->rank - 1]},
      NULL);
}

cushim_formula cushim_formula_reduce(cushim_reduction how, cushim_formula a, int axis,
                                     cushim_formula mask) {
  return formula_of(reduction_node(how, required_node(a), axis, cushim_core_formula_node(mask)));
}
cushim_formula cushim_formula_dot_product(cushim_formula a, cushim_formula b) {
  return formula_of(dot_node(required_node(a), required_node(b)));
}
cushim_formula cushim_formula_matmul(cushim_formula a, cushim_formula b) {
  return formula_of(matmul_node(required_node(a), required_node(b)));
}
