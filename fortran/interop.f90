!> Working beside other GPU code. An array here has no intent, so that a constant one is accepted
!> and the compiler still reloads one that other work has changed.
module cushim_interop
  use, intrinsic :: iso_c_binding, only: c_char, c_ptr
  use cushim_types, only: cublasHandle
  implicit none
  private
  public :: cushim_acquire, cushim_release, cushim_native_handle

  interface
    subroutine cushim_acquire(x, stream, handle, stat, errmsg) bind(C, name="cushim_f_acquire")
      import
      implicit none
      ! allow(missing-intent)
      type(*) :: x(..)
      type(*), intent(in), optional :: stream(..)
      type(cublasHandle), intent(in), optional :: handle
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine cushim_acquire

    subroutine cushim_release(x, stream, handle, stat, errmsg) bind(C, name="cushim_f_release")
      import
      implicit none
      ! allow(missing-intent)
      type(*) :: x(..)
      type(*), intent(in), optional :: stream(..)
      type(cublasHandle), intent(in), optional :: handle
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine cushim_release

    subroutine cushim_native_handle(native, handle, stat, errmsg) &
        bind(C, name="cushim_f_native_handle")
      import
      implicit none
      type(c_ptr), intent(out) :: native
      type(cublasHandle), intent(in), optional :: handle
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine cushim_native_handle
  end interface
end module cushim_interop
