!> The data and the checks of the program that generate.py writes. Its arguments PART and PARTS
!> choose a share of the statements.
module formula_support
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan, ieee_positive_inf, ieee_quiet_nan, &
                                           ieee_value
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use checks, only: check, ok
  implicit none
  private
  public :: compare, counting, finish, host_diagonal, host_gather, is_chosen, ok, quarters
  public :: with_specials

  integer :: compared = 0, wrong = 0

contains

  !> From -2.75 to 2.75, so that a complex number is below 4 in size.
  function quarters(seed) result(values)
    integer, intent(in) :: seed
    real(real64) :: values(4096)
    integer(int64) :: state
    integer :: i
    state = 1234567_int64*(seed + 1)
    do i = 1, size(values)
      state = mod(48271*state, 2147483647_int64)
      values(i) = real(mod(state, 23_int64) - 11, real64)/4
    end do
  end function quarters

  function with_specials(plain) result(values)
    real(real64), intent(in) :: plain(:)
    real(real64) :: values(size(plain))
    values = plain
    values(2::13) = ieee_value(1.0_real64, ieee_quiet_nan)
    values(3::11) = ieee_value(1.0_real64, ieee_positive_inf)
    values(5::17) = -ieee_value(1.0_real64, ieee_positive_inf)
  end function with_specials

  function counting(n) result(values)
    integer, intent(in) :: n
    integer :: values(n), i
    values = [(i, i=1, n)]
  end function counting

  function host_diagonal(a) result(values)
    real(real64), intent(in) :: a(:,:)
    real(real64) :: values(minval(shape(a)))
    integer :: i
    values = [(a(i, i), i=1, size(values))]
  end function host_diagonal

  function host_gather(x, places) result(values)
    real(real64), intent(in) :: x(:)
    integer, intent(in) :: places(:)
    real(real64) :: values(size(places))
    values = x(places)
  end function host_gather

  logical function is_chosen(seed)
    integer, intent(in) :: seed
    character(len=16) :: part, parts
    integer :: numbers(2)
    is_chosen = command_argument_count() < 2
    if (is_chosen) return
    call get_command_argument(1, part)
    call get_command_argument(2, parts)
    read (part, *) numbers(1)
    read (parts, *) numbers(2)
    is_chosen = mod(seed, numbers(2)) == numbers(1)
  end function is_chosen

  elemental logical function agree(got, wanted, tolerance)
    real(real64), intent(in) :: got, wanted, tolerance
    if (ieee_is_nan(got) .or. ieee_is_nan(wanted)) then
      agree = ieee_is_nan(got) .and. ieee_is_nan(wanted)
    else
      agree = got >= wanted - tolerance .and. got <= wanted + tolerance
    end if
  end function agree

  subroutine compare(seed, got, wanted, tolerance)
    integer, intent(in) :: seed
    complex(real64), intent(in) :: got(:), wanted(:)
    real(real64), intent(in) :: tolerance
    integer :: at
    compared = compared + 1
    at = findloc(agree(real(got), real(wanted), tolerance) .and. &
                 agree(aimag(got), aimag(wanted), tolerance), .false., dim=1)
    if (at == 0) return
    wrong = wrong + 1
    print *, "seed", seed, "element", at, "is", got(at), "and not", wanted(at)
  end subroutine compare

  subroutine finish()
    print "(i0, a, i0, a)", compared, " statements, ", wrong, " wrong"
    call check(compared > 0 .and. wrong == 0, "every statement is right")
  end subroutine finish
end module formula_support
