/* Builds nodes. Each function passes on an operand that is a fault, and may give one itself. */
#ifndef CUSHIM_FORMULA_BUILDERS_H
#define CUSHIM_FORMULA_BUILDERS_H

#include "expr/expression.h"
#include "formula/node.h"

/* ---- Leaves (leaves.c) ---- */

element_type formula_type(int data_type);
/* `steps` are in bytes, or NULL for a contiguous array. */
CUSHIM_API const node *cushim_core_formula_array(const void *data, element_type type, int rank,
                                                 const int64_t *extents, const int64_t *steps);
CUSHIM_API const node *cushim_core_formula_constant(element_type type, wide_number value);
const node *indices_node(int64_t n);
CUSHIM_API const node *cushim_core_formula_scalar(const cushim_expr *value);
/* One step of a scalar expression, on formulas. A step with one operand ignores `b`. */
CUSHIM_API const node *cushim_core_formula_step(step_kind step, const node *a, const node *b);

/* ---- Elemental operations (elemental.c) ---- */

/* Operands beyond the operation's are NULL. */
const node *operate(operation_code operation, const node *a, const node *b, const node *c);
CUSHIM_API cushim_formula cushim_core_formula_apply(int operation, cushim_formula a,
                                                    cushim_formula b, cushim_formula c);
/* For the operations whose result has a chosen type. */
const node *operate_to(element_type type, operation_code operation, const node *a, const node *b);
const node *converted(const node *a, element_type type);
/* As in Fortran's arithmetic. It is TYPE_OTHER if just one is logical. */
element_type promoted(element_type a, element_type b);

/* ---- Rearranging (rearrange.c) ---- */

const node *spread_node(const node *a, int axis, int64_t copies);
/* The positions along one axis, from 1, in the shape of `like`. */
const node *positions_along(const node *like, int axis);
/* The fault for an axis that `a` does not have. */
const node *missing_axis(const char *name, const node *a, int axis);

/* ---- Reductions (reductions.c) ---- */

const node *reduction_node(cushim_reduction how, const node *a, int axis, const node *mask);
const node *dot_node(const node *a, const node *b);

#endif
