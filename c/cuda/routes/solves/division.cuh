// Dividing many numbers by one, through its reciprocal where that is safe, as LAPACK's LU does.
#pragma once

#include "cuda/kernels/numbers.cuh"

template <class R> __device__ R reciprocal(R x) { return 1 / x; }
template <class R> __device__ complex_of<R> reciprocal(complex_of<R> x) {
  const R scale = 1 / fmax(fabs(x.re), fabs(x.im));
  const complex_of<R> scaled = scale * x;
  return scale / squared_size(scaled) * conjugate(scaled);
}

template <class T> __device__ __noinline__ T careful_quotient(T dividend, T divisor) {
  return narrowed<T>(wide_quotient(!is_complex<T>, widened(dividend), widened(divisor)));
}

// The divisor is read only if it is too small to have a reciprocal.
template <class T> __device__ T quotient(T dividend, const T &divisor, T its_reciprocal) {
  return is_finite(its_reciprocal) ? dividend * its_reciprocal
                                   : careful_quotient(dividend, divisor);
}
