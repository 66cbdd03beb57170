// A triangular solve with its unknowns numbered in the order that they are found, so that an upper
// triangle looks like a lower one.
#pragma once

#include "cuda/routes/route.cuh"
#include "cuda/routes/solves/division.cuh"

inline __host__ __device__ int bandwidth_of(const matrix_view &triangle) {
  return triangle.below + triangle.above;
}

template <class T> struct forward_solve {
  const matrix_view &triangle, &out;
  const T *first;
  T *sides;
  int order;

  __device__ explicit forward_solve(const matrix_product &job)
      : triangle(job.terms->left), out(job.out), first(entry_of<T>(triangle)),
        sides(entry_of<T>(out)), order(job.rows) {}

  __device__ int stored(int i) const { return triangle.above == 0 ? i : order - 1 - i; }

  __device__ bool is_stored(int i, int j) const {
    return i < order && j <= i && i - j <= bandwidth_of(triangle) && !(triangle.unit && i == j);
  }

  // Reads the elements at `row(u)` and `col(u)`, and calls `meanwhile` before it needs them. Beyond
  // the last row, the matrix goes on as the identity.
  template <int count, class Row, class Col, class Work>
  __device__ void read(T (&values)[count], Row row, Col col, Work meanwhile) const {
    // A load behind a branch would wait for the one before, so a missing element reads the output.
#pragma unroll
    for (int u = 0; u < count; u++) {
      const T *address = first + place_in(triangle, stored(row(u)), stored(col(u)));
      values[u] = *(is_stored(row(u), col(u)) ? address : sides);
    }
    meanwhile();
#pragma unroll
    for (int u = 0; u < count; u++)
      values[u] = is_stored(row(u), col(u)) ? conjugate_if(triangle.conjugated, values[u])
                                            : narrowed<T>(wide_of(row(u) == col(u), 0));
  }

  // It holds the right side until it is solved for.
  __device__ T *unknown(int i, int col) const {
    return sides + stored(i) * out.row_step + col * out.col_step;
  }
};

template <bool is_careful> struct division {
  static constexpr int unrolled = is_careful ? 1 : warp;

  template <class T> __device__ T operator()(T dividend, T divisor, T its_reciprocal) const {
    return is_careful ? quotient(dividend, divisor, its_reciprocal) : dividend * its_reciprocal;
  }
};

// Gives a warp's chain of substitutions a way to divide. The usual one has no branch, which would
// lengthen every link.
template <class Chain> __device__ void with_division(bool has_reciprocals, Chain chain) {
  if (__all_sync(~0U, has_reciprocals))
    chain(division<false>{});
  else
    chain(division<true>{});
}
