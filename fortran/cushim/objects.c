/* The memory of device objects: allocating, copying and freeing it, and pointers into it. */
#include "cushim/objects.h"

#include "common/outcome.h"
#include "front_end.h"

#include <pthread.h>
#include <string.h>

const char assignment_name[] = "assignment(=)";

void stop_unless(cushim_status status) {
  if (status != CUSHIM_SUCCESS) cushim_core_close_call();
}

void require_readable(record_state state) {
  if (state == RECORD_OWNER || state == RECORD_DUPLICATE) return;
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  stop_unless(FAIL(CUSHIM_INVALID_VALUE, "the right side %s",
                   state == RECORD_EMPTY ? "is not allocated; assign to it or allocate it first"
                                         : OUTDATED_COPY_TEXT));
}

void assign_transfer(array to, array from) {
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  cushim_core_transfer_whole(to, from, cushim_core_stream_of(NULL));
}

static void take_or_stop(object_record *wanted, int device) {
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  stop_unless(block_take(wanted, record_bytes(wanted), device));
}

/* Another thread may write the original meanwhile, so a duplicate is checked afterwards too. */
static void copy_values(const object_record *to, const object_record *from, record_state state) {
  object_record seen;
  int device = 0;
  assign_transfer(array_of_record(to), array_of_record(from));
  if (state == RECORD_DUPLICATE) require_readable(block_look_up(from, &seen, &device));
}

void cushim_f_copy_record(const object_record *from, object_record *to) {
  object_record source;
  int device = 0;
  const record_state state = block_look_up(from, &source, &device);
  if (state == RECORD_EMPTY || state == RECORD_OUTDATED) {
    block_free(to);
    *to = source;
    return;
  }
  object_record copy = source;
  take_or_stop(&copy, device);
  copy_values(&copy, &source, state);
  block_register(to, &copy);
}

record_state object_use(const object *used, bool writes, object_record *seen, block_hold *hold) {
  /* Threads may share a duplicate, and only one of them may give it a block. */
  static pthread_mutex_t separating = PTHREAD_MUTEX_INITIALIZER;
  object_record *record = used ? cushim_f_record_of(used, false) : NULL;
  if (record && block_use(record, writes, seen, hold)) return RECORD_OWNER;
  int device = 0;
  pthread_mutex_lock(&separating);
  const record_state state = block_look_up(record, seen, &device);
  if (state == RECORD_DUPLICATE) cushim_f_copy_record(record, cushim_f_record_of(used, true));
  pthread_mutex_unlock(&separating);
  return state == RECORD_EMPTY || state == RECORD_OUTDATED ? state
                                                           : object_use(used, writes, seen, hold);
}

descriptor object_descriptor(c_descriptor *made, const object *used, bool writes) {
  static const CFI_type_t types[] = {[TYPE_R4] = CFI_type_float,
                                     [TYPE_R8] = CFI_type_double,
                                     [TYPE_C4] = CFI_type_float_Complex,
                                     [TYPE_C8] = CFI_type_double_Complex,
                                     [TYPE_INT32] = CFI_type_int32_t};
  if (!used) return NULL;
  object_record seen;
  const record_state state = object_use(used, writes, &seen, NULL);
  if (state != RECORD_OWNER) seen = (object_record){.type = TYPE_R8};
  int64_t step = type_bytes(seen.type);
  made->described =
      (CFI_cdesc_t){.base_addr = seen.memory,
                    .elem_len = step,
                    .version = CFI_VERSION,
                    .rank = (CFI_rank_t)seen.rank,
                    .type = types[seen.type],
                    .attribute = state == RECORD_OUTDATED ? OUTDATED_COPY : CFI_attribute_other};
  for (int axis = 0; axis < seen.rank; step *= seen.extents[axis++])
    made->room.dim[axis] = (CFI_dim_t){.extent = seen.extents[axis], .sm = step};
  return &made->described;
}

/* A defined assignment does not allocate its left side, as an intrinsic one does. */
static object_record *record_of_left_side(object *left) {
  if (left) return cushim_f_record_of(left, true);
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  stop_unless(FAIL(
      CUSHIM_INVALID_VALUE,
      "the left side is an allocatable or a pointer that is not allocated; allocate it first"));
  return NULL;
}

static bool same_type_and_shape(const object_record *a, const object_record *b) {
  return a->type == b->type && memcmp(a->extents, b->extents, sizeof a->extents) == 0;
}

cushim_status object_try_overwrite(object *left, object_record *wanted, int device,
                                   object_record **new_owner) {
  object_record *owner = record_of_left_side(left);
  *new_owner = NULL;
  if (same_type_and_shape(owner, wanted) && block_use(owner, true, wanted, NULL))
    return CUSHIM_SUCCESS;
  TRY(block_take(wanted, record_bytes(wanted), device));
  cushim_core_resume_call();
  *new_owner = owner;
  return CUSHIM_SUCCESS;
}

object_record *object_begin_overwrite(object *left, object_record *wanted, int device) {
  object_record *owner = NULL;
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  stop_unless(object_try_overwrite(left, wanted, device, &owner));
  return owner;
}

void object_end_overwrite(object_record *owner, const object_record *written) {
  if (owner) block_register(owner, written);
}

CUSHIM_API void cushim_f_object_copy(object *left, const object *right) {
  object_record source;
  int device = 0;
  object_record *own = record_of_left_side(left);
  if (!right) require_readable(RECORD_EMPTY);
  const record_state state = block_look_up(cushim_f_record_of(right, false), &source, &device);
  if (state == RECORD_EMPTY) {
    block_free(own);
    return;
  }
  require_readable(state);
  /* They share a block if one is the other, or a duplicate of it that is not outdated. */
  if (own->memory == source.memory && own->version == source.version) {
    object_use(left, false, &source, NULL);
    return;
  }
  object_record copy = source;
  object_record *owner = object_begin_overwrite(left, &copy, device);
  copy_values(&copy, &source, state);
  object_end_overwrite(owner, &copy);
}

