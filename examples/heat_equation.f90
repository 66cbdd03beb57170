!> Heat spreads through a square plate whose edges stay cold. Each step is one statement, and one
!> kernel. Usage: heat_equation [SIDE [STEPS]]
program heat_equation
  use, intrinsic :: iso_fortran_env, only: real64
  use cudafor, only: cudaFree, cudaMalloc
  use cushim_arrays
  use example_support, only: lap, report, size_argument
  implicit none
  real(real64), allocatable :: start(:,:), a(:,:), b(:,:)
  real(real64), pointer, contiguous :: u(:,:), v(:,:)
  real(real64) :: seconds(2), heat
  integer :: n, steps, i

  n = size_argument(1, 512)
  steps = size_argument(2, 200)
  allocate (start(n, n), source=0.0_real64)
  start(n/4 + 2:n/2, n/4 + 2:n/2) = 100

  a = start
  b = start
  seconds(1) = lap()
  do i = 1, steps, 2
    call step_on_host(b, a)
    call step_on_host(a, b)
  end do
  seconds(1) = lap()

  if (cudaMalloc(u, [n, n]) /= 0) error stop
  if (cudaMalloc(v, [n, n]) /= 0) error stop
  call cushim_copy(start, u)
  v = .dev.u
  seconds(2) = lap()
  do i = 1, steps, 2
    call step(v, u)
    call step(u, v)
  end do
  heat = sum(.dev.u)
  seconds(2) = lap()

  call cushim_copy(u, b)
  print "(a, f0.3)", "heat left: ", heat
  call report("heat equation", seconds(1), seconds(2), maxval(abs(a - b))/100)
  deallocate (start, a, b)
  if (cudaFree(u) /= 0) error stop
  if (cudaFree(v) /= 0) error stop

contains

  subroutine step(new, old)
    real(real64), intent(inout) :: new(:,:)
    real(real64), intent(in) :: old(:,:)
    new(2:n-1, 2:n-1) = (.dev.old(:n-2, 2:n-1) + .dev.old(3:, 2:n-1) &
                         + .dev.old(2:n-1, :n-2) + .dev.old(2:n-1, 3:))/4
  end subroutine step

  subroutine step_on_host(new, old)
    real(real64), intent(inout) :: new(:,:)
    real(real64), intent(in) :: old(:,:)
    new(2:n-1, 2:n-1) = (old(:n-2, 2:n-1) + old(3:, 2:n-1) + old(2:n-1, :n-2) + old(2:n-1, 3:))/4
  end subroutine step_on_host
end program heat_equation
