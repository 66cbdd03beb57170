/* What the tests know of cushim's routes. */
#ifndef CUSHIM_TESTS_ROUTES_H
#define CUSHIM_TESTS_ROUTES_H

#include "check.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

/* Skips the test on a GPU that has no routes. It must come before any other call. */
static inline void require_routes(void) {
  setenv("CUSHIM_ROUTE", "", 1);
  require_gpu();
  struct cudaDeviceProp device;
  OK(cudaGetDeviceProperties(&device, 0));
  if (device.major != 9 || device.minor != 0) exit(77);
}

static inline void force_route(const char *name) { setenv("CUSHIM_ROUTE", name, 1); }

#endif
