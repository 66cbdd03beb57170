/* The CUDA C++ of a plan's kernel. */
#ifndef CUSHIM_CUDA_FORMULA_SOURCE_H
#define CUSHIM_CUDA_FORMULA_SOURCE_H

#include "backend/formula_plan.h"

/* All that the source depends on: the plan without its addresses, constants and sizes. `form` has
 * room for the plan. It returns the bytes that it wrote. */
int64_t plan_form(formula_plan *form, const formula_plan *plan);

int points_at_once(const formula_plan *plan);
/* The kernel is named `formula`, and takes the plan as its argument. The caller frees the text. */
char *kernel_source(const formula_plan *form);

/* The headers that the source includes. They are generated from the files of those names. */
typedef struct embedded_header {
  const char *name, *text;
} embedded_header;
extern const embedded_header embedded_headers[];
extern const int embedded_header_count;

#endif
