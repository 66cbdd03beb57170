// One thread applies a triangle in shared memory, or its inverse, to a column.
#pragma once

#include "cuda/kernels/views.cuh"
#include "cuda/routes/solves/division.cuh"

// Elements that one instruction can load.
template <class T> struct alignas(16) pack {
  static constexpr int size = 16 / sizeof(T);
  T at[size];
};

// Loads run past the end of a column by less than this, into elements whose products are dropped.
constexpr int most_overrun = 16;

// A column that is replaced where it lies.
template <class T> struct shared_column {
  static constexpr int unrolled = 2;
  T *first;

  __device__ T given(int i) const { return first[i]; }
  __device__ T found(int i) const { return first[i]; }
  __device__ void set(int i, T value) const { first[i] = value; }
};

// Its rows are taken `height` at a time, so that each element of the column serves that many.
// Unless `height` is 1, its columns start on packs.
template <class T, int height> struct shared_triangle {
  const T *first;
  const T *reciprocals; // of the diagonal, for a solve
  int ld, order;

  __device__ void load(T *to, int top, int col) const {
    const T *from = first + col * ld + top;
    if constexpr (height == 1) {
      *to = *from;
    } else {
#pragma unroll
      for (int i = 0; i < height; i += pack<T>::size) {
        const pack<T> loaded = *reinterpret_cast<const pack<T> *>(from + i);
#pragma unroll
        for (int k = 0; k < pack<T>::size; k++) to[i + k] = loaded.at[k];
      }
    }
  }

  template <bool is_lower, bool solves> __device__ void apply(T *x, bool is_unit) const {
    apply<is_lower, solves>(shared_column<T>{x}, is_unit);
  }

  // A solve starts with the triangle's shortest rows, and a product in place with its longest.
  template <bool is_lower, bool solves, class Column>
  __device__ void apply(const Column &x, bool is_unit) const {
    const int last_top = (order - 1) / height * height;
    for (int done = 0; done <= last_top; done += height) {
      const int top = is_lower == solves ? done : last_top - done, rows = order - top;
      T own[height], sums[height], a[height];
#pragma unroll
      for (int i = 0; i < height; i++) {
        own[i] = i < rows ? x.given(top + i) : T{};
        sums[i] = solves || is_unit ? own[i] : T{};
      }
      const int end = is_lower ? top : order;
#pragma unroll(Column::unrolled)
      for (int l = is_lower ? 0 : top + height; l < end; l++) {
        const T known = solves ? -x.found(l) : x.given(l);
        load(a, top, l);
#pragma unroll
        for (int i = 0; i < height; i++) sums[i] = plus_product(sums[i], a[i], known);
      }
#pragma unroll
      for (int step = 0; step < height; step++) {
        const int l = is_lower ? step : height - 1 - step;
        if (l >= rows) continue;
        load(a, top, top + l);
        if (!is_unit)
          sums[l] = solves ? quotient(sums[l], a[l], reciprocals[top + l])
                           : plus_product(sums[l], a[l], own[l]);
        const T known = solves ? -sums[l] : own[l];
#pragma unroll
        for (int i = 0; i < height; i++)
          if (is_lower ? i > l : i < l) sums[i] = plus_product(sums[i], a[i], known);
      }
#pragma unroll
      for (int i = 0; i < height; i++)
        if (i < rows) x.set(top + i, sums[i]);
    }
  }
};

// x = factor*x, or its conjugate.
template <class T> __device__ void scale_column(T *x, int length, T factor, bool conjugates) {
  if (conjugates || widened(factor).re != 1 || widened(factor).im != 0)
    for (int i = 0; i < length; i++) x[i] = conjugate_if(conjugates, times(factor, x[i]));
}
