!> Every operator on every kind of operand, against the same formula on the host.
program test_expressions
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use checks
  use cushim
  implicit none

  ! The module extends these intrinsics, which must still work in constants.
  real(real64), parameter :: root = sqrt(abs(real(-4, real64))), half = root/4
  complex(real64), parameter :: w = conjg((1.0_real64, -2.0_real64))

  call check(same(half, 0.5_real64) .and. same(aimag(w), 2.0_real64), "intrinsics")
  call operators()
  call leaves()
  call mistakes()

contains

  subroutine near(value, expected, tolerance)
    type(device_expression), intent(in) :: value
    complex(real64), intent(in) :: expected
    real(real64), intent(in), optional :: tolerance
    complex(real64) :: got
    real(real64) :: bound
    bound = 1e-15_real64
    if (present(tolerance)) bound = tolerance
    got = value
    if (.not. abs(got - expected) <= bound*abs(expected)) print *, got, expected
    call check(abs(got - expected) <= bound*abs(expected), "an expression's value")
  end subroutine near

  subroutine operators()
    type(device_scalar_r4) :: s
    type(device_scalar_r8) :: d
    type(device_scalar_c4) :: c
    type(device_scalar_c8) :: z
    real(real32) :: single
    complex(real32) :: pair
    real(real64) :: double
    s = 3
    d = 0.1_real64
    c = (1.0, -1.0)
    z = w
    call near(z + d - c*s, w + 0.1_real64 - (3.0, -3.0))
    call near(2 - z/4_int64 + 0.5*d, 2 - w/4 + 0.05_real64)
    call near((w - d)/(z*z) + (1.0, 1.0)/z, (w - 0.1_real64)/w**2 + (1.0, 1.0)/w)
    call near(-z**3 + (+d)**(-2_int64), 100 - w**3)
    call near(sqrt(z) + sqrt(z*4) + abs(z) + abs(-d), 3*sqrt(w) + abs(w) + 0.1_real64)
    call near(conjg(z)*real(z) + conjg(2*z)*aimag(z) + real(2*z)*aimag(-z), 5*conjg(w) - 4)
    call near(1/s, cmplx(1/3.0, kind=real64))
    call near(16777217*(d*0 + 1), cmplx(16777217, kind=real64))
    single = d
    pair = z
    s = z
    c = d*2
    double = s
    call check(abs(single - 0.1) <= 0 .and. abs(pair - (1.0, 2.0)) <= 0, "assignment converts")
    call check(same(double, 1.0_real64), "a real left side takes the real part")
    single = c*5
    pair = -c
    call check(abs(single - 1) <= 0 .and. abs(pair + 0.2) <= 0, "host left sides")
  end subroutine operators

  subroutine leaves()
    real(real64), pointer :: x_d(:)
    complex(real64), pointer :: v_d(:)
    real(real64), pointer :: a_d(:, :)
    type(device_vector_r8) :: x
    type(device_vector_c8) :: v
    type(device_matrix_r8) :: a
    type(device_scalar_r8) :: d
    complex(real64), parameter :: values(3) = [w, w**2, 1/w]
    real(real64) :: host
    x = counting(6)
    x_d => x%d()
    v = values
    v_d => v%d()
    a = reshape(counting(6), [2, 3])
    a_d => a%d()
    d = 2
    host = 10
    call near(device_dot(v_d, v_d(3:1:-1)), dot_product(values, values(3:1:-1)))
    call near(device_dot(x_d(5:1:-2), a_d(2, :))/device_nrm2(x_d(3:4)), cmplx(28, kind=real64)/5)
    call near(device_nrm2(a_d)**2 + device_dot(x_d(:0), x_d(:0)), cmplx(91, kind=real64))
    call near(device_value(x_d(3)) + x%d(4)*d + device_value(host), cmplx(21, kind=real64))
    call cushim_store(x_d(1), d)
    call cushim_store(x_d(2), 7)
    call cushim_store(x_d(3), device_dot(x_d(:3), x_d(:3)))
    call cushim_store(host, x_d(3))
    call check(all(same(downloaded(x_d(:3)), [2, 7, 62]*1.0_real64)), "cushim_store")
    call check(same(host, 62.0_real64), "cushim_store to the host")
  end subroutine leaves

  subroutine store_is_refused(value, words)
    class(*), intent(in) :: value
    character(len=*), intent(in) :: words
    character(len=300) :: message
    real(real64) :: host
    integer :: stat
    call cushim_store(host, value, stat=stat, errmsg=message)
    call check(stat /= 0 .and. index(message, words) > 0 .and. .not. same(host, host), words)
  end subroutine store_is_refused

  subroutine mistakes()
    real(real64), pointer :: a_d(:, :)
    real(real32), pointer :: single_d(:)
    type(device_matrix_r8) :: a
    type(device_vector_r4) :: single
    type(device_scalar_r8) :: unset, d
    a = reshape(counting(9), [3, 3])
    a_d => a%d()
    single = [1.0, 2.0, 3.0]
    single_d => single%d()
    d = 1
    call store_is_refused(unset + 1, "never set")
    call store_is_refused(device_dot(a_d(:, 1), a_d(:2, 2)), "shapes (3) and (2)")
    call store_is_refused(device_dot(a_d(:, 1), single_d), "two types or kinds")
    call store_is_refused(device_nrm2(a_d(:2, :)), "not evenly spaced")
    call store_is_refused(device_value(a_d), "pass an element")
    call store_is_refused(d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d, &
                          "too long")
    call store_is_refused(.true., "is logical")
    call store_is_refused("one", "not a number")
  end subroutine mistakes
end program test_expressions