CUSHIM_API void cushim_f_object_free(object *freed) {
  object_record *record = cushim_f_record_of(freed, false);
  if (record) block_free(record);
}

static cushim_status decode_extents(const descriptor given[MAX_OBJECT_RANK],
                                    object_record *wanted) {
  int64_t bytes = type_bytes(wanted->type);
  int count = 0;
  for (int i = 0; i < MAX_OBJECT_RANK; i++) {
    int64_t values[MAX_AXES];
    const int listed = given[i] ? decode_integers("an extent", given[i], values) : 0;
    for (int k = 0; k < listed && count + k < MAX_OBJECT_RANK; k++)
      wanted->extents[count + k] = values[k];
    count = (int)smaller(count + (int64_t)listed, INT32_MAX / 2);
  }
  REQUIRE(count == wanted->rank, "%d extents were given for an object of rank %d", count,
          wanted->rank);
  for (int i = 0; i < count; i++) {
    REQUIRE(wanted->extents[i] >= 0, "an extent is %" PRId64 "; it cannot be negative",
            wanted->extents[i]);
    REQUIRE_OR(CUSHIM_OUT_OF_MEMORY, !__builtin_mul_overflow(bytes, wanted->extents[i], &bytes),
               "the byte count overflows; check for an undefined size");
  }
  return CUSHIM_SUCCESS;
}

CUSHIM_API void cushim_f_object_allocate(object *allocated, const int *type, const int *rank,
                                         descriptor n1, descriptor n2, descriptor n3, descriptor n4,
                                         descriptor stat, descriptor errmsg) {
  object_record wanted = scalar_record(*type), *owner = record_of_left_side(allocated);
  wanted.rank = *rank;
  outcome_open("allocate", stat);
  cushim_status status = decode_extents((descriptor[]){n1, n2, n3, n4}, &wanted);
  if (status == CUSHIM_SUCCESS) {
    block_free(owner);
    status = block_take(&wanted, record_bytes(&wanted), CURRENT_DEVICE);
  }
  if (status == CUSHIM_SUCCESS) block_register(owner, &wanted);
  outcome_store(status, stat, errmsg);
}

/* Opens a call that stops the program on a failure. The caller may write through the pointer. */
static object_record use_for_pointer(const char *name, const object *used, bool may_be_empty) {
  object_record seen;
  const record_state state = object_use(used, true, &seen, NULL);
  block_watch_pointers();
  cushim_core_open_call(name, FAILURE_STOPS);
  if (state == RECORD_OUTDATED)
    stop_unless(FAIL(CUSHIM_INVALID_VALUE, "the object %s", OUTDATED_COPY_TEXT));
  if (state == RECORD_EMPTY && !may_be_empty)
    stop_unless(FAIL(CUSHIM_INVALID_VALUE,
                     "the object is not allocated; assign to it or allocate it first"));
  return seen;
}

static void check_subscript(const object_record *record, int axis, int64_t subscript) {
  if (subscript < 1 || subscript > record->extents[axis])
    cushim_core_fail(CUSHIM_INVALID_VALUE,
                     "the subscript is %" PRId64 ", but dimension %d runs from 1 to %" PRId64,
                     subscript, axis + 1, record->extents[axis]);
}

CUSHIM_API void *cushim_f_object_data(const object *used) {
  void *memory = use_for_pointer("d", used, true).memory;
  cushim_core_close_call();
  return memory;
}

/* A subscript that is absent is 1, so this also finds the start of a column. */
CUSHIM_API void *cushim_f_object_element(const object *used, descriptor i1, descriptor i2,
                                         descriptor i3, descriptor i4) {
  const descriptor subscripts[] = {i1, i2, i3, i4};
  const object_record seen = use_for_pointer(i1 ? "d" : "column", used, false);
  int64_t offset = 0, step = type_bytes(seen.type);
  for (int axis = 0; axis < seen.rank; step *= seen.extents[axis++]) {
    if (!subscripts[axis]) continue;
    const int64_t subscript = decode_integer("a subscript", subscripts[axis]);
    check_subscript(&seen, axis, subscript);
    offset += (larger(1, smaller(subscript, seen.extents[axis])) - 1) * step;
  }
  cushim_core_close_call();
  return (char *)seen.memory + offset;
}

/* Leaves the three numbers of the section in `triplet`, which has been checked. */
CUSHIM_API void *cushim_f_object_part(const object *used, descriptor first, descriptor last,
                                      descriptor step, descriptor triplet) {
  const object_record seen = use_for_pointer("part", used, false);
  const int64_t from = decode_integer("first", first), to = decode_integer("last", last);
  const int64_t by = step ? decode_integer("step", step) : 1;
  if (by == 0) cushim_core_fail(CUSHIM_INVALID_VALUE, "step = 0; pass another");
  const bool empty = by == 0 || (by > 0 ? to < from : to > from);
  if (!empty) {
    check_subscript(&seen, 0, from);
    check_subscript(&seen, 0, (int64_t)(from + ((__int128)to - from) / by * by));
  }
  cushim_core_close_call();
  memcpy(triplet->base_addr, empty ? (int64_t[]){1, 0, 1} : (int64_t[]){from, to, by},
         3 * sizeof(int64_t));
  return seen.memory;
}
