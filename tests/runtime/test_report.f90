!> tests.cmake has the table that CUSHIM_REPORT must print for these calls.
program report
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, counting, ok
  use cublas
  use cudafor
  use cushim_arrays
  implicit none
  real(real64), pointer, contiguous :: kept(:), freed(:)
  real(real64) :: host(100), total
  integer :: i

  host = counting(100)
  call ok(cudaMalloc(kept, 100))
  call ok(cudaMalloc(freed, 1000))
  call ok(cudaFree(freed))
  call ok(cudaMemcpy(kept, host, 100))
  do i = 1, 7
    total = cublasDasum(100, kept, 1)
    call cublasDscal(100, -1.0_real64, kept, 1)
  end do
  block
    type(device_vector_r8) :: x
    x = 2*.dev.kept
    host = x + 1
    total = sum(x)
    call x%free()
  end block
  call check(total < 0 .and. host(1) < 0, "the values")
end program report
