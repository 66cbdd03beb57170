// An output of at most 16 by 16, from very long sums. Each warp takes a stretch of the sum straight
// from global memory, and add_partials finishes. A smaller output is repeated along the diagonal of
// the warp's tile, and each of those folds takes other steps of the sum.
#include "cuda/routes/products/warp_tile.cuh"

namespace {

constexpr int warps = 4, threads = warps * warp, side = 16, blocks_at_once = 5;

struct plan {
  int splits, split_length, folds;
  small_divisor fold_size;
};

// One factor's two slots, as one lane reads them.
template <class T> struct reader {
  const T *next[2];
  int64_t stride;
  int ends[2]; // counted from the first step

  __device__ reader(const plan &how, const T *data, int64_t line_step, int64_t step, int lines,
                    int first, int end)
      : stride(4 * how.folds * step) {
#pragma unroll
    for (int slot = 0; slot < 2; slot++) {
      const int place = warp_tile<T, side, side>::loaded_line(slot),
                fold = how.fold_size.quotient(place);
      const int line = place - fold * how.fold_size.value, l = first + 4 * fold + threadIdx.x % 4;
      next[slot] = data + line * line_step + l * step;
      ends[slot] = line < lines && fold < how.folds ? end - l : 0;
    }
  }

  __device__ void read(T *values, int at) {
#pragma unroll
    for (int slot = 0; slot < 2; next[slot++] += stride)
      values[slot] = at < ends[slot] ? *next[slot] : T{};
  }
};

// With `is_gram`, the right factor is the left one transposed, and is not read again.
template <class T, bool is_gram>
__global__ void __launch_bounds__(threads, blocks_at_once)
    multiply(IN_PLACE matrix_product job, IN_PLACE plan how, T *partials) {
  constexpr int unrolled = (sizeof(T) == 4 ? 8 : 32 / sizeof(T)) * (is_gram ? 2 : 1);
  const int split = blockIdx.x * warps + threadIdx.x / warp, rows = job.rows, cols = job.cols;
  wait_for_previous_kernel();
  if (split >= how.splits || is_zero(last_factor<T>(job))) return;
  const int first = split * how.split_length, end = min(first + how.split_length, int(job.inner)),
            stride = 4 * how.folds;
  warp_tile<T, side, side> tile;
#pragma unroll 1
  for (int t = 0; t < job.term_count; t++) {
    const matrix_view &left = job.terms[t].left, &right = job.terms[t].right;
    if (t == 1) tile.prepare_second_term(job);
    reader<T> a(how, entry_of<T>(left), left.row_step, left.col_step, rows, first, end);
    reader<T> b(how, entry_of<T>(right), right.col_step, right.row_step, cols, first, end);
    for (int at = 0; at < end - first; at += stride * unrolled) {
      T as[unrolled][2], bs[unrolled][2];
#pragma unroll
      for (int u = 0; u < unrolled; u++) {
        a.read(as[u], at + u * stride);
        if (!is_gram) b.read(bs[u], at + u * stride);
      }
#pragma unroll
      for (int u = 0; u < unrolled; u++)
        tile.template add<true>([&](int slot) { return as[u][slot]; }, left.conjugated,
                                [&](int slot) { return is_gram ? as[u][slot] : bs[u][slot]; },
                                right.conjugated);
    }
  }
  tile.each_sum([&](int slot, int index) {
    const int fold = how.fold_size.quotient(tile.loaded_line(slot)),
              corner = fold * how.fold_size.value;
    const int i = tile.loaded_line(slot) - corner, j = tile.summed_col(index) - corner;
    if (fold < how.folds && i < rows && j >= 0 && j < cols)
      partials[((split * how.folds + fold) * cols + j) * rows + i] =
          narrowed<T>(tile.sum(slot, index));
  });
}

bool fits(const matrix_product *job) {
  return multiplies(job) && is_single(job) && larger(job->rows, job->cols) <= side &&
         is_general(&job->terms->left) && is_general(&job->terms->right) && !job->out.packing;
}

// One wave of warps fills the device.
plan plan_for(const blas_target *target, const matrix_product &job) {
  const int64_t size = larger(job.rows, job.cols), folds = side / size, unit = 64 * folds;
  const int64_t length =
      divide_up(job.inner, target->context->multiprocessors * warps * blocks_at_once * unit) * unit;
  return {int(divide_up(job.inner, length)), int(length), int(folds), size};
}

int64_t scratch_bytes(const blas_target *target, const matrix_product *job) {
  const plan how = plan_for(target, *job);
  return job->rows * job->cols * how.splits * how.folds * type_bytes(job->type);
}

cushim_status run(const blas_target *target, const matrix_product *job, void *partials) {
  const plan how = plan_for(target, *job);
  TRY(with_type(job->type, [&](auto element) {
    using T = decltype(element);
    return launch_route(target, is_gram(job) ? multiply<T, true> : multiply<T, false>,
                        divide_up(how.splits, warps), threads, 0, *job, how,
                        static_cast<T *>(partials));
  }));
  return add_partials(target, job, partials, how.splits * how.folds);
}

} // namespace

const route deep_route = {"deep_product", fits, scratch_bytes, run};
