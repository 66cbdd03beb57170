#include "cuda/formula/compiler.h"

#include "base/trace.h"
#include "cuda/formula/source.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* These are as in nvrtc.h, which a toolkit need not have. Each returns 0 for success. */
static struct {
  int (*create)(void **program, const char *source, const char *name, int headers,
                const char *const *texts, const char *const *names);
  int (*compile)(void *program, int count, const char *const *options);
  int (*log_size)(void *program, size_t *bytes), (*code_size)(void *program, size_t *bytes);
  int (*log)(void *program, char *to), (*code)(void *program, char *to);
  int (*destroy)(void **program);
} nvrtc;

static bool open_nvrtc(void) {
  static bool was_tried;
  if (was_tried) return nvrtc.create;
  was_tried = true;
  char name[32];
  snprintf(name, sizeof name, "libnvrtc.so.%d", CUDART_VERSION / 1000);
  void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    TRACE_NOTE("formulas are interpreted: %s", dlerror());
    return false;
  }
  nvrtc.create = dlsym(library, "nvrtcCreateProgram");
  nvrtc.compile = dlsym(library, "nvrtcCompileProgram");
  nvrtc.log_size = dlsym(library, "nvrtcGetProgramLogSize");
  nvrtc.log = dlsym(library, "nvrtcGetProgramLog");
  nvrtc.code_size = dlsym(library, "nvrtcGetCUBINSize");
  nvrtc.code = dlsym(library, "nvrtcGetCUBIN");
  nvrtc.destroy = dlsym(library, "nvrtcDestroyProgram");
  return true;
}

/* NVRTC has no C library, and its mathematics needs no header. */
static const embedded_header standard_headers[] = {
    {"stdbool.h", ""},
    {"math.h", ""},
    {"string.h", ""},
    {"stdint.h", "typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef "
                 "long long int64_t;"
                 "typedef unsigned char uint8_t; typedef unsigned short uint16_t; "
                 "typedef unsigned uint32_t; typedef unsigned long long uint64_t;"}};
enum { STANDARD_HEADERS = sizeof standard_headers / sizeof *standard_headers };

static char *fetch(void *program, int (*size_of)(void *, size_t *), int (*copy)(void *, char *)) {
  size_t bytes = 0;
  char *fetched = size_of(program, &bytes) == 0 && bytes > 0 ? malloc(bytes) : NULL;
  if (fetched) copy(program, fetched);
  return fetched;
}

void *compile_kernel(const char *source, int compute_capability) {
  if (!open_nvrtc()) return NULL;
  const int count = STANDARD_HEADERS + embedded_header_count;
  const char *texts[count], *names[count];
  for (int i = 0; i < count; i++) {
    const embedded_header *header =
        i < STANDARD_HEADERS ? &standard_headers[i] : &embedded_headers[i - STANDARD_HEADERS];
    texts[i] = header->text;
    names[i] = header->name;
  }
  char architecture[32];
  snprintf(architecture, sizeof architecture, "-arch=sm_%d", compute_capability);
  const char *const options[] = {architecture, "-std=c++17", "-default-device", "-w"};
  void *program = NULL;
  if (nvrtc.create(&program, source, "formula.cu", count, texts, names) != 0) return NULL;
  const bool compiled = nvrtc.compile(program, sizeof options / sizeof *options, options) == 0;
  char *code = compiled ? fetch(program, nvrtc.code_size, nvrtc.code) : NULL;
  char *log = compiled ? NULL : fetch(program, nvrtc.log_size, nvrtc.log);
  if (log) TRACE_NOTE("the formula is interpreted: %s", log);
  free(log);
  nvrtc.destroy(&program);
  return code;
}
