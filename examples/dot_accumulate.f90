!> Uploads vectors on three streams, keeps their dot products on the device, and sums them.
!> Streams A and B read what stream C uploads, and the program makes no event or synchronisation.
!>
!>     dot_accumulate [n [passes [async|blocking]]]
program dot_accumulate
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cublas_v2
  use cudafor
  use cushim, only: cushim_backend_name
  implicit none

  integer(cuda_stream_kind) :: streamA, streamB, streamC
  type(cublasHandle) :: handle
  real(real64), allocatable :: a(:), b(:), c(:), ones(:)
  real(real64), pointer, contiguous :: d_a(:), d_b(:), d_c(:), d_ones(:), d_ac(:), d_bc(:)
  real(real64) :: sum_ac, sum_bc, cpu_total, gpu_total
  integer(int64) :: start, finish, rate
  integer :: n, passes, i
  character(len=16) :: mode

  n = integer_argument(1, default=1000)
  passes = integer_argument(2, default=1000)
  call get_command_argument(3, mode)
  allocate (a(n), b(n), c(n))
  allocate (ones(n), source=1.0_real64)

  call check(cublasCreate(handle))
  call check(cudaStreamCreate(streamA))
  call check(cudaStreamCreate(streamB))
  call check(cudaStreamCreate(streamC))
  call check(cudaMalloc(d_a, n))
  call check(cudaMalloc(d_b, n))
  call check(cudaMalloc(d_c, n))
  call check(cudaMalloc(d_ones, n))
  call check(cudaMalloc(d_ac, passes))
  call check(cudaMalloc(d_bc, passes))

  cpu_total = 0
  call system_clock(start, rate)
  do i = 1, passes
    call random_number(a)
    call random_number(b)
    call random_number(c)
    cpu_total = cpu_total + dot_product(a, c) + dot_product(b, c)
    if (mode == "blocking") then
      call check(cublasSetVector(n, 8, a, 1, d_a, 1))
      call check(cublasSetVector(n, 8, b, 1, d_b, 1))
      call check(cublasSetVector(n, 8, c, 1, d_c, 1))
      call check(cublasSetVector(n, 8, ones, 1, d_ones, 1))
    else
      call check(cublasSetVectorAsync(n, 8, a, 1, d_a, 1, streamA))
      call check(cublasSetVectorAsync(n, 8, b, 1, d_b, 1, streamB))
      call check(cublasSetVectorAsync(n, 8, c, 1, d_c, 1, streamC))
      call check(cublasSetVectorAsync(n, 8, ones, 1, d_ones, 1, streamC))
    end if
    call check(cublasSetStream(handle, streamA))
    call check(cublasDdot(handle, n, d_a, 1, d_c, 1, d_ac(i)))
    call check(cublasSetStream(handle, streamB))
    call check(cublasDdot(handle, n, d_b, 1, d_c, 1, d_bc(i)))
  end do
  call check(cublasSetStream(handle, streamA))
  call check(cublasDdot(handle, passes, d_ac, 1, d_ones, 0, sum_ac))
  call check(cublasDdot(handle, passes, d_bc, 1, d_ones, 0, sum_bc))
  gpu_total = sum_ac + sum_bc
  call system_clock(finish)

  print "(2a)", "back end:  ", cushim_backend_name()
  print "(a, es22.15)", "CPU total:", cpu_total
  print "(a, es22.15)", "GPU total:", gpu_total
  print "(a, i0, a)", "time:      ", 1000000*(finish - start)/rate, " us, host work included"
  if (.not. abs(gpu_total - cpu_total) <= 1e-11_real64*cpu_total) error stop "the totals differ"
  deallocate (a, b, c, ones)

contains

  !> cushim has printed the cause already.
  subroutine check(status)
    integer, intent(in) :: status
    if (status /= 0) error stop
  end subroutine check

  integer function integer_argument(position, default) result(number)
    integer, intent(in) :: position, default
    character(len=32) :: text
    integer :: failure
    number = default
    if (command_argument_count() < position) return
    call get_command_argument(position, text)
    read (text, *, iostat=failure) number
    if (failure /= 0 .or. number < 1) error stop "n and passes must be positive integers"
  end function integer_argument
end program dot_accumulate
