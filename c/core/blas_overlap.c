/* Refuses an output that shares an element with another operand. */
#include "core/blas_call.h"

static region triangle_column(const footprint *matrix, int64_t j) {
  const bool upper = matrix->fill == CUSHIM_FILL_MODE_UPPER;
  const int64_t top = upper ? 0 : j + matrix->unit,
                rows = (upper ? j + 1 : matrix->order - j) - matrix->unit;
  return region_of(matrix->region.start + (j * matrix->step + top) * matrix->element_bytes,
                   rows * matrix->element_bytes, 0, 1);
}

static bool touches(const footprint *area, const region *other) {
  if (other->width == 0 || !regions_overlap(&area->region, other)) return false;
  for (int64_t j = 0; j < area->order; j++) {
    const region column = triangle_column(area, j);
    if (column.width > 0 && regions_overlap(&column, other)) return true;
  }
  return area->order == 0;
}

/* The other half of a triangle's square is free to hold anything. */
static bool share_element(const footprint *a, const footprint *b) {
  if (!touches(a, &b->region)) return false;
  for (int64_t j = 0; j < b->order; j++) {
    const region column = triangle_column(b, j);
    if (touches(a, &column)) return true;
  }
  return b->order == 0;
}

cushim_status check_apart(const footprint *a, const footprint *b) {
  if (!((a->usage | b->usage) & WRITE) || !a->name || !b->name) return CUSHIM_SUCCESS;
  if (a->region.start >= region_end(&b->region) || b->region.start >= region_end(&a->region))
    return CUSHIM_SUCCESS;
  const bool coincide = a->usage & b->usage & MAY_COINCIDE && a->step == b->step &&
                        regions_equal(&a->region, &b->region);
  const footprint *output = a->usage & WRITE ? a : b, *input = output == a ? b : a;
  REQUIRE(coincide || !share_element(a, b),
          "the output %s overlaps %s, which BLAS forbids; write to another array", output->name,
          input->name);
  return CUSHIM_SUCCESS;
}
