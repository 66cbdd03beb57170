!> Sizes from the command line, and the comparison with one CPU core.
module example_support
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cushim, only: cushim_backend_name
  implicit none
  private
  public :: size_argument, lap, report

contains

  integer function size_argument(position, default) result(number)
    integer, intent(in) :: position, default
    character(len=32) :: text
    integer :: failure
    number = default
    if (command_argument_count() < position) return
    call get_command_argument(position, text)
    read (text, *, iostat=failure) number
    if (failure /= 0 .or. number < 1) error stop "a size must be a positive integer"
  end function size_argument

  !> The seconds since the last call.
  real(real64) function lap()
    integer(int64), save :: last = 0
    integer(int64) :: now, rate
    call system_clock(now, rate)
    lap = real(now - last, real64)/rate
    last = now
  end function lap

  !> Stops unless the relative difference between the two results is small.
  subroutine report(what, cpu_seconds, device_seconds, difference)
    character(len=*), intent(in) :: what
    real(real64), intent(in) :: cpu_seconds, device_seconds, difference
    print "(2a, f11.3, 3a, f11.3, a, es8.1)", what, ": one core", 1e3*cpu_seconds, " ms, ", &
      cushim_backend_name(), " back end", 1e3*device_seconds, " ms, difference", difference
    if (.not. difference < 1e-10_real64) error stop "the results differ"
  end subroutine report
end module example_support
