/* to(index) = values, which is an assignment with a vector subscript, or the same with a sum. */
#include "formula/statement.h"
#include "formula/store.h"
#include "order/bad_index.h"

static cushim_status check_arguments(const node *to, const node *index, const node *values,
                                     bool adds) {
  const node *const all[] = {to, index, values};
  for (int i = 0; i < 3; i++) REQUIRE(all[i]->kind != NODE_FAULT, "%s", fault_text(all[i]));
  REQUIRE(to->kind == NODE_ARRAY && to->rank == 1, "y is not an array of rank 1; pass one");
  REQUIRE(index->type == TYPE_INT32, "index is %s; pass integers", element_type_name(index->type));
  REQUIRE(values->rank == 0 || same_shape(index, values),
          "index has shape (%s) and values has shape (%s); they must agree", shape_of(index).text,
          shape_of(values).text);
  REQUIRE((to->type == TYPE_LOGICAL) == (values->type == TYPE_LOGICAL) &&
              !(adds && to->type == TYPE_LOGICAL),
          "values that are %s cannot be %s y, which is %s", element_type_name(values->type),
          adds ? "added to" : "stored in", element_type_name(to->type));
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, element_count(index) <= INT32_MAX,
             "index has more than 2^31 - 1 elements; scatter it in parts");
  return CUSHIM_SUCCESS;
}

/* Makes `value` a contiguous array of that type, in the shape of `shaped`, that does not overlap
 * `to`. */
static cushim_status make_contiguous(statement *running, const node **value, element_type type,
                                     const node *shaped, const node *to) {
  const node *given = *value;
  if (is_contiguous_array(given) && given->type == type && same_shape(given, shaped) &&
      !arrays_may_overlap(given, to))
    return CUSHIM_SUCCESS;
  TRY(temporary_array(running, type, shaped->rank, shaped->extents, value));
  return run_assignment(running, *value, given);
}

static cushim_status scatter(statement *running, const node *to, const node *index,
                             const node *values, bool adds) {
  TRY(check_arguments(to, index, values, adds));
  TRY(check_left_side(running, "y", to));
  TRY(check_operands(running, index));
  TRY(check_operands(running, values));
  if (element_count(index) == 0) return CUSHIM_SUCCESS;
  TRY(bad_index_flag(running->call.target.context, &running->bad_index));
  TRY(statement_order(running, false));
  TRY(make_contiguous(running, &index, TYPE_INT32, index, to));
  TRY(make_contiguous(running, &values, to->type, index, to));
  running->call.target.type = to->type;
  const scatter_args args = {as_gathered_vector(running, to), (const int32_t *)index->data,
                             values->data, element_count(index), adds};
  return backend->scatter(&running->call.target, &args);
}

cushim_status cushim_core_formula_scatter(const cushim_handle *handle, const node *to,
                                          const node *index, const node *values, bool adds) {
  statement running;
  cushim_status status = statement_open(&running, "cushim_formula_scatter", handle);
  const void *y = to->kind == NODE_ARRAY ? to->data : NULL;
  TRACE_CALL(y);
  if (status == CUSHIM_SUCCESS) status = scatter(&running, to, index, values, adds);
  return statement_close(&running, status);
}

cushim_status cushim_formula_scatter(cushim_handle handle, cushim_formula to, cushim_formula index,
                                     cushim_formula values, int add) {
  return cushim_core_formula_scatter(&handle, required_node(to), required_node(index),
                                     required_node(values), add != 0);
}
