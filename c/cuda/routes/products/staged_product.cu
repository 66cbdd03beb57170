// Many tiny products, or a tiny matrix times a very wide one. A block stages its share in shared
// memory, and each thread sums a few elements of one output.
#include "cuda/routes/staging.cuh"

namespace {

enum { LEFT, RIGHT, OUT, OPERANDS };
constexpr int thread_rows = 4, most_entry_bytes = 160 << 10;

struct plan {
  block_share share;
  staged_operand operands[OPERANDS];
  small_divisor row_groups, col_groups; // the threads of one entry, down and across
};

template <class T, int thread_cols>
__global__ void __launch_bounds__(staging_threads)
    multiply(IN_PLACE matrix_product job, IN_PLACE plan how) {
  const staging<T, OPERANDS> staged(how.operands, how.share);
  const T alpha = value_of<T>(job.terms->factor);
  const output_rule<T> rule(job);
  if (rule.is_idle) return;
  const int rows = job.rows, inner = is_zero(alpha) ? 0 : job.inner;
#pragma unroll 1
  for (int which = inner ? LEFT : OUT; which < OUT + rule.reads; which++) staged.load(which);
  finish_copies();

  const int down = how.row_groups.value, across = how.col_groups.value;
  for (int next = threadIdx.x; next < staged.entries * down * across; next += staging_threads) {
    const int line = how.row_groups.quotient(next), index = how.col_groups.quotient(line);
    const int top = next - line * down, left = line - index * across;
    // A thread beyond an edge repeats the last row or column, and does not store it.
    const T *as[thread_rows], *bs[thread_cols];
#pragma unroll
    for (int r = 0; r < thread_rows; r++)
      as[r] = staged.entry(LEFT, index) + min(top + r * down, rows - 1);
#pragma unroll
    for (int c = 0; c < thread_cols; c++)
      bs[c] = staged.entry(RIGHT, index) +
              min(left + c * across, staged.cols - 1) * how.operands[RIGHT].place.ld;
    T sums[thread_cols][thread_rows] = {};
#pragma unroll 2
    for (int l = 0; l < inner; l++) {
      T a[thread_rows];
#pragma unroll
      for (int r = 0; r < thread_rows; r++)
        a[r] = conjugate_if(job.terms->left.conjugated, as[r][l * how.operands[LEFT].place.ld]);
#pragma unroll
      for (int c = 0; c < thread_cols; c++) {
        const T b = conjugate_if(job.terms->right.conjugated, bs[c][l]);
#pragma unroll
        for (int r = 0; r < thread_rows; r++) sums[c][r] = plus_product(sums[c][r], a[r], b);
      }
    }
#pragma unroll
    for (int c = 0; c < thread_cols; c++) {
      T *column = staged.entry(OUT, index) + (left + c * across) * how.operands[OUT].place.ld + top;
#pragma unroll
      for (int r = 0; r < thread_rows; r++)
        if (top + r * down < rows && left + c * across < staged.cols)
          column[r * down] =
              rule.result(times(alpha, sums[c][r]), rule.reads ? column[r * down] : T{}, false);
    }
  }
  __syncthreads();
  staged.store(OUT);
}

// Only columns are sliced.
matrix_product lying_wide(const matrix_product &job) {
  return job.count == 1 && job.rows > job.cols ? transposed_product(&job) : job;
}

int64_t padded_bytes(const matrix_product &job, int64_t cols) {
  return ((job.rows | 1) * (job.inner + cols) + (job.inner | 1) * cols + OPERANDS) *
         type_bytes(job.type);
}

bool fits(const matrix_product *given) {
  const matrix_product job = lying_wide(*given);
  const product_term &term = *job.terms;
  return multiplies(&job) && job.term_count == 1 && is_general(&term.left) &&
         is_general(&term.right) && is_general(&job.out) && steps_fit_int(term.left) &&
         steps_fit_int(term.right) && steps_fit_int(job.out) &&
         larger(job.rows, job.inner) <= 256 &&
         padded_bytes(job, smaller(job.cols, 32)) <= most_entry_bytes;
}

cushim_status run(const blas_target *target, const matrix_product *given, void *) {
  const matrix_product job = lying_wide(*given);
  const int64_t usual_bytes = (job.type == TYPE_C8 ? 36 : 24) << 10,
                left_bytes = padded_bytes(job, 0);
  const int64_t room = larger(usual_bytes, 3 * left_bytes) - left_bytes;
  const int64_t slice = larger(32, smaller(room, most_entry_bytes - left_bytes) /
                                       (padded_bytes(job, 1) - left_bytes) / 32 * 32);
  const int64_t cols = smaller(job.cols, slice), thread_cols = cols == 1             ? 1
                                                               : job.type == TYPE_C8 ? 2
                                                                                     : 4;
  plan how = {share_of(job.count, job.cols,
                       usual_bytes / (padded_bytes(job, cols) + OPERANDS * sizeof(void *)), cols)};
  const int entries = how.share.entries;
  staged_operand *operands = how.operands;
  operands[LEFT] = {job.terms->left, job.rows, job.inner, padded_place(0, job.rows, job.inner),
                    entries};
  operands[RIGHT] = {
      job.terms->right, job.inner, cols, padded_place(operands[LEFT].end(entries), job.inner, cols),
      entries,          true};
  operands[OUT] = {job.out, job.rows,
                   cols,    padded_place(operands[RIGHT].end(entries), job.rows, cols),
                   entries, true};
  how.row_groups = divide_up(job.rows, thread_rows);
  how.col_groups = divide_up(cols, thread_cols);
  return with_type(job.type, [&](auto element) {
    using T = decltype(element);
    return launch_route(target, thread_cols == 1 ? multiply<T, 1> : multiply < T,
                        sizeof(T) == 16 ? 2 : 4 >, how.share.blocks(), staging_threads,
                        staging<T, OPERANDS>::header_bytes(entries) +
                            operands[OUT].end(entries) * sizeof(T),
                        job, how);
  });
}

} // namespace

const route staged_route = {"staged_product", fits, nullptr, run};
