!> Each thread builds its own formulas, and OpenMP's reductions keep their names.
program threads
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, counting, same
  use cushim_arrays
  implicit none
  type(device_vector_r8) :: shared
  real(real64) :: highest, lowest, value
  integer :: i

  shared = counting(100)
  highest = 0
  lowest = huge(lowest)
  !$omp parallel do num_threads(4) private(value) reduction(max:highest) reduction(min:lowest)
  do i = 1, 200
    value = scaled_sum(shared, i)
    highest = max(highest, value)
    lowest = min(lowest, value)
  end do
  call check(same(highest, 200*5050.0_real64) .and. same(lowest, 5050.0_real64), "the extremes")

contains

  real(real64) function scaled_sum(x, factor)
    type(device_vector_r8), intent(in) :: x
    integer, intent(in) :: factor
    type(device_vector_r8) :: own
    own = max(factor*x, 0)
    scaled_sum = sum(own)
    call check(same(scaled_sum, factor*5050.0_real64), "a thread's own sum")
  end function scaled_sum
end program threads
