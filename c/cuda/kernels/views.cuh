// Reading and writing the views of product.h in a kernel.
#pragma once

#include "cuda/kernels/numbers.cuh"

extern "C" {
#include "cuda/kernels/product.h"
}

constexpr int warp = 32;

template <class T> __device__ T value_of(const scalar_view &scalar) {
  return conjugate_if(scalar.conjugated,
                      narrowed<T>(scalar.type == TYPE_OTHER ? wide_of(1, 0)
                                  : scalar.address          ? wide_read(scalar.type, scalar.address)
                                                            : scalar.value));
}

// A real factor does not turn an infinite part into NaN.
template <class T> __device__ T times(T factor, T x) {
  if constexpr (is_complex<T>)
    if (factor.im == 0) return factor.re * x;
  return factor * x;
}

template <class T> __device__ T *entry_of(const matrix_view &view, int entry = 0) {
  T *first = view.is_table ? static_cast<T *const *>(view.data)[entry]
                           : (T *)view.data + entry * view.stride;
  return first + view.offset;
}

inline __device__ int64_t place_in(const matrix_view &view, int i, int j) {
  const uint64_t packed = static_cast<unsigned>(view.packs_rows ? i : j);
  return i * view.row_step + j * view.col_step +
         view.packing * static_cast<int64_t>(packed * (packed + 1) / 2);
}

inline __device__ bool has_element(const matrix_view &view, int i, int j) {
  return (i - j <= view.below || view.below == ANY_DISTANCE) &&
         (j - i <= view.above || view.above == ANY_DISTANCE);
}

template <class T> __device__ T element(const matrix_view &view, const T *first, int i, int j) {
  const bool reflected = view.mirror * (i - j) > 0;
  T value = narrowed<T>(wide_of(1, 0));
  if (!view.unit || i != j) value = first[place_in(view, reflected ? j : i, reflected ? i : j)];
  if constexpr (is_complex<T>) {
    if (view.conjugated != (reflected && view.hermitian)) value.im = -value.im;
    if (view.hermitian && i == j) value.im = 0;
  }
  return value;
}

// What BLAS promises of an output: with beta = 0 it is not read, and with nothing to add and
// beta = 1 it is not written.
template <class T> struct output_rule {
  T beta;
  bool reads, is_idle, hermitian;

  __device__ explicit output_rule(const matrix_product &job)
      : beta(value_of<T>(job.beta)), reads(!is_zero(beta)), hermitian(job.out.hermitian) {
    is_idle = widened(beta).re == 1 && widened(beta).im == 0;
    for (int i = 0; is_idle && i < job.term_count; i++)
      is_idle = !job.terms[i].left.data || is_zero(value_of<T>(job.terms[i].factor));
  }

  __device__ T result(T sum, T old, bool on_diagonal) const {
    if (reads) sum = sum + times(beta, old);
    if constexpr (is_complex<T>)
      if (hermitian && on_diagonal) sum.im = 0;
    return sum;
  }
};
