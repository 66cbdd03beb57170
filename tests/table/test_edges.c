/* Long reductions, repeatable bits, and the special values of reference BLAS. */
#include "sample.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static cushim_handle handle;

static void run_and_compare(sample *call) {
  sample_reset(call);
  oracle(call);
  OK(sample_run(call, FORM_C, handle));
  CHECK(sample_matches(call));
}

static void make_plain(sample *call, const routine_entry *routine, int64_t n) {
  sample_make(call, routine, &(sample_rules){.smallest = n, .largest = n, .plain = true});
}

static void long_reduction(const routine_entry *routine, int64_t n, bool plain) {
  sample call;
  testing("%s, n = %ld", routine->name, (long)n);
  sample_make(&call, routine,
              &(sample_rules){n, n, plain, .any_increment = true, .result = SCALARS_MIXED});
  run_and_compare(&call);
  const int result = sample_index(&call, "result");
  const buffer *first = &call.buffers[result];
  sample_accept(&call);
  for (int again = 0; again < 3; again++) {
    char bits[16];
    OK(sample_run(&call, FORM_C, handle));
    OK(cushim_memcpy(bits, call.arguments[result].pointer, first->bytes, CUSHIM_MEMCPY_DEFAULT));
    CHECK(memcmp(bits, first->expected, first->bytes) == 0);
  }
  sample_free(&call);
}

static void norm_of_extremes(const routine_entry *routine) {
  const bool single = real_type(routine->type) == TYPE_R4;
  const long double huge = single ? FLT_MAX : DBL_MAX, tiny = single ? FLT_MIN : DBL_MIN;
  const long double scales[] = {huge / 1024, sqrtl(huge), sqrtl(huge) / 0x1p21, sqrtl(tiny),
                                tiny * 64};
  for (int s = 0; s < COUNT(scales); s++) {
    sample call;
    testing("%s, scale %Lg", routine->name, scales[s]);
    make_plain(&call, routine, 9001);
    for (int i = 0; i < 9001; i++)
      sample_plant(&call, "x", i, sample_get(&call, "x", i) * scales[s]);
    sample_reset(&call);
    oracle(&call);
    const number expected = sample_get(&call, "result", 0);
    OK(sample_run(&call, FORM_C, handle));
    sample_accept(&call);
    CHECK(cabsl(sample_get(&call, "result", 0) / expected - 1) < (single ? 1e-5 : 1e-14));
    sample_free(&call);
  }
}

/* Planted twice, so that the first of a tie must win. */
static void special_values(const routine_entry *routine) {
  const long double values[] = {NAN, INFINITY, 0, 7};
  const int64_t places[] = {0, 1, 4097, 19999};
  for (int v = 0; v < COUNT(values); v++) {
    for (int p = 0; p < COUNT(places); p++) {
      sample call;
      testing("%s, %Lg at %ld", routine->name, values[v], (long)places[p]);
      make_plain(&call, routine, 30000);
      sample_plant(&call, "x", places[p], values[v]);
      sample_plant(&call, "x", places[p] + 8192, values[v]);
      run_and_compare(&call);
      sample_free(&call);
    }
  }
}

/* Whether a zero factor hides a NaN in `poisoned`, as it does in the oracle. */
static void zero_times_nan(const char *name, const char *factor, const char *poisoned) {
  /* cuBLAS's gemm reads A whatever the value of an alpha on the device. */
  const bool input = poisoned[0] == 'a';
  for (scalar_home home = SCALARS_ON_HOST; home <= (input ? SCALARS_ON_HOST : SCALARS_ON_DEVICE);
       home++) {
    sample call;
    testing("%s, %s = 0 over NaN, scalars %d", name, factor, home);
    sample_make(&call, find_routine(name), &(sample_rules){5, 9, .scalars = home});
    sample_plant(&call, factor, 0, 0);
    sample_plant(&call, poisoned, 0, NAN);
    run_and_compare(&call);
    sample_free(&call);
  }
}

static void endless_rotmg(void) {
  double d1 = INFINITY, d2 = 1, x1 = 1, y1 = 1, param[5] = {7};
  OK(cushim_drotmg(handle, &d1, &d2, &x1, &y1, param));
  CHECK(param[0] == 0 && isinf(d1));
}

int main(void) {
  OK(cushim_create(&handle));
  for (const routine_entry *routine = routine_table; routine < routine_table + routine_count;
       routine++) {
    if (routine->parameters[routine->count - 1].role != ROLE_RESULT || routine->type == TYPE_OTHER)
      continue;
    const int64_t lengths[] = {511, 2048, 4096, 4097, 8193, 100003};
    for (int i = 0; i < COUNT(lengths); i++) long_reduction(routine, lengths[i], i % 2);
    if (backend_is("cuda")) long_reduction(routine, 2500001, true);
    if (strcmp(routine->family, "nrm2") == 0) norm_of_extremes(routine);
    if (strncmp(routine->family, "dot", 3) != 0) special_values(routine);
  }
  const char *const gemms[] = {"cublasSgemm", "cublasDgemm", "cublasCgemm", "cublasZgemm"};
  for (int i = 0; i < COUNT(gemms); i++) {
    zero_times_nan(gemms[i], "beta", "c");
    zero_times_nan(gemms[i], "alpha", "a");
  }
  const char *const scalers[] = {"cublasDgemv", "cublasZhbmv", "cublasCsymm",
                                 "cublasDtrsm", "cublasZtrmm", "cublasDgeam"};
  for (int i = 0; i < COUNT(scalers); i++) zero_times_nan(scalers[i], "alpha", "a");
  zero_times_nan("cublasDgemv", "beta", "y");
  endless_rotmg();
  zero_times_nan("cublasDscal", "alpha", "x");
  zero_times_nan("cublasDaxpy", "alpha", "x");
}
