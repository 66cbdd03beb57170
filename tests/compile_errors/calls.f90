!> Each test of a compile error spoils one of these lines.
program calls
  use, intrinsic :: iso_fortran_env, only: int32, real32, real64
  use cublas
  use cudafor
  implicit none
  type(cublasHandle) :: h
  real(real64) :: x(1), host(1)
  real(real32) :: single(1)
  integer(cuda_stream_kind) :: stream
  integer(int32) :: narrow, status
  status = cudaStreamCreate(stream)
  status = cublasGetStream(h, stream)
  status = cublasSetVectorAsync(1, 8, host, 1, x, 1, stream)
  status = cublasGetVectorAsync(1, 8, x, 1, host, 2, stream)
  status = cublasSetMatrixAsync(1, 1, 8, host, 1, x, 3, stream)
  status = cublasGetMatrixAsync(1, 1, 8, x, 1, host, 4, stream)
  status = cublasDscal_v2(h, 1, 2.0_real64, x, 1)
  call cublasDaxpy(1, 3.0_real64, host, 1, x, 1)
end program calls
