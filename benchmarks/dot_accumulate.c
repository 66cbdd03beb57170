/* One pass of the main job: four uploads and two dots on three streams. */
#include "harness.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { A, B, C, ONES, VECTORS, RESULTS = 1000 };

/* fortran_side.f90 declares the same. */
typedef struct loop {
  int64_t n;
  cushim_handle handle;
  cushim_stream streams[3];
  double *host[VECTORS], *device[VECTORS], *results[2];
} loop;

void dot_accumulate_in_fortran(const loop *job, int64_t passes);

static cudaEvent_t events[3];

static int stream_of(int vector) { return vector == ONES ? C : vector; }

static void with_cushim(const loop *job, int64_t pass) {
  for (int v = 0; v < VECTORS; v++)
    OK(cushim_set_vector_async(job->n, 8, job->host[v], 1, job->device[v], 1,
                               job->streams[stream_of(v)]));
  for (int v = A; v <= B; v++) {
    OK(cushim_set_stream(job->handle, job->streams[v]));
    OK(cushim_ddot(job->handle, job->n, job->device[v], 1, job->device[C], 1,
                   job->results[v] + pass));
  }
}

/* With the fewest events that make it right. */
static void with_plain_cublas(const loop *job, int64_t pass) {
  for (int v = 0; v < VECTORS; v++) {
    for (int reader = A; v == C && reader <= B; reader++)
      OK(cudaStreamWaitEvent(job->streams[C], events[reader], 0));
    OK(cublasSetVectorAsync((int)job->n, 8, job->host[v], 1, job->device[v], 1,
                            job->streams[stream_of(v)]));
    if (v == C) OK(cudaEventRecord(events[C], job->streams[C]));
  }
  for (int v = A; v <= B; v++) {
    OK(cudaStreamWaitEvent(job->streams[v], events[C], 0));
    OK(cublasSetStream(plain_handle, job->streams[v]));
    OK(cublasDdot(plain_handle, (int)job->n, job->device[v], 1, job->device[C], 1,
                  job->results[v] + pass));
    OK(cudaEventRecord(events[v], job->streams[v]));
  }
}

static bool run(void *data, way how, int64_t passes) {
  if (how == WAY_CUBLAS) return false;
  if (how == WAY_CUBLAS_V2) dot_accumulate_in_fortran(data, passes);
  for (int64_t i = 0; i < passes && how != WAY_CUBLAS_V2; i++)
    (how == WAY_PLAIN ? with_plain_cublas : with_cushim)(data, i % RESULTS);
  return true;
}

static void verify(void *data, way how) {
  const loop *job = data;
  double expected[2] = {0, 0};
  for (int64_t i = 0; i < job->n; i++) {
    for (int v = 0; v < VECTORS; v++)
      job->host[v][i] = v == ONES ? 1 : (double)random_between(-99, 99);
    for (int v = A; v <= B; v++) expected[v] += job->host[v][i] * job->host[C][i];
  }
  run(data, how, 5);
  OK(cushim_device_synchronize());
  for (int v = A; v <= B; v++) CHECK(device_holds(job->results[v], 5, expected[v]));
}

static void time_loop(int64_t n, double target) {
  loop job = {.n = n};
  comparison row = {.target = target, .data = &job, .run = run, .verify = verify};
  snprintf(row.name, sizeof row.name, "dot-accumulate pass n=%ld", (long)n);
  if (!wanted(row.name)) return;
  OK(cushim_create(&job.handle));
  for (int s = 0; s < 3; s++) OK(cushim_stream_create(&job.streams[s]));
  for (int v = 0; v < VECTORS; v++) {
    job.host[v] = host_bytes(8 * n);
    job.device[v] = device_filled(n, 0);
  }
  for (int v = A; v <= B; v++) job.results[v] = device_filled(RESULTS, 0);
  OK(cublasSetPointerMode(plain_handle, CUBLAS_POINTER_MODE_DEVICE));
  compare(&row);
  OK(cublasSetStream(plain_handle, NULL));
  for (int v = 0; v < VECTORS; v++) {
    free(job.host[v]);
    OK(cushim_free(job.device[v]));
  }
  for (int v = A; v <= B; v++) OK(cushim_free(job.results[v]));
  for (int s = 0; s < 3; s++) OK(cushim_stream_destroy(job.streams[s]));
  OK(cushim_destroy(job.handle));
}

void compare_dot_accumulate(void) {
  for (int s = 0; s < 3; s++) OK(cudaEventCreateWithFlags(&events[s], cudaEventDisableTiming));
  time_loop(100, 0.9);
  time_loop(1000, 1.3);
  time_loop(7001, 0.9);
  time_loop(1000000, 3);
}
