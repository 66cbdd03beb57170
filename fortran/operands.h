/* Fortran data as the operands of expressions. */
#ifndef CUSHIM_FORTRAN_OPERANDS_H
#define CUSHIM_FORTRAN_OPERANDS_H

#include "shapes.h"

/* A number of any kind, wherever it lies. It is read by the call that takes the expression. */
CUSHIM_API void cushim_f_set_value(cushim_expr *made, descriptor x);

#endif
