/* A device_expression: the core's expression, and what Fortran's objects add to it. */
#ifndef CUSHIM_FORTRAN_CUSHIM_FORMULA_H
#define CUSHIM_FORTRAN_CUSHIM_FORMULA_H

#include "common/shapes.h"
#include "cushim/blocks.h"

typedef struct formula {
  cushim_expr core;
  /* The core's expressions have no integers, so a lone integer scalar is here, and `core` is a
   * fault. */
  const int32_t *integer;
  /* One that computes with such an integer, or has a function of module cushim_arrays, is an array
   * formula. `core` is then a fault too.
   */
  cushim_formula tree;
  int32_t hold_count;
  bool is_whole_number; /* it is a constant that was an integer */
  block_hold holds[MAX_LEAVES + MAX_REDUCTIONS];
} formula;

_Static_assert(sizeof(formula) == 113 * sizeof(int64_t), "as formula_storage in storage.f90");

static inline bool formula_is_tree(const formula *given) {
  return cushim_core_was_built(expression_in(&given->core)) && given->tree.opaque;
}

static inline bool formula_is_lone_integer(const formula *given) {
  return cushim_core_was_built(expression_in(&given->core)) && given->integer;
}

CUSHIM_API void cushim_f_set_tree(formula *made, const cushim_formula *tree);

/* Ends the expression's holds on blocks. Returns whether every operand is still there. */
bool formula_release(const formula *used);

/* A scalar argument of a call, as the core takes it. */
typedef struct scalar_argument {
  const cushim_expr *value;
  cushim_expr room;
  void *temporary; /* on the device */
} scalar_argument;

/* These go around the open call. The first releases the expression, and leaves the call open unless
 * it fails. */
cushim_status scalar_argument_begin(scalar_argument *made, const formula *used,
                                    const cushim_handle *handle);
void scalar_argument_end(const scalar_argument *used);

bool formula_is_constant(const formula *given);

/* Each sets x, which may be an integer, to the value, and finishes the call that its caller opened.
 * The first is for a variable of cushim's own, and launches nothing for a constant. */
cushim_status formula_fetch_as(const cushim_handle *handle, array x, const formula *value);
cushim_status formula_store(const cushim_handle *handle, array x, const formula *value);

#endif
