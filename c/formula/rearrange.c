/* The formulas that see their operand's elements in another order. Messages count dimensions from
 * 1, as Fortran does. */
#include "formula/builders.h"

#include <inttypes.h>

static node over(node_kind kind, const node *a, int rank) {
  return (node){
      .kind = kind, .type = a->type, .rank = (uint8_t)rank, .operand_count = 1, .operands = {a}};
}

const node *missing_axis(const char *name, const node *a, int axis) {
  PASS_ON_FAULT(a);
  return FAULT("%s has dim = %" PRId64 ", but its array has rank %d", name, axis + INT64_C(1),
               a->rank);
}

const node *spread_node(const node *a, int axis, int64_t copies) {
  PASS_ON_FAULT(a);
  if (axis < 0 || axis > a->rank || a->rank == MAX_AXES)
    return FAULT("spread has dim = %" PRId64 ", but its array has rank %d", axis + INT64_C(1),
                 a->rank);
  int64_t extents[MAX_AXES];
  for (int i = 0; i <= a->rank; i++)
    extents[i] = i == axis ? larger(copies, 0) : a->extents[i - (i > axis)];
  node made = over(NODE_SPREAD, a, a->rank + 1);
  made.axis = (int8_t)axis;
  return add_node(made, extents, NULL);
}

const node *positions_along(const node *like, int axis) {
  const node *positions = indices_node(like->extents[axis]);
  for (int other = 0; other < like->rank; other++)
    if (other != axis) positions = spread_node(positions, other, like->extents[other]);
  return positions;
}

static const node *not_a_matrix(const char *name, const node *a) {
  PASS_ON_FAULT(a);
  return FAULT("%s takes a matrix, but its array has rank %d", name, a->rank);
}

static const node *transposed(const node *a) {
  if (a->rank != 2) return not_a_matrix("transpose", a);
  return add_node(over(NODE_TRANSPOSE, a, 2), (int64_t[]){a->extents[1], a->extents[0]}, NULL);
}

static const node *diagonal(const node *a) {
  if (a->rank != 2) return not_a_matrix("device_diagonal", a);
  /* One axis cannot wrap round in two places. */
  if (a->shifts) a = add_node(over(NODE_COPY, a, 2), a->extents, NULL);
  PASS_ON_FAULT(a);
  return add_node(over(NODE_DIAGONAL, a, 1), &(int64_t){smaller(a->extents[0], a->extents[1])},
                  NULL);
}

static const node *reshaped(const node *a, int rank, const int64_t *extents) {
  PASS_ON_FAULT(a);
  if (rank < 1 || rank > MAX_AXES || !extents)
    return FAULT("reshape has a shape of %d extents; pass from 1 to %d", rank, MAX_AXES);
  const node *seen = cushim_core_formula_array(a->kind == NODE_ARRAY ? a->data : NULL, a->type,
                                               rank, extents, NULL);
  PASS_ON_FAULT(seen);
  if (element_count(seen) > element_count(a))
    return FAULT("reshape has the shape (%s), which needs more elements than (%s)",
                 shape_of(seen).text, shape_of(a).text);
  if (!is_contiguous_array(a)) return add_node(over(NODE_COPY, a, rank), extents, NULL);
  node same_memory = *seen;
  same_memory.writes_before = a->writes_before;
  /* Its operand is never evaluated, but says how long the formula has been in the making. */
  same_memory.operands[same_memory.operand_count++] = a;
  return add_node(same_memory, extents, steps_in(seen));
}

static const node *shifted(const char *name, const node *a, int64_t shift, int axis) {
  if (axis < 0 || axis >= a->rank) return missing_axis(name, a, axis);
  const int64_t extent = larger(a->extents[axis], 1);
  node made = over(NODE_SHIFT, a, a->rank);
  made.axis = (int8_t)axis;
  made.shift = (shift % extent + extent) % extent;
  made.shifts = true;
  return add_node(made, a->extents, NULL);
}

static const node *shifted_off(const node *a, int64_t shift, const node *boundary, int axis) {
  const node *wrapped = shifted("eoshift", a, shift, axis);
  PASS_ON_FAULT(wrapped);
  const int64_t extent = a->extents[axis];
  if (!boundary) boundary = cushim_core_formula_constant(a->type, wide_of(0, 0));
  if (boundary->rank > 0) boundary = spread_node(boundary, axis, extent);
  shift = larger(-extent, smaller(shift, extent));
  const node *edge = cushim_core_formula_constant(
      TYPE_INT32, wide_of((double)(shift < 0 ? -shift : extent - shift), 0));
  const node *inside = operate(shift < 0 ? OPERATION_GREATER : OPERATION_AT_MOST,
                               positions_along(a, axis), edge, NULL);
  return operate(OPERATION_MERGE, wrapped, converted(boundary, a->type), inside);
}

static const node *gathered(const node *x, const node *index) {
  PASS_ON_FAULT(x);
  PASS_ON_FAULT(index);
  if (x->rank != 1 || index->type != TYPE_INT32)
    return FAULT(
        "device_gather has an array of rank %d and an index that is %s; pass a vector and integers",
        x->rank, element_type_name(index->type));
  if (x->kind != NODE_ARRAY && !is_stage(x)) x = add_node(over(NODE_COPY, x, 1), x->extents, NULL);
  PASS_ON_FAULT(x);
  const node made = {.kind = NODE_GATHER,
                     .type = x->type,
                     .rank = index->rank,
                     .operand_count = 2,
                     .operands = {index, x}};
  return add_node(made, index->extents, NULL);
}

cushim_formula cushim_formula_gather(cushim_formula x, cushim_formula index) {
  return formula_of(gathered(required_node(x), required_node(index)));
}
cushim_formula cushim_formula_spread(cushim_formula a, int axis, int64_t copies) {
  return formula_of(spread_node(required_node(a), axis, copies));
}
cushim_formula cushim_formula_transpose(cushim_formula a) {
  return formula_of(transposed(required_node(a)));
}
cushim_formula cushim_formula_diagonal(cushim_formula a) {
  return formula_of(diagonal(required_node(a)));
}
cushim_formula cushim_formula_reshape(cushim_formula a, int rank, const int64_t *extents) {
  return formula_of(reshaped(required_node(a), rank, extents));
}
cushim_formula cushim_formula_cshift(cushim_formula a, int64_t shift, int axis) {
  return formula_of(shifted("cshift", required_node(a), shift, axis));
}
cushim_formula cushim_formula_eoshift(cushim_formula a, int64_t shift, cushim_formula boundary,
                                      int axis) {
  return formula_of(shifted_off(required_node(a), shift, cushim_core_formula_node(boundary), axis));
}
