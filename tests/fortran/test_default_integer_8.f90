!> Compiled with -fdefault-integer-8, against a library that was not.
program test_default_integer_8
  use, intrinsic :: iso_fortran_env, only: real64
  use cublas
  use cudafor
  use cushim_arrays_without_write
  implicit none

  real(real64), pointer, contiguous :: x(:)
  real(real64) :: host(4)
  type(device_matrix_r8) :: a
  integer :: stream, position, operation, devices, failures

  host = [1, -7, 2, 3]
  operation = CUBLAS_OP_T
  failures = cudaGetDeviceCount(devices)
  failures = failures + cudaStreamCreate(stream)
  failures = failures + cudaMalloc(x, 4)
  failures = failures + cudaMemcpyAsync(x, host, 2, 1)
  failures = failures + cublasSetVectorAsync(2, 8, host(3), 1, x(3), 1, stream)
  position = -1
  failures = failures + cublasIdamax_v2(cublasGetHandle(), 4, x, 1, position)
  failures = failures + cublasDgemm_v2(cublasGetHandle(), operation, 0, 1, 1, 2, host(1), x, 2, &
                                       x, 2, host(1), x(4), 1)
  if (bit_size(devices) /= 64 .or. failures /= 0 .or. devices < 1 .or. position /= 2) error stop 1
  if (cublasIdamax(4, x, 1) /= 4 .or. nint(cublasDasum(1, x(4), 1)) /= 53) error stop 2
  a = spread(2*.dev.x(:2), 2, 3)
  a = reshape(cshift(a, 1, dim=1), [1, 6])
  call cushim_scal(-1, a)
  position = maxval(sum(a, 1))
  if (position /= 14 .or. .not. any(a == -2)) error stop 3
end program test_default_integer_8
