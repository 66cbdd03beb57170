!> Prints device scalars and expressions.
module cushim_output
  use, intrinsic :: iso_c_binding, only: c_double, c_float, c_int, c_int32_t
  use cushim_internals, only: evaluate, set_scalar
  use cushim_object_kinds, only: device_expression, device_scalar, no
  use cushim_storage, only: formula_storage
  implicit none
  private
  public :: write(formatted)

  !> As element_type in c/base/array.h.
  integer(c_int), parameter :: type_r4 = 2, type_r8 = 3, type_c4 = 4, type_c8 = 5

  ! These are for the parent types, and not bound to them. gfortran makes every variable of a type
  ! that has such a procedure of its own static, which would break recursion and threads.
  interface write (formatted)
    module procedure write_scalar, write_expression
  end interface write (formatted)

contains

  !> `dt(w, d)` is `gw.d`. Otherwise the value is written as in list-directed output.
  subroutine write_expression(this, unit, iotype, widths, iostat, iomsg)
    class(formula_storage), intent(in) :: this
    integer, intent(in) :: unit, widths(:)
    character(len=*), intent(in) :: iotype
    integer, intent(out) :: iostat
    ! allow(assumed-size-character-intent)
    character(len=*), intent(inout) :: iomsg
    real(c_double) :: parts(2)
    character(len=80) :: text, edit
    integer(c_int) :: type
    type = evaluate(this, parts)
    if (iotype(:2) == "DT" .and. size(widths) == 2) then
      write (edit, "('(2g', i0, '.', i0, ')')") widths
      ! allow(unchecked-stat)
      write (unit, edit, iostat=iostat, iomsg=iomsg) &
        parts(:merge(2, 1, any(type == [type_c4, type_c8])))
      return
    end if
    select case (type)
    case (type_r4)
      write (text, *) real(parts(1), c_float)
    case (type_r8)
      write (text, *) parts(1)
    case (type_c4)
      write (text, *) cmplx(parts(1), parts(2), c_float)
    case (type_c8)
      write (text, *) cmplx(parts(1), parts(2), c_double)
    case default
      write (text, *) int(parts(1), c_int32_t)
    end select
    ! allow(unchecked-stat)
    write (unit, "(a)", iostat=iostat, iomsg=iomsg) trim(text)
  end subroutine write_expression

  subroutine write_scalar(this, unit, iotype, widths, iostat, iomsg)
    class(device_scalar), intent(in) :: this
    integer, intent(in) :: unit, widths(:)
    character(len=*), intent(in) :: iotype
    integer, intent(out) :: iostat
    ! allow(assumed-size-character-intent)
    character(len=*), intent(inout) :: iomsg
    type(device_expression) :: value
    call set_scalar(value, this, no)
    call write_expression(value, unit, iotype, widths, iostat, iomsg)
  end subroutine write_scalar
end module cushim_output
