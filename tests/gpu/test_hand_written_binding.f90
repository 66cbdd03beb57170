!> A program halfway through its move to cushim: some calls still go through its own bindings.
program test_hand_written_binding
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_int, c_loc, c_ptr, c_size_t
  use checks
  use cublas_v2
  use cudafor
  use cushim
  implicit none

  interface
    function old_malloc(address, bytes) result(status) bind(C, name="cudaMalloc")
      import
      implicit none
      type(c_ptr), intent(out) :: address
      integer(c_size_t), value, intent(in) :: bytes
      integer(c_int) :: status
    end function old_malloc

    function old_free(address) result(status) bind(C, name="cudaFree")
      import
      implicit none
      type(c_ptr), value, intent(in) :: address
      integer(c_int) :: status
    end function old_free

    function old_dscal(handle, n, alpha, x, incx) result(status) bind(C, name="cublasDscal_v2")
      import
      implicit none
      type(c_ptr), value, intent(in) :: handle, x
      integer(c_int), value, intent(in) :: n, incx
      real(c_double), intent(in) :: alpha
      integer(c_int) :: status
    end function old_dscal
  end interface

  real(c_double), pointer, contiguous :: theirs(:), ours(:)
  integer(cuda_stream_kind) :: stream
  type(cublasHandle) :: handle
  type(c_ptr) :: address, native

  if (cushim_backend_name() /= "cuda") stop 77
  call ok(cublasCreate(handle))
  call ok(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking))
  call ok(cublasSetStream(handle, stream))
  call cushim_native_handle(native, handle)

  call ok(old_malloc(address, 32_c_size_t))
  call ok(cudaMemcpy(address, counting(4), 32))
  call c_f_pointer(address, theirs, [4])
  call upload(ours, counting(4))
  call cushim_acquire(ours, handle=handle)
  call ok(old_dscal(native, 4, 10.0_c_double, c_loc(ours), 1))
  call cushim_release(ours, handle=handle)
  call ok(cublasDaxpy(handle, 4, 1.0_c_double, ours, 1, theirs, 1))
  call check(all(same(downloaded(theirs), 11*counting(4))), "each side's call on the other's array")
  call ok(old_free(address))
  call refused(cublasDscal(handle, 4, 2.0_c_double, theirs, 1), CUBLAS_STATUS_INVALID_VALUE, &
               "freed")
end program test_hand_written_binding
