// rotg and rotmg: on the host for host scalars, and otherwise in one thread.
#include "core/givens.h"
#include "cuda/kernels.h"
#include "cuda/launch.cuh"

namespace {

__global__ void construct(givens job) {
  wait_for_previous_kernel();
  givens_construct(&job);
}

cushim_status run(const blas_target *target, const givens &job) {
  if (target->scalars_on_device)
    return launch(construct, {1, 1, target->stream, target->context->launches_early}, job);
  givens_construct(&job);
  return CUSHIM_SUCCESS;
}

} // namespace

cushim_status cuda_real_rotg(const blas_target *target, const real_rotg_args *args) {
  return run(target, {target->type, {args->a.data, args->b.data, args->c.data, args->s.data}});
}

cushim_status cuda_complex_rotg(const blas_target *target, const complex_rotg_args *args) {
  return run(target, {target->type, {args->a.data, args->b.data, args->c.data, args->s.data}});
}

cushim_status cuda_rotmg(const blas_target *target, const rotmg_args *args) {
  return run(target,
             {target->type,
              {args->d1.data, args->d2.data, args->x1.data, args->y1.data, args->param.data}});
}
