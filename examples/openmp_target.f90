!> cushim on arrays that OpenMP has mapped to the GPU. Either runtime may start first.
!>
!>     openmp_target [directives|cushim]
program openmp_target
  use, intrinsic :: iso_fortran_env, only: real64
  use cublas
  use cudafor
  use cushim
  use omp_lib, only: omp_is_initial_device
  implicit none

  integer, parameter :: n = 64
  real(real64), allocatable :: a(:, :), c(:, :)
  real(real64) :: expected(n, n)
  character(len=16) :: first
  logical :: on_host
  integer :: i, j

  call get_command_argument(1, first)
  if (first == "cushim") then
    if (cublasInit() /= CUBLAS_STATUS_SUCCESS) error stop
  end if
  allocate (a(n, n), c(n, n))

  !$omp target data map(from: a, c)
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, n
    do i = 1, n
      a(i, j) = i - 2*j
    end do
  end do

  !$omp target data use_device_addr(a, c)
  call cublasDgemm("t", "n", n, n, n, 1.0_real64, a, n, a, n, 0.0_real64, c, n)
  !$omp end target data
  ! OpenMP does not know of cushim's work, so it must have finished before c is used.
  if (cudaDeviceSynchronize() /= cudaSuccess) error stop

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target
  !$omp end target data

  expected = matmul(transpose(a), a)
  if (.not. all(abs(c - expected) < 0.5)) error stop "the gemm on OpenMP's arrays is wrong"
  deallocate (a, c)
  print "(4a)", "right, with cushim on ", cushim_backend_name(), " and OpenMP on the ", &
    merge("host", "GPU ", on_host)
end program openmp_target
