/* A valid call of any size, made on the device, for which plain cuBLAS is the oracle. Only one
 * exists at a time. Every call runs on stream 0. */
#ifndef CUSHIM_TESTS_LARGE_SAMPLE_H
#define CUSHIM_TESTS_LARGE_SAMPLE_H

#include "check.h"
#include "table.h"

typedef struct large_buffer {
  element_type type;
  int64_t elements;
  void *memory;
  void *before, *expected; /* only for an output */
} large_buffer;

typedef struct large_sample {
  const routine_entry *routine;
  char name[120];
  argument arguments[MAX_ARGUMENTS];
  large_buffer buffers[MAX_ARGUMENTS];
  _Alignas(16) char host_scalars[MAX_ARGUMENTS][16];
  bool beta_is_zero, scalars_on_device;
} large_sample;

/* Takes the memory from which every sample is made. */
void large_samples_start(int64_t bytes);

/* `shape` gives sizes and options by name, as in "n=100 k=3 trans=1". Names that the routine lacks
 * are ignored, and options that are left out are drawn. These may be set to 1 too:
 *   padded   leading dimensions and strides have gaps, and increments vary
 *   round    sizes are rounded down to the multiples that suit cuBLAS best
 *   beta0    beta is 0
 *   device   the scalars are on the device
 *   inplace  an output is the input with which it may coincide */
void large_sample_make(large_sample *call, const routine_entry *routine, const char *shape);

enum { SHAPE_BYTES = 200 };
/* Any shape that the routine takes, with sizes spread over the powers of two up to `longest`, and
 * arrays of at most about `most_elements`. */
void large_shape_at_random(char *shape, const routine_entry *routine, int64_t longest,
                           int64_t most_elements);
/* Evenly spread over the powers of two. */
long random_magnitude(long lowest, long highest);

/* An argument by name, or `absent`. */
int64_t large_integer(const large_sample *call, const char *name, int64_t absent);
/* Whether the routine is of one of the families in the list, which spaces separate. */
bool is_among(const routine_entry *routine, const char *families);
/* Whether it has fixed types, of the four standard precisions, and is of Level 2 or 3 or batched.
 */
bool takes_large_samples(const routine_entry *routine);

void large_run_plain(const large_sample *call, int64_t repeats);
void large_run(const large_sample *call, form how, int64_t repeats);
/* Puts the outputs back as they were made. */
void large_reset(const large_sample *call);
/* Takes the outputs as they are now for the expected ones. */
void large_accept(const large_sample *call);
/* Compares the outputs, gaps included, to rounding or else bit for bit. */
bool large_matches(const large_sample *call, bool exactly);

#endif
