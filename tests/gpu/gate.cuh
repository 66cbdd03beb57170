// Holds a stream up until the host lets it go, so that tests of order and overlap need no timing.
#pragma once

#include "check.h"

#include <cuda_runtime.h>

static __global__ void wait_at_gate(volatile int *state) {
  const long long patience = 10LL * 2000000000;
  for (const long long start = clock64(); !state[0];)
    if (clock64() - start > patience) state[1] = state[0] = 1;
}

class gate {
public:
  gate() { OK(cudaMallocHost(&state, 2 * sizeof *state)); }

  void close(cudaStream_t stream) {
    state[0] = state[1] = 0;
    wait_at_gate<<<1, 1, 0, stream>>>(state);
    OK(cudaGetLastError());
  }

  // Fails if the gate gave up first: then the host, or work that it awaited, was stuck behind it.
  void open() {
    volatile int *shared = state;
    CHECK(!shared[1]);
    shared[0] = 1;
  }

private:
  int *state;
};
