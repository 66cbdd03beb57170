!> Module cushim_arrays as programs use it, beyond the random statements.
module language_cases
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use checks, only: check, counting, downloaded, ok, refused, same, upload
  use cudafor
  use cushim_arrays
  implicit none
  private
  public :: run_cases

  ! The extended intrinsics are still constant expressions.
  integer, parameter :: n = max(3, min(8, 9)), wide = merge(real64, 4, sum([1, 2]) == 3)
  real(wide), parameter :: table(2, 2) = transpose(reshape(real([1, 2, 3, 4], wide), [2, 2]))

  integer, parameter :: invalid_value = 1

  type :: state
    type(device_vector_r8) :: x, r
    type(device_matrix_r8), allocatable :: blocks(:)
  end type state

  type, extends(device_vector_r8) :: field
    integer :: label = 0
  end type field

  type :: pair
    real(real64) :: a = -1, b = -2
  end type pair

contains

  logical function holds(x, values)
    type(device_vector_r8), intent(in) :: x
    real(real64), intent(in) :: values(:)
    holds = x%size() == size(values)
    if (holds) holds = all(same(x%to_host(), values))
  end function holds

  pure real(real64) function on_host(m, values)
    integer, intent(in) :: m
    real(real64), intent(in) :: values(max(1, m))
    real(real64) :: doubled(size(values))
    integer :: i
    do concurrent(i=1:m)
      doubled(i) = 2*abs(values(i))
    end do
    on_host = sum(doubled) + maxval(matmul(table, values(:2))) + count(values > 1)
  end function on_host

  function twice(x) result(y)
    type(device_vector_r8), intent(in) :: x
    type(device_vector_r8) :: y
    type(device_vector_r8) :: scratch
    integer :: i
    scratch = x
    do i = 1, 2500
      scratch = (scratch + x)/2
    end do
    y = scratch + x
  end function twice

  recursive function fibonacci(i, unit) result(y)
    integer, intent(in) :: i
    class(device_vector_r8), intent(in) :: unit
    type(device_vector_r8) :: y
    if (i < 2) y = +unit
    if (i >= 2) y = fibonacci(i - 1, unit) + fibonacci(i - 2, unit)
  end function fibonacci

  subroutine add_second_half(first, whole)
    real(real64), intent(inout) :: first(0:3)
    ! allow(assumed-size)
    real(real64), intent(in) :: whole(*)
    first = .dev.first + .dev.whole(5:n)
    first(3:0) = .dev.whole(9:2)
  end subroutine add_second_half

  subroutine other_sides()
    type(field) :: f
    type(pair) :: pairs(n)
    logical, pointer :: mask(:)
    real(real64), pointer, contiguous :: u(:), v(:)
    f = real(device_indices(n), real64)
    pairs%b = fibonacci(8, f) + 0
    call check(all(same(pairs%b, 34*counting(n)) .and. pairs%a < 0), "a host component")
    call upload(u, counting(n))
    call upload(v, counting(n))
    call add_second_half(u, v)
    call ok(cudaMalloc(mask, n))
    mask = .dev.u > 7
    call check(sum(f, .dev.mask) == 17, "dummies and masks")
    call ok(cudaFree(mask))
    call ok(cudaFree(u))
    call ok(cudaFree(v))
  end subroutine other_sides

  subroutine objects_take_shapes()
    type(state) :: s
    type(device_matrix_r8) :: a
    s%x = counting(n)
    s%r = -s%x
    allocate (s%blocks(2))
    s%blocks(2) = spread(s%x, 2, 3)
    a = transpose(s%blocks(2))
    call check(all(a%shape() == [3, n]), "an object takes the right side's shape")
    s%r = sum(a, dim=2)
    call check(holds(s%r, [36.0_real64, 36.0_real64, 36.0_real64]), "and a new one later")
    s%x = .dev.s%x%part(n, 1, -2)
    call check(holds(s%x, [8.0_real64, 6.0_real64, 4.0_real64, 2.0_real64]), "even from itself")
    a%column(2) = 2*s%r
    s%r = sum(s%x)
    call check(holds(s%r, [20.0_real64, 20.0_real64, 20.0_real64]), "a full reduction fills")
    s%r = device_diagonal(a)
    call check(holds(s%r, [1.0_real64, 72.0_real64, 3.0_real64]), "a column is a left side")
  end subroutine objects_take_shapes

  subroutine function_results()
    type(device_vector_r8) :: x, y
    real(real64) :: total
    x = counting(n)
    y = (x + 1)*twice(x) - twice(twice(x))
    call check(holds(y, (counting(n) + 1)*2*counting(n) - 4*counting(n)), "results outlast calls")
    total = sum(twice(x))/maxval(twice(x))
    call check(same(total, 4.5_real64), "in reductions too")
    associate (doubled => 2*x)
      y = doubled*doubled
      y = y - doubled
    end associate
    call check(holds(y, 4*counting(n)**2 - 2*counting(n)), "an associate name is a formula")
  end subroutine function_results

  subroutine scalar_expressions()
    type(device_vector_r8) :: x, y
    type(device_scalar_r8) :: s
    type(device_scalar_i4) :: k
    real(real64), pointer, contiguous :: u(:)
    real(real64) :: value
    integer(int64) :: long
    integer :: place(1)
    character(len=40) :: text
    x = counting(n)
    s = sum(x*x)/device_dot(x, x) + 1
    y = s*x - exp(s - 2)*max(s, 3, sum(x))
    call check(holds(y, 2*counting(n) - 36), "device scalars are operands")
    k = count(x > 3)/2
    k = 3*k + 1
    long = k
    call check(long == 7, "integers divide as integers")
    long = count(x > 3)
    call check(long == 5 .and. maxval(x) < 8.5 .and. 1 == minval(x), "reductions compare")
    call check(any(x > 7) .and. .not. all(x > 1), "any and all are logical")
    place = maxloc(-abs(x - 3))
    call check(place(1) == 3, "maxloc gives a list")
    value = log(norm2(x)**2)
    call check(abs(value - log(204.0_real64)) < 1e-14_real64, "functions of a reduction")
    write (text, *) sum(x), count(x > 0)
    read (text, *) value, place
    call check(same(value, 36.0_real64) .and. place(1) == n, "reductions print")
    call cushim_axpy(-maxval(x)/4, x, y)
    call cushim_scal(k, y)
    call check(all(y == -252), "a reduction is a factor of BLAS")
    call upload(u, counting(n))
    y = x*u(3)
    call check(holds(y, 3*counting(n)), "an element is an operand")
    u(2:n:2) = sum(x)
    u(1:3:2) = s
    call cushim_store(u(5:7:2), 0)
    call check(all(same(downloaded(u), real([2, 36, 2, 36, 0, 36, 0, 36], real64))), "fills")
    call ok(cudaFree(u))
  end subroutine scalar_expressions

  subroutine by_index()
    type(device_vector_r8) :: x, y
    type(device_vector_i4) :: places
    x = counting(4)
    y = 0*x
    places = [4, 1, 4, 2]
    call cushim_scatter(y, places, x)
    call check(holds(y, real([2, 4, 0, 3], real64)), "the last value wins")
    call cushim_scatter(y%d(), places, device_gather(x, places), add=.true.)
    call check(holds(y, real([3, 6, 0, 11], real64)), "or they add")
  end subroutine by_index

  subroutine mistakes()
    type(device_vector_r8) :: x, y, never
    type(device_matrix_r8) :: a
    real(real64) :: host(n)
    integer :: status
    x = counting(n)
    y = counting(3)
    host = 1
    call cushim_store(y, x + y, stat=status)
    call refused(status, invalid_value, "shapes (8) and (3)")
    call cushim_store(y, x + never, stat=status)
    call refused(status, invalid_value, "not allocated")
    call cushim_store(a, 2*x, stat=status)
    call refused(status, invalid_value, "rank 2", "shape (8)")
    call cushim_store(y, x*"two", stat=status)
    call refused(status, invalid_value, "formulas do not take")
    call cushim_store(y, real(x, 16), stat=status)
    call refused(status, invalid_value, "kind = 16")
    call cushim_store(y, sum(x, 0), stat=status)
    call refused(status, invalid_value, "dim = 0")
    call check(holds(y, counting(3)) .and. .not. a%is_allocated(), "a refusal changes nothing")
    call cushim_store(x, x + .dev.host, stat=status)
    call refused(status, invalid_value, "host")
    associate (old => 2*x)
      x = 0
      call cushim_store(y, old, stat=status)
      call refused(status, invalid_value, "written since")
    end associate
    associate (old => 2*x)
      y = old
      call x%free()
      call cushim_store(y, old, stat=status)
      call refused(status, invalid_value, "freed")
    end associate
  end subroutine mistakes

  subroutine run_cases()
    call check(same(on_host(2, [1.0_real64, 2.0_real64]), 18.0_real64), "host intrinsics")
    call objects_take_shapes()
    call other_sides()
    call function_results()
    call scalar_expressions()
    call by_index()
    call mistakes()
  end subroutine run_cases
end module language_cases

!> Module cushim alone takes no intrinsic's name from a program.
program language
  use cushim
  use language_cases, only: run_cases
  implicit none
  integer, parameter :: sum = 1, count = 1, max = 1, merge = 1, spread = 1, exp = 1, any = 1
  if (sum + count + max + merge + spread + exp + any /= 7) error stop
  call run_cases()
end program language
