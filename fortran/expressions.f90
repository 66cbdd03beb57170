!> Scalar expressions, and their leaves. The operators are generated.
module cushim_expressions
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
  implicit none
  private
  public :: device_value, device_dot, device_nrm2, set_value, set_operand, set_unknown, combine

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

    subroutine set_value(made, x) bind(C, name="cushim_f_set_value")
      import
      implicit none
      type(device_expression), intent(out) :: made
      type(*), intent(in), target :: x(..)
    end subroutine set_value

    subroutine set_operand(made, x) bind(C, name="cushim_f_set_operand")
      import
      implicit none
      type(device_expression), intent(out) :: made
      type(*), intent(in), target :: x(..)
    end subroutine set_operand

    subroutine set_unknown(made, x, bytes) bind(C, name="cushim_f_set_unknown")
      import
      implicit none
      type(device_expression), intent(out) :: made
      type(*), intent(in) :: x
      integer(c_int), value, intent(in) :: bytes
    end subroutine set_unknown

    subroutine combine(made, step, a, b) bind(C, name="cushim_core_combine")
      import
      implicit none
      type(device_expression), intent(out) :: made
      integer(c_int), value, intent(in) :: step
      type(device_expression), intent(in) :: a
      type(device_expression), intent(in), optional :: b
    end subroutine combine
  end interface
end module cushim_expressions
