// A solve with a narrow band, which is one chain from the first row to the last. One warp runs it,
// with a lane for each of the next 32 rows, while the others fetch what comes next.
#include "cuda/routes/solves/forward_solve.cuh"

namespace {

constexpr int fetchers = 4, threads = (fetchers + 1) * warp;

// For 32 steps of the chain.
template <class T> struct group {
  T below[warp][warp + 1]; // each step's column, by distance from the diagonal
  T reciprocals[warp];
  T later_sides[warp]; // the right sides of the next 32 rows
};

template <class T> __device__ void fetch(group<T> &to, const forward_solve<T> &system, int top) {
  const int lane = threadIdx.x % warp, j = top + lane;
  const T later = j + warp < system.order ? *system.unknown(j + warp, 0) : T{};
  constexpr int together = 8;
  for (int distance = 0; distance <= bandwidth_of(system.triangle); distance += together) {
    T values[together];
    system.read(
        values, [&](int u) { return j + distance + u; }, [&](int) { return j; },
        [] { __syncwarp(); });
#pragma unroll
    for (int u = 0; u < together; u++) to.below[lane][distance + u] = values[u];
  }
  to.reciprocals[lane] = reciprocal(to.below[lane][0]);
  to.later_sides[lane] = later;
}

// `rest` is the right side of this lane's next row, less what has been subtracted so far.
template <class T>
__device__ void substitute(const group<T> &from, const forward_solve<T> &system, int top, T &rest) {
  const int lane = threadIdx.x, bandwidth = bandwidth_of(system.triangle);
  const T diagonal = from.below[lane][0], inverse = from.reciprocals[lane],
          later = from.later_sides[lane];
  T solved = {};
  with_division(is_finite(inverse), [&](auto divide) {
#pragma unroll(decltype(divide)::unrolled)
    for (int j = 0; j < warp; j++) {
      const int distance = (lane - j) & (warp - 1);
      const T a = from.below[j][min(distance, bandwidth)],
              found = of_lane(divide(rest, diagonal, inverse), j);
      if (lane == j) solved = found, rest = later;
      if (lane != j && distance <= bandwidth) rest = minus_product(rest, a, found);
    }
  });
  if (top + lane < system.order) *system.unknown(top + lane, 0) = solved;
}

template <class T> __global__ void __launch_bounds__(threads) solve(IN_PLACE matrix_product job) {
  auto *groups = reinterpret_cast<group<T> *>(dynamic_shared);
  const forward_solve<T> system(job);
  constexpr int round = fetchers * warp;
  const int fetcher = threadIdx.x / warp - 1;
  wait_for_previous_kernel();
  T rest = threadIdx.x < min(warp, system.order) ? *system.unknown(threadIdx.x, 0) : T{};
  for (int top = -round, half = 0; top < system.order; top += round, half = fetchers - half) {
    if (fetcher >= 0)
      fetch(groups[half + fetcher], system, top + round + fetcher * warp);
    else if (top >= 0)
      for (int next = 0; next < fetchers; next++)
        substitute(groups[fetchers - half + next], system, top + next * warp, rest);
    __syncthreads();
  }
}

// Only tbsv has a band, and it has one right side and no alpha.
bool fits(const matrix_product *job) {
  return job->solves && job->terms->left.is_band && bandwidth_of(job->terms->left) < warp;
}

cushim_status run(const blas_target *target, const matrix_product *job, void *) {
  return with_type(job->type, [&](auto element) {
    using T = decltype(element);
    return launch_route(target, solve<T>, 1, threads, 2 * fetchers * sizeof(group<T>), *job);
  });
}

} // namespace

const route band_solve_route = {"band_solve", fits, nullptr, run};
