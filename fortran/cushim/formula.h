/* A device_expression: the core's expression, and what Fortran's objects add to it. */
#ifndef CUSHIM_FORTRAN_CUSHIM_FORMULA_H
#define CUSHIM_FORTRAN_CUSHIM_FORMULA_H

#include "common/shapes.h"
#include "cushim/blocks.h"

typedef struct formula {
  cushim_expr core;
  /* The device computes with no integers, so a lone integer scalar is here, and `core` is a fault.
   */
  const int32_t *integer;
  int64_t hold_count;
  block_hold holds[MAX_LEAVES + MAX_REDUCTIONS];
} formula;

_Static_assert(sizeof(formula) == 112 * sizeof(int64_t), "as formula_storage in storage.f90");

/* Ends the expression's holds on blocks. Returns whether every operand is still there. */
bool formula_release(const formula *used);

/* For the call that evaluates it: releases it, and returns the expression for the core, which may
 * be built in `room`. */
const cushim_expr *formula_use(const formula *used, cushim_expr *room);

bool formula_is_constant(const formula *given);

/* Each sets x, which may be an integer, to the value, and finishes the call that its caller opened.
 * The first is for a variable of cushim's own, and launches nothing for a constant. */
cushim_status formula_fetch_as(const cushim_handle *handle, array x, const formula *value);
cushim_status formula_store(const cushim_handle *handle, array x, const formula *value);

#endif
