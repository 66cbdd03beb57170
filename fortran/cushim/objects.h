/* Device objects, for the calls that take them. */
#ifndef CUSHIM_FORTRAN_CUSHIM_OBJECTS_H
#define CUSHIM_FORTRAN_CUSHIM_OBJECTS_H

#include "common/decode.h"
#include "cushim/blocks.h"

extern const char assignment_name[];

/* Stops the program if the open call has failed before it reached the core. */
void stop_unless(cushim_status status);

static inline int64_t record_bytes(const object_record *record) {
  int64_t bytes = type_bytes(record->type);
  for (int i = 0; i < MAX_OBJECT_RANK; i++) bytes *= record->extents[i];
  return bytes;
}

static inline array array_of_record(const object_record *record) {
  const uint8_t type = record->type == TYPE_INT32 ? TYPE_INTEGER : record->type;
  return (array){record->memory, NULL, record_bytes(record), (int32_t)type_bytes(record->type),
                 type,           true};
}

static inline object_record scalar_record(int type) {
  return (object_record){.extents = {1, 1, 1, 1}, .type = type};
}

/* The record of an object that is used as an array: a duplicate first takes its own block. The
 * result is never RECORD_DUPLICATE. `hold` may be NULL. */
record_state object_use(const object *used, bool writes, object_record *seen, block_hold *hold);

/* Uses the object as object_use does, and describes it in `made`. Returns that descriptor, or NULL
 * for an optional argument that is absent. */
descriptor object_descriptor(c_descriptor *made, const object *used, bool writes);

/* These two go around a write of every element. The first sets `wanted->memory`: the object's own
 * if it has that shape, and otherwise new memory, which the second hands to the object. */
object_record *object_begin_overwrite(object *left, object_record *wanted, int device);
/* The first again, within an open call that may return a failure. */
cushim_status object_try_overwrite(object *left, object_record *wanted, int device,
                                   object_record **new_owner);
void object_end_overwrite(object_record *owner, const object_record *written);

/* Stops the program unless the right side of an assignment can be read. */
void require_readable(record_state state);

void assign_transfer(array to, array from);

#endif
