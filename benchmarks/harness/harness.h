/* Times ways of doing one piece of work against plain cuBLAS, in one run. */
#ifndef CUSHIM_BENCHMARKS_HARNESS_H
#define CUSHIM_BENCHMARKS_HARNESS_H

#include "check.h"

#include <cublas_v2.h>

/* The first three are the forms of table.h. */
typedef enum way { WAY_C, WAY_CUBLAS_V2, WAY_CUBLAS, WAY_CUSHIM, WAY_PLAIN, WAYS } way;

typedef struct comparison {
  char name[80];
  double target;
  void *data;
  /* Does the work `repeats` times. False if there is no such way. */
  bool (*run)(void *data, way how, int64_t repeats);
  /* Runs once from known inputs, and checks the result. Plain cuBLAS goes first. */
  void (*verify)(void *data, way how);
  bool through_module; /* Fortran's way is module cushim, and not the two cuBLAS modules */
  int64_t steps;       /* if one run has several, the time of one is shown */
  double amount;       /* of the work, for a rate in `unit` */
  const char *unit;
} comparison;

extern cublasHandle_t plain_handle;
extern cushim_handle handle;

/* Whether the command line asks for work of this name. */
bool wanted(const char *name);
void compare(const comparison *work);
/* Roughly, for choosing the best of several plain methods. */
double seconds_of(const comparison *work, way how);
/* Waits for the device, then spends a millisecond that is not timed. */
void rest(void);
/* A size that differs from run to run, evenly spread over the powers of two. */
int64_t drawn(int64_t lowest, int64_t highest);

void compare_routines(void);
void compare_grouped(void);
void compare_handles(void);
void compare_transfers(void);
void compare_threads(void);
void compare_among_allocations(void);
void compare_dot_accumulate(void);
void compare_pipeline(void);
void compare_fused(void);
void compare_groups(void);
void compare_recurrences(void);
void compare_module_calls(void);
void compare_array_statements(void);

#endif
