!> A handle, a stream and a device array go from C to Fortran and back, and the other way round.
module mixed_callback
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_int, c_ptr
  use checks, only: check, ok
  use cublas_v2
  implicit none
  private
  public :: double_in_fortran

contains

  subroutine double_in_fortran(handle, stream, address, n) bind(C)
    type(cublasHandle), value, intent(in) :: handle
    integer(cuda_stream_kind), value, intent(in) :: stream
    type(c_ptr), value, intent(in) :: address
    integer(c_int), value, intent(in) :: n
    real(c_double), pointer, contiguous :: x(:)
    integer(cuda_stream_kind) :: current
    call c_f_pointer(address, x, [n])
    call ok(cublasGetStream(handle, current))
    call check(current == stream, "Fortran sees the stream that C set")
    call ok(cublasDscal(handle, n, 2.0_c_double, x, 1))
  end subroutine double_in_fortran
end module mixed_callback

program test_mixed
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_loc, c_ptr
  use checks
  use cublas_v2
  use cudafor
  implicit none

  interface
    subroutine start_in_c() bind(C)
      implicit none
    end subroutine start_in_c

    function double_and_sum(handle, stream, x, n) result(total) bind(C)
      import
      implicit none
      type(cublasHandle), value, intent(in) :: handle
      integer(cuda_stream_kind), value, intent(in) :: stream
      type(c_ptr), value, intent(in) :: x
      integer(c_int), value, intent(in) :: n
      real(c_double) :: total
    end function double_and_sum
  end interface

  type(cublasHandle) :: handle
  integer(cuda_stream_kind) :: stream
  real(c_double), pointer, contiguous :: x(:)

  call start_in_c()
  call ok(cublasCreate(handle))
  call ok(cudaStreamCreate(stream))
  call upload(x, counting(4))
  call check(same(double_and_sum(handle, stream, c_loc(x), 4), 20.0_c_double), "C's sum")
  call check(all(same(downloaded(x), 2*counting(4))), "the array after C")
end program test_mixed
