!> The data of device objects and of expressions, which C reaches by their addresses.
module cushim_storage
  use, intrinsic :: iso_c_binding, only: c_associated, c_bool, c_f_pointer, c_int, c_int64_t, &
                                         c_loc, c_null_ptr, c_ptr
  use cushim_owner, only: hook_copies, owner_holder
  implicit none
  private
  public :: address_of_formula, address_of_object, extent_of, has_memory, rank_of

  ! It has no pointer, final or type-bound assignment: each breaks some copy that gfortran makes.
  type, public :: object_storage
    type(owner_holder), private :: holder
  end type object_storage

  !> The struct of formula.h.
  type, public :: formula_storage
    integer(c_int64_t), private :: opaque(113)
  end type formula_storage

  type, bind(C), public :: cushim_formula
    integer(c_int64_t), private :: opaque = 0
  end type cushim_formula

  !> The value of an array expression. `select type` could not name a type that is bind(C).
  type, public :: array_formula
    type(cushim_formula) :: root
  end type array_formula

contains

  !> c_loc takes nothing polymorphic, so the object passes through a dummy that is not.
  type(c_ptr) function address_of_object(object) result(address)
    class(object_storage), intent(in), optional, target :: object
    address = c_null_ptr
    if (present(object)) address = address_of_storage(object)
  end function address_of_object

  type(c_ptr) function address_of_storage(storage) result(address)
    type(object_storage), intent(in), target :: storage
    address = c_loc(storage)
  end function address_of_storage

  type(c_ptr) function address_of_formula(formula) result(address)
    class(formula_storage), intent(in), optional, target :: formula
    address = c_null_ptr
    if (present(formula)) address = c_loc(formula%opaque)
  end function address_of_formula

  function record_of(address, for_writing) result(record) bind(C, name="cushim_f_record_of")
    type(c_ptr), value, intent(in) :: address
    logical(c_bool), value, intent(in) :: for_writing
    type(c_ptr) :: record
    type(object_storage), pointer :: object
    call c_f_pointer(address, object)
    if (for_writing) then
      if (.not. allocated(object%holder%owner)) allocate (object%holder%owner)
      call hook_copies(c_loc(object%holder))
    end if
    record = c_null_ptr
    if (allocated(object%holder%owner)) record = c_loc(object%holder%owner%record)
  end function record_of

  pure logical function has_memory(object)
    class(object_storage), intent(in) :: object
    has_memory = allocated(object%holder%owner)
    if (has_memory) has_memory = c_associated(object%holder%owner%record%memory)
  end function has_memory

  !> An object with no memory has extents of 0.
  pure integer(c_int64_t) function extent_of(object, axis)
    class(object_storage), intent(in) :: object
    integer(c_int), intent(in) :: axis
    extent_of = 0
    if (allocated(object%holder%owner)) extent_of = object%holder%owner%record%extents(axis)
  end function extent_of

  pure integer(c_int) function rank_of(object)
    class(object_storage), intent(in) :: object
    rank_of = 0
    if (allocated(object%holder%owner)) rank_of = object%holder%owner%record%rank
  end function rank_of
end module cushim_storage
