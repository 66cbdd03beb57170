// getrf and matinv of order at most 32. A team of lanes has one matrix, with a row in each lane's
// registers. Rows never move: each lane keeps the position that LAPACK's swaps would give its row.
// Each step shifts the columns left by one, so that the loop over steps need not be unrolled.
#include "cuda/routes/route.cuh"
#include "cuda/routes/solves/substitution.cuh"

extern "C" {
#include "cuda/routes/factorization.h"
}

namespace {

constexpr int threads = 128;
constexpr __host__ __device__ int team_for(int width) {
  return width <= 4 ? 4 : width <= 8 ? 8 : width <= 16 ? 16 : 32;
}

// Sizes that are not negative compare as their bits do.
inline __device__ unsigned bits_of(float size) { return __float_as_uint(size); }
inline __device__ uint64_t bits_of(double size) { return __double_as_longlong(size); }

template <int team> __device__ unsigned team_max(unsigned own) {
  if (team == warp) own = __reduce_max_sync(~0U, own);
#pragma unroll
  for (int other = 1; other < team % warp; other *= 2)
    own = max(own, __shfl_xor_sync(~0U, own, other));
  return own;
}

// Of the rows that take part, the first position with the largest |re| + |im|, as in LAPACK.
template <int team, class T> __device__ int pivot_position(T value, int position, bool takes_part) {
  const auto size = bits_of(magnitude(value));
  const unsigned high = size >> (8 * sizeof size - 32);
  takes_part &= team_max<team>(takes_part ? high : 0) == high;
  if constexpr (sizeof size > sizeof high)
    takes_part &= team_max<team>(takes_part ? unsigned(size) : 0) == unsigned(size);
  return team - team_max<team>(takes_part ? team - position : 0);
}

// Gauss-Jordan elimination leaves the inverse where it clears columns, with its rows not yet
// divided by their pivots.
template <class T, int width, bool inverts>
__global__ void __launch_bounds__(threads) eliminate(IN_PLACE factorization job) {
  constexpr int team = team_for(width), teams = threads / team, size = pack<T>::size;
  // The odd length keeps neighbouring teams in different banks.
  __shared__ pack<T> pivot_rows[teams][width / size | 1];
  __shared__ int pivot_lanes[teams][team];
  const int lane = threadIdx.x % team, own_team = threadIdx.x / team,
            entry = blockIdx.x * teams + own_team, order = job.rows;
  const bool exists = entry < job.count && lane < order;
  pack<T> *pivot_row = pivot_rows[own_team];
  wait_for_previous_kernel();
  T *a = exists ? entry_of<T>(job.a, entry) : nullptr,
    *out = exists && inverts ? entry_of<T>(job.b, entry) : a;
  T row[width];
#pragma unroll
  for (int j = 0; j < width; j++)
    row[j] = exists && j < order ? a[lane + int64_t{j} * int(job.a.col_step)] : T{};

  const T one = narrowed<T>(wide_of(1, 0));
  T own_pivot = one;
  int position = lane, own_swap = lane, first_zero = 0;
#pragma unroll 1
  for (int k = 0; k < order; k++) {
    const int chosen = inverts || job.pivots
                           ? pivot_position<team>(row[0], position, position >= k && lane < order)
                           : k;
    position = position == chosen ? k : position == k ? chosen : position;
    if (lane == k) own_swap = chosen;
    if (position == k) {
      own_pivot = row[0];
      if (inverts) pivot_lanes[own_team][k] = lane;
#pragma unroll
      for (int j = 0; j < width; j += size) {
        pack<T> part;
#pragma unroll
        for (int i = 0; i < size; i++) part.at[i] = row[j + i];
        pivot_row[j / size] = part;
      }
    }
    __syncwarp();
    if (!inverts) {
      // The finished columns of L, at the end, take no further updates.
      if (lane < k) reinterpret_cast<T *>(pivot_row)[width - 1 - lane] = {};
      __syncwarp();
    }
    const T pivot = pivot_row->at[0];
    if (is_zero(pivot) && first_zero == 0) first_zero = k + 1;
    const bool is_updated = (inverts ? position != k : position > k) && !is_zero(pivot);
    const T multiplier = is_updated ? quotient(row[0], pivot, reciprocal(pivot)) : T{};
    const T finished = inverts      ? (position == k ? one : -multiplier)
                       : is_updated ? multiplier
                                    : row[0];
#pragma unroll
    for (int j = 0; j < width; j += size) {
      const pack<T> part = pivot_row[j / size];
#pragma unroll
      for (int i = j == 0; i < size; i++)
        row[j + i - 1] = minus_product(row[j + i], multiplier, part.at[i]);
    }
    row[width - 1] = finished;
    __syncwarp();
  }

  if (!exists) return;
  if (lane == 0) job.infos[entry] = first_zero;
  if (!inverts && job.pivots) job.pivots[int64_t{entry} * order + lane] = own_swap + 1;
  const T inverse = inverts ? reciprocal(own_pivot) : one;
  const int ld = inverts ? job.b.col_step : job.a.col_step;
#pragma unroll
  for (int j = 0; j < width; j++) {
    const int k = j - (width - order);
    if (k >= 0)
      out[position + int64_t{inverts ? pivot_lanes[own_team][k] : k} * ld] =
          inverts ? quotient(row[j], own_pivot, inverse) : row[j];
  }
}

template <class T, int width, int... wider>
cushim_status launch_narrowest(const blas_target *target, const factorization &job) {
  if constexpr (sizeof...(wider) > 0)
    if (job.rows > width) return launch_narrowest<T, wider...>(target, job);
  return launch_route(target, job.inverts ? eliminate<T, width, true> : eliminate<T, width, false>,
                      divide_up(job.count, threads / team_for(width)), threads, 0, job);
}

} // namespace

cushim_status register_lu(const blas_target *target, const factorization *job, bool *done) {
  *done = job->factors && !job->is_qr && job->rows <= warp && steps_fit_int(job->a) &&
          steps_fit_int(job->b);
  if (!*done) return CUSHIM_SUCCESS;
  return with_type(job->type, [&](auto element) {
    return launch_narrowest<decltype(element), 4, 8, 12, 16, 20, 24, 32>(target, *job);
  });
}
