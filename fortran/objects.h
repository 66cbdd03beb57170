#ifndef CUSHIM_FORTRAN_OBJECTS_H
#define CUSHIM_FORTRAN_OBJECTS_H

#include "core/pool.h"

typedef struct claim {
  void *memory;
} claim;

/* An object of this type and shape keeps its memory when it is assigned to. */
static inline bool lease_fits(const pool_lease *lease, int64_t type, const int64_t extents[2]) {
  return lease->memory && lease->type == type && lease->extents[0] == extents[0] &&
         lease->extents[1] == extents[1];
}

/* Gives an object the shape and values of another. A failure stops the program. */
void object_assign(pool_lease *lease, claim *owner, int type, const pool_lease *source);

#endif
