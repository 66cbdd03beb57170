// getrf, getrs, getri and matinv on small matrices in shared memory. A team of threads shares
// each factorisation, and each right side belongs to a thread.
#include "cuda/routes/solves/substitution.cuh"
#include "cuda/routes/staging.cuh"

extern "C" {
#include "cuda/routes/factorization.h"
}

namespace {

enum { FACTORS, RIGHT, OPERANDS };
constexpr int64_t most_bytes = 220 << 10;

struct plan {
  block_share share;
  staged_operand operands[OPERANDS];
  small_divisor order, right_sides, entries;
  int team;
  int reciprocals, pivots; // where they start, in elements
};

// One entry's arrays.
template <class T> struct lu_entry {
  T *a, *reciprocals;
  int *pivots; // from 0
  int order, ld;

  // As in LAPACK, the pivot is the first element with the largest |re| + |im|.
  __device__ void choose_pivot(int k, bool may_pivot) const {
    T *column = a + k * ld;
    const T head = column[k];
    T pivot = head;
    int row = k;
#pragma unroll 4
    for (int i = k + 1; i < order && may_pivot; i++)
      if (const T value = column[i]; magnitude(value) > magnitude(pivot)) pivot = value, row = i;
    column[row] = head;
    column[k] = pivot;
    pivots[k] = row;
    reciprocals[k] = reciprocal(pivot);
  }

  __device__ void exchange_and_scale(int k, int own, int team) const {
    const int row = pivots[k];
    const T pivot = a[k * ld + k], inverse = reciprocals[k];
#pragma unroll 2
    for (int i = k + 1 + own; i < order && !is_zero(pivot); i += team)
      a[k * ld + i] = quotient(a[k * ld + i], pivot, inverse);
#pragma unroll 2
    for (int other = own; other < order - 1; other += team) {
      T *column = a + (other + (other >= k)) * ld;
      const T displaced = column[k];
      column[k] = column[row];
      column[row] = displaced;
    }
  }

  // Subtracts multiples of row k from the rows below it, in one column.
  __device__ void eliminate(T *column, int k) const {
    constexpr int size = pack<T>::size;
    const T upper = column[k];
    const auto *factors = reinterpret_cast<const pack<T> *>(a + k * ld);
    auto *values = reinterpret_cast<pack<T> *>(column);
    const auto update = [&](int which, int first) {
      pack<T> value = values[which];
      const pack<T> factor = factors[which];
#pragma unroll
      for (int i = 0; i < size; i++)
        if (i >= first) value.at[i] = minus_product(value.at[i], factor.at[i], upper);
      return value;
    };
    // The last pack runs on into the column's padding.
    const unsigned below = k + 1, end = (order + size - 1U) / size;
    unsigned next = below / size;
    if (below % size) values[next] = update(next, below % size), next++;
    for (; next + 1 < end; next += 2) {
      const pack<T> one = update(next, 0), other = update(next + 1, 0);
      values[next] = one;
      values[next + 1] = other;
    }
    if (next < end) values[next] = update(next, 0);
  }

  // The whole block calls this. The first of a team updates the next pivot's column, so it can go
  // on to that pivot with no barrier.
  __device__ void factor(int own, int team, bool exists, bool may_pivot) const {
    for (int k = 0; k < order; k++) {
      if (exists && own == 0) choose_pivot(k, may_pivot);
      if (team > 1) __syncthreads();
      if (exists) exchange_and_scale(k, own, team);
      if (team > 1) __syncthreads();
#pragma unroll 1
      for (int j = k + 1 + own; exists && j < order; j += team) eliminate(a + j * ld, k);
    }
  }

  __device__ int first_zero_pivot() const {
    int found = 0;
    for (int k = order; k > 0; k--)
      if (is_zero(a[(k - 1) * (ld + 1)])) found = k;
    return found;
  }

  __device__ void swap_rows(T *x, bool backward) const {
    for (int step = 0; step < order; step++) {
      const int k = backward ? order - 1 - step : step;
      const T displaced = x[k];
      x[k] = x[pivots[k]];
      x[pivots[k]] = displaced;
    }
  }

  __device__ void set_pivoted_identity(T *x, int col) const {
    int row = col;
    for (int k = 0; k < order; k++) {
      row = row == k ? pivots[k] : row == pivots[k] ? k : row;
      x[k] = narrowed<T>(wide_of(row == k, 0));
    }
  }

  template <int height> __device__ void solve(const factorization &job, T *x, int col) const {
    const shared_triangle<T, height> factors = {a, reciprocals, ld, order};
    const T one = narrowed<T>(wide_of(1, 0));
    if (job.inverts)
      set_pivoted_identity(x, col);
    else if (!job.transposes)
      swap_rows(x, false);
    scale_column(x, order, one, job.a.conjugated);
    factors.template apply<true, true>(x, !job.transposes);
    factors.template apply<false, true>(x, job.transposes);
    scale_column(x, order, one, job.a.conjugated);
    if (job.transposes) swap_rows(x, true);
  }
};

template <class T, int height>
__global__ void __launch_bounds__(staging_threads)
    run(IN_PLACE factorization job, IN_PLACE plan how) {
  const staging<T, OPERANDS> staged(how.operands, how.share);
  const int order = how.order.value, ld = how.operands[FACTORS].place.ld,
            lines = staged.entries * order;
  int *pivots = reinterpret_cast<int *>(staged.elements + how.pivots);
  int *given_pivots = job.pivots + int64_t{how.share.first_entry()} * order;
  const auto entry = [&](int index) {
    return lu_entry<T>{staged.entry(FACTORS, index),
                       staged.elements + how.reciprocals + index * (order | 1),
                       pivots + index * (order | 1), order, ld};
  };
#pragma unroll 1
  for (int which = FACTORS; which <= (job.right_sides && !job.inverts ? RIGHT : FACTORS); which++)
    staged.load(which);
  // A pivot out of range is the caller's mistake, and must not lead out of the matrix.
  const auto each_row = [&](auto work) {
    for (int next = threadIdx.x; next < lines; next += staging_threads) {
      const int index = how.order.quotient(next);
      work(entry(index), next - index * order, given_pivots + next);
    }
  };
  if (!job.factors)
    each_row([&](lu_entry<T> own, int row, const int *given) {
      own.pivots[row] = job.pivots ? min(max(*given, 1), order) - 1 : row;
    });
  finish_copies();

  if (job.factors) {
    // Neighbouring threads do the same step of neighbouring entries, so that they do not diverge.
    const int own = how.entries.quotient(threadIdx.x),
              index = threadIdx.x - own * how.entries.value;
    entry(index).factor(own, how.team, index < staged.entries && own < how.team,
                        job.pivots || job.inverts);
  } else {
    each_row([&](lu_entry<T> own, int row, const int *) {
      own.reciprocals[row] = reciprocal(own.a[row * (ld + 1)]);
    });
  }
  __syncthreads();
  if (job.infos && threadIdx.x < staged.entries)
    job.infos[how.share.first_entry() + threadIdx.x] = entry(threadIdx.x).first_zero_pivot();
  if (job.keeps_factors) {
    if (job.pivots)
      each_row([&](lu_entry<T> own, int row, int *given) { *given = own.pivots[row] + 1; });
    return staged.store(FACTORS);
  }
  for (int next = threadIdx.x; next < staged.entries * how.right_sides.value;
       next += staging_threads) {
    const int index = how.right_sides.quotient(next), col = next - index * how.right_sides.value;
    entry(index).template solve<height>(
        job, staged.entry(RIGHT, index) + col * how.operands[RIGHT].place.ld, col);
  }
  __syncthreads();
  staged.store(RIGHT);
}

template <class T>
cushim_status launch_for(const blas_target *target, const factorization &job, bool *done) {
  const int64_t order = job.rows, sides = job.right_sides;
  const shared_place square = padded_place(0, order, order, pack<T>::size);
  const int64_t entry_bytes =
      (square.stride + (order | 1) * (sides + 1) + 1) * sizeof(T) + (order | 1) * sizeof(int);
  *done = !job.is_qr && entry_bytes <= most_bytes && steps_fit_int(job.a) && steps_fit_int(job.b);
  if (!*done) return CUSHIM_SUCCESS;
  // A block takes more memory if that gives each thread a right side.
  const int64_t wanted =
      larger((36 << 10) / entry_bytes,
             smaller((56 << 10) / entry_bytes, staging_threads / larger(sides, order)));
  plan how = {
      share_of(job.count, 1, smaller(wanted, staging_threads), 1), {}, order, larger(sides, 1)};
  const int entries = how.share.entries;
  how.entries = entries;
  how.team = smaller(order, staging_threads / entries);
  how.operands[FACTORS] = {job.a, order, order, square, entries};
  how.reciprocals = how.operands[FACTORS].end(entries) + most_overrun;
  how.operands[RIGHT] = {job.b, order, larger(sides, 1),
                         padded_place(how.reciprocals + entries * (order | 1), order, sides),
                         entries};
  how.pivots = how.operands[RIGHT].end(entries);
  return launch_route(target, order > (sizeof(T) == 16 ? 32 : 12) ? run<T, 8> : run<T, 4>,
                      how.share.blocks(), staging_threads,
                      staging<T, OPERANDS>::header_bytes(entries) + how.pivots * sizeof(T) +
                          entries * (order | 1) * sizeof(int),
                      job, how);
}

} // namespace

cushim_status staged_lu(const blas_target *target, const factorization *job, bool *done) {
  return with_type(job->type,
                   [&](auto element) { return launch_for<decltype(element)>(target, *job, done); });
}
