/* A valid call of a routine, with random data in allocations that fit exactly. */
#ifndef CUSHIM_TESTS_SAMPLE_H
#define CUSHIM_TESTS_SAMPLE_H

#include "check.h"
#include "numbers.h"
#include "table.h"

typedef enum scalar_home { SCALARS_ON_HOST, SCALARS_ON_DEVICE, SCALARS_MIXED } scalar_home;

typedef struct sample_rules {
  int64_t smallest, largest; /* sizes */
  bool plain;                /* no padding, and no options */
  int64_t increment;         /* of a plain call, if not 1 */
  int64_t count;             /* of a batch, if not like the other sizes */
  bool any_increment;        /* zero and negative too */
  bool special_values;       /* scalars of 0 and 1, and null for optional arrays */
  bool arrays_on_host;
  bool half; /* for an Ex routine */
  scalar_home scalars, result, tables;
} sample_rules;

/* All the entries of a batch share one. */
typedef struct buffer {
  element_type type;
  int64_t span, stride, elements, bytes;
  bool on_host, table_on_host;
  void *memory;            /* what the call works on */
  void *before, *expected; /* on the host */
} buffer;

typedef struct sample {
  const routine_entry *routine;
  int64_t entry; /* of the batch, for access by name */
  argument arguments[MAX_ARGUMENTS];
  buffer buffers[MAX_ARGUMENTS];
} sample;

/* An element that holds this in `expected` may hold anything. */
#define UNSPECIFIED 12288

const routine_entry *find_routine(const char *name);
/* Whether the back end computes in the routine's type. */
bool is_supported(const routine_entry *routine);

void sample_make(sample *call, const routine_entry *routine, const sample_rules *rules);
void sample_free(sample *call);
/* Puts `before` back into the arguments, and into `expected`. */
void sample_reset(sample *call);
int sample_run(const sample *call, form how, cushim_handle handle);
/* Takes what the arguments hold now as `expected`. */
void sample_accept(sample *call);
/* Whether all memory holds `expected`, to rounding, gaps included. NaN matches only NaN. */
bool sample_matches(const sample *call);

/* Its integer arguments, on stderr. */
void sample_print(const sample *call);

/* Access by name. Elements are those of `expected`, by their offset from the argument's address. */
int sample_index(const sample *call, const char *name); /* -1 if there is none */
bool sample_has(const sample *call, const char *name);  /* and it is not null */
int64_t sample_integer(const sample *call, const char *name);
int64_t sample_count(const sample *call); /* 1 if it is no batch */
number sample_get(const sample *call, const char *name, int64_t offset);
void sample_set(sample *call, const char *name, int64_t offset, number value);
/* Changes the input, and so needs sample_reset afterwards. */
void sample_plant(sample *call, const char *name, int64_t offset, number value);

/* From oracle.c: what a routine asks of its sizes and of its data, and what it must then give. */
void oracle_adjust_sizes(sample *call);
void oracle_prepare(sample *call);
void oracle(sample *call);

#endif
