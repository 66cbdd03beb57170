/* Times ways of doing one piece of work against plain cuBLAS, in one run. */
#ifndef CUSHIM_BENCHMARKS_HARNESS_H
#define CUSHIM_BENCHMARKS_HARNESS_H

#include "check.h"

#include <cublas_v2.h>

/* The first three are the forms of table.h. */
typedef enum way { WAY_C, WAY_CUBLAS_V2, WAY_CUBLAS, WAY_PLAIN, WAYS } way;

typedef struct comparison {
  char name[80];
  double target;
  void *data;
  /* Does the work `repeats` times. False if there is no such way. */
  bool (*run)(void *data, way how, int64_t repeats);
  /* Runs once from known inputs, and checks the result. Plain cuBLAS goes first. */
  void (*verify)(void *data, way how);
} comparison;

extern cublasHandle_t plain_handle;
extern cushim_handle handle;

/* Whether the command line asks for work of this name. */
bool wanted(const char *name);
void compare(const comparison *work);

void compare_routines(void);
void compare_grouped(void);
void compare_handles(void);
void compare_transfers(void);
void compare_threads(void);
void compare_among_allocations(void);
void compare_dot_accumulate(void);
void compare_pipeline(void);

#endif
