/* Array formulas on the CPU. Each step of the program runs over a block of points at once. */
#ifndef CUSHIM_CPU_FORMULA_H
#define CUSHIM_CPU_FORMULA_H

#include "backend/formula_plan.h"
#include "backend/target.h"

enum { BLOCK_POINTS = 256 };

typedef struct value_block {
  double re[BLOCK_POINTS], im[BLOCK_POINTS];
} value_block;

typedef struct block_view {
  const double *re, *im;
} block_view;

cushim_status cpu_run_formula(const blas_target *target, const formula_plan *plan);
cushim_status cpu_scatter(const blas_target *target, const scatter_args *args);

/* It is generated from the table of operations. It sets `im` only for a complex result. The result
 * may take the place of an operand. */
void operate_on_block(int operation, int kind, int count, double *re, double *im, block_view as,
                      block_view bs, block_view cs);

#endif
