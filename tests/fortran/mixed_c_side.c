/* The C half of test_mixed.f90. */
#include "check.h"

void double_in_fortran(cushim_handle handle, cushim_stream stream, double *x, int n);

double double_and_sum(cushim_handle handle, cushim_stream stream, double *x, int n) {
  double total = 0;
  OK(cushim_set_stream(handle, stream));
  double_in_fortran(handle, stream, x, n);
  OK(cushim_dasum(handle, n, x, 1, &total));
  return total;
}

void start_in_c(void) {
  cushim_handle handle;
  cushim_stream stream;
  OK(cushim_create(&handle));
  OK(cushim_stream_create(&stream));
  double *x = device_filled(5, 3);
  CHECK(double_and_sum(handle, stream, x, 5) == 30 && device_holds(x, 5, 6));
}
