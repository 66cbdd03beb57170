// One warp's tile of a product, summed on the FP64 tensor cores. Single precision is widened, since
// those cores are as quick as the FP32 units.
#pragma once

#include "cuda/kernels/warp_product.cuh"
#include "cuda/routes/route.cuh"

template <class T, int rows, int cols> struct warp_tile {
  static constexpr int row_slots = rows / 8, col_slots = cols / 8, parts = is_complex<T> ? 2 : 1;

  tile_of<double> sums[parts][row_slots / 2][col_slots] = {};
  int used_rows = rows, used_cols = cols;

  // For four steps of the sum, a lane loads one step of one row, and of one column, in each slot.
  static __device__ int loaded_step() { return threadIdx.x % 4; }
  static __device__ int loaded_line(int slot) { return 8 * slot + threadIdx.x % warp / 4; }
  // It has the sums of the rows that it loads, in twice `col_slots` of these columns.
  static __device__ int summed_col(int index) { return 2 * loaded_step() + col_offset(index); }
  static constexpr __device__ int col_offset(int index) { return index / 2 * 8 + index % 2; }

  __device__ double &part(int which, int slot, int index) {
    return sums[which][slot / 2][index / 2].at[slot % 2][index % 2];
  }
  __device__ wide_number sum(int slot, int index) {
    return {part(0, slot, index), is_complex<T> ? part(parts - 1, slot, index) : 0};
  }
  __device__ void set_sum(int slot, int index, wide_number value) {
    part(parts - 1, slot, index) = value.im;
    part(0, slot, index) = value.re;
  }

  template <class Work> __device__ void each_sum(Work work) {
#pragma unroll
    for (int index = 0; index < 2 * col_slots; index++)
#pragma unroll
      for (int slot = 0; slot < row_slots; slot++) work(slot, index);
  }

  // Puts the sums of her2k's first term in terms of the second's factor, which differs only in
  // phase.
  __device__ void prepare_second_term(const matrix_product &job) {
    if constexpr (is_complex<T>) {
      const T factor = last_factor<T>(job);
      if (!job.terms[1].factor.conjugated || factor.im == 0) return;
      const wide_number turn = wide_quotient(false, widened(conjugate(factor)), widened(factor));
      each_sum([&](int slot, int index) {
        set_sum(slot, index, wide_product(false, sum(slot, index), turn));
      });
    }
  }

  // Four steps of the sum. `a` and `b` give this lane's element for a slot.
  template <bool is_whole, class Left, class Right>
  __device__ void add(Left a, bool conjugates_a, Right b, bool conjugates_b) {
    wide_number right[col_slots];
#pragma unroll
    for (int j = 0; j < col_slots; j++)
      if (is_whole || 8 * j < used_cols) right[j] = widened_as(b(j), conjugates_b);
#pragma unroll
    for (int i = 0; i < row_slots / 2; i++) {
      if (!is_whole && 16 * i >= used_rows) break;
      const wide_number upper = widened_as(a(2 * i), conjugates_a),
                        lower = widened_as(a(2 * i + 1), conjugates_a);
#pragma unroll
      for (int j = 0; j < col_slots; j++) {
        if (!is_whole && 8 * j >= used_cols) break;
        multiply_add(sums[0][i][j], upper.re, lower.re, right[j].re);
        if constexpr (is_complex<T>) {
          multiply_add(sums[1][i][j], upper.re, lower.re, right[j].im);
          multiply_add(sums[0][i][j], upper.im, lower.im, negated_if(true, right[j].im));
          multiply_add(sums[1][i][j], upper.im, lower.im, right[j].re);
        }
      }
    }
  }

private:
  static __device__ wide_number widened_as(T x, bool conjugated) {
    if constexpr (is_complex<T>) x.im = negated_if(conjugated, x.im);
    return widened(x);
  }
};
