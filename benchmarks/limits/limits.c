/* Times large calls in plain cuBLAS and in cushim, beside the least time that the device allows.
 * Usage: limits [regular expression that selects rows by group and name [seed of the sizes]]
 *        limits ROUTINE SHAPE [ROUTINE SHAPE]...     where each routine starts with "cublas" */
#include "sample.h"
#include "shapes.h"
#include "work.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 3, MOST_ROWS = 2048, PLAIN = FORM_V2 + 1 };
static const double round_seconds = 0.001, slow_seconds = 0.004;

typedef struct row {
  char name[160];
  double seconds[PLAIN + 1], limit, target;
  bool is_sequential, is_right;
} row;

static row rows[MOST_ROWS];
static int row_count;
static regex_t selection;
static double bytes_per_second, flops_per_second[TYPE_C8 + 1];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_each(const large_sample *call, int way, int64_t repeats) {
  OK(cudaDeviceSynchronize());
  const double start = now();
  if (way == PLAIN)
    large_run_plain(call, repeats);
  else
    large_run(call, way, repeats);
  OK(cudaDeviceSynchronize());
  return (now() - start) / (double)repeats;
}

/* The best of a few rounds, in which the ways take turns. Each must have run once already. */
static void time_ways(const large_sample *call, int first, int last, double *seconds) {
  for (int way = first; way <= last; way++) seconds[way] = seconds_each(call, way, 1);
  for (int round = 0; round < ROUNDS; round++)
    for (int way = first; way <= last; way++)
      if (seconds[way] < slow_seconds || (round == 0 && seconds[way] < 1.5 * seconds[first]))
        seconds[way] = fmin(seconds[way],
                            seconds_each(call, way, (int64_t)ceil(round_seconds / seconds[way])));
}

static double rate_of(const char *routine, const char *shape,
                      double (*amount)(const large_sample *)) {
  large_sample call;
  double seconds[PLAIN + 1];
  large_sample_make(&call, find_routine(routine), shape);
  large_run_plain(&call, 3);
  time_ways(&call, PLAIN, PLAIN, seconds);
  return amount(&call) / seconds[PLAIN];
}

/* Both are those of plain cuBLAS at its best shapes. */
static void measure_device(void) {
  static const char *const gemms[] = {
      [TYPE_R4] = "cublasSgemm", "cublasDgemm", "cublasCgemm", "cublasZgemm"};
  bytes_per_second = rate_of("cublasDgemv", "m=16384 n=16384 trans=1", bytes_of);
  printf("%.2f TB/s", bytes_per_second / 1e12);
  for (int type = TYPE_R4; type <= TYPE_C8; type++) {
    flops_per_second[type] =
        rate_of(gemms[type], "m=4096 n=4096 k=4096 transa=0 transb=0", flops_of);
    printf(", %s %.1f TFLOP/s", gemms[type] + strlen("cublas"), flops_per_second[type] / 1e12);
  }
}

static double slower_interface(const row *call) {
  return fmax(call->seconds[FORM_C], call->seconds[FORM_V2]);
}
static double over_limit(const row *call) { return slower_interface(call) / call->limit; }
static double speed_up(const row *call) { return call->seconds[PLAIN] / slower_interface(call); }

static void print_row(FILE *to, const row *call) {
  fprintf(to, "%10.1f %9.1f %9.1f %8.1f %7.2f%c %8.2fx  %s", 1e6 * call->seconds[PLAIN],
          1e6 * call->seconds[FORM_C], 1e6 * call->seconds[FORM_V2], 1e6 * call->limit,
          over_limit(call), call->is_sequential ? 's' : ' ', speed_up(call), call->name);
  if (call->target)
    fprintf(to, "  target %gx%s", call->target, speed_up(call) < call->target ? " missed" : "");
  fputs(call->is_right ? "\n" : "  WRONG\n", to);
}

