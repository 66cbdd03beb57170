!> Scalar expressions, and their leaves. The operators are generated.
module cushim_expressions
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
  implicit none
  private
  public :: device_value, device_dot, device_nrm2, host_operand, expression_at

  type, bind(C), public :: device_expression
    private
    integer(c_int64_t) :: opaque(70)
  end type device_expression

  interface
    function device_value(x) result(outcome) bind(C, name="cushim_f_value")
      import
      implicit none
      type(*), intent(in), target :: x(..)
      type(device_expression) :: outcome
    end function device_value

    function device_dot(x, y) result(outcome) bind(C, name="cushim_f_dot")
      import
      implicit none
      type(*), intent(in), target :: x(..), y(..)
      type(device_expression) :: outcome
    end function device_dot

    function device_nrm2(x) result(outcome) bind(C, name="cushim_f_nrm2")
      import
      implicit none
      type(*), intent(in), target :: x(..)
      type(device_expression) :: outcome
    end function device_nrm2

    function host_operand(x) result(outcome) bind(C, name="cushim_f_operand")
      import
      implicit none
      type(*), intent(in), target :: x(..)
      type(device_expression) :: outcome
    end function host_operand

    function expression_at(x, bytes) result(outcome) bind(C, name="cushim_f_expression_at")
      import
      implicit none
      type(*), intent(in) :: x
      integer(c_int), value, intent(in) :: bytes
      type(device_expression) :: outcome
    end function expression_at
  end interface
end module cushim_expressions
