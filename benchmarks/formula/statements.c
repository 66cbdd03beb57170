/* Array statements, beside a hand-written kernel for each. */
#include "statements.h"

#include "arrays.h"
#include "plain_kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* `bytes` are those that each point must move. */
static const struct {
  const char *name;
  int rank, bytes;
  double target;
} statements[] = {{"(1 + x)*exp(x)", 1, 16, 0.95},
                  {"sum((x - y)**2)", 1, 16, 0.95},
                  {"7-point stencil", 3, 16, 0.85},
                  {"stencil by cshift", 2, 16, 0.85},
                  {"a*spread(v)", 2, 16, 0.85},
                  {"a + transpose(b)", 2, 24, 0.85},
                  {"sum(dim=1)", 3, 8, 0.85},
                  {"sum(dim=2)", 3, 8, 0.85},
                  {"sum(dim=3)", 3, 8, 0.85},
                  {"psi*exp(i*...)", 1, 40, 0.85},
                  {"mixed types", 1, 20, 0.85},
                  {"single precision", 1, 12, 0.85},
                  {"polynomial", 1, 16, 0.85},
                  {"maxval(abs(x))", 1, 8, 0.85},
                  {"norm2", 1, 8, 0.85},
                  {"small update", 1, 32, 0.9},
                  {"small update in a group", 1, 32, 2},
                  {"small sum to the host", 1, 8, 0.9}};

static cushim_formula vector(const array_job *job, const double *x) {
  return cushim_formula_array(x, CUSHIM_R_64F, 1, &job->l, NULL);
}
static cushim_formula constant(double value) {
  return cushim_formula_constant(value, 0, CUSHIM_R_64F);
}

static void statement_in_c(const array_job *job) {
  const cushim_formula x = vector(job, job->x), y = vector(job, job->y), z = vector(job, job->out);
  OK(cushim_formula_store(
      handle, z,
      job->which == EXPONENTIAL
          ? cushim_formula_multiply(cushim_formula_add(constant(1), x), cushim_formula_exp(x))
          : cushim_formula_add(cushim_formula_multiply(constant(2), x),
                               cushim_formula_divide(cushim_formula_multiply(y, z), constant(4)))));
}

static bool run(void *data, way how, int64_t repeats) {
  array_job *job = data;
  if (how == WAY_CUSHIM) array_statement_in_fortran(job, repeats);
  for (int64_t i = 0; i < repeats && how == WAY_PLAIN; i++) array_statement_by_hand(job);
  if (how != WAY_C) return true;
  if (job->which != EXPONENTIAL && job->which != UPDATE && job->which != UPDATE_IN_GROUP)
    return false;
  if (job->which == UPDATE_IN_GROUP) OK(cushim_group_begin());
  for (int64_t i = 0; i < repeats; i++) statement_in_c(job);
  if (job->which == UPDATE_IN_GROUP) OK(cushim_group_end());
  return true;
}

static double seconds_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int64_t outputs_of(const array_job *job) {
  switch (job->which) {
  case SQUARED_DISTANCE:
  case LARGEST_SIZE:
  case NORM:
  case SUM_ON_HOST: return 1;
  case SUM_ALONG_1: return job->m * job->n;
  case SUM_ALONG_2: return job->l * job->n;
  case SUM_ALONG_3: return job->l * job->m;
  default: return job->l * job->m * job->n;
  }
}

static void verify(void *data, way how) {
  array_job *job = data;
  const element_type type = job->which == SINGLE_PRECISION ? TYPE_R4 : TYPE_R8;
  const int64_t l = job->l, m = job->m, n = job->n;
  const int64_t outputs = outputs_of(job);
  fill_with_pattern(type, job->x, l * m * n, 1);
  fill_with_pattern(job->which == MIXED_TYPES ? TYPE_R4 : type, job->y, l * m * n, 2);
  fill_with_pattern(type, job->out, 2 * l * m * n, 3);
  OK(cushim_device_synchronize());
  const double start = seconds_now();
  run(job, how, job->which == UPDATE_IN_GROUP ? 500 : 1);
  if (how == WAY_CUSHIM)
    fprintf(stderr, "%s: the first use takes %.2f ms\n", statements[job->which].name,
            1e3 * (seconds_now() - start));
  /* The end of a large array stands for all of it. */
  const int64_t checked = smaller(outputs, 1 << 20);
  check_against_plain(how, type,
                      job->which == SUM_ON_HOST
                          ? (char *)&job->on_host
                          : (char *)job->out + (outputs - checked) * type_bytes(type),
                      checked, &job->reference);
}

static void time_statement(array_statement which, int64_t l, int64_t m, int64_t n) {
  array_job job = {which, l, m, n};
  comparison row = {.target = statements[which].target,
                    .data = &job,
                    .run = run,
                    .verify = verify,
                    .through_module = true,
                    .amount = 1e-12 * (double)(statements[which].bytes * l * m * n),
                    .unit = "TB/s"};
  snprintf(row.name, sizeof row.name, "arrays: %s %ldx%ldx%ld", statements[which].name, (long)l,
           (long)m, (long)n);
  if (!wanted(row.name)) return;
  double **arrays[] = {&job.x, &job.y, &job.out, &job.partials};
  for (int i = 0; i < COUNT(arrays); i++) *arrays[i] = pattern_array(TYPE_C8, l * m * n);
  compare(&row);
  for (int i = 0; i < COUNT(arrays); i++) OK(cushim_free(*arrays[i]));
  free(job.reference);
}

void compare_array_statements(void) {
  for (array_statement which = UPDATE; which < ARRAY_STATEMENTS; which++) {
    time_statement(which, 4096, 1, 1);
    time_statement(which, drawn(100, 1000), 1, 1);
    time_statement(which, drawn(20000, 130000), 1, 1);
  }
  for (array_statement which = 0; which < UPDATE; which++) {
    for (int is_huge = 0; is_huge < 2; is_huge++) {
      const int rank = statements[which].rank;
      const int64_t lowest = (int64_t[]){1 << 20, 1000, 100}[rank - 1],
                    scale = is_huge ? (int64_t[]){16, 4, 3}[rank - 1] : 1;
      int64_t extents[3] = {1, 1, 1};
      for (int axis = 0; axis < rank; axis++) extents[axis] = scale * drawn(lowest, 2 * lowest);
      time_statement(which, is_huge && which <= SQUARED_DISTANCE ? 1 << 26 : extents[0], extents[1],
                     extents[2]);
    }
  }
}
