/* Array formulas on the GPU. A large one is compiled, and any other is interpreted. */
#ifndef CUSHIM_CUDA_FORMULA_ENGINE_H
#define CUSHIM_CUDA_FORMULA_ENGINE_H

#include "backend/command.h"

/* The oldest GPUs take no larger argument. */
enum { MOST_CARRIED_BYTES = 4000 };

cushim_status cuda_run_formula(const blas_target *target, const formula_plan *plan);
cushim_status interpret_formula(const blas_target *target, const formula_plan *plan);
cushim_status interpret_plan_list(const blas_target *target, const command_list *list);
cushim_status cuda_scatter(const blas_target *target, const scatter_args *args);

static inline int64_t plan_blocks(const formula_plan *plan, int points_at_once) {
  const int64_t outputs =
      plan->reduces ? PLAN_THREADS >> plan->lane_bits : PLAN_THREADS * points_at_once;
  return (plan->outputs + outputs - 1) / outputs * plan->splits;
}

#endif
