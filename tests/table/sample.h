/* A valid call of a routine, with random data in allocations that fit exactly. */
#ifndef CUSHIM_TESTS_SAMPLE_H
#define CUSHIM_TESTS_SAMPLE_H

#include "check.h"
#include "table.h"

#include <complex.h>

typedef long double complex number;

typedef enum scalar_home { SCALARS_ON_HOST, SCALARS_ON_DEVICE, SCALARS_MIXED } scalar_home;

typedef struct sample_rules {
  int64_t smallest, largest; /* sizes */
  bool plain;                /* unit increments, no padding, no options */
  int64_t increment;         /* of a plain call, if not 1 */
  bool any_increment;        /* zero and negative too */
  bool special_scalars;      /* 0 and 1 too */
  scalar_home scalars, result;
} sample_rules;

typedef struct buffer {
  int64_t elements, bytes;
  bool on_host;
  void *before, *expected; /* on the host */
} buffer;

typedef struct sample {
  const routine_entry *routine;
  argument arguments[MAX_ARGUMENTS];
  buffer buffers[MAX_ARGUMENTS];
} sample;

const routine_entry *find_routine(const char *name);
int64_t element_bytes(element_type type);

void sample_make(sample *call, const routine_entry *routine, const sample_rules *rules);
void sample_free(sample *call);
/* Puts `before` back into the arguments, and into `expected`. */
void sample_reset(sample *call);
int sample_run(const sample *call, form how, cushim_handle handle);
/* Takes what the arguments hold now as `expected`. */
void sample_accept(sample *call);
/* Whether all memory holds `expected`, to rounding, gaps included. NaN matches only NaN. */
bool sample_matches(const sample *call);

/* Access by name. Elements are those of `expected`, by their offset from the argument's address. */
int sample_index(const sample *call, const char *name);
int64_t sample_integer(const sample *call, const char *name);
number sample_get(const sample *call, const char *name, int64_t offset);
void sample_set(sample *call, const char *name, int64_t offset, number value);
/* Changes the input, and so needs sample_reset afterwards. */
void sample_plant(sample *call, const char *name, int64_t offset, number value);

/* Works out `expected` from the definitions of BLAS (oracle.c). */
void oracle(sample *call);

#endif
