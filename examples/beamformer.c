/* The beamformer of beamformer.f90. Arrays are in column order, so C's subscripts run backwards. */
#include <complex.h>
#include <cushim.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SNAPSHOTS = 256, SENSORS = 16, DIRECTIONS = 180, BLOCKS = 32, SOURCE = 63 };

static double complex samples[SENSORS][SNAPSHOTS], weights[BLOCKS][DIRECTIONS][SENSORS];
static double power[DIRECTIONS][SNAPSHOTS];

/* cushim has printed the cause already. */
static void check(cushim_status status) {
  if (status != CUSHIM_SUCCESS) exit(EXIT_FAILURE);
}

static void *on_device(const void *host, int64_t bytes) {
  void *device = NULL;
  check(cushim_malloc(&device, bytes));
  check(cushim_memcpy(device, host, bytes, CUSHIM_MEMCPY_HOST_TO_DEVICE));
  return device;
}

static double complex turn(double half_turns) { return cexp(I * M_PI * half_turns); }
static double complex steering(int degrees, int sensor) {
  return turn(sensor * cos(M_PI * degrees / 180));
}

static double power_on_host(int direction, int snapshot) {
  double sum = 0;
  for (int i = 0; i < BLOCKS; i++) {
    double complex beam = 0;
    for (int k = 0; k < SENSORS; k++) beam += samples[k][snapshot] * weights[i][direction][k];
    sum += creal(beam * conj(beam));
  }
  return sum;
}

int main(void) {
  for (int t = 0; t < SNAPSHOTS; t++) {
    const double complex signal = turn(2 * drand48());
    for (int k = 0; k < SENSORS; k++)
      samples[k][t] = signal * steering(SOURCE, k) + 0.3 * turn(2 * drand48());
  }
  for (int i = 0; i < BLOCKS; i++) {
    for (int k = 0; k < SENSORS; k++) {
      const double taper = 1 + drand48();
      for (int j = 0; j < DIRECTIONS; j++) weights[i][j][k] = taper * conj(steering(j, k));
    }
  }

  cushim_handle handle;
  check(cushim_create(&handle));
  double complex *a = on_device(samples, sizeof samples), *b = on_device(weights, sizeof weights);
  double *c = on_device(power, sizeof power);
  check(cushim_zgemm_abs2(handle, CUSHIM_OP_N, CUSHIM_OP_N, SNAPSHOTS, DIRECTIONS, SENSORS, a,
                          SNAPSHOTS, 0, b, SENSORS, SENSORS * DIRECTIONS, c, SNAPSHOTS, BLOCKS));
  check(cushim_memcpy(power, c, sizeof power, CUSHIM_MEMCPY_DEVICE_TO_HOST));

  double totals[DIRECTIONS] = {0};
  int found = 0, wrong = 0;
  for (int j = 0; j < DIRECTIONS; j++) {
    for (int t = 0; t < SNAPSHOTS; t++) {
      totals[j] += power[j][t];
      wrong += !(fabs(power[j][t] / power_on_host(j, t) - 1) < 1e-10);
    }
    if (totals[j] > totals[found]) found = j;
  }
  printf("the source is at %d degrees; %d powers differ from the CPU's\n", found, wrong);
  return found == SOURCE && wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
