/* A band and a batch of more than 2^31 elements agree with cuBLAS. */
#include "large_sample.h"
#include "routes.h"
#include "sample.h"

static void agrees(const char *route, const char *routine, const char *shape) {
  large_sample call;
  force_route(route);
  large_sample_make(&call, find_routine(routine), shape);
  int64_t largest = 0;
  for (int i = 0; i < call.routine->count; i++) largest = larger(largest, call.buffers[i].elements);
  CHECK(largest > INT64_C(1) << 31);
  large_run_plain(&call, 1);
  large_accept(&call);
  large_reset(&call);
  large_run(&call, FORM_C, 1);
  CHECK(large_matches(&call, false));
}

int main(void) {
  require_routes();
  large_samples_start(INT64_C(14) << 30);
  agrees("band_product", "cublasSgbmv", "m=300000 n=300000 kl=4000 ku=3500 trans=0");
  agrees("staged_product", "cublasSgemvStridedBatched", "m=16 n=16 count=8600000 trans=1");
}
