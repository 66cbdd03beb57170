#include "cuda/formula/engine.h"

#include "base/error.h"
#include "cuda/formula/compiler.h"
#include "cuda/formula/source.h"
#include "cuda/graph.h"
#include "cuda/status.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

/* Below this the interpreter takes about as long as a launch, and compiling takes 10,000 of them.
 */
enum { FEWEST_COMPILED_POINTS = 1 << 17 };

/* The kernels last as long as the process, since a graph may hold one. A program has only as many
 * as it has statements. */
typedef struct compiled_kernel {
  int compute_capability;
  cudaKernel_t kernel; /* NULL if it could not be compiled */
  formula_plan form;   /* its words follow */
} compiled_kernel;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *kernels; /* a tree of tsearch's */

static int compare_kernels(const void *left, const void *right) {
  const compiled_kernel *a = left, *b = right;
  if (a->compute_capability != b->compute_capability)
    return a->compute_capability - b->compute_capability;
  if (a->form.word_count != b->form.word_count) return a->form.word_count - b->form.word_count;
  return memcmp(&a->form, &b->form, plan_bytes(&a->form));
}

/* A library is loaded into each context that launches its kernel. */
static cushim_status compile(compiled_kernel *made) {
  char *source = kernel_source(&made->form);
  REQUIRE_MEMORY(source);
  void *code = compile_kernel(source, made->compute_capability);
  free(source);
  if (!code) return CUSHIM_SUCCESS;
  cudaLibrary_t library = NULL;
  const cudaError_t error =
      DESPITE_CAPTURE(cudaLibraryLoadData(&library, code, NULL, NULL, 0, NULL, NULL, 0));
  free(code);
  TRY_CUDA(error);
  TRACE_NOTE("compiled a formula of %d steps", made->form.step_count);
  return cuda_status(DESPITE_CAPTURE(cudaLibraryGetKernel(&made->kernel, library, "formula")));
}

/* The caller holds the lock. */
static cushim_status find_or_compile(const compiled_kernel *wanted, int64_t bytes,
                                     cudaKernel_t *kernel) {
  compiled_kernel **found = (compiled_kernel **)tfind(wanted, &kernels, compare_kernels);
  if (!found) {
    compiled_kernel *kept = malloc(bytes);
    REQUIRE_MEMORY(kept);
    memcpy(kept, wanted, bytes);
    const cushim_status status = compile(kept);
    if (status == CUSHIM_SUCCESS)
      found = (compiled_kernel **)tsearch(kept, &kernels, compare_kernels);
    if (!found) free(kept);
    TRY(status);
    REQUIRE_MEMORY(found);
  }
  *kernel = (*found)->kernel;
  return CUSHIM_SUCCESS;
}

static int64_t compiled_blocks(const formula_plan *plan) {
  if (!plan->suits_tiles) return plan_blocks(plan, points_at_once(plan));
  const int64_t *extents = words_of(plan), columns = (int64_t)points_at_once(plan) * TILE_COLUMNS;
  return (extents[0] + TILE_ROWS - 1) / TILE_ROWS * ((extents[1] + columns - 1) / columns) *
         (plan->outputs / extents[0] / extents[1]);
}

static int64_t fewest_compiled_points = FEWEST_COMPILED_POINTS;

static void read_environment(void) {
  const char *given = getenv("CUSHIM_COMPILE_FROM");
  if (given && *given) fewest_compiled_points = strtoll(given, NULL, 10);
}

cushim_status cuda_run_formula(const blas_target *target, const formula_plan *plan) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_environment);
  if (plan->outputs * plan->length < fewest_compiled_points ||
      plan_bytes(plan) > MOST_CARRIED_BYTES)
    return interpret_formula(target, plan);
  union {
    compiled_kernel kernel;
    char room[sizeof(compiled_kernel) + MOST_CARRIED_BYTES];
  } wanted = {{target->context->compute_capability}};
  const int64_t bytes =
      (int64_t)offsetof(compiled_kernel, form) + plan_form(&wanted.kernel.form, plan);
  cudaKernel_t kernel = NULL;
  pthread_mutex_lock(&lock);
  const cushim_status status = find_or_compile(&wanted.kernel, bytes, &kernel);
  pthread_mutex_unlock(&lock);
  TRY(status);
  if (!kernel) return interpret_formula(target, plan);
  return cuda_status(cudaLaunchKernel(kernel, (dim3){compiled_blocks(plan), 1, 1},
                                      (dim3){PLAN_THREADS, 1, 1}, (void *[]){(void *)plan}, 0,
                                      target->stream));
}
