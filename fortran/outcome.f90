!> errmsg for the subroutines that are written in Fortran. gfortran 12 cannot pass it on to C.
module cushim_outcome
  use, intrinsic :: iso_c_binding, only: c_associated, c_ptr
  use cushim_text, only: c_length, copy_text
  implicit none
  private
  public :: explain_failure

  interface
    function failure_in_c() result(line) bind(C, name="cushim_f_failure")
      import
      implicit none
      type(c_ptr) :: line
    end function failure_in_c
  end interface

contains

  subroutine explain_failure(errmsg)
    ! allow(assumed-size-character-intent)
    character(len=*), intent(inout), optional :: errmsg
    type(c_ptr) :: line
    if (.not. present(errmsg)) return
    line = failure_in_c()
    if (.not. c_associated(line)) return
    errmsg = ""
    call copy_text(line, errmsg(:min(len(errmsg), int(c_length(line)))))
  end subroutine explain_failure
end module cushim_outcome
