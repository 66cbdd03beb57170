!> Uploads vectors on three streams, keeps their dot products on the device, and sums them.
!> Streams A and B read what stream C uploads, and the program makes no event or synchronisation.
!> It runs the loop call by call, and then in a group.
!>
!>     dot_accumulate [n [passes [async|blocking]]]
program dot_accumulate
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cublas_v2
  use cudafor
  use cushim, only: cushim_backend_name, cushim_group_begin, cushim_group_end
  implicit none

  integer(cuda_stream_kind) :: streamA, streamB, streamC
  type(cublasHandle) :: handle
  real(real64), allocatable :: a(:, :), b(:, :), c(:, :), ones(:)
  real(real64), pointer, contiguous :: d_a(:), d_b(:), d_c(:), d_ones(:), d_ac(:), d_bc(:)
  real(real64) :: cpu_total
  integer :: n, passes, sets, pass
  character(len=16) :: mode

  n = integer_argument(1, default=1000)
  passes = integer_argument(2, default=1000)
  call get_command_argument(3, mode)
  ! The passes take their vectors from a few sets in turn.
  sets = min(passes, 7)
  allocate (a(n, sets), b(n, sets), c(n, sets))
  call random_number(a)
  call random_number(b)
  call random_number(c)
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
  do pass = 1, passes
    associate (set => mod(pass, sets) + 1)
      cpu_total = cpu_total + dot_product(a(:, set), c(:, set)) + dot_product(b(:, set), c(:, set))
    end associate
  end do
  print "(2a)", "back end:     ", cushim_backend_name()
  print "(a, es22.15)", "CPU total:   ", cpu_total
  call run("", grouped=.true.) ! starts the device
  call run("call by call:", grouped=.false.)
  call run("in a group:  ", grouped=.true.)
  deallocate (a, b, c, ones)

contains

  subroutine run(label, grouped)
    character(len=*), intent(in) :: label
    logical, intent(in) :: grouped
    real(real64) :: sum_ac, sum_bc
    integer(int64) :: start, finish, rate
    integer :: i
    call check(cudaMemset(d_ac, 0.0_real64, passes))
    call system_clock(start, rate)
    if (grouped) call cushim_group_begin()
    do i = 1, passes
      call upload(mod(i, sets) + 1)
      call check(cublasSetStream(handle, streamA))
      call check(cublasDdot(handle, n, d_a, 1, d_c, 1, d_ac(i)))
      call check(cublasSetStream(handle, streamB))
      call check(cublasDdot(handle, n, d_b, 1, d_c, 1, d_bc(i)))
    end do
    if (grouped) call cushim_group_end()
    call check(cublasSetStream(handle, streamA))
    call check(cublasDdot(handle, passes, d_ac, 1, d_ones, 0, sum_ac))
    call check(cublasDdot(handle, passes, d_bc, 1, d_ones, 0, sum_bc))
    call system_clock(finish)
    if (label /= "") print "(a, es22.15, f10.2, a)", label, sum_ac + sum_bc, &
      1e6_real64*(finish - start)/rate/passes, " us a pass"
    if (.not. abs(sum_ac + sum_bc - cpu_total) <= 1e-11_real64*cpu_total) error stop "totals differ"
  end subroutine run

  subroutine upload(set)
    integer, intent(in) :: set
    if (mode == "blocking") then
      call check(cublasSetVector(n, 8, a(:, set), 1, d_a, 1))
      call check(cublasSetVector(n, 8, b(:, set), 1, d_b, 1))
      call check(cublasSetVector(n, 8, c(:, set), 1, d_c, 1))
      call check(cublasSetVector(n, 8, ones, 1, d_ones, 1))
    else
      call check(cublasSetVectorAsync(n, 8, a(:, set), 1, d_a, 1, streamA))
      call check(cublasSetVectorAsync(n, 8, b(:, set), 1, d_b, 1, streamB))
      call check(cublasSetVectorAsync(n, 8, c(:, set), 1, d_c, 1, streamC))
      call check(cublasSetVectorAsync(n, 8, ones, 1, d_ones, 1, streamC))
    end if
  end subroutine upload

  !> cushim has printed the cause already.
  subroutine check(status)
    integer(c_int), intent(in) :: status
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
