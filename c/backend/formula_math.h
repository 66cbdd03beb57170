/* The functions that api/table/formulas.py needs beyond C's. Both back ends run them. */
#ifndef CUSHIM_BACKEND_FORMULA_MATH_H
#define CUSHIM_BACKEND_FORMULA_MATH_H

#include "backend/program.h"

static inline HOST_AND_DEVICE bool is_at_most(double a, double b) {
  return is_less(a, b) || a == b;
}

/* As fmax, which on the host is a call and not an instruction. */
static inline HOST_AND_DEVICE double larger_number(double a, double b) {
#ifdef __CUDA_ARCH__
  return fmax(a, b);
#else
  /* With no NaN left to compare, `<` traps nowhere, and a loop of these becomes vector code. */
  const double first = a == a ? a : -INFINITY, second = b == b ? b : -INFINITY;
  const double larger = first < second ? b : a;
  return a == a ? larger : b;
#endif
}

/* Integers are held as doubles, which is exact. A division by 0 gives 0, and traps nowhere. */
static inline HOST_AND_DEVICE double whole_quotient(double a, double b) {
  return b == 0 ? 0 : trunc(a / b);
}

static inline HOST_AND_DEVICE double whole_power(double a, double b) {
  return a == 0 && b < 0 ? 0 : trunc(wide_power(true, wide_of(a, 0), b).re);
}

static inline HOST_AND_DEVICE double floored_remainder(double a, double b) {
  const double rest = fmod(a, b);
  if (rest == 0) return copysign(0.0, b);
  return is_less(rest, 0) != is_less(b, 0) ? rest + b : rest;
}

static inline HOST_AND_DEVICE wide_number wide_exp(wide_number a) {
  const double size = exp(a.re);
  double sine = 0, cosine = 0;
  sincos(a.im, &sine, &cosine);
  return wide_of(size * cosine, a.im == 0 ? a.im : size * sine);
}

static inline HOST_AND_DEVICE wide_number wide_log(wide_number a) {
  return wide_of(log(hypot(a.re, a.im)), atan2(a.im, a.re));
}

static inline HOST_AND_DEVICE wide_number wide_raised(wide_number a, wide_number b) {
  if (a.re == 0 && a.im == 0) return wide_of(b.re == 0 && b.im == 0, 0);
  return wide_exp(wide_product(false, b, wide_log(a)));
}

static inline HOST_AND_DEVICE wide_number wide_sinh(wide_number a) {
  return wide_of(sinh(a.re) * cos(a.im), a.im == 0 ? a.im : cosh(a.re) * sin(a.im));
}

static inline HOST_AND_DEVICE wide_number wide_cosh(wide_number a) {
  return wide_of(cosh(a.re) * cos(a.im), a.im == 0 ? a.im : sinh(a.re) * sin(a.im));
}

/* This form overflows for no argument. */
static inline HOST_AND_DEVICE wide_number wide_tanh(wide_number a) {
  const double real = tanh(a.re), imaginary = tan(a.im);
  return wide_quotient(false, wide_of(real, imaginary), wide_of(1, real * imaginary));
}

static inline HOST_AND_DEVICE wide_number times_i(wide_number a) { return wide_of(-a.im, a.re); }
static inline HOST_AND_DEVICE wide_number over_i(wide_number a) { return wide_of(a.im, -a.re); }
static inline HOST_AND_DEVICE wide_number wide_sin(wide_number a) {
  return over_i(wide_sinh(times_i(a)));
}
static inline HOST_AND_DEVICE wide_number wide_cos(wide_number a) { return wide_cosh(times_i(a)); }
static inline HOST_AND_DEVICE wide_number wide_tan(wide_number a) {
  return over_i(wide_tanh(times_i(a)));
}

/* For norm2, which must not overflow or underflow. Each pair is a sum of squares and its range: 0
 * for tiny numbers, 1 for most and 2 for huge ones. Each range has its own scale. */
static inline HOST_AND_DEVICE wide_number scaled_square(double x) {
  const bool is_tiny = is_less(fabs(x), 0x1p-400), is_huge = is_less(0x1p400, fabs(x));
  const double scaled = x * (is_tiny ? 0x1p600 : is_huge ? 0x1p-600 : 1);
  return wide_of(scaled * scaled, is_tiny ? 0 : is_huge ? 2 : 1);
}

static inline HOST_AND_DEVICE wide_number sum_of_squares(wide_number a, wide_number b) {
  if (a.im == b.im) return wide_of(a.re + b.re, a.im);
  const wide_number higher = a.im > b.im ? a : b, lower = a.im > b.im ? b : a;
  return wide_of(higher.re + (higher.im - lower.im == 1 ? lower.re * 0x1p-600 * 0x1p-600 : 0),
                 higher.im);
}

static inline HOST_AND_DEVICE double root_of_squares(wide_number a) {
  return sqrt(a.re) * (a.im == 0 ? 0x1p-600 : a.im == 2 ? 0x1p600 : 1);
}

/* Each pair is a value and its position. A position of 0 stands for no element, and a NaN loses to
 * any number. */
static inline HOST_AND_DEVICE wide_number first_largest(wide_number a, wide_number b) {
  if (a.im == 0 || b.im == 0) return a.im == 0 ? b : a;
  if (is_less(a.re, b.re) || (a.re != a.re && b.re == b.re)) return b;
  if (is_less(b.re, a.re) || (b.re != b.re && a.re == a.re)) return a;
  return a.im < b.im ? a : b;
}

#endif
