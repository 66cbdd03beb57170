/* Every error that CUDA's manual says needs a restart is reported as such. It needs no GPU. */
#include "backend/startup.h"
#include "base/error.h"
#include "check.h"
#include "cuda/status.h"

cushim_status choose_backend(const backend_table **chosen, int *devices) {
  return CUSHIM_UNAVAILABLE;
}

int main(void) {
  const int sticky[] = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  silence_errors();
  for (int i = 0; i < COUNT(sticky); i++) {
    testing("error %d", sticky[i]);
    cushim_core_open_call("cublasDscal", FAILURE_RETURNS);
    REFUSED(CUSHIM_DEVICE_ERROR, call_leave(cuda_status(sticky[i])), "earlier work", "restart");
  }
}
