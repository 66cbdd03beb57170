/* Fortran's data as the nodes of array formulas. A node in a device object holds that object's
 * block, as an expression does. */
#ifndef CUSHIM_FORTRAN_CUSHIM_FORMULA_TREE_H
#define CUSHIM_FORTRAN_CUSHIM_FORMULA_TREE_H

#include "cushim/formula.h"

/* Each may give a fault. */
const node *object_tree(const object *whole);
const node *record_tree(const object_record *record);
/* `name` starts the message of a mistake. */
const node *array_tree(const char *name, descriptor x, element_type declared);
/* It takes over the expression's holds. */
const node *expression_tree(const formula *given);

/* The type of an array whose procedure accepts only numbers and default logicals. */
element_type declared_type(descriptor x);

/* Ends the holds. Returns whether every operand is still there. */
bool tree_release(const node *value);
/* The same for a statement that is about to run. It gives the value, or a fault. */
const node *tree_use(const node *value);

#endif
