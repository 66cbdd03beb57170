!> What all device objects share, and expressions. The types of each kind and rank are generated.
module cushim_object_kinds
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_float, c_int, c_int32_t, c_int64_t
  use cushim_internals
  use cushim_storage
  implicit none
  private
  public :: as_default, long_extents, set_any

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
