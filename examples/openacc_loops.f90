!> cushim beside OpenACC: OpenACC's arrays as operands, its queue as a handle's stream, and its
!> loops on cushim's memory. Either runtime may start first.
!>
!>     openacc_loops [directives|cushim]
program openacc_loops
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: real64
  use cublas_v2
  use cudafor
  use cushim
  use openacc, only: acc_device_host, acc_get_device_type
  implicit none

  interface
    ! gfortran's openacc module lacks it. It gives 0 on the host, and until the queue has been used.
    function acc_get_cuda_stream(async) result(stream) bind(C)
      import
      implicit none
      integer(c_int), value, intent(in) :: async
      integer(cuda_stream_kind) :: stream
    end function acc_get_cuda_stream
  end interface

  integer, parameter :: n = 100000, queue = 1
  real(real64), save :: x(n), y(n)
  real(real64), pointer, contiguous :: d(:)
  real(real64) :: total
  integer(cuda_stream_kind) :: stream
  type(cublasHandle) :: handle
  character(len=16) :: first
  logical :: on_host
  integer :: i

  call get_command_argument(1, first)
  if (first == "cushim") call check(cublasCreate(handle))
  y = 1
  !$acc data create(x) copy(y)
  if (first /= "cushim") call check(cublasCreate(handle))

  ! On one stream, the loop and the axpy need no wait between them.
  !$acc parallel loop present(x) async(queue)
  do i = 1, n
    x(i) = i
  end do
  stream = acc_get_cuda_stream(queue)
  on_host = acc_get_device_type() == acc_device_host
  if (stream == 0 .and. .not. on_host) error stop "the queue has no stream"
  call check(cublasSetStream(handle, stream))
  !$acc host_data use_device(x, y)
  call check(cublasDaxpy(handle, n, 2.0_real64, x, 1, y, 1))
  !$acc end host_data
  !$acc wait(queue)
  !$acc end data
  if (any(nint(y) /= [(2*i + 1, i=1, n)])) error stop "the axpy on OpenACC's arrays is wrong"

  ! The bracket orders the loop after the upload and before the sum, which are on another stream.
  call check(cublasSetStream(handle, 0))
  call check(cudaMalloc(d, n))
  call check(cudaMemcpyAsync(d, y, n))
  call cushim_acquire(d, stream)
  call subtract_one(d)
  call cushim_release(d, stream)
  call check(cublasDasum(handle, n, d, 1, total))
  if (.not. abs(total - n*(n + 1.0_real64)) < 0.5) error stop "the loop on cushim's array is wrong"

  print "(4a)", "right, with cushim on ", cushim_backend_name(), " and OpenACC on the ", &
    merge("host", "GPU ", on_host)

contains

  !> deviceptr takes an explicit-shape dummy, but not a pointer array.
  subroutine subtract_one(values)
    real(real64), intent(inout) :: values(n)
    integer :: j
    !$acc parallel loop deviceptr(values) async(queue)
    do j = 1, n
      values(j) = values(j) - 1
    end do
  end subroutine subtract_one

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= 0) error stop
  end subroutine check
end program openacc_loops
