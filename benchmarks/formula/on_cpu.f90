!> Times array statements on the CPU back end, beside the compiler's own code for host arrays.
program formulas_on_cpu
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cushim_arrays
  implicit none
  character(len=*), parameter :: names(*) = [character(len=16) :: &
    "(1 + x)*exp(x)", "update", "sum((x - y)**2)", "polynomial", &
    "merge", "psi*exp(i*...)", "maxval(abs(x))", "stencil", &
    "transpose", "sum(dim=1)", "sum(dim=2)"]
  real(real64), allocatable :: x(:), y(:), z(:), a(:,:), c(:,:)
  complex(real64), allocatable :: p(:)
  type(device_vector_r8) :: dx, dy, dz
  type(device_vector_c8) :: dp
  type(device_matrix_r8) :: da, dc
  real(real64), pointer :: u(:,:), v(:,:)
  real(real64) :: total, totals(2), best(2), difference
  integer(int64) :: start, finish, rate
  integer :: m, which, turn, side

  if (cushim_backend_name() /= "cpu") error stop "set CUSHIM_BACKEND=cpu"
  m = 2003 + command_argument_count()
  allocate (x(m*m), y(m*m), a(m, m))
  call random_number(x)
  call random_number(y)
  call random_number(a)
  z = x
  p = cmplx(x, y, real64)
  c = a
  dx = x
  dy = y
  dz = z
  dp = p
  da = a
  dc = c
  u => dc%d()
  v => da%d()
  print "(a16, 3a12)", "statement", "host (ms)", "cushim (ms)", "ratio"
  do which = 1, size(names)
    best = huge(best)
    total = 0
    do turn = 1, 14
      side = 1 + mod(turn, 2)
      call system_clock(start, rate)
      if (side == 1) call on_host()
      if (side == 2) call on_device()
      call system_clock(finish)
      best(side) = min(best(side), 1e3_real64*real(finish - start, real64)/real(rate, real64))
      totals(side) = total
    end do
    difference = abs(totals(1) - totals(2))/m + maxval(abs(dz%to_host() - z)) &
                 + maxval(abs(dp%to_host() - p)) + maxval(abs(dc%to_host() - c))
    if (.not. difference < 1e-9_real64) error stop "the results differ"
    print "(a16, 3f12.2)", names(which), best, best(2)/best(1)
  end do

contains

  subroutine on_host()
    select case (which)
    case (1)
      z = (1 + x)*exp(x)
    case (2)
      z = 2*x + y
    case (3)
      total = sum((x - y)**2)
    case (4)
      z = 1 + x*(2 + x*(3 + x*(4 + x*(5 + x*(6 + x*(7 + x*8))))))
    case (5)
      z = merge(x/y, 0.0_real64, x > y)
    case (6)
      p = p*exp(cmplx(0, -0.125, real64)*(x + 2*abs(p)**2))
    case (7)
      total = maxval(abs(x))
    case (8)
      c(2:m-1, 2:m-1) = a(:m-2, 2:m-1) + a(3:, 2:m-1) + a(2:m-1, :m-2) + a(2:m-1, 3:)
    case (9)
      c = a + transpose(a)
    case (10)
      c(:, 1) = sum(a, 1)
    case (11)
      c(:, 1) = sum(a, 2)
    case default
    end select
  end subroutine on_host

  subroutine on_device()
    select case (which)
    case (1)
      dz = (1 + dx)*exp(dx)
    case (2)
      dz = 2*dx + dy
    case (3)
      total = sum((dx - dy)**2)
    case (4)
      dz = 1 + dx*(2 + dx*(3 + dx*(4 + dx*(5 + dx*(6 + dx*(7 + dx*8))))))
    case (5)
      dz = merge(dx/dy, 0.0_real64, dx > dy)
    case (6)
      dp = dp*exp(cmplx(0, -0.125, real64)*(dx + 2*abs(dp)**2))
    case (7)
      total = maxval(abs(dx))
    case (8)
      u(2:m-1, 2:m-1) = .dev.v(:m-2, 2:m-1) + .dev.v(3:, 2:m-1) + .dev.v(2:m-1, :m-2) &
                        + .dev.v(2:m-1, 3:)
    case (9)
      u = .dev.v + transpose(.dev.v)
    case (10)
      u(:, 1) = sum(.dev.v, 1)
    case (11)
      u(:, 1) = sum(.dev.v, 2)
    case default
    end select
  end subroutine on_device
end program formulas_on_cpu
