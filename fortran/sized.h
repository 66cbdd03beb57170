/* The calls of module cushim whose first scalar may be an expression. The generated glue turns a
 * plain number into one. */
#ifndef CUSHIM_FORTRAN_SIZED_H
#define CUSHIM_FORTRAN_SIZED_H

#include "operands.h"

void sized_axpy(const cushim_expr *alpha, descriptor x, descriptor y, const cushim_handle *handle,
                descriptor stat, descriptor errmsg);
void sized_scal(const cushim_expr *alpha, descriptor x, const cushim_handle *handle,
                descriptor stat, descriptor errmsg);
void sized_dot_accumulate(descriptor xs, descriptor ys, const cushim_expr *total, descriptor each,
                          const cushim_handle *handle, descriptor stat, descriptor errmsg);

#endif
