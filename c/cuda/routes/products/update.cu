// Products with no sum, in which each element of the output comes from one element of each factor:
// rank-1 and rank-2 updates, geam, dgmm, and packing. A block's threads form a patch whose shape
// follows the output's, and the patch walks along the output's longer side.
#include "cuda/routes/route.cuh"

namespace {

constexpr int threads = 256;
template <class T, int terms>
constexpr int unrolled = sizeof(T) == 16  ? 4 / terms
                         : sizeof(T) == 8 ? 4
                                          : 8;

struct walk {
  small_divisor rows; // of the patch
  int cols;
  int down, across; // how far the patch moves at each step; one of them is 0
  int steps;        // of one block
  unsigned lanes;   // the blocks that walk side by side
};

// One thread's way through a view.
template <class T> struct cursor {
  T *at;
  int step, growth; // the columns of a packed array change in length

  cursor() = default;
  __device__ cursor(const matrix_view &view, const walk &patch, int i, int j)
      : at(entry_of<T>(view) + place_in(view, i, j)),
        step(patch.down * int(view.row_step) + patch.across * int(view.col_step) +
             view.packing * (patch.across * (2 * j + patch.across + 1) / 2)),
        growth(view.packing * patch.across * patch.across) {}

  template <bool may_be_packed> __device__ T *next() {
    T *current = at;
    at += step;
    if (may_be_packed) step += growth;
    return current;
  }
};

// Each factor is seen as a matrix of the output's shape.
template <class T, int terms>
__global__ void __launch_bounds__(threads)
    update(IN_PLACE matrix_product job, IN_PLACE walk patch) {
  constexpr int each = unrolled<T, terms>;
  const int lane = blockIdx.x % patch.lanes, stretch = blockIdx.x / patch.lanes * patch.steps;
  const int in_patch = patch.rows.quotient(threadIdx.x), stride = patch.down + patch.across;
  int i =
      threadIdx.x - in_patch * patch.rows.value + (patch.down ? stretch : lane) * patch.rows.value;
  int j = in_patch + (patch.down ? lane : stretch) * patch.cols;
  // A triangle is always walked across.
  const int skipped = job.out.below == 0 && j < i ? (i - j + stride - 1) / stride : 0;
  j += skipped * stride;
  const int end_col = job.out.above == 0 ? i + 1 : job.cols;
  wait_for_previous_kernel();
  if (in_patch >= patch.cols || i >= job.rows || j >= end_col || skipped >= patch.steps) return;
  const int steps = min(patch.steps - skipped,
                        ((patch.down ? int(job.rows) - i : end_col - j) + stride - 1) / stride);
  const output_rule<T> rule(job);
  if (rule.is_idle) return;

  cursor<T> out(job.out, patch, i, j), lefts[terms], rights[terms];
  T factors[terms];
#pragma unroll
  for (int t = 0; t < terms; t++) {
    factors[t] = job.terms[t].left.data ? value_of<T>(job.terms[t].factor) : T{};
    lefts[t] = {job.terms[t].left, patch, i, j};
    rights[t] = {job.terms[t].right, patch, i, j};
  }
  for (int left = steps, to_diagonal = i - j; left > 0; left -= each) {
    // All loads start before the first is used.
    T *outs[each], old[each], as[terms][each], bs[terms][each];
#pragma unroll
    for (int u = 0; u < each; u++) {
      outs[u] = out.template next<true>();
      if (u < left && rule.reads) old[u] = *outs[u];
#pragma unroll
      for (int t = 0; t < terms; t++) {
        const T *a = lefts[t].template next<terms == 1>(), *b = rights[t].template next<false>();
        if (u < left && !is_zero(factors[t])) as[t][u] = *a;
        if (u < left && !is_zero(factors[t]) && job.terms[t].right.data) bs[t][u] = *b;
      }
    }
#pragma unroll
    for (int u = 0; u < each; u++, to_diagonal -= stride) {
      if (u >= left) break;
      T sum = {};
#pragma unroll
      for (int t = 0; t < terms; t++) {
        if (is_zero(factors[t])) continue;
        T value = conjugate_if(job.terms[t].left.conjugated, as[t][u]);
        if (job.terms[t].right.data)
          value = value * conjugate_if(job.terms[t].right.conjugated, bs[t][u]);
        sum = t == 0 ? times(factors[t], value) : sum + times(factors[t], value);
      }
      *outs[u] = rule.result(sum, old[u], to_diagonal == 0);
    }
  }
}

bool has_no_sum(const matrix_product &job, const product_term &term) {
  if (!term.left.data || !term.right.data) return !term.left.mirror;
  return is_diagonal(&term.left) || is_diagonal(&term.right) ||
         (job.inner == 1 && is_general(&term.left));
}

// A column, a row or a diagonal is repeated by a step of 0.
matrix_product with_factors_broadcast(matrix_product job) {
  for (product_term *term = job.terms; term < job.terms + job.term_count; term++) {
    matrix_view &left = term->left, &right = term->right;
    if (!right.data) continue;
    if (is_diagonal(&right) && !is_diagonal(&left))
      right.col_step += right.row_step;
    else
      left.col_step = 0;
    if (!is_diagonal(&left)) right.row_step = 0;
  }
  return job;
}

walk walk_for(const matrix_product &job) {
  // A transposed factor needs a patch that is wide enough to use all of each sector that it reads.
  bool transposes = false;
  for (const product_term *term = job.terms; term < job.terms + job.term_count; term++)
    transposes |= term->left.data && term->left.row_step != 0 && !runs_down_columns(&term->left);
  const auto evenly = [](int64_t size, int64_t most) {
    return divide_up(size, divide_up(size, most));
  };
  const bool goes_down = is_general(&job.out) && job.rows > threads && job.cols < 64;
  int64_t rows = job.rows > 4 * threads
                     ? threads
                     : evenly(job.rows, job.rows > threads / 2 ? threads / 4 : threads);
  if (transposes) rows = evenly(job.rows, job.rows > 4 * warp ? warp : 2 * warp);
  if (goes_down) rows = threads / evenly(job.cols, 8);
  const int64_t cols = smaller(job.cols, threads / rows),
                lanes = goes_down ? divide_up(job.cols, cols) : divide_up(job.rows, rows);
  const int64_t length = goes_down ? divide_up(job.rows, rows) : divide_up(job.cols, cols);
  // Longer walks spread the cost of starting, but scatter the device's writes over more pages.
  const int64_t most_steps = job.type == TYPE_R4 || job.term_count == 2 ? 16 : 8;
  return {rows,
          int(cols),
          goes_down ? int(rows) : 0,
          goes_down ? 0 : int(cols),
          int(smaller(length, divide_up(evenly(length, most_steps), 4) * 4)),
          unsigned(lanes)};
}

bool fits(const matrix_product *given) {
  if (!is_single(given) || given->solves) return false;
  for (const product_term *term = given->terms; term < given->terms + given->term_count; term++)
    if (!has_no_sum(*given, *term)) return false;
  const matrix_product job = with_factors_broadcast(*given);
  const walk patch = walk_for(job);
  const auto has_short_steps = [&](const matrix_view &view) {
    return fits_int(2 * (patch.down * view.row_step +
                         patch.across * (view.packing ? job.cols : view.col_step)));
  };
  for (const product_term *term = job.terms; term < job.terms + job.term_count; term++)
    if (!has_short_steps(term->left) || !has_short_steps(term->right)) return false;
  return has_short_steps(job.out);
}

cushim_status run(const blas_target *target, const matrix_product *given, void *) {
  const matrix_product job = with_factors_broadcast(*given);
  const walk patch = walk_for(job);
  const int64_t stretches = divide_up(patch.down ? job.rows : job.cols,
                                      int64_t{patch.steps} * (patch.down + patch.across));
  return with_type(job.type, [&](auto element) {
    using T = decltype(element);
    return launch_route(target, job.term_count == 1 ? update<T, 1> : update<T, 2>,
                        stretches * patch.lanes, threads, 0, job, patch);
  });
}

} // namespace

const route update_route = {"update", fits, nullptr, run};
