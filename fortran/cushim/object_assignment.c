/* Assignments between a device object and an array, a number or an expression. */
#include "common/outcome.h"
#include "common/shapes.h"
#include "cushim/formula.h"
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

/* A value on the device goes to the first element, and from there to the others. */
static void fill_with_formula(array all, const formula *value) {
  const int64_t size = all.element_bytes;
  scalar_value number;
  if (all.type == TYPE_INTEGER || formula_is_constant(value)) {
    array first = local_result(&number, size);
    first.type = all.type;
    cushim_core_open_call(assignment_name, FAILURE_STOPS);
    stop_unless(formula_fetch_as(NULL, first, value));
    fill_with_bytes(all, &number);
  } else if (all.bytes > 0) {
    const lattice repeated = {size, 1, {{all.bytes / size - 1, 0}}};
    array rest = all, first = all;
    rest.data = (char *)all.data + size;
    rest.bytes = first.bytes = all.bytes - size;
    first.section = &repeated;
    cushim_core_open_call(assignment_name, FAILURE_STOPS);
    stop_unless(formula_store(NULL, all, value));
    assign_transfer(rest, first);
  } else {
    formula_release(value);
  }
}

CUSHIM_API void cushim_f_object_fill(object *left, const formula *right) {
  object_record wanted;
  int device = 0;
  const record_state state =
      block_look_up(left ? cushim_f_record_of(left, false) : NULL, &wanted, &device);
  if (state == RECORD_EMPTY || state == RECORD_OUTDATED) {
    cushim_core_open_call(assignment_name, FAILURE_STOPS);
    stop_unless(FAIL(CUSHIM_INVALID_VALUE, "the left side %s",
                     state == RECORD_EMPTY ? "has no size yet; call its allocate first"
                                           : OUTDATED_COPY_TEXT));
  }
  object_record *owner = object_begin_overwrite(left, &wanted, device);
  fill_with_formula(array_of_record(&wanted), right);
  object_end_overwrite(owner, &wanted);
}

/* Assignment to a device scalar, and cushim_store of one. */
CUSHIM_API void cushim_f_object_store(object *left, const int *type, const formula *right,
                                      const bool *is_assignment, const cushim_handle *handle,
                                      descriptor stat, descriptor errmsg) {
  object_record wanted = scalar_record(*type);
  object_record *owner = object_begin_overwrite(left, &wanted, CURRENT_DEVICE);
  outcome_open(*is_assignment ? assignment_name : "cushim_store", stat);
  const cushim_status status = formula_store(handle, array_of_record(&wanted), right);
  object_end_overwrite(owner, &wanted);
  /* If the store into new memory failed, the object has no value, so it keeps no memory. */
  if (owner && status != CUSHIM_SUCCESS) block_free(owner);
  outcome_store(status, stat, errmsg);
}
