// A band times a vector. Each row belongs to a few lanes of a warp.
#include "cuda/routes/route.cuh"

namespace {

constexpr int threads = 256;
// A product in place passes through scratch, in pieces that stay in the L2 cache.
constexpr int64_t piece_bytes = 16 << 20;

struct plan {
  int first_row, end_row;
  int lane_bits; // a row has 2 to this power of lanes
  int rounds;    // the rows of one thread
  // A warp's rows visit each column together, which joins their loads where columns are contiguous.
  bool in_step;
};

// Adds one lane's share of a row's elements from `first` to `last`, by distance from the diagonal.
// The lanes are dealt elements from `start`, which may lie before the first.
template <class T, int unrolled>
__device__ T add_side(T sum, const T *diagonal, int step, bool conjugates, const T *x, int inc,
                      int start, int first, int last, int lane_bits) {
  const int lanes = 1 << lane_bits;
  int skipped = (first - start + lanes - 1) >> lane_bits;
  const T *a = diagonal + int64_t{start} * step;
  x += int64_t{start} * inc;
  step *= lanes, inc *= lanes;
  for (int left = ((last - start) >> lane_bits) + 1; left > 0;
       left -= unrolled, skipped -= unrolled) {
    T as[unrolled], xs[unrolled];
#pragma unroll
    for (int u = 0; u < unrolled; u++, a += step, x += inc)
      if (u >= skipped && u < left) as[u] = *a, xs[u] = *x;
#pragma unroll
    for (int u = 0; u < unrolled; u++)
      if (u >= skipped && u < left) sum = plus_product(sum, conjugate_if(conjugates, as[u]), xs[u]);
  }
  return sum;
}

template <class T, int unrolled>
__global__ void __launch_bounds__(threads)
    multiply(IN_PLACE matrix_product job, IN_PLACE plan how) {
  const matrix_view &band = job.terms->left, &vector = job.terms->right;
  const int warp_rows = warp >> how.lane_bits, block_rows = threads >> how.lane_bits;
  const int in_warp = threadIdx.x & (warp_rows - 1),
            lane = (threadIdx.x % warp << how.lane_bits) / warp;
  const int row_step = band.row_step, col_step = band.col_step, inc = vector.row_step;
  wait_for_previous_kernel();
  const T alpha = value_of<T>(job.terms->factor);
  const output_rule<T> rule(job);
  if (rule.is_idle) return;
  const T *a = entry_of<T>(band), *x = entry_of<T>(vector);
  T *y = entry_of<T>(job.out);

  int i = how.first_row + blockIdx.x * how.rounds * block_rows + threadIdx.x / warp * warp_rows +
          in_warp;
  for (int round = 0; round < how.rounds; round++, i += block_rows) {
    const bool exists = i < how.end_row, is_first_lane = exists && lane == 0;
    T *out = y + int64_t{i} * int(job.out.row_step), sum = {};
    const T old = is_first_lane && rule.reads ? *out : T{};
    if (exists && !is_zero(alpha)) {
      const T *diagonal = a + int64_t{i} * (row_step + col_step), *own_x = x + int64_t{i} * inc;
      const int first = max(-band.below, -i), last = min(band.above, int(job.inner) - 1 - i);
      const auto add = [&](int step, bool conjugates, int from, int to) {
        const int start = lane + (how.in_step && step == col_step ? from - in_warp : from);
        sum = add_side<T, unrolled>(sum, diagonal, step, conjugates, own_x, inc, start, from, to,
                                    how.lane_bits);
      };
      if (band.mirror) {
        const T middle = lane == 0 ? *diagonal : T{}, middle_x = lane == 0 ? *own_x : T{};
        add(band.mirror > 0 ? row_step : col_step, band.hermitian && band.mirror > 0, first, -1);
        add(band.mirror < 0 ? row_step : col_step, band.hermitian && band.mirror < 0, 1, last);
        // Only sbmv and hbmv are mirrored, so the diagonal is real.
        sum = sum + real_of<T>(widened(middle).re) * middle_x;
      } else {
        add(col_step, band.conjugated, first + (band.unit && band.below == 0),
            last - (band.unit && band.below != 0));
        if (band.unit && lane == 0) sum = sum + *own_x;
      }
    }
    for (int other = warp_rows; other < warp; other *= 2) sum = sum + from_lane(sum, other);
    if (is_first_lane) *out = rule.result(times(alpha, sum), old, false);
  }
}

bool fits(const matrix_product *job) {
  const matrix_view &band = job->terms->left;
  return multiplies(job) && band.is_band && !job->solves && steps_fit_int(band, warp) &&
         steps_fit_int(job->out) && steps_fit_int(job->terms->right, warp) &&
         larger(band.below, band.above) < ANY_DISTANCE;
}

int64_t scratch_bytes(const blas_target *, const matrix_product *job) {
  return is_in_place(job) ? smaller(job->rows * type_bytes(job->type), piece_bytes) : 0;
}

cushim_status multiply_rows(const blas_target *target, const matrix_product &job, int64_t first,
                            int64_t end) {
  const matrix_view &band = job.terms->left;
  const int64_t length = smaller(job.inner, band.mirror ? band.below : band.below + band.above + 1);
  const int64_t rows = end - first, enough_threads = 1024 * target->context->multiprocessors;
  // Neighbouring lanes should share a sector, along a row or down a column.
  const int64_t wanted_lanes = !band.mirror && !runs_down_columns(&band) ? 16 : 4;
  int bits = 0;
  while (1 << bits < warp && (2 << bits) * 8 <= length &&
         (1 << bits < wanted_lanes || rows << bits < enough_threads))
    bits++;
  const int64_t rounds =
      larger(1, smaller((rows << bits) / (2 * enough_threads), (64 << bits) / (length + 4)));
  const plan how = {int(first), int(end), bits, int(rounds), length << bits >= 3 * warp};
  return with_type(job.type, [&](auto element) {
    using T = decltype(element);
    constexpr int many = sizeof(T) == 16 ? 4 : 8;
    return launch_route(target,
                        length >> bits > 4 ? multiply<T, many>
                        : length > 2       ? multiply<T, 4>
                                           : multiply<T, 2>,
                        divide_up(rows << bits, rounds * threads), threads, 0, job, how);
  });
}

// The pieces go in the order in which none overwrites an element that a later one reads.
cushim_status run(const blas_target *target, const matrix_product *job, void *scratch) {
  if (!scratch) return multiply_rows(target, *job, 0, job->rows);
  const int64_t length = piece_bytes / type_bytes(job->type), pieces = divide_up(job->rows, length);
  const matrix_view aside = matrix_of(array_at(scratch), length);
  for (int64_t piece = 0; piece < pieces; piece++) {
    const int64_t first = length * (job->terms->left.below == 0 ? piece : pieces - 1 - piece);
    const int64_t rows = smaller(length, job->rows - first);
    matrix_product part = *job;
    part.out = from_element(aside, -first, 0);
    TRY(multiply_rows(target, part, first, first + rows));
    TRY(run_part(target, copy_of(job->type, rows, 1, from_element(job->out, first, 0), aside)));
  }
  return CUSHIM_SUCCESS;
}

} // namespace

const route band_route = {"band_product", fits, scratch_bytes, run};
