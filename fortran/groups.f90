!> Between these two, small calls may be held back and run many to a launch.
module cushim_groups
  use, intrinsic :: iso_c_binding, only: c_char
  implicit none
  private
  public :: cushim_group_begin, cushim_group_end

  interface
    subroutine cushim_group_begin(stat, errmsg) bind(C, name="cushim_f_group_begin")
      import
      implicit none
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine cushim_group_begin

    subroutine cushim_group_end(stat, errmsg) bind(C, name="cushim_f_group_end")
      import
      implicit none
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine cushim_group_end
  end interface
end module cushim_groups
