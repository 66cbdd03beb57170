/* The one place that decides how a call runs: the first route that fits and pays, or else cuBLAS.
 */
#include "cuda/routes/choice.h"

#include "cuda/memory.h"
#include "cuda/routes/thresholds.h"
#include "cuda/vendor_handle.h"

#include <pthread.h>
#include <string.h>

static const struct candidate {
  const route *route;
  bool (*pays)(const matrix_product *job);
} candidates[] = {{&update_route, update_pays},
                  {&band_route, band_pays},
                  {&band_solve_route, band_solve_pays},
                  {&substitution_route, substitution_pays},
                  {&strip_solve_route, strip_solve_pays},
                  {&triangle_route, triangle_pays},
                  {&deep_route, deep_pays},
                  {&staged_route, staged_pays},
                  {&tile_route, tile_pays},
                  {&full_gemm_route, full_gemm_pays},
                  {&expansion_route, expansion_pays},
                  {&halving_route, halving_pays}};

#define EACH_CANDIDATE(next)                                                                       \
  for (const struct candidate *(next) = candidates;                                                \
       (next) < candidates + sizeof candidates / sizeof *candidates; (next)++)

static const struct {
  const char *name;
  cushim_status (*run)(const blas_target *target, const factorization *job, bool *done);
  bool (*pays)(const factorization *job);
} factorizers[] = {{"register_lu", register_lu, register_lu_pays},
                   {"staged_lu", staged_lu, staged_lu_pays},
                   {"staged_qr", staged_qr, staged_qr_pays}};

static bool may_be_forced;
static void look_for_forced_route(void) { may_be_forced = getenv("CUSHIM_ROUTE"); }

/* A program that starts with CUSHIM_ROUTE set may change it between calls. Others never pay for it.
 */
static const char *forced_route(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, look_for_forced_route);
  const char *name = may_be_forced ? getenv("CUSHIM_ROUTE") : NULL;
  return name ? name : "";
}

/* The routes were measured on this kind of GPU, and are built for no other. */
static bool has_routes(const blas_target *target) {
  return target->context->compute_capability == 90 && vendor_handle_has_default_math(target);
}

static matrix_product in_normal_form(const matrix_product *given) {
  const product_term *term = given->terms;
  const bool right_is_structured =
      term->right.data && !is_general(&term->right) && !is_diagonal(&term->right);
  const bool lies_across = is_general(&term->left) && is_general(&given->out) && given->cols > 1 &&
                           !runs_down_columns(&given->out);
  matrix_product job = right_is_structured || lies_across ? transposed_product(given) : *given;
  for (int i = 0; i < job.term_count && !type_is_complex(job.type); i++)
    job.terms[i].left.conjugated = job.terms[i].right.conjugated = false;
  return job;
}

/* A route whose scratch cannot be had leaves `done` false, so that a full device still runs the
 * call. */
static cushim_status try_route(const route *tried, const blas_target *target,
                               const matrix_product *job, bool *done) {
  if (*done || !tried->fits(job)) return CUSHIM_SUCCESS;
  const int64_t bytes = tried->scratch_bytes ? tried->scratch_bytes(target, job) : 0;
  void *scratch = NULL;
  if (bytes > 0 && cuda_allocate_temporary(target, bytes, &scratch) != CUSHIM_SUCCESS) {
    call_forget_failure();
    return CUSHIM_SUCCESS;
  }
  *done = true;
  TRACE_NOTE("route: %s, for %" PRId64 " by %" PRId64 " by %" PRId64, tried->name, job->rows,
             job->cols, job->inner);
  const cushim_status status = tried->run(target, job, scratch);
  if (scratch) cuda_free_temporary(target->stream, scratch);
  return status;
}

static cushim_status try_best_route(const blas_target *target, const matrix_product *job,
                                    bool *done) {
  EACH_CANDIDATE(next) if (next->pays(job)) TRY(try_route(next->route, target, job, done));
  return CUSHIM_SUCCESS;
}

cushim_status run_part(const blas_target *target, matrix_product part) {
  bool done = false;
  part = in_normal_form(&part);
  TRY(try_best_route(target, &part, &done));
  if (!done) TRY(run_as_gemm(target, &part, &done));
  EACH_CANDIDATE(next) TRY(try_route(next->route, target, &part, &done));
  REQUIRE_OR(CUSHIM_OUT_OF_MEMORY, done,
             "the device has no memory left for this call's scratch; free 64 MB");
  return CUSHIM_SUCCESS;
}

static bool has_ordinary_sizes(const matrix_product *job) {
  const int64_t most =
      job->terms->left.is_band || is_general(&job->terms->left) ? INT32_MAX / 2 : ANY_DISTANCE;
  return larger(larger(job->rows, job->cols), larger(job->inner, job->count)) < most;
}

cushim_status route_product(const blas_target *target, const matrix_product *product, bool *done) {
  const char *forced = forced_route();
  if (*forced && strcmp(forced, "cublas") == 0) return CUSHIM_SUCCESS;
  if (!*forced) TRY(cuda_small_product(target, product, done));
  if (*done) TRACE_NOTE("route: small_product");
  if (*done || !has_routes(target) || !type_is_standard(product->type) || product->wants_cublas ||
      !has_ordinary_sizes(product))
    return CUSHIM_SUCCESS;
  const matrix_product job = in_normal_form(product);
  EACH_CANDIDATE(next)
  if (*forced && strstr(forced, next->route->name)) TRY(try_route(next->route, target, &job, done));
  return try_best_route(target, &job, done);
}

cushim_status route_factorization(const blas_target *target, const factorization *job, bool *done) {
  const char *forced = forced_route();
  if (!has_routes(target) || job->count > INT32_MAX / 2 || strcmp(forced, "cublas") == 0)
    return CUSHIM_SUCCESS;
  for (int pass = *forced ? 0 : 1; pass < 2; pass++) {
    for (size_t i = 0; i < sizeof factorizers / sizeof *factorizers && !*done; i++) {
      if (pass == 0 ? !strstr(forced, factorizers[i].name) : !factorizers[i].pays(job)) continue;
      TRY(factorizers[i].run(target, job, done));
      if (*done) TRACE_NOTE("route: %s", factorizers[i].name);
    }
  }
  return CUSHIM_SUCCESS;
}
