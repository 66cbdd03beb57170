/* Extents as messages give them, such as "3, 4". */
#ifndef CUSHIM_FORMULA_SHAPE_TEXT_H
#define CUSHIM_FORMULA_SHAPE_TEXT_H

#include "base/array.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct shape_text {
  char text[24 * MAX_AXES];
} shape_text;

static inline shape_text text_of_shape(int rank, const int64_t *extents) {
  shape_text said = {""};
  for (int i = 0, used = 0; i < rank; i++)
    used += snprintf(said.text + used, sizeof said.text - used, "%s%" PRId64, i ? ", " : "",
                     extents[i]);
  return said;
}

#endif
