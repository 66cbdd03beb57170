/* The parts of module cushim_arrays that look at Fortran's arguments. The rest call the C
 * interface. */
#include "common/outcome.h"
#include "cushim/formula_tree.h"
#include "cushim/objects.h"

static const node *node_of(const cushim_formula *given) {
  const node *found = cushim_core_formula_node(*given);
  return found ? found : FAULT("an array formula was never built");
}

/* ---- Operands ---- */

/* A value on the host may be a temporary, so it is read at once. */
static const node *number_tree(descriptor x, element_type type) {
  if (!x->base_addr || !cushim_core_await_value(x->base_addr, (int64_t)x->elem_len))
    return array_tree("an operand", x, type);
  if (type == TYPE_INTEGER)
    return cushim_core_formula_constant(TYPE_INT32,
                                        wide_of((double)integer_at(x->base_addr, x->elem_len), 0));
  return cushim_core_formula_constant(type, load_value(type, x->base_addr));
}

CUSHIM_API cushim_formula cushim_f_number_formula(descriptor x) {
  return formula_of(number_tree(x, declared_type(x)));
}

/* Where the GPU can address a host array, the core would accept one. It too may be a temporary. */
CUSHIM_API cushim_formula cushim_f_array_formula(int type, descriptor x) {
  if (x->rank == 0) return formula_of(number_tree(x, type));
  const node *leaf = array_tree("the operand of .dev.", x, type);
  const bool is_on_host = leaf->kind == NODE_ARRAY && cushim_core_addresses_pageable_memory() &&
                          x->dim[0].extent > 0 &&
                          cushim_core_pointer_info(leaf->data).kind == MEMORY_PAGEABLE;
  return formula_of(is_on_host ? FAULT("the operand of .dev. is in ordinary host memory; assign it "
                                       "to a device object first")
                               : leaf);
}

CUSHIM_API cushim_formula cushim_f_object_formula(const object *x) {
  return formula_of(object_tree(x));
}
CUSHIM_API cushim_formula cushim_f_expression_formula(const formula *x) {
  return formula_of(expression_tree(x));
}

CUSHIM_API cushim_formula cushim_f_unknown_formula(void) {
  return formula_of(FAULT("an operand is of a type or kind that formulas do not take; pass a "
                          "number, a logical or a device array"));
}

/* ---- Intrinsics ---- */

CUSHIM_API cushim_formula cushim_f_apply_operation(const int *code, const cushim_formula *a,
                                                   const cushim_formula *b,
                                                   const cushim_formula *c) {
  return cushim_core_formula_apply(*code, *a, *b, *c);
}

static int64_t integer_in(descriptor given) {
  return integer_at(given->base_addr, given->elem_len);
}

/* `to` is the type that the intrinsic gives without a kind. An `imaginary` or a `kind` that is
 * absent is zeroed. */
CUSHIM_API cushim_formula cushim_f_convert(const int *to, const cushim_formula *a,
                                           const cushim_formula *imaginary, const int *kind) {
  const int bytes = *kind                                                               ? *kind
                    : *to == TYPE_R8 || (*to == TYPE_R4 && node_of(a)->type == TYPE_C8) ? 8
                                                                                        : 4;
  if (bytes != 4 && (bytes != 8 || *to == TYPE_INT32))
    return formula_of(FAULT(
        "kind = %d, but formulas have reals of kinds 4 and 8, and integers of kind 4", bytes));
  const cushim_data_type type = *to == TYPE_INT32 ? CUSHIM_R_32I
                                : *to == TYPE_C4  ? (bytes == 8 ? CUSHIM_C_64F : CUSHIM_C_32F)
                                : bytes == 8      ? CUSHIM_R_64F
                                                  : CUSHIM_R_32F;
  return imaginary->opaque ? cushim_formula_complex(*a, *imaginary, type)
                           : cushim_formula_convert(*a, type);
}

CUSHIM_API cushim_formula cushim_f_reduction(const int *how, const cushim_formula *a,
                                             descriptor dim, const cushim_formula *mask) {
  if (!dim) return cushim_formula_reduce(*how, *a, CUSHIM_ALL_AXES, *mask);
  if (integer_in(dim) < 1 || integer_in(dim) > MAX_AXES)
    return formula_of(FAULT(
        "a reduction has dim = %" PRId64 "; pass one from 1 to the array's rank", integer_in(dim)));
  return cushim_formula_reduce(*how, *a, (int)integer_in(dim) - 1, *mask);
}

CUSHIM_API cushim_formula cushim_f_reshaped(const cushim_formula *a, descriptor extents) {
  int64_t values[MAX_AXES];
  cushim_core_open_call("reshape", FAILURE_STOPS);
  const int rank = decode_integers("shape", extents, values);
  cushim_core_close_call();
  return cushim_formula_reshape(*a, rank, values);
}

/* ---- Statements ---- */

CUSHIM_API int cushim_f_is_true(const cushim_formula *a) {
  int32_t value = 0;
  cushim_core_open_call("any or all", FAILURE_STOPS);
  cushim_core_formula_store(NULL, cushim_core_formula_array(&value, TYPE_LOGICAL, 0, NULL, NULL),
                            tree_use(node_of(a)));
  return value;
}

static void assign(int type, descriptor left, const node *value) {
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  cushim_core_formula_store(NULL, array_tree("the left side", left, type), tree_use(value));
}

CUSHIM_API void cushim_f_assign_formula(int type, descriptor left, const cushim_formula *right) {
  assign(type, left, node_of(right));
}
CUSHIM_API void cushim_f_assign_expression(int type, descriptor left, const formula *right) {
  assign(type, left, expression_tree(right));
}
CUSHIM_API void cushim_f_assign_scalar(int type, descriptor left, const object *right) {
  assign(type, left, object_tree(right));
}

CUSHIM_API void cushim_f_scatter(const cushim_formula *y, const cushim_formula *index,
                                 const cushim_formula *values, const bool *adds,
                                 const cushim_handle *handle, descriptor stat, descriptor errmsg) {
  const node *to = tree_use(node_of(y)), *places = tree_use(node_of(index)),
             *what = tree_use(node_of(values));
  outcome_open("cushim_scatter", stat);
  outcome_store(cushim_core_formula_scatter(handle, to, places, what, *adds), stat, errmsg);
}

CUSHIM_API cushim_formula cushim_f_written_object(const object *y) {
  object_use(y, true, &(object_record){0}, NULL);
  return formula_of(object_tree(y));
}
