!> Where and how the calls of a thread run.
module cushim_control
  use, intrinsic :: iso_c_binding, only: c_char
  implicit none
  private
  public :: cushim_group_begin, cushim_group_end, cushim_select_device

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

    subroutine cushim_select_device(local_rank, stat, errmsg) bind(C, name="cushim_f_select_device")
      import
      implicit none
      type(*), intent(in), optional :: local_rank(..)
      type(*), intent(inout), optional :: stat(..)
      ! allow(assumed-size-character-intent)
      character(kind=c_char, len=*), intent(inout), optional :: errmsg
    end subroutine cushim_select_device
  end interface
end module cushim_control
