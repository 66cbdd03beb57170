/* One statement with more than 2^31 elements. */
#include "formulas.h"

int main(void) {
  require_gpu();
  const int64_t rows = 65537, cols = 32771, n = rows * cols;
  cushim_handle handle = NULL;
  float *x = NULL, last = 0;
  OK(cushim_create(&handle));
  OK(cushim_malloc((void **)&x, n * (int64_t)sizeof *x));
  const cushim_formula columns = cushim_formula_spread(cushim_formula_indices(cols), 0, rows);
  OK(cushim_formula_store(
      handle, cushim_formula_array(x, CUSHIM_R_32F, 2, (int64_t[]){rows, cols}, NULL), columns));
  OK(cushim_formula_store(handle, typed_vector(x, CUSHIM_R_32F, n),
                          cushim_formula_subtract(typed_vector(x, CUSHIM_R_32F, n), whole(1))));
  OK(cushim_memcpy(&last, x + n - 1, sizeof last, CUSHIM_MEMCPY_DEFAULT));
  CHECK(last == (float)(cols - 1));
  const double sum = value_of(
      handle, sum_of(cushim_formula_convert(typed_vector(x, CUSHIM_R_32F, n), CUSHIM_R_64F)));
  CHECK(sum == (double)n * (double)(cols - 1) / 2);
  OK(cushim_free(x));
  return 0;
}
