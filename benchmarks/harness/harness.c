/* Usage: benchmark [regular expression that selects rows by name [seed of the sizes]]
 * Each row goes to stderr when it is done, and the sorted table to stdout. */
#include "harness.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 9, FEW_ROUNDS = 3, MOST_ROWS = 4096 };
static const double round_seconds = 0.004, long_seconds = 0.05, rest_seconds = 0.001;

cublasHandle_t plain_handle;
cushim_handle handle;

typedef struct row {
  char name[80];
  double target, plain_seconds, ratios[WAY_PLAIN], worst, rate;
  const char *unit;
} row;

static row rows[MOST_ROWS];
static int row_count;
static regex_t selection;
static double untimed_seconds;

bool wanted(const char *name) { return regexec(&selection, name, 0, NULL, 0) == 0; }

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void rest(void) {
  OK(cudaDeviceSynchronize());
  const double start = now();
  while (now() - start < rest_seconds) continue;
  untimed_seconds += now() - start;
}

static double seconds_each(const comparison *work, way how, int64_t repeats) {
  OK(cushim_device_synchronize());
  untimed_seconds = 0;
  const double start = now();
  work->run(work->data, how, repeats);
  OK(cudaDeviceSynchronize());
  return (now() - start - untimed_seconds) / (double)repeats;
}

double seconds_of(const comparison *work, way how) {
  seconds_each(work, how, 1);
  return seconds_each(work, how, (int64_t)ceil(round_seconds / 2 / seconds_each(work, how, 1)));
}

/* It has a generator of its own, so that a seed gives the same sizes whichever rows are selected.
 */
static unsigned short size_generator[3];

int64_t drawn(int64_t lowest, int64_t highest) {
  return llround((double)lowest * pow((double)highest / (double)lowest, erand48(size_generator)));
}

static int rising(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
  qsort(values, count, sizeof *values, rising);
  return values[count / 2];
}

static void print_row(FILE *to, const row *result) {
  fprintf(to, "%-52s %11.2f", result->name, 1e6 * result->plain_seconds);
  for (way how = 0; how < WAY_PLAIN; how++) {
    if (isnan(result->ratios[how]))
      fprintf(to, " %9s", "-");
    else
      fprintf(to, " %8.2fx", result->ratios[how]);
  }
  fprintf(to, " %6.2fx", result->target);
  if (result->unit) fprintf(to, "  %.2f %s", result->rate, result->unit);
  fputs(result->worst < result->target ? "  missed\n" : "\n", to);
}

void compare(const comparison *work) {
  int rounds = ROUNDS;
  int64_t repeats[WAYS] = {0};
  double seconds[WAYS][ROUNDS], ratios[WAY_PLAIN][ROUNDS];
  for (int how = WAY_PLAIN; how >= 0; how--) {
    testing("%s, way %d", work->name, how);
    const bool offered =
        how == WAY_C || how == WAY_PLAIN || (how == WAY_CUSHIM) == work->through_module;
    if (!offered || !work->run(work->data, how, 0)) continue;
    work->verify(work->data, how);
    const double once = seconds_each(work, how, 1);
    if (once > long_seconds) rounds = FEW_ROUNDS;
    repeats[how] = (int64_t)ceil(round_seconds / once);
    if (repeats[how] > 1)
      repeats[how] = (int64_t)ceil(round_seconds / seconds_each(work, how, repeats[how]));
  }
  /* The ways take turns, so that a drift in the machine's speed meets them all. */
  for (int round = 0; round < rounds; round++) {
    for (int turn = 0; turn < WAYS; turn++) {
      const way how = (round + turn) % WAYS;
      seconds[how][round] = repeats[how] ? seconds_each(work, how, repeats[how]) : NAN;
    }
    for (way how = 0; how < WAY_PLAIN; how++)
      ratios[how][round] = seconds[WAY_PLAIN][round] / seconds[how][round];
  }

  CHECK(row_count < MOST_ROWS);
  row *result = &rows[row_count++];
  *result = (row){.target = work->target,
                  .plain_seconds = median(seconds[WAY_PLAIN], rounds),
                  .worst = INFINITY,
                  .unit = work->unit};
  memcpy(result->name, work->name, sizeof result->name);
  for (way how = 0; how < WAY_PLAIN; how++) {
    result->ratios[how] = median(ratios[how], rounds);
    result->worst = fmin(result->worst, result->ratios[how]);
  }
  result->rate = work->amount * result->worst / result->plain_seconds;
  result->plain_seconds /= work->steps ? (double)work->steps : 1;
  print_row(stderr, result);
}

static int worst_first(const void *left, const void *right) {
  const row *a = left, *b = right;
  return rising(&a->worst, &b->worst);
}

int main(int argc, char **argv) {
  if (!backend_is("cuda")) {
    fputs("The benchmark compares cushim with plain cuBLAS, so it needs a GPU.\n", stderr);
    return EXIT_FAILURE;
  }
  struct cudaDeviceProp device;
  OK(regcomp(&selection, argc > 1 ? argv[1] : "", REG_EXTENDED | REG_NOSUB));
  OK(cudaGetDeviceProperties(&device, 0));
  OK(cublasCreate(&plain_handle));
  OK(cushim_create(&handle));
  size_generator[2] = argc > 2 ? strtol(argv[2], NULL, 10) : time(NULL);
  const unsigned seed = size_generator[2];

  compare_handles();
  compare_dot_accumulate();
  compare_groups();
  compare_recurrences();
  compare_fused();
  compare_module_calls();
  compare_pipeline();
  compare_transfers();
  compare_threads();
  compare_among_allocations();
  compare_routines();
  compare_grouped();
  compare_array_statements();

  qsort(rows, row_count, sizeof *rows, worst_first);
  printf("%s, seed %u. Each ratio is plain cuBLAS's time over cushim's, the worst first.\n\n",
         device.name, seed);
  printf("%-52s %11s %9s %9s %9s %9s %7s\n", "Work", "plain (us)", "C", "cublas_v2", "cublas",
         "cushim", "target");
  for (int i = 0; i < row_count; i++) print_row(stdout, &rows[i]);
}
