!> Arrays of device objects, assigned from the temporaries that compilers make of them.
module object_array_cases
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: compiler_version, real64
  use checks
  use cudafor
  use cushim
  implicit none
  private
  public :: shifts, growing, scalars, random_rearrangements

  type :: state
    type(device_vector_r8) :: x, y
  end type state

contains

  !> The values that stand for a label. Their number varies too.
  pure function values_of(label) result(values)
    integer, intent(in) :: label
    real(real64) :: values(2 + label/3)
    values = label
  end function values_of

  impure elemental logical function holds(vector, label)
    type(device_vector_r8), intent(in) :: vector
    integer, intent(in) :: label
    real(real64) :: got(size(vector%d))
    got = vector
    holds = size(got) == size(values_of(label)) .and. all(nint(got) == label)
  end function holds

  subroutine label_in_order(list)
    type(device_vector_r8), intent(inout) :: list(:)
    integer :: i
    do i = 1, size(list)
      list(i) = values_of(i)
    end do
  end subroutine label_in_order

  type(state) function made(label)
    integer, intent(in) :: label
    made%x = values_of(label)
    made%y = values_of(label + 1)
  end function made

  subroutine shifts()
    type(device_vector_r8) :: list(4)
    type(state) :: states(5)
    type(c_ptr) :: before
    integer :: i
    call label_in_order(list)
    before = c_loc(list(1)%d)
    list = cshift(list, 1)
    call check(all(holds(list, [2, 3, 4, 1])), "cshift")
    call check(c_associated(before, c_loc(list(1)%d)), "the same shape keeps the address")
    list(1:3) = list(2:4)
    call check(all(holds(list, [3, 4, 1, 1])), "a shift down")
    do i = 1, size(states)
      states(i) = made(i)
    end do
    states(1:4) = states(2:5)
    call check(all(holds(states%x, [2, 3, 4, 5, 5])), "a shift down of a containing type")
    states(1:3) = states(3:5)
    call check(all(holds(states%y, [5, 6, 6, 6, 6])), "a longer one")
    ! docs/module.md lists these among gfortran's traps.
    if (index(compiler_version(), "GCC") > 0) return
    call label_in_order(list)
    list(2:4) = list(1:3)
    call check(all(holds(list, [1, 1, 2, 3])), "a shift up")
    list = list(4:1:-1)
    call check(all(holds(list, [3, 2, 1, 1])), "a reversal")
    list(:2) = [list(2), list(1)]
    call check(all(holds(list, [2, 3, 1, 1])), "a swap")
  end subroutine shifts

  subroutine growing()
    type(state), allocatable :: states(:)
    type(state) :: next
    integer :: i
    allocate (states(0))
    do i = 1, 80
      next = made(i)
      states = [states, next]
    end do
    call check(all(holds(states%x, [(i, i=1, 80)])), "appending")
    states = [next, states]
    call check(all(holds(states%y, [81, (i, i=2, 81)])), "prepending")
    states = [states(:1), states(3:)]
    call check(all(holds(states%x, [80, (i, i=2, 80)])), "removing")
  end subroutine growing

  subroutine scalars()
    type(device_scalar_r8) :: pair(2)
    type(device_scalar_r4) :: narrow(2)
    real(real64) :: got(2)
    pair(1) = 1
    pair(2) = 2
    pair = cshift(pair, 1)
    narrow = cshift(pair, 2)
    got(1) = narrow(1)
    got(2) = narrow(2)
    call check(all(nint(got) == [2, 1]), "scalars")
  end subroutine scalars

  subroutine rearrange(list, labels, picks)
    type(state), intent(inout) :: list(4)
    integer, intent(inout) :: labels(4)
    integer, intent(in) :: picks(4)
    select case (picks(4))
    case (1)
      list = cshift(list, picks(1))
      labels = cshift(labels, picks(1))
    case (2)
      list(3:4) = [list(4), list(3)]
      labels(3:4) = [labels(4), labels(3)]
    case default
      list(1:3) = [list(picks(1)), list(picks(2)), list(picks(3))]
      labels(1:3) = labels(picks(:3))
    end select
  end subroutine rearrange

  subroutine random_rearrangements()
    type(state) :: list(4)
    integer(cuda_count_kind) :: free(2), total
    integer :: labels(4), picks(4), round, step, i
    do round = 1, 300
      labels = [1, 2, 3, 4]
      do i = 1, 4
        list(i) = made(i)
      end do
      do step = 1, 1 + mod(round, 6)
        do i = 1, 4
          picks(i) = between(1, 4)
        end do
        call rearrange(list, labels, picks)
      end do
      call check(all(holds(list%x, labels) .and. holds(list%y, labels + 1)), "random picks")
    end do
    do round = 1, 2
      do step = 1, 101
        call rearrange(list, labels, [1, 1, 1, 1])
      end do
      call ok(cudaMemGetInfo(free(round), total))
    end do
    call check(all(holds(list%x, labels)), "a long run of them")
    ! A GPU's free memory moves with the tests that run beside this one.
    if (cushim_backend_name() /= "cuda") call check(free(2) >= free(1), "memory stays flat")
  end subroutine random_rearrangements
end module object_array_cases

program test_object_arrays
  use object_array_cases
  implicit none
  ! First, while the pool has few blocks to hide growth with.
  call random_rearrangements()
  call shifts()
  call growing()
  call scalars()
end program test_object_arrays
