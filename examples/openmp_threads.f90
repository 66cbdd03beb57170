!> OpenMP threads share one device array, each on a stream of its own, first through their own
!> handles and then through one shared handle. Nothing is initialised, and nothing is locked.
!>
!>     openmp_threads [calls by each thread]
program openmp_threads
  use, intrinsic :: iso_fortran_env, only: real64
  use cublas
  use cudafor
  implicit none

  integer, parameter :: threads = 16, n = 100
  real(real64), pointer, contiguous :: ones(:), columns(:, :)
  type(cublasHandle) :: shared_handle
  character(len=16) :: argument
  integer :: calls, j

  call get_command_argument(1, argument)
  calls = 1000
  if (argument /= "") read (argument, *) calls
  call check(cublasCreate(shared_handle))
  call check(cudaMalloc(ones, n))
  call check(cudaMalloc(columns, [n, threads]))
  call check(cublasSetVector(n, 8, 1.0_real64, 0, ones, 1))

  !$omp parallel do num_threads(threads)
  do j = 1, threads
    call accumulate(cublasGetHandle(), columns(:, j), real(j, real64))
  end do

  !$omp parallel do num_threads(threads)
  do j = 1, threads
    call accumulate(shared_handle, columns(:, j), real(j, real64))
  end do
  print "(i0, a)", 2*threads*calls, " calls gave the right values"

contains

  subroutine accumulate(handle, column, step)
    type(cublasHandle), intent(in) :: handle
    real(real64), intent(inout) :: column(:)
    real(real64), intent(in) :: step
    integer(cuda_stream_kind) :: stream
    real(real64) :: total
    integer :: i
    call check(cudaStreamCreate(stream))
    call check(cublasSetStream(handle, stream)) ! holds for this thread alone
    call check(cublasSetVector(n, 8, 0.0_real64, 0, column, 1))
    do i = 1, calls/2
      call check(cublasDaxpy_v2(handle, n, step, ones, 1, column, 1))
      call check(cublasDdot_v2(handle, n, column, 1, ones, 1, total))
      if (.not. abs(total - n*step*i) <= 0) error stop "a wrong sum"
    end do
    call check(cublasSetStream(handle, 0))
    call check(cudaStreamDestroy(stream))
  end subroutine accumulate

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= 0) error stop
  end subroutine check
end program openmp_threads
