/* The calls that run formulas, for front ends. Each continues the open call, and reports. A NULL
 * handle means the thread's own. */
#ifndef CUSHIM_FORMULA_STORE_H
#define CUSHIM_FORMULA_STORE_H

#include "formula/node.h"

CUSHIM_API cushim_status cushim_core_formula_store(const cushim_handle *handle, const node *to,
                                                   const node *value);
CUSHIM_API cushim_status cushim_core_formula_scatter(const cushim_handle *handle, const node *to,
                                                     const node *index, const node *values,
                                                     bool adds);

#endif
