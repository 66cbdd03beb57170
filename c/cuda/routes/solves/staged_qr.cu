// geqrf and gels on small matrices in shared memory, by LAPACK's reflectors. A team of threads
// shares each matrix, and the right sides are further columns of it.
#include "cuda/routes/solves/substitution.cuh"
#include "cuda/routes/staging.cuh"

extern "C" {
#include "cuda/routes/factorization.h"
}

namespace {

enum { FACTORS, RIGHT, TAU, OPERANDS };
constexpr int64_t most_bytes = 220 << 10;

struct plan {
  block_share share;
  staged_operand operands[OPERANDS];
  small_divisor entries;
  int team;
  int divisors; // where they start, in elements
};

// The norm of elements [first, end), for a column whose squares overflow or underflow.
template <class T>
__device__ __noinline__ real_of<T> scaled_norm(const T *column, int first, int end) {
  real_of<T> norm = 0;
  for (int i = first; i < end; i++)
    norm = hypot(double{norm}, hypot(widened(column[i]).re, widened(column[i]).im));
  return norm;
}

// Puts the new diagonal element in place. The rest of the column is still to be divided by
// `divisor`.
template <class T> __device__ void make_reflector(T *column, int k, int rows, T &tau, T &divisor) {
  using real = real_of<T>;
  constexpr real smallest = sizeof(real) == 4 ? 0x1p-80 : 0x1p-900;
  const T head = column[k];
  real squares_below = 0;
#pragma unroll 4
  for (int i = k + 1; i < rows; i++) squares_below += squared_size(column[i]);
  const real squares = squares_below + squared_size(head);
  real norm = sqrt(squares);
  bool is_reduced = k + 1 == rows;
  if (!isfinite(squares) || squares < smallest || (squares_below == 0 && !is_reduced)) {
    norm = scaled_norm(column, k, rows);
    is_reduced = scaled_norm(column, k + 1, rows) == 0;
  }
  tau = {};
  divisor = narrowed<T>(wide_of(1, 0));
  if (is_reduced && widened(head).im == 0) return;
  const real diagonal = -copysign(norm, real(widened(head).re));
  column[k] = narrowed<T>(wide_of(diagonal, 0));
  divisor = head - column[k];
  if constexpr (is_complex<T>)
    tau = {-divisor.re / diagonal, -divisor.im / diagonal};
  else
    tau = -divisor / diagonal;
}

template <class T>
__device__ void reflect(T *__restrict__ column, const T *__restrict__ vector, T tau, int k,
                        int rows) {
  T along = column[k];
#pragma unroll 4
  for (int i = k + 1; i < rows; i++) along = plus_product(along, conjugate(vector[i]), column[i]);
  along = conjugate(tau) * along;
  column[k] = column[k] - along;
#pragma unroll 4
  for (int i = k + 1; i < rows; i++) column[i] = minus_product(column[i], vector[i], along);
}

template <class T>
__global__ void __launch_bounds__(staging_threads)
    run(IN_PLACE factorization job, IN_PLACE plan how) {
  const staging<T, OPERANDS> staged(how.operands, how.share);
#pragma unroll 1
  for (int which = FACTORS; which <= (job.right_sides ? RIGHT : FACTORS); which++)
    staged.load(which);
  finish_copies();

  const int rows = job.rows, cols = job.cols, ld = how.operands[FACTORS].place.ld,
            width = cols + job.right_sides;
  // Neighbouring threads do the same step of neighbouring entries, so that they do not diverge.
  const int own = how.entries.quotient(threadIdx.x), index = threadIdx.x - own * how.entries.value,
            team = how.team;
  const bool exists = index < staged.entries && own < team;
  T *a = staged.entry(FACTORS, index), *taus = staged.entry(TAU, index),
    *divisors = staged.elements + how.divisors + index * (cols | 1);
  // The first of a team reflects the next column, so it can go on to that reflector with no
  // barrier.
  for (int k = 0; k < min(rows, cols); k++) {
    T *vector = a + k * ld;
    if (exists && own == 0) make_reflector(vector, k, rows, taus[k], divisors[k]);
    if (team > 1) __syncthreads();
    if (exists && k + 1 + own < rows) {
      const T divisor = divisors[k], inverse = reciprocal(divisor);
#pragma unroll 2
      for (int i = k + 1 + own; i < rows; i += team)
        vector[i] = quotient(vector[i], divisor, inverse);
    }
    if (team > 1) __syncthreads();
#pragma unroll 1
    for (int j = k + 1 + own; exists && j < width; j += team)
      reflect(a + j * ld, vector, taus[k], k, rows);
  }

  if (job.right_sides) {
    T *reciprocals = divisors;
    for (int j = own; exists && j < cols; j += team) reciprocals[j] = reciprocal(a[j * (ld + 1)]);
    __syncthreads();
    for (int j = cols + own; exists && j < width; j += team)
      shared_triangle<T, 1>{a, reciprocals, ld, cols}.template apply<false, true>(a + j * ld,
                                                                                  false);
    if (exists && own == 0 && job.infos) {
      int first_zero = 0;
      for (int k = cols; k > 0; k--)
        if (is_zero(a[(k - 1) * (ld + 1)])) first_zero = k;
      job.infos[how.share.first_entry() + index] = first_zero;
    }
  }
  __syncthreads();
#pragma unroll 1
  for (int which = FACTORS; which < OPERANDS; which++)
    if (how.operands[which].view.data) staged.store(which);
}

template <class T>
cushim_status launch_for(const blas_target *target, const factorization &job, bool *done) {
  const int64_t width = job.cols + job.right_sides, steps = smaller(job.rows, job.cols);
  *done = job.is_qr && larger(width, job.rows) <= 1024 && steps_fit_int(job.a) &&
          steps_fit_int(job.b) && (job.rows + 5) * (width + 1) * int64_t{sizeof(T)} <= most_bytes;
  if (!*done) return CUSHIM_SUCCESS;
  const shared_place both = padded_place(0, job.rows, width);
  const int64_t wanted = larger(
      1, smaller(((sizeof(T) == 4 ? 24 : 36) << 10) / ((both.stride + 2 * job.cols) * sizeof(T)),
                 staging_threads));
  plan how = {share_of(job.count, 1, staging_threads / divide_up(staging_threads, wanted), 1)};
  const int entries = how.share.entries;
  how.entries = entries;
  how.team = smaller(larger(width, job.rows), staging_threads / entries);
  how.operands[FACTORS] = {job.a, job.rows, job.cols, both, entries};
  how.operands[RIGHT] = {job.b,
                         job.rows,
                         larger(job.right_sides, 1),
                         {int(job.cols * both.ld), both.ld, both.stride},
                         entries};
  how.operands[TAU] = {job.tau, steps, 1,
                       padded_place(how.operands[FACTORS].end(entries), steps, 1), entries};
  how.divisors = how.operands[TAU].end(entries);
  return launch_route(target, run<T>, how.share.blocks(), staging_threads,
                      staging<T, OPERANDS>::header_bytes(entries) +
                          (how.divisors + entries * (job.cols | 1)) * sizeof(T),
                      job, how);
}

} // namespace

cushim_status staged_qr(const blas_target *target, const factorization *job, bool *done) {
  return with_type(job->type,
                   [&](auto element) { return launch_for<decltype(element)>(target, *job, done); });
}
