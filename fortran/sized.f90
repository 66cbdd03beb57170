!> The calls that take their sizes from their arrays, except the generic ones, which are generated.
module cushim_sized
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_float, c_int32_t, c_int64_t
  use cushim_device_types, only: device_scalar
  use cushim_expressions, only: device_expression, device_value, expression_at
  use cushim_objects, only: value_of_object
  use cushim_outcome, only: explain_failure
  use cushim_types, only: cublasHandle
  implicit none
  private
  public :: cushim_copy, cushim_store, cushim_gemv, cushim_gemm, cushim_gemm_abs2

  interface
    subroutine cushim_copy(x, y, handle, stat, errmsg) bind(C, name="cushim_f_copy")
      import
      implicit none
      type(*), intent(in) :: x(..)
      type(*), intent(inout) :: y(..)
      type(cublasHandle), intent(in), optional :: handle
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine cushim_copy

    subroutine cushim_gemm_abs2(a, b, c, transa, transb, handle, stat, errmsg) &
        bind(C, name="cushim_f_gemm_abs2")
      import
      implicit none
      type(*), intent(in) :: a(..), b(..)
      type(*), intent(inout) :: c(..)
      character(kind=c_char), intent(in), optional :: transa, transb
      type(cublasHandle), intent(in), optional :: handle
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine cushim_gemm_abs2

    subroutine store_in_c(x, value, handle, stat, errmsg) bind(C, name="cushim_f_store")
      import
      implicit none
      type(*), intent(inout) :: x(..)
      type(device_expression), intent(in) :: value
      type(cublasHandle), intent(in), optional :: handle
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine store_in_c

    subroutine gemv_in_c(a, x, y, trans, alpha, beta, handle, stat, errmsg) &
        bind(C, name="cushim_f_gemv")
      import
      implicit none
      type(*), intent(in) :: a(..), x(..)
      type(*), intent(inout) :: y(..)
      character(kind=c_char), intent(in), optional :: trans
      type(device_expression), intent(in) :: alpha, beta
      type(cublasHandle), intent(in), optional :: handle
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine gemv_in_c

    subroutine gemm_in_c(a, b, c, transa, transb, alpha, beta, handle, stat, errmsg) &
        bind(C, name="cushim_f_gemm")
      import
      implicit none
      type(*), intent(in) :: a(..), b(..)
      type(*), intent(inout) :: c(..)
      character(kind=c_char), intent(in), optional :: transa, transb
      type(device_expression), intent(in) :: alpha, beta
      type(cublasHandle), intent(in), optional :: handle
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine gemm_in_c
  end interface

contains

  type(device_expression) function as_expression(given, default) result(outcome)
    class(*), intent(in), optional, target :: given
    integer, intent(in) :: default
    if (.not. present(given)) then
      outcome = device_value(default)
      return
    end if
    select type (given)
    class is (device_scalar)
      outcome = value_of_object(given)
    type is (real(c_double))
      outcome = device_value(given)
    type is (real(c_float))
      outcome = device_value(given)
    type is (complex(c_double))
      outcome = device_value(given)
    type is (complex(c_float))
      outcome = device_value(given)
    type is (integer(c_int32_t))
      outcome = device_value(given)
    type is (integer(c_int64_t))
      outcome = device_value(given)
    class default
      ! select type cannot name an interoperable type, so an expression is known by its size.
      outcome = expression_at(given, storage_size(given)/8)
    end select
  end function as_expression

  subroutine cushim_store(x, value, handle, stat, errmsg)
    type(*), intent(inout) :: x(..)
    class(*), intent(in), target :: value
    type(cublasHandle), intent(in), optional :: handle
    type(*), intent(inout), optional :: stat(..)
    ! allow(assumed-size-character-intent)
    character(kind=c_char, len=*), intent(inout), optional :: errmsg
    call store_in_c(x, as_expression(value, 0), handle, stat)
    call explain_failure(errmsg)
  end subroutine cushim_store

  subroutine cushim_gemv(a, x, y, trans, alpha, beta, handle, stat, errmsg)
    type(*), intent(in) :: a(..), x(..)
    type(*), intent(inout) :: y(..)
    character(kind=c_char), intent(in), optional :: trans
    class(*), intent(in), optional, target :: alpha, beta
    type(cublasHandle), intent(in), optional :: handle
    type(*), intent(inout), optional :: stat(..)
    ! allow(assumed-size-character-intent)
    character(kind=c_char, len=*), intent(inout), optional :: errmsg
    call gemv_in_c(a, x, y, trans, as_expression(alpha, 1), as_expression(beta, 0), handle, stat)
    call explain_failure(errmsg)
  end subroutine cushim_gemv

  subroutine cushim_gemm(a, b, c, transa, transb, alpha, beta, handle, stat, errmsg)
    type(*), intent(in) :: a(..), b(..)
    type(*), intent(inout) :: c(..)
    character(kind=c_char), intent(in), optional :: transa, transb
    class(*), intent(in), optional, target :: alpha, beta
    type(cublasHandle), intent(in), optional :: handle
    type(*), intent(inout), optional :: stat(..)
    ! allow(assumed-size-character-intent)
    character(kind=c_char, len=*), intent(inout), optional :: errmsg
    call gemm_in_c(a, b, c, transa, transb, as_expression(alpha, 1), as_expression(beta, 0), &
                   handle, stat)
    call explain_failure(errmsg)
  end subroutine cushim_gemm
end module cushim_sized
