/* Assignments between a device object and an array, a number or an expression. */
#include "common/outcome.h"
#include "common/shapes.h"
#include "cushim/formula_tree.h"
#include "cushim/objects.h"
#include "front_end.h"

/* gfortran 12 and 13 pass the whole of a complex component when they are given one of its parts. */
static cushim_status require_declared_type(const shaped *given, int declared) {
  REQUIRE(given->data.type == (declared == TYPE_INT32 ? TYPE_INTEGER : declared),
          "%s is a part of a complex component, which this compiler does not pass rightly; use "
          "real() or aimag() on a host array",
          given->name);
  return CUSHIM_SUCCESS;
}

static void fill_with_bytes(array all, const void *value) {
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  cushim_stream stream = cushim_core_stream_of(NULL);
  cushim_core_fill(all, value, all.element_bytes, all.bytes / all.element_bytes, &stream);
}

static void upload_real_parts(array to, array from) {
  const lattice real_parts = {
      from.element_bytes, 1, {{to.bytes / to.element_bytes, to.element_bytes}}};
  fill_with_bytes(to, &(scalar_value){0});
  assign_transfer((array){to.data, &real_parts, from.bytes, from.element_bytes, from.type, true},
                  from);
}

CUSHIM_API void cushim_f_object_upload(int type, int source_type, object *left, descriptor right) {
  shaped from;
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  stop_unless(require_shaped(&from, "the right side", right));
  stop_unless(require_declared_type(&from, source_type));
  cushim_core_close_call();
  object_record wanted = {.type = type, .rank = from.shape.rank};
  for (int axis = 0; axis < MAX_OBJECT_RANK; axis++) wanted.extents[axis] = extent_of(&from, axis);
  object_record *owner = object_begin_overwrite(left, &wanted, CURRENT_DEVICE);
  if (type == source_type)
    assign_transfer(array_of_record(&wanted), from.data);
  else
    upload_real_parts(array_of_record(&wanted), from.data);
  object_end_overwrite(owner, &wanted);
}

CUSHIM_API void cushim_f_object_download(descriptor left, const object *right) {
  object_record source, afterwards;
  int device = 0;
  require_readable(
      block_look_up(right ? cushim_f_record_of(right, false) : NULL, &source, &device));
  shaped to, from = {"the right side", .shape.rank = source.rank};
  for (int axis = 0; axis < source.rank; axis++) from.shape.extents[axis] = source.extents[axis];
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  stop_unless(require_shaped(&to, "the left side", left));
  stop_unless(require_declared_type(&to, source.type));
  stop_unless(require_same_shape(&to, &from));
  assign_transfer(to.data, array_of_record(&source));
  /* Another thread may have written a duplicate's original meanwhile. */
  require_readable(block_look_up(cushim_f_record_of(right, false), &afterwards, &device));
}

/* Keeps the shape that the left side has. */
static cushim_status find_own_shape(const object *left, object_record *wanted, int *device) {
  const record_state state =
      block_look_up(left ? cushim_f_record_of(left, false) : NULL, wanted, device);
  REQUIRE(state != RECORD_EMPTY, "the left side has no size yet; call its allocate first");
  REQUIRE(state != RECORD_OUTDATED, "the left side %s", OUTDATED_COPY_TEXT);
  return CUSHIM_SUCCESS;
}

static cushim_status take_shape(const node *value, object_record *wanted) {
  REQUIRE(value->kind != NODE_FAULT, "%s", fault_text(value));
  REQUIRE(value->rank == wanted->rank,
          "the left side has rank %d and the right side has shape (%s); their ranks must agree",
          wanted->rank, shape_of(value).text);
  memcpy(wanted->extents, value->extents, value->rank * sizeof *value->extents);
  return CUSHIM_SUCCESS;
}

/* A rank of -1 stands for an array of any type and rank, which must have its memory already. */
static cushim_status store_array(object *left, object_record wanted, const formula *right,
                                 const cushim_handle *handle) {
  const node *value = expression_tree(right);
  const bool fills = value->kind != NODE_FAULT && (value->rank == 0 || wanted.rank < 0);
  int device = CURRENT_DEVICE;
  const cushim_status shaped =
      fills ? find_own_shape(left, &wanted, &device) : take_shape(value, &wanted);
  object_record *owner = NULL;
  cushim_status status =
      shaped == CUSHIM_SUCCESS ? object_try_overwrite(left, &wanted, device, &owner) : shaped;
  value = tree_use(value);
  TRY(status);
  status = cushim_core_formula_store(handle, record_tree(&wanted), value);
  object_end_overwrite(owner, &wanted);
  if (owner && status != CUSHIM_SUCCESS) block_free(owner);
  return status;
}

static cushim_status store_scalar(object *left, object_record wanted, const formula *right,
                                  const cushim_handle *handle) {
  object_record *owner = NULL;
  TRY(object_try_overwrite(left, &wanted, CURRENT_DEVICE, &owner));
  const cushim_status status = formula_store(handle, array_of_record(&wanted), right);
  object_end_overwrite(owner, &wanted);
  if (owner && status != CUSHIM_SUCCESS) block_free(owner);
  return status;
}

CUSHIM_API void cushim_f_object_fill(object *left, const formula *right) {
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  stop_unless(store_array(left, (object_record){.rank = -1}, right, NULL));
}

/* Assignment of an expression or a formula, and cushim_store of one. If the store into new memory
 * fails, the object has no value, so it keeps no memory. */
CUSHIM_API void cushim_f_object_store(object *left, const int *type, const int *rank,
                                      const formula *right, const bool *is_assignment,
                                      const cushim_handle *handle, descriptor stat,
                                      descriptor errmsg) {
  object_record wanted = scalar_record(*type);
  wanted.rank = *rank;
  outcome_open(*is_assignment ? assignment_name : "cushim_store", stat);
  outcome_store((*rank ? store_array : store_scalar)(left, wanted, right, handle), stat, errmsg);
}