static void time_call(const routine_entry *routine, const char *group, const char *shape,
                      double target) {
  large_sample call;
  row *result = &rows[row_count];
  snprintf(result->name, sizeof result->name, "%s: %s ", group, routine->name + strlen("cublas"));
  if (regexec(&selection, result->name, 0, NULL, 0) != 0) return;
  CHECK(++row_count < MOST_ROWS);
  large_sample_make(&call, routine, shape);
  snprintf(result->name, sizeof result->name, "%s: %s", group, call.name);
  result->limit =
      fmax(bytes_of(&call) / bytes_per_second, flops_of(&call) / flops_per_second[routine->type]);
  result->target = target;
  result->is_sequential = is_sequential(&call);
  result->is_right = true;
  /* At these sizes cuBLAS could take minutes. The other rows check the same routes. */
  const bool is_alone = strstr(group, "growth");
  result->seconds[PLAIN] = NAN;
  if (!is_alone) large_run_plain(&call, 1);
  large_accept(&call);
  for (form how = FORM_C; how <= FORM_V2; how++) {
    large_reset(&call);
    large_run(&call, how, 1);
    result->is_right &= is_alone || large_matches(&call, false);
  }
  time_ways(&call, FORM_C, is_alone ? FORM_V2 : PLAIN, result->seconds);
  print_row(stderr, result);
}

static int worst_first(const void *left, const void *right) {
  const row *a = left, *b = right;
  if (a->is_sequential != b->is_sequential) return a->is_sequential - b->is_sequential;
  return (over_limit(a) < over_limit(b)) - (over_limit(a) > over_limit(b));
}

static void summarize(int count) {
  int parallel = 0, near[2] = {0}, far[2] = {0}, behind = 0;
  for (const row *call = rows; call < rows + count; call++) {
    behind += speed_up(call) < 0.97;
    if (call->is_sequential) continue;
    parallel++;
    const double ratios[] = {call->seconds[PLAIN] / call->limit, over_limit(call)};
    for (int who = 0; who < 2; who++) {
      near[who] += ratios[who] <= 2;
      far[who] += ratios[who] > 5;
    }
  }
  printf("Of %d drawn calls, %d are not sequential solves (s). Within 2x of the limit: plain %d, "
         "cushim %d. Beyond 5x: plain %d, cushim %d. Below 0.97x of plain: %d.\n\n",
         count, parallel, near[0], near[1], far[0], far[1], behind);
}

int main(int argc, char **argv) {
  require_gpu();
  struct cudaDeviceProp device;
  const bool is_listed = argc > 2 && strncmp(argv[1], "cublas", strlen("cublas")) == 0;
  const unsigned seed = argc > 2 ? strtol(argv[2], NULL, 10) : time(NULL) % 100000;
  OK(regcomp(&selection, argc > 1 && !is_listed ? argv[1] : "", REG_EXTENDED | REG_NOSUB));
  OK(cudaGetDeviceProperties(&device, 0));
  large_samples_start(INT64_C(12) << 30);
  printf("%s, seed %u: ", device.name, seed);
  measure_device();
  puts(".");

  if (!is_listed) each_drawn_shape(time_call, seed);
  const int drawn_count = row_count;
  for (int i = 1; is_listed && i + 1 < argc; i += 2)
    time_call(find_routine(argv[i]), "listed", argv[i + 1], 0);
  random_seed(seed);
  if (!is_listed) each_known_cliff(time_call);
  if (!is_listed) each_growing_pair(time_call);

  qsort(rows, drawn_count, sizeof *rows, worst_first);
  summarize(drawn_count);
  printf("%10s %9s %9s %8s %8s %9s\n", "plain (us)", "C", "Fortran", "limit", "/ limit",
         "speed-up");
  int wrong = 0;
  for (int i = 0; i < row_count; i++) {
    print_row(stdout, &rows[i]);
    wrong += !rows[i].is_right;
  }
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
