// The element types of the kernels, with one spelling for real and complex arithmetic.
#pragma once

#include "cuda/kernels/kernels.h"

template <class Real> struct alignas(2 * sizeof(Real)) complex_of { Real re, im; };

template <class T> struct real_part { using type = T; };
template <class Real> struct real_part<complex_of<Real>> { using type = Real; };
template <class T> using real_of = typename real_part<T>::type;

template <class R> __device__ complex_of<R> operator+(complex_of<R> a, complex_of<R> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class R> __device__ complex_of<R> operator*(complex_of<R> a, complex_of<R> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class R> __device__ complex_of<R> operator-(complex_of<R> a, complex_of<R> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class R> __device__ complex_of<R> operator*(R a, complex_of<R> b) {
  return {a * b.re, a * b.im};
}

// These take one fused instruction for each real product.
template <class R> __device__ R plus_product(R sum, R a, R b) { return fma(a, b, sum); }
template <class R>
__device__ complex_of<R> plus_product(complex_of<R> sum, complex_of<R> a, complex_of<R> b) {
  return {fma(-a.im, b.im, fma(a.re, b.re, sum.re)), fma(a.im, b.re, fma(a.re, b.im, sum.im))};
}
template <class R> __device__ complex_of<R> operator-(complex_of<R> a) { return {-a.re, -a.im}; }
template <class T> __device__ T minus_product(T sum, T a, T b) { return plus_product(sum, -a, b); }

template <class R> __device__ bool is_zero(R x) { return x == 0; }
template <class R> __device__ bool is_zero(complex_of<R> x) { return x.re == 0 && x.im == 0; }

template <class R> __device__ R conjugate(R x) { return x; }
template <class R> __device__ complex_of<R> conjugate(complex_of<R> x) { return {x.re, -x.im}; }

template <class T> __device__ T conjugate_if(bool wanted, T x) { return wanted ? conjugate(x) : x; }

// BLAS measures a complex number by |re| + |im|.
template <class R> __device__ R magnitude(R x) { return fabs(x); }
template <class R> __device__ R magnitude(complex_of<R> x) { return fabs(x.re) + fabs(x.im); }

template <class T> __device__ bool is_finite(T x) { return isfinite(magnitude(x)); }

// A BLAS vector, from its first element.
template <class T> struct strided {
  T *first;
  int64_t step;

  static __host__ __device__ strided from(command_vector x) {
    return {static_cast<T *>(x.first), x.inc};
  }

  __device__ T &operator[](int64_t i) const { return first[i * step]; }
  __device__ strided rest(int64_t i) const { return {first + i * step, step}; }
};

template <class T> constexpr bool is_complex = sizeof(T) != sizeof(real_of<T>);

template <class R> __device__ R squared_size(R x) { return x * x; }
template <class R> __device__ R squared_size(complex_of<R> x) { return x.re * x.re + x.im * x.im; }

template <class R> __device__ wide_number widened(R x) { return {x, 0}; }
template <class R> __device__ wide_number widened(complex_of<R> x) { return {x.re, x.im}; }

template <class T> __device__ T narrowed(wide_number x) {
  if constexpr (is_complex<T>)
    return {real_of<T>(x.re), real_of<T>(x.im)};
  else
    return x.re;
}

// The value of that lane.
template <class R> __device__ R of_lane(R own, int lane) { return __shfl_sync(~0U, own, lane); }
template <class R> __device__ complex_of<R> of_lane(complex_of<R> own, int lane) {
  return {of_lane(own.re, lane), of_lane(own.im, lane)};
}

// The value of the lane whose number differs in the bits of `other`.
template <class R> __device__ R from_lane(R own, int other) {
  return __shfl_xor_sync(~0U, own, other);
}
template <class R> __device__ complex_of<R> from_lane(complex_of<R> own, int other) {
  return {from_lane(own.re, other), from_lane(own.im, other)};
}

// Calls `work` with a value of the element type.
#pragma nv_exec_check_disable
template <class Work> __host__ __device__ auto with_type(int type, Work work) {
  switch (type) {
  case TYPE_R4: return work(float{});
  case TYPE_R8: return work(double{});
  case TYPE_C4: return work(complex_of<float>{});
  default: return work(complex_of<double>{});
  }
}
