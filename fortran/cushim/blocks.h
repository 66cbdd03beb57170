/* The blocks of the pool that device objects have, and which record owns each. */
#ifndef CUSHIM_FORTRAN_CUSHIM_BLOCKS_H
#define CUSHIM_FORTRAN_CUSHIM_BLOCKS_H

#include "cushim/object_record.h"

typedef enum record_state {
  RECORD_EMPTY,
  RECORD_OWNER,
  RECORD_DUPLICATE,
  RECORD_OUTDATED /* a duplicate whose block has since been written, or has gone */
} record_state;

/* An expression's operand in a block. A function's result is finalised before the statement runs,
 * so until the hold is released, the block keeps its values even if it ends. */
typedef struct block_hold {
  const void *memory;
  uint64_t serial : 63;
  bool released : 1;
} block_hold;

/* Copies the record, which may be NULL, to `seen`. If it can be read, `device` is its block's. */
record_state block_look_up(const object_record *record, object_record *seen, int *device);

/* Returns whether the record owns its block. If it does, it is copied to `seen`, a write outdates
 * its duplicates, and `hold` begins unless it is NULL. */
bool block_use(object_record *record, bool writes, object_record *seen, block_hold *hold);

/* From now on, any call that writes a block outdates its duplicates. */
void block_watch_pointers(void);

/* Takes a block from the pool of `device`, which may be CURRENT_DEVICE, and sets `fresh->memory`.
 * A success also closes the open call. */
cushim_status block_take(object_record *fresh, int64_t bytes, int device);
/* Stores a record from block_take at `owner`, and ends the block that was registered there. */
void block_register(object_record *owner, const object_record *fresh);
/* Ends the block that is registered at `owner`, if any, and empties the record. */
void block_free(object_record *owner);

/* Returns false if no object's block starts at `memory`. */
bool block_hold_begin(block_hold *hold, const void *memory);
/* Returns whether the operand is still there. If it has ended, it stays until this thread next ends
 * a block. */
bool block_hold_release(const block_hold *hold);

#endif
