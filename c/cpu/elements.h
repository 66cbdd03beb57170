/* Single elements of any precision, for the few loops that CBLAS cannot do. */
#ifndef CUSHIM_CPU_ELEMENTS_H
#define CUSHIM_CPU_ELEMENTS_H

#include "cpu/arena.h"

#include <complex.h>

static inline double complex element_read(element_type type, const void *address) {
  const float *single = address;
  const double *wide = address;
  const bool pair = type_is_complex(type);
  union {
    double parts[2];
    double complex value;
  } read;
  for (int i = 0; i < 2; i++)
    read.parts[i] = i > pair ? 0 : real_type(type) == TYPE_R4 ? single[i] : wide[i];
  return read.value;
}

static inline void element_write(element_type type, void *address, double complex value) {
  const double parts[2] = {creal(value), cimag(value)};
  for (int i = 0; i <= type_is_complex(type); i++) {
    if (real_type(type) == TYPE_R4)
      ((float *)address)[i] = (float)parts[i];
    else
      ((double *)address)[i] = parts[i];
  }
}

/* Element i of a BLAS vector of n. */
static inline void *element_at(element_type type, const array *x, int64_t inc, int64_t n,
                               int64_t i) {
  return (char *)host_view(x->data) + (inc < 0 ? i + 1 - n : i) * inc * type_bytes(type);
}

#endif
