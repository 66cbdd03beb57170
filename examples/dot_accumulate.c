/* Uploads vectors on three streams, keeps their dot products on the device, and sums them.
 * Streams A and B read what stream C uploads, and the program makes no event or synchronisation.
 *
 *     dot_accumulate_c [n [passes [async|blocking]]]
 */
#include <cushim.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* cushim has printed the cause already. */
static void check(cushim_status status) {
  if (status != CUSHIM_SUCCESS) exit(EXIT_FAILURE);
}

static double *device_doubles(int64_t count) {
  double *memory = NULL;
  check(cushim_malloc((void **)&memory, count * (int64_t)sizeof *memory));
  return memory;
}

static void upload(bool blocking, int64_t n, const double *host, double *device,
                   cushim_stream stream) {
  check(blocking ? cushim_set_vector(n, sizeof *host, host, 1, device, 1)
                 : cushim_set_vector_async(n, sizeof *host, host, 1, device, 1, stream));
}

static double microseconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int main(int argc, char **argv) {
  const int64_t n = argc > 1 ? strtoll(argv[1], NULL, 10) : 1000;
  const int64_t passes = argc > 2 ? strtoll(argv[2], NULL, 10) : 1000;
  const bool blocking = argc > 3 && strcmp(argv[3], "blocking") == 0;
  double *host = n > 0 && passes > 0 ? calloc(n, 4 * sizeof *host) : NULL;
  if (!host) {
    fputs("n and passes must be positive integers, and the vectors must fit in memory\n", stderr);
    return EXIT_FAILURE;
  }
  double *a = host, *b = a + n, *c = b + n, *ones = c + n;

  cushim_handle handle;
  cushim_stream stream_a, stream_b, stream_c;
  check(cushim_create(&handle));
  check(cushim_stream_create(&stream_a));
  check(cushim_stream_create(&stream_b));
  check(cushim_stream_create(&stream_c));
  double *d_a = device_doubles(n), *d_b = device_doubles(n), *d_c = device_doubles(n);
  double *d_ones = device_doubles(n), *d_ac = device_doubles(passes),
         *d_bc = device_doubles(passes);

  double cpu_total = 0, sum_ac, sum_bc;
  const double start = microseconds();
  for (int64_t pass = 0; pass < passes; pass++) {
    double pass_total = 0;
    for (int64_t i = 0; i < n; i++) {
      a[i] = drand48();
      b[i] = drand48();
      c[i] = drand48();
      ones[i] = 1;
      pass_total += a[i] * c[i] + b[i] * c[i];
    }
    cpu_total += pass_total;
    upload(blocking, n, a, d_a, stream_a);
    upload(blocking, n, b, d_b, stream_b);
    upload(blocking, n, c, d_c, stream_c);
    upload(blocking, n, ones, d_ones, stream_c);
    check(cushim_set_stream(handle, stream_a));
    check(cushim_ddot(handle, n, d_a, 1, d_c, 1, &d_ac[pass]));
    check(cushim_set_stream(handle, stream_b));
    check(cushim_ddot(handle, n, d_b, 1, d_c, 1, &d_bc[pass]));
  }
  check(cushim_set_stream(handle, stream_a));
  check(cushim_ddot(handle, passes, d_ac, 1, d_ones, 0, &sum_ac));
  check(cushim_ddot(handle, passes, d_bc, 1, d_ones, 0, &sum_bc));
  const double gpu_total = sum_ac + sum_bc, elapsed = microseconds() - start;

  printf("back end:  %s\nCPU total: %.15E\nGPU total: %.15E\n", cushim_backend_name(), cpu_total,
         gpu_total);
  printf("time:      %.0f us, host work included\n", elapsed);
  free(host);
  return fabs(gpu_total - cpu_total) <= 1e-11 * cpu_total ? EXIT_SUCCESS : EXIT_FAILURE;
}
