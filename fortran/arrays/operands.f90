!> What the generated procedures of module cushim_arrays do with their arguments.
module cushim_array_operands
  use, intrinsic :: iso_c_binding, only: c_double, c_float, c_int, c_int8_t, c_int16_t, c_int32_t, &
                                         c_int64_t
  use cushim_array_internals
  use cushim_internals, only: set_tree
  use cushim_object_kinds, only: device_expression, device_object
  use cushim_storage, only: array_formula, cushim_formula
  implicit none
  private
  public :: as_scalar, axis_of, combined, kind_number, operand, whole_number

contains

  !> An argument that is absent gives the zeroed formula, which C takes for none.
  type(cushim_formula) function operand(given)
    class(*), intent(in), optional, target :: given
    operand = cushim_formula()
    if (.not. present(given)) return
    select type (given)
    type is (array_formula)
      operand = given%root
    type is (real(c_double))
      operand = number_formula(given)
    type is (integer(c_int32_t))
      operand = number_formula(given)
    type is (real(c_float))
      operand = number_formula(given)
    type is (complex(c_double))
      operand = number_formula(given)
    type is (complex(c_float))
      operand = number_formula(given)
    type is (integer(c_int64_t))
      operand = number_formula(given)
    type is (logical)
      operand = number_formula(given)
    type is (device_expression)
      operand = expression_formula(given)
    class is (device_object)
      operand = object_formula(given)
    class default
      operand = unknown_formula()
    end select
  end function operand

  !> For min and max: `so_far` with one more argument, if that is present.
  type(cushim_formula) function combined(code, so_far, next)
    integer(c_int), intent(in) :: code
    type(cushim_formula), intent(in) :: so_far
    class(*), intent(in), optional, target :: next
    combined = so_far
    if (present(next)) combined = apply_operation(code, so_far, operand(next), cushim_formula())
  end function combined

  type(device_expression) function as_scalar(given)
    type(cushim_formula), intent(in) :: given
    call set_tree(as_scalar, given)
  end function as_scalar

  integer(c_int64_t) function whole_number(given)
    class(*), intent(in) :: given
    select type (given)
    type is (integer(c_int32_t))
      whole_number = given
    type is (integer(c_int64_t))
      whole_number = given
    type is (integer(c_int16_t))
      whole_number = given
    type is (integer(c_int8_t))
      whole_number = given
    class default
      error stop "cushim: an array intrinsic: a dim, a kind, a shift or a count is not an integer"
    end select
  end function whole_number

  integer(c_int) function kind_number(kind)
    class(*), intent(in), optional :: kind
    kind_number = 0
    if (present(kind)) kind_number = axis_of(kind) + 1_c_int
  end function kind_number

  !> C counts axes from 0. An absent `dim` is 1.
  integer(c_int) function axis_of(dim)
    class(*), intent(in), optional :: dim
    integer(c_int64_t), parameter :: most = huge(axis_of)
    axis_of = 0
    if (present(dim)) axis_of = int(min(max(whole_number(dim), -most), most) - 1, c_int)
  end function axis_of
end module cushim_array_operands
