// trsm and trmm with a small triangle: a batch of them, or one with very many columns. Each column
// belongs to a thread.
#include "cuda/routes/solves/substitution.cuh"
#include "cuda/routes/staging.cuh"

namespace {

enum { TRIANGLE, RIGHT, OUT, OPERANDS };
constexpr int64_t most_bytes = 220 << 10, fewest_cols = 32;
constexpr int direct_threads = 256;

struct plan {
  block_share share;
  staged_operand operands[OPERANDS];
  small_divisor order, cols;
  int reciprocals;
};

template <class T>
__device__ const T *invert_diagonals(const staging<T, OPERANDS> &staged, const plan &how) {
  const int order = how.order.value, ld = how.operands[TRIANGLE].place.ld;
  T *reciprocals = staged.elements + how.reciprocals;
  for (int next = threadIdx.x; next < staged.entries * order; next += blockDim.x) {
    const int index = how.order.quotient(next);
    reciprocals[next] =
        reciprocal(staged.entry(TRIANGLE, index)[(next - index * order) * (ld + 1)]);
  }
  __syncthreads();
  return reciprocals;
}

template <class T, int height, bool solves>
__global__ void __launch_bounds__(staging_threads)
    apply(IN_PLACE matrix_product job, IN_PLACE plan how) {
  const staging<T, OPERANDS> staged(how.operands, how.share);
  const matrix_view &view = job.terms->left;
  const T alpha = value_of<T>(job.terms->factor);
  if (is_zero(alpha)) return staged.each_element(OUT, [](T *, T *global) { *global = {}; });
#pragma unroll 1
  for (int which = TRIANGLE; which <= RIGHT; which++) staged.load(which);
  finish_copies();

  const int order = how.order.value, ld = how.operands[TRIANGLE].place.ld;
  const T *reciprocals = solves && !view.unit ? invert_diagonals(staged, how) : nullptr;
  for (int next = threadIdx.x; next < staged.entries * how.cols.value; next += staging_threads) {
    const int index = how.cols.quotient(next), col = next - index * how.cols.value;
    if (col >= staged.cols) continue;
    const shared_triangle<T, height> triangle = {staged.entry(TRIANGLE, index),
                                                 reciprocals + index * order, ld, order};
    T *x = staged.entry(RIGHT, index) + col * how.operands[RIGHT].place.ld;
    // To conjugate the column before and after is to conjugate the triangle.
    scale_column(x, order, alpha, view.conjugated);
    if (view.above == 0)
      triangle.template apply<true, solves>(x, view.unit);
    else
      triangle.template apply<false, solves>(x, view.unit);
    scale_column(x, order, narrowed<T>(wide_of(1, 0)), view.conjugated);
  }
  __syncthreads();
  staged.store(OUT);
}

// A column that is not staged. To conjugate it on the way in and out is to conjugate the triangle.
template <class T> struct global_column {
  static constexpr int unrolled = 8;
  const T *from;
  T *to;
  int from_step, to_step;
  T alpha;
  bool conjugates;

  __device__ T given(int i) const {
    return conjugate_if(conjugates, times(alpha, from[int64_t{i} * from_step]));
  }
  __device__ T found(int i) const { return conjugate_if(conjugates, to[int64_t{i} * to_step]); }
  __device__ void set(int i, T value) const {
    to[int64_t{i} * to_step] = conjugate_if(conjugates, value);
  }
};

// Where the columns lie side by side, as they do for a triangle on the right, a warp's loads are
// joined without staging. That leaves room for far more threads.
template <class T, bool solves>
__global__ void __launch_bounds__(direct_threads, 2)
    apply_directly(IN_PLACE matrix_product job, IN_PLACE plan how) {
  const staging<T, OPERANDS> staged(how.operands, how.share);
  const matrix_view &view = job.terms->left, &right = job.terms->right;
  const T alpha = value_of<T>(job.terms->factor);
  if (is_zero(alpha)) return staged.each_element(OUT, [](T *, T *global) { *global = {}; });
  staged.load(TRIANGLE);
  finish_copies();
  const shared_triangle<T, sizeof(T) == 16 ? 8 : 16> triangle = {
      staged.entry(TRIANGLE, 0), solves && !view.unit ? invert_diagonals(staged, how) : nullptr,
      how.operands[TRIANGLE].place.ld, how.order.value};
  if (threadIdx.x >= staged.cols) return;
  const int col = how.share.first_col() + threadIdx.x;
  const global_column<T> x = {entry_of<T>(right) + col,
                              entry_of<T>(job.out) + col,
                              int(right.row_step),
                              int(job.out.row_step),
                              alpha,
                              view.conjugated};
  if (view.above == 0)
    triangle.template apply<true, solves>(x, view.unit);
  else
    triangle.template apply<false, solves>(x, view.unit);
}

bool is_direct(const matrix_product &job) {
  return is_single(&job) && job.terms->right.col_step == 1 && job.out.col_step == 1 &&
         job.rows > 12 && job.cols >= 64 * direct_threads;
}

int pack_size(const matrix_product &job) { return 16 / type_bytes(job.type); }

int64_t padded_bytes(const matrix_product &job, int64_t cols) {
  return (padded_place(0, job.rows, job.rows, pack_size(job)).stride + (job.rows | 1) * (cols + 1) +
          1) *
         type_bytes(job.type);
}

bool fits(const matrix_product *job) {
  const product_term &term = *job->terms;
  return multiplies(job) && is_triangle(&term.left) && !term.left.packing &&
         steps_fit_int(term.left) && steps_fit_int(term.right) && steps_fit_int(job->out) &&
         job->rows <= 128 && padded_bytes(*job, smaller(job->cols, fewest_cols)) <= most_bytes;
}

// A slice gives each thread a column, or several short ones, if that leaves enough blocks.
int64_t slice_for(const blas_target *target, const matrix_product &job, int64_t usual_bytes) {
  int64_t cols = staging_threads;
  while (padded_bytes(job, 2 * cols) <= usual_bytes) cols *= 2;
  while (cols > fewest_cols && (padded_bytes(job, cols) > most_bytes ||
                                job.count * job.cols < cols * target->context->multiprocessors))
    cols /= 2;
  return smaller(cols, job.cols);
}

cushim_status run(const blas_target *target, const matrix_product *job, void *) {
  const int64_t usual_bytes = 32 << 10, order = job->rows,
                cols = is_direct(*job) ? direct_threads : slice_for(target, *job, usual_bytes);
  int64_t entries = usual_bytes / (padded_bytes(*job, cols) + OPERANDS * sizeof(void *));
  // The last round of columns should not leave most threads idle.
  if (entries * cols > staging_threads)
    entries = entries * cols / staging_threads * staging_threads / cols;
  plan how = {share_of(job->count, job->cols, entries, cols), {}, order, cols};
  entries = how.share.entries;
  staged_operand *operands = how.operands;
  operands[TRIANGLE] = {job->terms->left, order, order,
                        padded_place(0, order, order, pack_size(*job)), int(entries)};
  const shared_place columns =
      padded_place(operands[TRIANGLE].end(entries) + most_overrun, order, cols);
  operands[RIGHT] = {job->terms->right, order, cols, columns, int(entries), true};
  operands[OUT] = {job->out, order, cols, columns, int(entries), true};
  how.reciprocals = is_direct(*job) ? columns.first : operands[OUT].end(entries);
  return with_type(job->type, [&](auto element) {
    using T = decltype(element);
    auto kernel = job->solves ? apply<T, 4, true> : apply<T, 4, false>;
    if (order > 12) kernel = job->solves ? apply<T, 8, true> : apply<T, 8, false>;
    if (is_direct(*job)) kernel = job->solves ? apply_directly<T, true> : apply_directly<T, false>;
    return launch_route(target, kernel, how.share.blocks(),
                        is_direct(*job) ? direct_threads : staging_threads,
                        staging<T, OPERANDS>::header_bytes(entries) +
                            (how.reciprocals + entries * order) * sizeof(T),
                        *job, how);
  });
}

} // namespace

const route substitution_route = {"substitution", fits, nullptr, run};
