/* Single elements of any precision, for the few loops that CBLAS cannot do. */
#ifndef CUSHIM_CPU_ELEMENTS_H
#define CUSHIM_CPU_ELEMENTS_H

#include "cpu/arena.h"

#include <complex.h>

static inline double complex element_read(element_type type, const void *address) {
  const bool single = real_type(type) == TYPE_R4;
  return __builtin_complex(real_at(single, address, 0),
                           type_is_complex(type) ? real_at(single, address, 1) : 0.0);
}

static inline void element_write(element_type type, void *address, double complex value) {
  const bool single = real_type(type) == TYPE_R4;
  set_real_at(single, address, 0, creal(value));
  if (type_is_complex(type)) set_real_at(single, address, 1, cimag(value));
}

/* Element i of a BLAS vector of n. */
static inline void *element_at(element_type type, const array *x, int64_t inc, int64_t n,
                               int64_t i) {
  return (char *)host_view(x->data) + (inc < 0 ? i + 1 - n : i) * inc * type_bytes(type);
}

#endif
