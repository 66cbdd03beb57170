/* Transfers, cushim's kernels, cuBLAS's, and the order between two streams, on whole numbers. */
#include "self_test.h"

#include <stdio.h>
#include <time.h>

enum { N = 64, CELLS = N * N, REPEATS = 10 };

typedef struct bench {
  cushim_handle handle;
  cushim_stream streams[2];
  double *a, *c;
} bench;

/* c = a * a, then c += a ten times in a group, and the sum of c. Each step changes stream. */
static bool sum_on_device(const bench *on, const double *a, double *sum) {
  const double one = 1, zero = 0;
  bool failed = cushim_set_matrix_async(N, N, sizeof *a, a, N, on->a, N, on->streams[0]) ||
                cushim_set_stream(on->handle, on->streams[1]) ||
                cushim_dgemm(on->handle, CUSHIM_OP_N, CUSHIM_OP_N, N, N, N, &one, on->a, N, on->a,
                             N, &zero, on->c, N) ||
                cushim_set_stream(on->handle, on->streams[0]) || cushim_group_begin();
  for (int i = 0; !failed && i < REPEATS; i++)
    failed = cushim_daxpy(on->handle, CELLS, &one, on->a, 1, on->c, 1);
  return !(failed || cushim_group_end() || cushim_set_stream(on->handle, on->streams[1]) ||
           cushim_dasum(on->handle, CELLS, on->c, 1, sum));
}

static bool run_round(const bench *on, long round) {
  static double a[CELLS];
  double rows[N] = {0}, columns[N] = {0}, expected = 0, got = 0;
  for (int i = 0; i < CELLS; i++) {
    a[i] = (double)((i * 7L + round) % 13);
    rows[i % N] += a[i];
    columns[i / N] += a[i];
  }
  for (int k = 0; k < N; k++) expected += columns[k] * (rows[k] + REPEATS);
  if (!sum_on_device(on, a, &got)) return false;
  if (got != expected)
    fprintf(stderr, "cushim-info: the device gave %.17g, and not %.17g\n", got, expected);
  return got == expected;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool self_test(int device, double seconds, long *rounds) {
  bench on;
  if (cushim_set_device(device) || cushim_thread_handle(&on.handle) ||
      cushim_stream_create_with_flags(&on.streams[0], CUSHIM_STREAM_NON_BLOCKING) ||
      cushim_stream_create_with_flags(&on.streams[1], CUSHIM_STREAM_NON_BLOCKING) ||
      cushim_malloc((void **)&on.a, sizeof(double[CELLS])) ||
      cushim_malloc((void **)&on.c, sizeof(double[CELLS])))
    return false;
  for (const double end = now() + seconds; now() < end; ++*rounds)
    if (!run_round(&on, *rounds)) return false;
  return true;
}
