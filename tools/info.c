/* cushim-info: what cushim finds on this machine, and whether it works there. */
#include "self_test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_cuda_version(const char *label, int version) {
  printf("%-10s %d.%d\n", label, version / 1000, version % 1000 / 10);
}

static bool print_versions(void) {
  int driver = 0, runtime = 0, blas = 0;
  cushim_handle handle;
  if (cushim_driver_get_version(&driver) || cushim_runtime_get_version(&runtime) ||
      cushim_thread_handle(&handle) || cushim_get_version(handle, &blas))
    return false;
  print_cuda_version("toolkit", runtime);
  print_cuda_version("driver", driver);
  printf("%-10s %d.%d.%d\n", "cuBLAS", blas / 10000, blas / 100 % 100, blas % 100);
  return true;
}

static bool print_device(int device) {
  cushim_device_prop prop;
  if (cushim_get_device_properties(&prop, device)) return false;
  printf("device %-3d %s, %.1f GiB", device, prop.name, (double)prop.total_global_mem / (1 << 30));
  if (prop.major) printf(", compute capability %d.%d", prop.major, prop.minor);
  puts("");
  return true;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    const bool asked = strcmp(argv[1], "--help") == 0;
    fputs("usage: cushim-info\nPrints cushim's version, back end and devices, and tests them for a "
          "second.\n",
          asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : 2;
  }
  int devices = 0;
  setvbuf(stdout, NULL, _IOLBF, 0);
  printf("%-10s %s\n", "cushim", cushim_version());
  const char *backend = cushim_backend_name();
  printf("%-10s %s: %s\n", "back end", backend, cushim_backend_reason());
  bool works = strcmp(backend, "none") != 0 && !cushim_get_device_count(&devices);
  if (works && strcmp(backend, "cuda") == 0) works = print_versions();
  for (int device = 0; works && device < devices; device++) works = print_device(device);
  long rounds = 0;
  for (int device = 0; works && device < devices; device++)
    works = self_test(device, 1.0 / devices, &rounds);
  printf("%-10s %s after %ld rounds\n", "self-test", works ? "passed" : "FAILED", rounds);
  return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
