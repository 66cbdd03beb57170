/* The work behind every specific of cudaMemcpy and its kin. */
#ifndef CUSHIM_FORTRAN_COPY_H
#define CUSHIM_FORTRAN_COPY_H

#include "decode.h"

/* One end of a copy: Fortran data, or a c_ptr. */
typedef struct given_end {
  descriptor data;
  void *address;
} given_end;

static inline given_end described(descriptor data) { return (given_end){data, NULL}; }
static inline given_end at_address(void *address) { return (given_end){NULL, address}; }

typedef struct decoded_ends {
  array from, to;
  lattice from_section, to_section;
  bool by_address;
} decoded_ends;

void decode_ends(decoded_ends *ends, given_end from, given_end to);

int copy(given_end dst, given_end src, descriptor count, descriptor kdir);
int copy_async(given_end dst, given_end src, descriptor count, descriptor kdir, descriptor stream);

#endif
