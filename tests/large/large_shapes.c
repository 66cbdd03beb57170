#include "large_sample.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

long random_magnitude(long lowest, long highest) {
  return lround((double)lowest * pow((double)highest / (double)lowest, (random_signed() + 1) / 2));
}

/* Half of the sizes are near the longest, so that some shapes are large in every direction. */
static long random_size(long longest) {
  return random_magnitude(random_between(0, 1) ? 1 : larger(longest / 8, 1), longest);
}

/* The elements of the call's largest array, or for a solve of its triangle. */
static int64_t elements_of(const routine_entry *routine, long m, long n, long k) {
  if (is_among(routine, "gemm")) return larger(m * n, larger(m, n) * k);
  if (is_among(routine, "gbmv sbmv hbmv tbmv tbsv")) return 2 * (k + 1) * larger(m, n);
  if (is_among(routine, "gemv ger gerc geam dgmm")) return m * n;
  if (is_among(routine, "syrk herk syr2k her2k syrkx herkx")) return n * larger(n, k);
  return larger(m, n) * smaller(m, n) +
         (routine->parameters[0].option == OPTION_SIDE ? m * m : n * n);
}

void large_shape_at_random(char *shape, const routine_entry *routine, int64_t longest,
                           int64_t most_elements) {
  const bool is_batch = strstr(routine->name, "Batched");
  if (is_batch) longest = smaller(longest, is_among(routine, "matinv_batched") ? 32 : 140);
  long m = 0, n = 0, k = 0;
  do {
    m = random_size(longest), n = random_size(longest), k = random_size(longest);
  } while (elements_of(routine, m, n, k) > most_elements);
  if (is_among(routine, "gels_batched")) m += n - 1;
  const long side = random_between(0, 1),
             count =
                 is_batch ? random_size(larger(1, most_elements / 4 / ((m + n) * (m + n + k)))) : 1;
  if (routine->parameters[0].option == OPTION_SIDE && side == CUSHIM_SIDE_RIGHT) {
    const long order = m;
    m = n, n = order;
  }
  shape += sprintf(shape, "side=%ld m=%ld n=%ld k=%ld kl=%ld ku=%ld nrhs=%ld count=%ld", side, m, n,
                   k, k - 1, random_size(k) - 1, smaller(k, 140), count);
  static const char *const switches[] = {"round", "padded", "beta0", "device", "inplace"};
  for (int i = 0; i < COUNT(switches); i++)
    shape += sprintf(shape, " %s=%ld", switches[i], (long)random_between(0, 1));
}
