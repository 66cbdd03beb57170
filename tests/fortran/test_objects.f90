!> Device vectors, matrices and scalars: transfers, copies and lifetimes.
module object_cases
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use checks
  use cublas_v2
  use cudafor
  use cushim
  implicit none
  private
  public :: transfers, other_precisions, containing_types, self_assignment, flat_memory, in_a_graph

  type :: state
    integer :: step = 0
    type(device_vector_r8) :: x, y
    type(device_scalar_r8) :: norm
  end type state

  type :: history
    type(state) :: latest
    type(device_vector_r8) :: pair(2)
  end type history

contains

  logical function holds(vector, values)
    type(device_vector_r8), intent(in) :: vector
    real(real64), intent(in) :: values(:)
    real(real64) :: got(size(values))
    got = vector
    holds = all(same(got, values))
  end function holds

  real(real64) function value_of(scalar)
    type(device_scalar_r8), intent(in) :: scalar
    value_of = scalar
  end function value_of

  subroutine transfers()
    type(device_vector_r8) :: x, y
    type(device_matrix_r8) :: a, b
    real(real64) :: host(4, 6), back(4, 6)
    real(real64), pointer, contiguous :: pinned(:)
    character(len=200) :: message
    integer :: stat
    host = reshape(counting(24), [4, 6])
    x = counting(5)
    y = x
    x = 0
    call check(holds(y, counting(5)) .and. holds(x, 0*counting(5)), "a copy has its own memory")
    x = host(2, 6:1:-2)
    call check(holds(x, host(2, 6:1:-2)), "a new shape, from a section")
    a = host(1:4:2, 2:)
    b = a
    back = 0
    back(3:, :5) = b
    call check(all(same(back(3:, :5), host(1:4:2, 2:))) .and. all(same(back(:2, :), 0.0_real64)), &
               "matrix sections")
    call a%allocate(3, 2_int64)
    call b%allocate([2, 3])
    call check(all(shape(a%d) == [3, 2]) .and. all(shape(b%d) == [2, 3]), "allocate")
    call y%allocate(1000)
    y = 1.5_real64
    call ok(cudaMallocHost(pinned, 1000))
    pinned = y
    call check(all(same(pinned, 1.5_real64)), "= has filled pinned memory when it returns")
    call refused(cudaFree(y%d), cudaErrorInvalidValue, "call d%free()")
    call refused(cublasDscal(cublasGetHandle(), 1001, 2.0_real64, y%d, 1), &
                 CUBLAS_STATUS_INVALID_VALUE, "has 8000")
    call y%allocate(-1, stat, message)
    call check(stat /= 0 .and. index(message, "negative") > 0 .and. size(y%d) == 1000, "refused")
    call y%allocate(2_int64**50, stat=stat)
    call check(stat /= 0 .and. .not. associated(y%d), "too large")
    x = counting(0)
    call check(size(x%d) == 0 .and. holds(x, counting(0)), "empty")
    call x%free()
    call x%free()
    y = x
    call check(.not. (associated(x%d) .or. associated(y%d)), "a copy of nothing is nothing")
  end subroutine transfers

  subroutine other_precisions()
    type(device_vector_r4) :: s
    type(device_vector_c4) :: c
    type(device_vector_c8) :: z
    type(device_matrix_r4) :: ss
    type(device_matrix_c4) :: cc
    type(device_matrix_c8) :: zz
    real(real32) :: single(2, 2)
    complex(real32) :: pairs(2, 2)
    complex(real64) :: wide(2, 2)
    s = [1.0, 2.0]
    ss = reshape([1.0, 2.0, 3.0, 4.0], [2, 2])
    single = ss
    single(2, :) = s
    call check(all(nint(single) == reshape([1, 1, 3, 2], [2, 2])), "real(4)")
    call cc%allocate(2, 2)
    cc = (1.0, 2.0)
    c = [(3.0, 4.0), (5.0, 6.0)]
    pairs = cc
    pairs(:, 1) = c
    call check(all(nint(aimag(pairs)) == reshape([4, 6, 2, 2], [2, 2])), "complex(4)")
    zz = cmplx(pairs, kind=real64)
    call z%allocate(2)
    z = 7.0_real64
    wide = zz
    wide(1, :) = z
    call check(all(nint(real(wide)) == reshape([7, 5, 7, 1], [2, 2])), "complex(8)")
  end subroutine other_precisions

  subroutine fill(copy, step)
    type(state), intent(inout) :: copy
    integer, intent(in) :: step
    type(state) :: original
    original%step = step
    original%x = step*counting(3)
    original%norm = step
    copy = original
    original%x = -1
  end subroutine fill

  function made(step) result(vector)
    integer, intent(in) :: step
    type(device_vector_r8) :: vector
    vector = step*counting(3)
  end function made

  subroutine containing_types()
    type(state) :: first, many(2)
    type(state), allocatable :: grown, duplicate
    type(history) :: kept
    type(device_vector_r8) :: intruder
    call fill(first, 1)
    call fill(first, 2)
    block
      type(history) :: gone
      gone%latest = first
      gone%pair(1) = made(3)
      gone%pair(2) = made(4)
      kept = gone
      grown = gone%latest
      many = gone%latest
    end block
    allocate (duplicate, source=first)
    duplicate%norm = duplicate%norm + 1
    deallocate (duplicate)
    ! It would take over any memory that had been freed too early.
    intruder = 0*counting(3)
    call check(first%step == 2 .and. holds(first%x, 2*counting(3)), "a copy outlives its original")
    call check(same(value_of(first%norm), 2.0_real64), "a duplicate frees and changes nothing")
    call check(.not. associated(first%y%d), "an empty component")
    call check(holds(kept%latest%x, 2*counting(3)) .and. holds(kept%pair(2), 4*counting(3)), &
               "nested types and array components")
    call check(holds(grown%x, 2*counting(3)) .and. holds(many(2)%x, 2*counting(3)), "more copies")
    first%y = first%x
    call check(holds(first%y, 2*counting(3)), "between components")
  end subroutine containing_types

  subroutine self_assignment(i, j)
    integer, intent(in) :: i, j
    type(device_vector_r8) :: list(2)
    type(c_ptr) :: before
    list(1) = counting(3)
    list(2) = 2*counting(3)
    before = c_loc(list(1)%d)
    list(i) = list(j)
    call check(holds(list(1), counting(3)), "an object assigned to itself")
    list(1) = list(2)
    call check(holds(list(1), 2*counting(3)), "an object assigned to another")
    call check(c_associated(before, c_loc(list(1)%d)), "the same shape keeps the address")
  end subroutine self_assignment

  subroutine with_locals(step, source)
    integer, intent(in) :: step
    type(state), intent(in) :: source
    type(device_vector_r8) :: x
    type(device_matrix_c8) :: a
    type(state) :: copy
    call x%allocate(1 + mod(step, 5000))
    call a%allocate(20, 30)
    if (mod(step, 100) /= 0) return
    copy = source
    x = made(step)
  end subroutine with_locals

  integer(int64) function resident_pages() result(pages)
    integer :: unit
    integer(int64) :: total
    open (newunit=unit, file="/proc/self/statm", action="read")
    read (unit, *) total, pages
    close (unit)
  end function resident_pages

  subroutine flat_memory(calls)
    integer, intent(in) :: calls
    type(state) :: source
    integer(cuda_count_kind) :: free(2), total
    integer(int64) :: pages(2)
    integer :: round, step
    call fill(source, 1)
    do round = 1, 2
      do step = 1, merge(20000, calls, round == 1)
        call with_locals(step, source)
      end do
      call ok(cudaMemGetInfo(free(round), total))
      pages(round) = resident_pages()
    end do
    call check(free(2) >= free(1) .and. pages(2) < pages(1) + 256, "memory stays flat")
  end subroutine flat_memory

  !> A replay must find the scalars where the capture left them.
  subroutine in_a_graph()
    type(device_scalar_r8) :: older, newer, next
    integer(cuda_stream_kind) :: stream
    type(cudaGraph) :: graph
    type(cudaGraphExec) :: exec
    integer :: i
    older = 0
    newer = 1
    call ok(cudaStreamCreate(stream))
    call ok(cublasSetStream(cublasGetHandle(), stream))
    call ok(cudaStreamBeginCapture(stream))
    next = older + newer
    older = newer
    newer = next
    call ok(cudaStreamEndCapture(stream, graph))
    call ok(cudaGraphInstantiate(exec, graph, 0))
    do i = 1, 10
      call ok(cudaGraphLaunch(exec, stream))
    end do
    call check(same(value_of(newer), 89.0_real64), "Fibonacci by replay")
  end subroutine in_a_graph
end module object_cases

program test_objects
  use cushim, only: cushim_backend_name
  use object_cases
  implicit none
  character(len=8) :: part
  call get_command_argument(1, part)
  select case (part)
  case ("many")
    call flat_memory(1000000)
  case ("self")
    call self_assignment(1, command_argument_count())
  case default
    call transfers()
    call other_precisions()
    call containing_types()
    if (cushim_backend_name() == "cuda") call in_a_graph()
  end select
end program test_objects
