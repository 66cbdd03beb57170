// The last step of a product whose sums were split. The order of the additions is fixed, so the
// bits repeat.
#include "cuda/routes/route.cuh"

namespace {

constexpr int threads = 256;

// Each output belongs to `threads / outputs` threads.
template <class T>
__global__ void __launch_bounds__(threads)
    add(IN_PLACE matrix_product job, const T *partials, int count, int outputs) {
  __shared__ T sums[threads];
  const int size = job.rows * job.cols, output = blockIdx.x * outputs + threadIdx.x % outputs;
  const int i = output % int(job.rows), j = output / int(job.rows);
  const bool exists = output < size && has_element(job.out, i, j);
  wait_for_previous_kernel();
  const T factor = last_factor<T>(job);
  T sum = {};
  if (exists && !is_zero(factor))
#pragma unroll 8
    for (int part = threadIdx.x / outputs; part < count; part += threads / outputs)
      sum = sum + partials[part * size + output];
  for (int half = threads / 2; half >= outputs; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x < half) sum = sum + sums[threadIdx.x + half];
  }
  const output_rule<T> rule(job);
  if (!exists || threadIdx.x >= outputs || rule.is_idle) return;
  T *out = entry_of<T>(job.out) + place_in(job.out, i, j);
  *out = rule.result(times(factor, sum), rule.reads ? *out : T{}, i == j);
}

template <class T> __global__ void store(scalar_view alpha, scalar_view beta, T *pair) {
  wait_for_previous_kernel();
  pair[0] = value_of<T>(alpha);
  pair[1] = value_of<T>(beta);
}

} // namespace

cushim_status add_partials(const blas_target *target, const matrix_product *job,
                           const void *partials, int64_t count) {
  const int64_t size = job->rows * job->cols, enough_blocks = 4 * target->context->multiprocessors;
  int outputs = threads;
  while (outputs > 1 && size / outputs < enough_blocks && count * outputs > 4 * threads)
    outputs /= 2;
  return with_type(job->type, [&](auto element) {
    using T = decltype(element);
    return launch_route(target, add<T>, divide_up(size, outputs), threads, 0, *job,
                        static_cast<const T *>(partials), int(count), outputs);
  });
}

cushim_status store_scalars(const blas_target *target, const matrix_product *job, void *pair) {
  return with_type(job->type, [&](auto element) {
    using T = decltype(element);
    return launch_route(target, store<T>, 1, 1, 0, job->terms->factor, job->beta,
                        static_cast<T *>(pair));
  });
}
