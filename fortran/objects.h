#ifndef CUSHIM_FORTRAN_OBJECTS_H
#define CUSHIM_FORTRAN_OBJECTS_H

#include "core/pool.h"

typedef struct claim {
  void *memory;
} claim;

/* Gives an object the shape and values of another. A failure stops the program. */
void object_assign(pool_lease *lease, claim *owner, int type, const pool_lease *source);

#endif
