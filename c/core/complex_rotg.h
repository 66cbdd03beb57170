/* The complex rotg of reference BLAS 3.10, for both back ends. For a = 0, cuBLAS and older host
 * libraries choose another rotation. */
#ifndef CUSHIM_CORE_COMPLEX_ROTG_H
#define CUSHIM_CORE_COMPLEX_ROTG_H

#include "core/array.h"

#include <math.h>

static inline HOST_AND_DEVICE void complex_rotg(bool single, void *a, const void *b, void *c,
                                                void *s) {
  const double a_re = real_at(single, a, 0), a_im = real_at(single, a, 1);
  const double b_re = real_at(single, b, 0), b_im = real_at(single, b, 1);
  const double a_size = hypot(a_re, a_im), norm = hypot(a_size, hypot(b_re, b_im));
  const double phase_re = a_size == 0 ? 1 : a_re / a_size,
               phase_im = a_size == 0 ? 0 : a_im / a_size;
  const double unit_re = norm == 0 ? 0 : b_re / norm, unit_im = norm == 0 ? 0 : b_im / norm;
  set_real_at(single, c, 0, norm == 0 ? 1 : a_size / norm);
  set_real_at(single, s, 0, phase_re * unit_re + phase_im * unit_im);
  set_real_at(single, s, 1, phase_im * unit_re - phase_re * unit_im);
  if (b_re == 0 && b_im == 0) return;
  set_real_at(single, a, 0, phase_re * norm);
  set_real_at(single, a, 1, phase_im * norm);
}

#endif
