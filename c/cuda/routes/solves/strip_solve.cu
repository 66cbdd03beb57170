// A large triangular solve with few right sides, in one launch. A block takes a strip of rows. It
// subtracts the earlier strips' unknowns as they are published, and then substitutes in its own
// triangle, so nothing is inverted.
#include "cuda/routes/solves/forward_solve.cuh"

namespace {

constexpr int strip = 64, warps = 8, threads = warps * warp, halves = strip / warp,
              warp_cols = strip / warps;
constexpr int most_sides = warps;

template <class T, int sides> struct shared_strip {
  alignas(16) T known[warps][warp_cols][sides];
  T triangle[strip][strip + 1]; // by column
  T sums[warps][sides][strip];
  int ticket;
};

// An unknown travels in words of 4 bytes, each stored at once with a mark that says it is there. So
// neither side needs a fence.
using marked_word = volatile uint64_t;
template <class T> constexpr int words_in = sizeof(T) / sizeof(uint32_t);

template <class T> __device__ void publish(marked_word *to, T value) {
  uint32_t words[words_in<T>];
  memcpy(words, &value, sizeof value);
#pragma unroll
  for (int i = 0; i < words_in<T>; i++) to[i] = UINT64_C(1) << 32 | words[i];
}

// The whole warp calls this. A strip that is not next in line polls gently, to leave the way
// clear.
template <int count>
__device__ void receive(uint32_t *to, const marked_word *from, bool is_urgent) {
  constexpr int each = (count + warp - 1) / warp;
  const int lane = threadIdx.x % warp;
  uint64_t words[each];
  for (;;) {
    bool has_all = true;
#pragma unroll
    for (int i = 0; i < each; i++) words[i] = from[(i * warp + lane) % count];
#pragma unroll
    for (int i = 0; i < each; i++) has_all &= words[i] >> 32;
    if (__all_sync(~0U, has_all)) break;
    if (!is_urgent) __nanosleep(500);
  }
  __syncwarp();
#pragma unroll
  for (int i = 0; i < each; i++)
    if (i * warp + lane < count) to[i * warp + lane] = words[i];
  __syncwarp();
}

template <class T, int sides>
__global__ void __launch_bounds__(threads)
    solve(IN_PLACE matrix_product job, int groups, int *started, marked_word *unknowns) {
  auto &shared = *reinterpret_cast<shared_strip<T, sides> *>(dynamic_shared);
  const forward_solve<T> system(job);
  const int lane = threadIdx.x % warp, own_warp = threadIdx.x / warp;
  wait_for_previous_kernel();
  // Strips are handed out as blocks start, so that none waits for a block that is not running.
  if (threadIdx.x == 0) shared.ticket = atomicAdd(started, 1);
  __syncthreads();
  const int own_strip = shared.ticket / groups, top = own_strip * strip,
            first_side = shared.ticket % groups * sides;
  unknowns += int64_t{shared.ticket % groups} * (gridDim.x / groups * strip) * sides * words_in<T>;
  const int side = first_side + own_warp;
  const bool has_side = own_warp < sides && side < job.cols;
  const T alpha = value_of<T>(job.terms->factor);
  if (is_zero(alpha)) {
    for (int i = top + lane; has_side && i < min(top + strip, system.order); i += warp)
      *system.unknown(i, side) = {};
    return;
  }

  // A thread has a few rows of its warp's columns, in each tile of the strip.
  T a[warp_cols * halves];
  const auto row_of = [&](int u) { return u % halves * warp + lane; };
  const auto col_of = [&](int u) { return own_warp * warp_cols + u / halves; };
  const auto read_tile = [&](int left, auto meanwhile) {
    system.read(
        a, [&](int u) { return top + row_of(u); }, [&](int u) { return left + col_of(u); },
        meanwhile);
  };
  read_tile(top, [] { __syncwarp(); });
#pragma unroll
  for (int u = 0; u < warp_cols * halves; u++) shared.triangle[col_of(u)][row_of(u)] = a[u];
  __syncthreads();
  T rest[halves], diagonals[halves], reciprocals[halves], sums[halves][sides] = {};
#pragma unroll
  for (int h = 0; h < halves; h++) {
    const int i = h * warp + lane;
    rest[h] =
        has_side && top + i < system.order ? times(alpha, *system.unknown(top + i, side)) : T{};
    diagonals[h] = shared.triangle[i][i];
    reciprocals[h] = reciprocal(diagonals[h]);
  }

  for (int earlier = max(0, top - bandwidth_of(system.triangle)) / strip; earlier < own_strip;
       earlier++) {
    read_tile(earlier * strip, [&] {
      receive<warp_cols * sides * words_in<T>>(reinterpret_cast<uint32_t *>(shared.known[own_warp]),
                                               unknowns + int64_t{earlier * strip + col_of(0)} *
                                                              sides * words_in<T>,
                                               earlier + 2 >= own_strip);
    });
#pragma unroll
    for (int j = 0; j < warp_cols; j++)
#pragma unroll
      for (int s = 0; s < sides; s++)
#pragma unroll
        for (int h = 0; h < halves; h++)
          sums[h][s] = plus_product(sums[h][s], a[j * halves + h], shared.known[own_warp][j][s]);
  }
#pragma unroll
  for (int h = 0; h < halves; h++)
#pragma unroll
    for (int s = 0; s < sides; s++) shared.sums[own_warp][s][h * warp + lane] = sums[h][s];
  __syncthreads();

  if (own_warp < sides) {
#pragma unroll
    for (int h = 0; h < halves; h++)
#pragma unroll
      for (int other = 0; other < warps; other++)
        rest[h] = rest[h] - shared.sums[other][own_warp][h * warp + lane];
    with_division(is_finite(reciprocals[0]) && is_finite(reciprocals[1]), [&](auto divide) {
#pragma unroll
      for (int h = 0; h < halves; h++) {
#pragma unroll(decltype(divide)::unrolled)
        for (int j = 0; j < warp; j++) {
          const T *column = shared.triangle[h * warp + j];
          const T found = of_lane(divide(rest[h], diagonals[h], reciprocals[h]), j);
          if (lane > j) rest[h] = minus_product(rest[h], column[h * warp + lane], found);
          if (h == 0) rest[1] = minus_product(rest[1], column[warp + lane], found);
        }
        const int i = top + h * warp + lane;
        const T solved = divide(rest[h], diagonals[h], reciprocals[h]);
        publish(unknowns + (int64_t{i} * sides + own_warp) * words_in<T>, solved);
        if (has_side && i < system.order) *system.unknown(i, side) = solved;
      }
    });
  }
}

int sides_of(const matrix_product &job) { return job.cols == 1 ? 1 : most_sides; }

// Each group of right sides is a solve of its own. Before their unknowns comes the count of blocks
// that have started.
constexpr int counter_bytes = 256;
int64_t scratch_bytes(const blas_target *, const matrix_product *job) {
  const int64_t sides = divide_up(job->cols, sides_of(*job)) * sides_of(*job);
  return counter_bytes + divide_up(job->rows, strip) * strip * sides * 2 * type_bytes(job->type);
}

bool fits(const matrix_product *job) {
  return job->solves && is_single(job) && job->cols <= 4096 &&
         scratch_bytes(nullptr, job) <= MOST_SCRATCH_BYTES;
}

cushim_status run(const blas_target *target, const matrix_product *job, void *scratch) {
  const int groups = divide_up(job->cols, sides_of(*job));
  TRY_CUDA(cudaMemsetAsync(scratch, 0, scratch_bytes(target, job), target->stream));
  return with_type(job->type, [&](auto element) {
    using T = decltype(element);
    const bool is_one = sides_of(*job) == 1;
    return launch_route(
        target, is_one ? solve<T, 1> : solve<T, most_sides>, divide_up(job->rows, strip) * groups,
        threads, is_one ? sizeof(shared_strip<T, 1>) : sizeof(shared_strip<T, most_sides>), *job,
        groups, static_cast<int *>(scratch),
        reinterpret_cast<marked_word *>(static_cast<char *>(scratch) + counter_bytes));
  });
}

} // namespace

const route strip_solve_route = {"strip_solve", fits, scratch_bytes, run};
