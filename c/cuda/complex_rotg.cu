#include "core/complex_rotg.h"
#include "cuda/kernels.h"
#include "cuda/launch.cuh"

namespace {

__global__ void rotg(bool single, void *a, const void *b, void *c, void *s) {
  complex_rotg(single, a, b, c, s);
}

} // namespace

cushim_status cuda_complex_rotg(const blas_target *target, const complex_rotg_args *args) {
  const bool single = target->type == TYPE_C4;
  void *a = args->a.data, *b = args->b.data, *c = args->c.data, *s = args->s.data;
  if (target->scalars_on_device) return launch(rotg, {1, 1, target->stream}, single, a, b, c, s);
  complex_rotg(single, a, b, c, s);
  return CUSHIM_SUCCESS;
}
