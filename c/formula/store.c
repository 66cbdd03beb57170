/* to = value, where the left side may be on either side of the link. */
#include "formula/store.h"

#include "backend/api_call.h"
#include "formula/statement.h"
#include "memory/pool.h"
#include "runtime/handle.h"
#include "transfer/fill.h"
#include "transfer/transfer.h"

static const char name[] = "cushim_formula_store";

/* Beyond either, the few blocks that run a group's statements are slower than a launch. */
enum { MOST_DEFERRED_POINTS = 8192, MOST_DEFERRED_NODES = 64 };

static cushim_status check_sides(const node *to, const node *value) {
  REQUIRE(to->kind != NODE_FAULT, "%s", fault_text(to));
  REQUIRE(value->kind != NODE_FAULT, "%s", fault_text(value));
  REQUIRE(to->kind == NODE_ARRAY, "the left side is a formula; pass an array");
  REQUIRE(value->rank == 0 || same_shape(to, value),
          "the left side has shape (%s) and the right side has shape (%s); they must agree",
          shape_of(to).text, shape_of(value).text);
  REQUIRE((to->type == TYPE_LOGICAL) == (value->type == TYPE_LOGICAL),
          "the left side is %s and the right side is %s; use merge, or a comparison",
          element_type_name(to->type), element_type_name(value->type));
  if (to->type == TYPE_INT32 && value->kind == NODE_CONSTANT)
    REQUIRE(is_less(fabs(value->value.re + 0.5), 0x1p31),
            "the value is %g, which does not fit an integer of 4 bytes", value->value.re);
  return CUSHIM_SUCCESS;
}

static bool may_be_deferred(const statement *running, const node *to, const node *value) {
  return group_is_open() && running->call.target.context->has_clusters &&
         element_count(to) <= MOST_DEFERRED_POINTS && value->size <= MOST_DEFERRED_NODES &&
         is_one_map(to, value);
}

/* `host_scalar` is NULL unless the left side is one. */
static cushim_status order_and_run(statement *running, const node *to, const node *value,
                                   array *host_scalar) {
  TRY(check_sides(to, value));
  if (host_scalar) running->host_scalar = to;
  TRY(host_scalar ? use_result(&running->call, "the left side", host_scalar, to->type)
                  : check_left_side(running, "the left side", to));
  TRY(check_operands(running, value));
  if (element_count(to) == 0) return CUSHIM_SUCCESS;
  TRY(statement_order(running, may_be_deferred(running, to, value)));
  return run_assignment(running, to, value);
}

static cushim_status store(const cushim_handle *handle, const node *to, const node *value,
                           array *host_scalar) {
  statement running;
  cushim_status status = statement_open(&running, name, handle);
  const void *left = to->kind == NODE_ARRAY ? to->data : NULL;
  TRACE_CALL(left);
  if (status == CUSHIM_SUCCESS) status = order_and_run(&running, to, value, host_scalar);
  status = statement_close(&running, status);
  if (status != CUSHIM_SUCCESS && host_scalar && type_is_standard(to->type))
    result_set_nan(host_scalar, to->type);
  return status;
}

/* The value passes through a block of the pool, which a transfer then downloads. */
static cushim_status store_in_host_array(const cushim_handle *handle, const node *to,
                                         const node *value) {
  handle_view view;
  void *memory = NULL;
  cushim_status status = handle_view_of(handle, &view);
  if (status == CUSHIM_SUCCESS) status = check_sides(to, value);
  if (status == CUSHIM_SUCCESS)
    status = pool_allocate(element_count(to) * type_bytes(to->type), view.context, name, &memory);
  if (status != CUSHIM_SUCCESS) return call_leave(status);
  const node *passing = cushim_core_formula_array(memory, to->type, to->rank, to->extents, NULL);
  status = store(handle, passing, value, NULL);
  if (status == CUSHIM_SUCCESS) {
    lattice sections[2];
    cushim_core_resume_call();
    status = cushim_core_transfer_whole(as_array(to, &sections[0]), as_array(passing, &sections[1]),
                                        view.stream);
  }
  cushim_core_pool_free(memory, name);
  return status;
}

/* A fill needs no compiling, and joins the other calls of a group. */
static cushim_status fill(const cushim_handle *handle, const node *to, const node *value) {
  handle_view view;
  cushim_status status = handle_view_of(handle, &view);
  if (status == CUSHIM_SUCCESS) status = check_sides(to, value);
  if (status != CUSHIM_SUCCESS) return call_leave(status);
  scalar_value element;
  lattice section;
  store_value(to->type, &element, value->value);
  return cushim_core_fill(as_array(to, &section), &element, type_bytes(to->type), element_count(to),
                          &view.stream);
}

cushim_status cushim_core_formula_store(const cushim_handle *handle, const node *to,
                                        const node *value) {
  pointer_info where = {.kind = MEMORY_NONE};
  if (call_enter(name, FAILURE_RETURNS) && to->kind == NODE_ARRAY && to->data &&
      element_count(to) > 0 && !pointer_is_known(to->data, TRUST_VARIABLES, &where))
    where = pointer_info_of(to->data);
  if (where.kind == MEMORY_DEVICE && value->kind == NODE_CONSTANT && is_contiguous_array(to))
    return fill(handle, to, value);
  if (where.kind != MEMORY_PAGEABLE && where.kind != MEMORY_PINNED)
    return store(handle, to, value, NULL);
  if (to->rank > 0 || where.kind == MEMORY_PINNED) return store_in_host_array(handle, to, value);
  array scalar = array_at(to->data);
  return store(handle, to, value, &scalar);
}

cushim_status cushim_formula_store(cushim_handle handle, cushim_formula to, cushim_formula value) {
  return cushim_core_formula_store(&handle, required_node(to), required_node(value));
}
