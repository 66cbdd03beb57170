!> Brackets, the lent handle, and a hand-written c_ptr binding, on any back end.
program test_interop
  use, intrinsic :: iso_c_binding, only: c_associated, c_double, c_int, c_int64_t, c_loc, c_ptr
  use checks
  use cublas_v2
  use cudafor
  use cushim
  implicit none

  interface
    function own_dscal(handle, n, alpha, x, incx) result(status) bind(C, name="cushim_dscal")
      import
      implicit none
      type(c_ptr), value, intent(in) :: handle, x
      integer(c_int64_t), value, intent(in) :: n, incx
      real(c_double), intent(in) :: alpha
      integer(c_int) :: status
    end function own_dscal
  end interface

  real(c_double), pointer, contiguous :: x(:)
  real(c_double) :: expected(6)
  type(cublasHandle) :: handle
  type(c_ptr) :: native
  character(len=200) :: message
  integer :: stat

  handle = cublasGetHandle()
  call upload(x, counting(6))
  call ok(own_dscal(handle%handle, 6_c_int64_t, 2.0_c_double, c_loc(x), 1_c_int64_t))
  expected = 2*counting(6)

  message = "untouched"
  call cushim_acquire(x(6:1:-2), 0, stat=stat, errmsg=message)
  call check(stat == 0 .and. message == "untouched", "a section is acquired")
  if (cushim_backend_name() /= "cuda") then
    x(2) = -1
    expected(2) = -1
  end if
  call cushim_release(x(6:1:-2))
  call check(all(same(downloaded(x), expected)), "the host's change inside a bracket")
  call cushim_acquire(expected)
  call cushim_release(x(1:0))

  call cushim_acquire(x, 7, stat=stat, errmsg=message)
  call check(stat /= 0 .and. index(message, "cushim_acquire: stream = 7") > 0, "half a stream")
  call without_size(expected)
  call ok(cudaFree(x))
  call cushim_release(x, stat=stat, errmsg=message)
  call check(stat /= 0 .and. index(message, "not allocated") > 0, "a freed array")

  call cushim_native_handle(native, stat=stat)
  call check(c_associated(native) .eqv. cushim_backend_name() == "cuda", "only cuda lends")
  call check(c_associated(native) .eqv. stat == 0, "stat says whether it lent")

contains

  subroutine without_size(values)
    ! allow(assumed-size)
    real(c_double), intent(inout) :: values(*)
    call cushim_acquire(values, stat=stat, errmsg=message)
    call check(stat /= 0 .and. index(message, "x(1:n)") > 0, "an assumed-size array")
  end subroutine without_size
end program test_interop
