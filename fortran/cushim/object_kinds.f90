!> What all device objects share, and expressions. The types of each kind and rank are generated.
module cushim_object_kinds
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_float, c_int, c_int32_t, c_int64_t
  use cushim_internals
  use cushim_storage
  implicit none
  private
  public :: as_default, long_extents, set_any, write(formatted)

  !> As element_type in c/base/array.h.
  integer(c_int), parameter :: type_r4 = 2, type_r8 = 3, type_c4 = 4, type_c8 = 5
  logical(c_bool), parameter, public :: no = .false., yes = .true.

  type, abstract, extends(object_storage), public :: device_object
  contains
    procedure :: free => free_object
    procedure :: is_allocated
    procedure, private :: element_count, extent_by_i4, extent_by_i8
    generic :: size => element_count, extent_by_i4, extent_by_i8
  end type device_object

  type, abstract, extends(device_object), public :: device_array
  end type device_array

  type, abstract, extends(device_object), public :: device_scalar
  end type device_scalar

  type, extends(formula_storage), public :: device_expression
  contains
    procedure :: to_host => expression_to_host
  end type device_expression

  ! These are for the parent types, and not bound to them. gfortran makes every variable of a type
  ! that has such a procedure of its own static, which would break recursion and threads.
  interface write (formatted)
    module procedure write_scalar, write_expression
  end interface write (formatted)

contains

  impure elemental subroutine free_object(this)
    class(device_object), intent(inout) :: this
    call object_free(this)
  end subroutine free_object

  elemental logical function is_allocated(this)
    class(device_object), intent(in) :: this
    is_allocated = has_memory(this)
  end function is_allocated

  elemental integer function as_default(extent)
    integer(c_int64_t), intent(in) :: extent
    if (extent > huge(as_default)) then
      error stop "cushim: size: it does not fit a default integer; use size(x%d(), kind=int64)"
    end if
    as_default = int(extent)
  end function as_default

  pure function long_extents(this, rank) result(extents)
    class(device_object), intent(in) :: this
    integer, intent(in) :: rank
    integer(c_int64_t) :: extents(rank)
    integer(c_int) :: axis
    do axis = 1, int(rank, c_int)
      extents(axis) = extent_of(this, axis)
    end do
  end function long_extents

  pure integer function element_count(this)
    class(device_object), intent(in) :: this
    element_count = as_default(product(long_extents(this, 4)))
  end function element_count

  pure integer function extent_by_i8(this, dim)
    class(device_object), intent(in) :: this
    integer(c_int64_t), intent(in) :: dim
    if (dim < 1 .or. dim > merge(rank_of(this), 4_c_int, has_memory(this))) then
      error stop "cushim: size: dim is not from 1 to the object's rank"
    end if
    extent_by_i8 = as_default(extent_of(this, int(dim, c_int)))
  end function extent_by_i8

  pure integer function extent_by_i4(this, dim)
    class(device_object), intent(in) :: this
    integer(c_int32_t), intent(in) :: dim
    extent_by_i4 = extent_by_i8(this, int(dim, c_int64_t))
  end function extent_by_i4

  real(c_double) function expression_to_host(this)
    class(device_expression), intent(in) :: this
    expression_to_host = real_value(this)
  end function expression_to_host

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

  !> A scalar argument of a call, which reads it, or `writes` it too.
  subroutine set_any(made, given, writes)
    type(device_expression), intent(inout) :: made
    class(*), intent(in), target :: given
    logical(c_bool), intent(in) :: writes
    select type (given)
    type is (device_expression)
      call pass_on(made, given)
    class is (device_scalar)
      call set_scalar(made, given, writes)
    type is (array_formula)
      call set_tree(made, given%root)
    class is (device_array)
      call set_object(made, given)
    type is (real(c_double))
      call set_variable(made, given)
    type is (real(c_float))
      call set_variable(made, given)
    type is (complex(c_double))
      call set_variable(made, given)
    type is (complex(c_float))
      call set_variable(made, given)
    type is (integer(c_int32_t))
      call set_variable(made, given)
    type is (integer(c_int64_t))
      call set_variable(made, given)
    type is (logical)
      call set_logical(made, logical(given, c_bool))
    class default
      call set_unknown(made)
    end select
  end subroutine set_any
end module cushim_object_kinds
