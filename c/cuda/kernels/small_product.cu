// Each element of the output belongs to a few lanes of a warp, which share its sum.
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/views.cuh"

extern "C" {
#include "cuda/vendor_handle.h"
}

namespace {

constexpr int threads = 256, most_threads = 1024;
// Within these limits the kernel takes no longer than a launch.
constexpr int64_t most_outputs = 1 << 18, most_work = 1 << 19, most_per_lane = 8;

// This lane's part of element (i, j). Elements outside a band are never read.
template <class T>
__device__ T part_of(const product_term &term, int entry, int i, int j, int inner, int lane,
                     int lanes) {
  const matrix_view &left = term.left, &right = term.right;
  const T *a = entry_of<T>(left, entry);
  if (!right.data) return element(left, a, i, j);
  const T *b = entry_of<T>(right, entry);
  const int last = min(inner - 1, min(i + left.above, j + right.below));
  T sum = {};
#pragma unroll 4
  for (int l = max(0, max(i - left.below, j - right.above)) + lane; l <= last; l += lanes)
    sum = sum + element(left, a, i, l) * element(right, b, l, j);
  return sum;
}

template <class T>
__global__ void __launch_bounds__(most_threads)
    multiply(IN_PLACE matrix_product job, int lanes, bool in_place) {
  wait_for_previous_kernel();
  const unsigned each_warp = warp / lanes, rows = job.rows, cols = job.cols;
  const unsigned output =
      (blockIdx.x * blockDim.x + threadIdx.x) / warp * each_warp + threadIdx.x % each_warp;
  const int lane = threadIdx.x % warp / each_warp, i = output % rows, j = output / rows % cols,
            entry = output / rows / cols;
  const bool exists = entry < job.count && i - j <= job.out.below && j - i <= job.out.above;
  T sum = {};
#pragma unroll 1
  for (const product_term *term = job.terms; term < job.terms + job.term_count; term++) {
    const T factor = value_of<T>(term->factor);
    if (!term->left.data || is_zero(factor)) continue;
    if (exists) sum = sum + times(factor, part_of<T>(*term, entry, i, j, job.inner, lane, lanes));
  }
  for (unsigned other = each_warp; other < warp; other *= 2) sum = sum + from_lane(sum, other);
  if (in_place) __syncthreads();
  if (!exists || lane > 0) return;

  const output_rule<T> rule(job);
  T *out = entry_of<T>(job.out, entry) + place_in(job.out, i, j);
  if (!rule.is_idle) *out = rule.result(sum, rule.reads ? *out : T{}, i == j);
}

int64_t longest_sum(const matrix_product &job) {
  const matrix_view &left = job.terms->left, &right = job.terms->right;
  if (!left.data || !right.data) return 1;
  return larger(
      1, smaller(job.inner, smaller(left.below + left.above, right.below + right.above) + 1));
}

} // namespace

cushim_status cuda_small_product(const blas_target *target, const matrix_product *product,
                                 bool *done) {
  const matrix_product &job = *product;
  if (!type_is_standard(job.type) || job.solves ||
      larger(larger(job.rows, job.cols), larger(job.inner, job.count)) > most_outputs)
    return CUSHIM_SUCCESS;
  const int64_t outputs = job.rows * job.cols * job.count, length = longest_sum(job);
  if (outputs > most_outputs || outputs * length * job.term_count > most_work ||
      !vendor_handle_has_default_math(target))
    return CUSHIM_SUCCESS;
  // A product in place, such as trmv, gets one block, which reads everything before it writes.
  const bool in_place =
      length > 1 && (job.out.data == job.terms->left.data || job.out.data == job.terms->right.data);
  const int64_t spare =
      in_place ? most_threads : target->context->multiprocessors * most_threads / 2;
  int lanes = 1;
  while (lanes < warp && 2 * lanes < length && 2 * lanes * outputs <= spare) lanes *= 2;
  if (length > lanes * most_per_lane || (in_place && outputs > most_threads)) return CUSHIM_SUCCESS;

  *done = true;
  const int64_t needed = divide_up(outputs * lanes, warp) * warp,
                block = in_place ? needed : threads;
  return with_type(job.type, [&](auto element) {
    return launch(multiply<decltype(element)>,
                  dependent_launch(target, divide_up(needed, block), block), job, lanes, in_place);
  });
}
