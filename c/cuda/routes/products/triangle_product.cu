// A triangle, or the matrix that mirrors it, times a few vectors. Each stored element is read once:
// a tile goes to shared memory, where half the threads sum its rows and the other half its columns.
// A block takes a square of tiles, and leaves both sums in scratch for add_partials.
#include "cuda/routes/products/warp_tile.cuh"

namespace {

constexpr int tile = 64, threads = 2 * tile, most_vectors = 8;

struct plan {
  matrix_view stored; // the left factor or its transpose, whichever has contiguous columns
  bool is_lower, wants[2], conjugates[2]; // the sums of its rows, and those of its columns
  int square;                             // the side of a block's square, in elements
};

// One vector is summed by threads, and several on the tensor cores. Each pads its columns in the
// way that leaves it no bank conflict.
template <class T, int vectors> struct shared_tiles {
  static constexpr int ld = tile + (vectors == 1 ? 1 : 32 / sizeof(T));
  T x[2][vectors][ld]; // for the sums of rows, and of columns
  T a[tile][ld];       // by column
};

// Copies the elements that are off the diagonal.
template <class T, int vectors>
__device__ void stage(shared_tiles<T, vectors> &to, const matrix_product &job, const plan &how,
                      int row, int col) {
  const int own = threadIdx.x % tile, half = threadIdx.x / tile, n = job.rows;
  const matrix_view &stored = how.stored, &x = job.terms->right;
  const int first = row == col && !how.is_lower ? own + 1 : 0;
  const int end = row + own >= n ? 0 : min(row == col && how.is_lower ? own : tile, n - col);
  const T *from = entry_of<T>(stored) + place_in(stored, row + own, col + half);
  int step = place_in(stored, 0, col + half + 2) - place_in(stored, 0, col + half);
#pragma unroll 8
  for (int j = half; j < tile; j += 2, from += step, step += 4 * stored.packing)
    if (j >= first && j < end) copy_async(&to.a[j][own], from);
  const int place = min((half ? row : col) + own, n - 1);
#pragma unroll
  for (int v = 0; v < vectors; v++)
    copy_async(&to.x[half][v][own],
               entry_of<T>(x) + place * x.row_step + min(v, int(job.cols) - 1) * x.col_step);
}

// One half of a block's threads, which sum either rows or columns into `partials`.
template <class T, int vectors> struct half_block {
  const matrix_product &job;
  const plan &how;
  const shared_tiles<T, vectors> &shared;
  T *partials;
  bool sums_columns;

  __device__ const T *line(int which) const {
    return sums_columns ? shared.a[which] : &shared.a[0][which];
  }
  __device__ int step() const { return sums_columns ? 1 : shared.ld; }

  // For the tile whose lines start at `first`, and whose sums start at `other`. It waits for the
  // copies.
  __device__ void add_by_threads(int first, int other) const {
    const int own = threadIdx.x % tile, n = job.rows, i = first + own,
              length = min(tile, n - other);
    const bool works = how.wants[sums_columns] && i < n, conjugates = how.conjugates[sums_columns];
    T sum = works ? partials[i] : T{};
    finish_copies();
    for (int v = 0; works && v < (vectors == 1 ? 1 : job.cols); v++) {
      const T *a = line(own), *x = shared.x[sums_columns][v];
      if (v > 0) sum = partials[v * n + i];
      if (vectors == 1 && first != other && length == tile) {
#pragma unroll 16
        for (int l = 0; l < tile; l++)
          sum = plus_product(sum, conjugate_if(conjugates, a[l * step()]), x[l]);
      } else {
        const bool sums_before = sums_columns != how.is_lower;
        const int end = first == other && sums_before ? own : length;
#pragma unroll 4
        for (int l = first == other && !sums_before ? own + 1 : 0; l < end; l++)
          sum = plus_product(sum, conjugate_if(conjugates, a[l * step()]), x[l]);
      }
      if (first == other && sums_columns != how.wants[0])
        sum =
            plus_product(sum, element(job.terms->left, entry_of<T>(job.terms->left), i, i), x[own]);
      partials[v * n + i] = sum;
    }
  }

  // The same for a whole tile that is off the diagonal.
  __device__ void add_by_tensor_cores(int first) const {
    warp_tile<T, warp, vectors> sums;
    const int top = threadIdx.x % tile / warp * warp, n = job.rows;
    const bool works = how.wants[sums_columns];
    const auto each_partial = [&](auto work) {
      sums.each_sum([&](int slot, int index) {
        if (works && sums.summed_col(index) < job.cols)
          work(partials[sums.summed_col(index) * n + first + top + sums.loaded_line(slot)], slot,
               index);
      });
    };
    each_partial(
        [&](T partial, int slot, int index) { sums.set_sum(slot, index, widened(partial)); });
    finish_copies();
    if (!works) return;
    const T *a = line(top + sums.loaded_line(0)) + sums.loaded_step() * step();
    const T *x = &shared.x[sums_columns][sums.loaded_line(0)][sums.loaded_step()];
    const int slot_step = line(8) - line(0);
#pragma unroll 4
    for (int l = 0; l < tile; l += 4)
      sums.template add<true>([&](int slot) { return a[l * step() + slot * slot_step]; },
                              how.conjugates[sums_columns], [&](int) { return x[l]; }, false);
    each_partial(
        [&](T &partial, int slot, int index) { partial = narrowed<T>(sums.sum(slot, index)); });
  }
};

// Of the `squares + 1` partial results, each element gets one from every block in its row of
// squares, and one from every block in its column.
template <class T, int vectors>
__global__ void __launch_bounds__(threads)
    multiply(IN_PLACE matrix_product job, IN_PLACE plan how, T *partials) {
  auto &shared = *reinterpret_cast<shared_tiles<T, vectors> *>(dynamic_shared);
  const int n = job.rows;
  const bool sums_columns = threadIdx.x >= tile;
  int high, low;
  square_of_triangle(gridDim.x - 1 - blockIdx.x, high, low);
  const int top = how.square * (how.is_lower ? high : low),
            left = how.square * (how.is_lower ? low : high);
  const half_block<T, vectors> half = {
      job, how, shared, partials + (sums_columns != how.is_lower ? low : high + 1) * job.cols * n,
      sums_columns};
  wait_for_previous_kernel();
  if (is_zero(value_of<T>(job.terms->factor))) return;
  const int start = sums_columns ? left : top;
  for (int i = start + threadIdx.x % tile; i < min(start + how.square, n); i += tile)
    for (int v = 0; v < job.cols; v++) half.partials[v * n + i] = {};

  for (int col = left; col < min(left + how.square, n); col += tile) {
    for (int row = top; row < min(top + how.square, n); row += tile) {
      if (how.is_lower ? row < col : row > col) continue;
      __syncthreads();
      stage(shared, job, how, row, col);
      if constexpr (vectors > 1) {
        if (row != col && max(row, col) + tile <= n) {
          half.add_by_tensor_cores(sums_columns ? col : row);
          continue;
        }
      }
      half.add_by_threads(sums_columns ? col : row, sums_columns ? row : col);
    }
  }
}

int64_t scratch_for(const matrix_product &job, int64_t square) {
  return (divide_up(job.rows, square) + 1) * job.rows * job.cols * type_bytes(job.type);
}

// Small squares give the device enough blocks, and large ones fewer partial results.
int square_for(const matrix_product &job) {
  int square = tile;
  while (divide_up(job.rows, square) > (job.cols > 1 ? 64 : 128) ||
         scratch_for(job, square) > MOST_SCRATCH_BYTES)
    square += tile;
  return square;
}

bool fits(const matrix_product *job) {
  const matrix_view &left = job->terms->left;
  return multiplies(job) && is_single(job) && !job->solves && !left.is_band &&
         (left.mirror || is_triangle(&left)) && job->cols <= most_vectors &&
         steps_fit_int(left, 2) && scratch_for(*job, job->rows) <= MOST_SCRATCH_BYTES;
}

int64_t scratch_bytes(const blas_target *, const matrix_product *job) {
  return scratch_for(*job, square_for(*job));
}

template <class T, int vectors>
cushim_status launch_for(const blas_target *target, const matrix_product &job, const plan &how,
                         void *partials) {
  const int64_t squares = divide_up(job.rows, how.square);
  TRY(launch_route(target, multiply<T, vectors>, squares * (squares + 1) / 2, threads,
                   sizeof(shared_tiles<T, vectors>), job, how, static_cast<T *>(partials)));
  return add_partials(target, &job, partials, squares + 1);
}

cushim_status run(const blas_target *target, const matrix_product *job, void *partials) {
  const matrix_view &left = job->terms->left;
  const bool flipped = !runs_down_columns(&left);
  plan how = {flipped ? after(CUSHIM_OP_T, left) : left};
  how.is_lower = left.mirror ? how.stored.mirror < 0 : how.stored.above == 0;
  how.wants[flipped] = true;
  how.wants[!flipped] = left.mirror;
  how.conjugates[flipped] = left.conjugated;
  how.conjugates[!flipped] = left.conjugated != left.hermitian;
  how.square = square_for(*job);
  return with_type(job->type, [&](auto element) {
    using T = decltype(element);
    return (job->cols == 1 ? launch_for<T, 1> : launch_for<T, most_vectors>)(target, *job, how,
                                                                             partials);
  });
}

} // namespace

const route triangle_route = {"triangle_product", fits, scratch_bytes, run};
