// Moves a block's share of a batch between global and shared memory. The threads take the elements
// in the order in which they lie in global memory, however small the entries are.
#pragma once

#include "cuda/routes/route.cuh"

constexpr int staging_threads = 128;

// A type of the same size that CUDA's stores with cache hints take.
template <class T>
using same_size =
    std::conditional_t<sizeof(T) == 16, double2, std::conditional_t<sizeof(T) == 8, double, float>>;

// A block takes several whole entries of a batch. Of one wide matrix it takes a slice of columns.
struct block_share {
  int entries, cols, slices;
  int count, all_cols;

  int64_t blocks() const { return divide_up(count, entries) * slices; }
  __device__ int first_entry() const { return blockIdx.x / slices * entries; }
  __device__ int own_entries() const { return min(entries, count - first_entry()); }
  __device__ int first_col() const { return blockIdx.x % slices * cols; }
  __device__ int own_cols() const { return min(cols, all_cols - first_col()); }
};

inline block_share share_of(int64_t count, int64_t all_cols, int64_t entries, int64_t cols) {
  return {int(larger(1, smaller(entries, count))), int(cols), int(divide_up(all_cols, cols)),
          int(count), int(all_cols)};
}

// Where an operand's entries lie in shared memory, in elements. Rows are adjacent.
struct shared_place {
  int first, ld, stride;
};

// An odd step keeps threads that each walk a column, or an entry, in different banks. With a
// `unit`, columns start on multiples of it.
inline shared_place padded_place(int64_t first, int64_t rows, int64_t cols, int unit = 1) {
  const int64_t ld = divide_up(rows, unit) | 1;
  return {int(divide_up(first, unit) * unit), int(ld * unit), int((ld * cols | 1) * unit)};
}

// A thread keeps one place in an entry and walks through entries, or if the entries are large,
// keeps one place in a line and walks through lines. A line is a column or a row, whichever is
// contiguous.
struct staged_operand {
  matrix_view view;
  shared_place place;
  bool is_sliced, by_columns, walks_entries;
  int lines, groups;                    // `groups` walks share the entries, or an entry's lines
  small_divisor length, starts;         // of a line, and the lines of an entry at which walks start
  int step, line_step, least, greatest; // the last two bound the place in a line less its number

  staged_operand() = default;
  staged_operand(matrix_view given, int64_t rows, int64_t cols, shared_place place, int entries,
                 bool is_sliced = false)
      : view(given), place(place), is_sliced(is_sliced), by_columns(runs_down_columns(&given)),
        lines(by_columns ? cols : rows), length(by_columns ? rows : cols) {
    walks_entries = entries > 1 && (entries >= lines || length.value < 16);
    groups = larger(1, staging_threads / (length.value * (walks_entries ? lines : entries)));
    starts = walks_entries ? lines : groups;
    if (!by_columns) given = after(CUSHIM_OP_T, given);
    step = given.row_step;
    line_step = given.col_step;
    least = given.above == 0 ? given.unit : -ANY_DISTANCE;
    greatest = given.below == 0 ? -given.unit : ANY_DISTANCE;
  }

  __host__ __device__ int end(int entries) const { return place.first + entries * place.stride; }
};

// The start of a block's shared memory holds the addresses of its entries, for each operand.
template <class T, int operands> struct staging {
  static constexpr int address_bytes = sizeof(T *) * operands;
  static __host__ __device__ int header_bytes(int entries) {
    return (entries * address_bytes + 15) / 16 * 16;
  }

  const staged_operand (&all)[operands];
  int entries, cols;
  T **addresses, *elements;

  __device__ staging(const staged_operand (&all)[operands], const block_share &share)
      : all(all), entries(share.own_entries()), cols(share.own_cols()),
        addresses(reinterpret_cast<T **>(dynamic_shared)),
        elements(reinterpret_cast<T *>(dynamic_shared + header_bytes(share.entries))) {
    wait_for_previous_kernel();
#pragma unroll
    for (int which = 0; which < operands; which++) {
      const matrix_view &view = all[which].view;
#pragma unroll 1
      for (int index = threadIdx.x; index < entries && view.data; index += blockDim.x)
        addresses[which * entries + index] =
            entry_of<T>(view, share.first_entry() + index) +
            (all[which].is_sliced ? share.first_col() * view.col_step : 0);
    }
    __syncthreads();
  }

  __device__ T *entry(int which, int index) const {
    return elements + all[which].place.first + index * all[which].place.stride;
  }

  template <class Move> __device__ void each_element(int which, Move move) const {
    const staged_operand &operand = all[which];
    const int length = operand.is_sliced && !operand.by_columns ? cols : operand.length.value;
    const int lines = operand.is_sliced && operand.by_columns ? cols : operand.lines,
              groups = operand.groups;
    const int shared_step = operand.by_columns ? 1 : operand.place.ld,
              shared_line_step = operand.by_columns ? operand.place.ld : 1;
    const int walks =
        operand.length.value * operand.starts.value * (operand.walks_entries ? groups : entries);
    T *const *own_addresses = addresses + which * entries;
#pragma unroll 1
    for (int next = threadIdx.x; next < walks; next += blockDim.x) {
      const int rest = operand.length.quotient(next), i = next - rest * operand.length.value;
      int index = operand.starts.quotient(rest), line = rest - index * operand.starts.value;
      const int first_line = i - operand.greatest, end_line = min(lines, i - operand.least + 1);
      if (i >= length) continue;
      if (!operand.walks_entries && line < first_line)
        line += operand.starts.quotient(first_line - line + groups - 1) * groups;
      if (line < first_line || line >= end_line) continue;
      T *shared = entry(which, index) + i * shared_step + line * shared_line_step;
      const int64_t offset = int64_t{line} * operand.line_step + int64_t{i} * operand.step;
      if (operand.walks_entries) {
#pragma unroll 4
        for (; index < entries; index += groups, shared += groups * operand.place.stride)
          move(shared, own_addresses[index] + offset);
      } else {
        T *global = own_addresses[index] + offset;
#pragma unroll 4
        for (; line < end_line; line += groups, shared += groups * shared_line_step,
                                global += int64_t{groups} * operand.line_step)
          move(shared, global);
      }
    }
  }

  // finish_copies must follow.
  __device__ void load(int which) const {
    each_element(which, [](T *shared, const T *global) { copy_async(shared, global); });
  }
  // A barrier must come first. The store names its space, so that loads from shared memory may pass
  // it.
  __device__ void store(int which) const {
    each_element(which, [](const T *shared, T *global) {
      __stwb(reinterpret_cast<same_size<T> *>(global),
             *reinterpret_cast<const same_size<T> *>(shared));
    });
  }
};
