!> Device vectors, matrices and scalars: assignment, inquiries and pointers.
module object_cases
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: compiler_version, int64, real32, real64
  use checks
  use cublas_v2
  use cudafor
  use cushim
  implicit none
  private
  public :: transfers, other_precisions, higher_ranks, integers, pointers, scalars
  public :: containing_types, addresses, on_other_devices, in_a_group, in_a_graph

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
    real(real64), pointer, contiguous :: pinned(:), memory(:)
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
    call check(all(a%shape() == [3, 2]) .and. all(shape(b%d()) == [2, 3]), "allocate")
    call y%allocate(1000)
    y = 1.5_real64
    call ok(cudaMallocHost(pinned, 1000))
    pinned = y
    call check(all(same(pinned, 1.5_real64)), "= has filled pinned memory when it returns")
    memory => y%d()
    call refused(cudaFree(memory), cudaErrorInvalidValue, "call d%free()")
    call refused(cublasDscal(cublasGetHandle(), 1001, 2.0_real64, y%d(), 1), &
                 CUBLAS_STATUS_INVALID_VALUE, "has 8000")
    call y%allocate(-1, stat, message)
    call check(stat /= 0 .and. index(message, "negative") > 0 .and. y%size() == 1000, "refused")
    call y%allocate(2_int64**50, stat=stat)
    call check(stat /= 0 .and. .not. y%is_allocated(), "too large")
    x = counting(0)
    call check(size(x%d()) == 0 .and. holds(x, counting(0)), "empty")
    call x%free()
    call x%free()
    y = x
    call check(.not. (associated(x%d()) .or. y%is_allocated()), "a copy of nothing is nothing")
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
    cc = single(:, 2:1:-1)
    z = counting(3)
    call check(all(abs(cc%to_host() - single(:, 2:1:-1)) <= 0) .and. &
               all(abs(z%to_host() - counting(3)) <= 0), "a real array in a complex object")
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
    call check(.not. first%y%is_allocated(), "an empty component")
    call check(holds(kept%latest%x, 2*counting(3)) .and. holds(kept%pair(2), 4*counting(3)), &
               "nested types and array components")
    call check(holds(grown%x, 2*counting(3)) .and. holds(many(2)%x, 2*counting(3)), "more copies")
    first%y = first%x
    call check(holds(first%y, 2*counting(3)), "between components")
  end subroutine containing_types

  subroutine higher_ranks()
    type(device_array3_r8) :: cube
    type(device_array4_c4) :: stack
    real(real64) :: host(2, 3, 4), element
    complex(real32), allocatable :: back(:, :, :, :)
    host = reshape(counting(24), shape(host))
    cube = host
    call check(all(cube%shape() == [2, 3, 4]) .and. cube%size(3) == 4 .and. cube%size() == 24, &
               "rank 3")
    element = device_value(cube%d(2, 1_int64, 3))
    call check(all(same(cube%to_host(), host)) .and. same(element, host(2, 1, 3)), "its values")
    call stack%allocate(2, 1, 3, 2)
    stack = (1.0, 2.0)
    back = stack%to_host()
    call check(all(shape(back) == [2, 1, 3, 2]) .and. all(abs(back - (1.0, 2.0)) <= 0), "rank 4")
    call stack%allocate([1, 2, 3, 4])
    call check(stack%size(4_int64) == 4, "a list of extents")
  end subroutine higher_ranks

  subroutine integers()
    type(device_vector_i4) :: list, copy
    type(device_scalar_i4) :: position
    type(device_vector_r8) :: x
    type(device_scalar_r8) :: s
    integer :: host(3), i
    list = [4, 5, 6]
    copy = list
    list = 7
    host = copy
    call check(all(host == [4, 5, 6]) .and. all(list%to_host() == 7), "integer vectors")
    x = [1.0_real64, 9.0_real64, 2.0_real64]
    position = 0
    call ok(cublasIdamax(cublasGetHandle(), 3, x%d(), 1, position%d()))
    i = position
    s = position
    call check(i == 2 .and. position == 2 .and. position%to_host() == 2, "an integer scalar")
    position = s*1.75
    call check(position == 3, "a real value is truncated")
  end subroutine integers

  subroutine pointers()
    type(device_vector_r8) :: x, y
    type(device_matrix_r8) :: a
    x = counting(6)
    a = reshape(counting(6), [2, 3])
    call double_both(x%part(6, 1, -2), a%column(2))
    call check(holds(x, [1, 4, 3, 8, 5, 12]*1.0_real64), "part")
    call check(all(same(a%to_host(), reshape([1, 2, 6, 8, 5, 6]*1.0_real64, [2, 3]))), "column")
    call check(size(x%part(4, 3)) == 0 .and. size(x%part(9, 0)) == 0, "an empty part")
    call y%allocate(3)
    y = device_value(x%d(5))
    call check(holds(y, [5, 5, 5]*1.0_real64) .and. same(first_of(y), 5.0_real64), &
               "a device value fills")
    ! flang first copies a pointer on the right side of a defined assignment, on the host.
    if (index(compiler_version(), "GCC") == 0) return
    y = x%part(2, 4)
    x = x%part(6, 1, -1)
    call check(holds(y, [4, 3, 8]*1.0_real64) .and. holds(x, [12, 5, 8, 3, 4, 1]*1.0_real64), &
               "a part on the right side")
  end subroutine pointers

  subroutine double_both(strided, adjacent)
    real(real64), intent(inout) :: strided(:)
    real(real64), intent(inout), contiguous :: adjacent(:)
    call cushim_scal(2, strided)
    call cushim_scal(2, adjacent)
  end subroutine double_both

  real(real64) function first_of(x)
    type(device_vector_r8), intent(in) :: x
    real(real64) :: host(x%size())
    host = x
    first_of = host(1)
  end function first_of

  subroutine scalars()
    type(device_scalar_r8) :: s
    type(device_scalar_c4) :: z
    type(device_expression) :: formula
    character(len=100) :: line
    real(real64) :: printed(2)
    complex(real32) :: pair
    s = 2.5
    z = (1, -2)
    call check(s > 2 .and. 3 >= s .and. s <= s .and. s*2 == 5 .and. s /= z .and. .not. s < 1, &
               "order")
    call check(z == (1, -2) .and. .not. z /= conjg(conjg(z)), "complex equality")
    formula = s + 1
    s = 4
    call check(same(s%to_host(), 4.0_real64) .and. same(formula%to_host(), 5.0_real64), "to_host")
    write (line, *) s, s/8, z
    read (line, *) printed, pair
    call check(all(same(printed, [4.0_real64, 0.5_real64])) .and. z == pair, "printing")
    write (line, "(dt(10, 3))") s
    call check(adjustl(line) == "4.00", "printing with a width")
  end subroutine scalars

  subroutine addresses()
    type(device_vector_r8) :: x, y
    type(c_ptr) :: before
    x = counting(3)
    y = 2*counting(3)
    before = c_loc(y%d(1))
    y = x
    y = y
    call check(holds(y, counting(3)) .and. c_associated(before, c_loc(y%d(1))), &
               "y = x keeps y's address")
  end subroutine addresses

  !> A call on memory of another device is refused, which shows where each copy is.
  subroutine on_other_devices()
    type(state) :: original, copy
    type(device_vector_r8) :: y
    integer :: device, count, stat(2)
    call ok(cudaGetDeviceCount(count))
    do device = 0, count - 1
      call ok(cudaSetDevice(device))
      call original%x%allocate(3)
      original%x = 1
      call y%free()
      call ok(cudaSetDevice(0))
      copy = original
      y = original%x
      call ok(cudaSetDevice(device))
      call cushim_scal(2, copy%x, stat=stat(1))
      call cushim_axpy(1, copy%x, y, stat=stat(2))
      call check(all(stat == 0) .and. holds(y, [3, 3, 3]*1.0_real64), &
                 "a copy is on its source's device")
    end do
    call ok(cudaSetDevice(0))
  end subroutine on_other_devices

  subroutine in_a_group()
    type(state) :: now, saved
    integer :: i
    now%x = counting(3)
    call cushim_group_begin()
    do i = 1, 10
      saved = now
      call cushim_scal(2, now%x)
    end do
    call cushim_group_end()
    call check(holds(saved%x, 512*counting(3)) .and. holds(now%x, 1024*counting(3)), "in a group")
  end subroutine in_a_group

  !> A replay must find the scalars where the capture left them.
  subroutine in_a_graph()
    type(device_scalar_r8) :: older, newer, next
    type(state) :: now, saved
    integer(cuda_stream_kind) :: stream
    type(cudaGraph) :: graph
    type(cudaGraphExec) :: exec
    integer :: i
    older = 0
    newer = 1
    now%x = counting(3)
    call ok(cudaStreamCreate(stream))
    call ok(cublasSetStream(cublasGetHandle(), stream))
    call ok(cudaStreamBeginCapture(stream))
    next = older + newer
    older = newer
    newer = next
    saved = now
    call cushim_scal(2, now%x)
    call ok(cudaStreamEndCapture(stream, graph))
    call ok(cudaGraphInstantiate(exec, graph, 0))
    do i = 1, 10
      call ok(cudaGraphLaunch(exec, stream))
    end do
    call check(same(value_of(newer), 89.0_real64), "Fibonacci by replay")
    call check(holds(saved%x, 512*counting(3)), "a copy of a containing type by replay")
    call replay_beside_a_copy(now%x, exec, stream)
  end subroutine in_a_graph

  !> gfortran makes this copy without cushim. It must never show what the graph writes afterwards.
  subroutine replay_beside_a_copy(x, exec, stream)
    type(device_vector_r8), intent(inout) :: x
    type(cudaGraphExec), intent(in) :: exec
    integer(cuda_stream_kind), intent(in) :: stream
    type(device_vector_r8) :: seen
    integer :: stat
    seen = counting(3)
    !$omp parallel firstprivate(x) num_threads(1)
    call ok(cudaGraphLaunch(exec, stream))
    call cushim_copy(x, seen, stat=stat)
    !$omp end parallel
    if (stat == 0) call check(holds(seen, 1024*counting(3)), "a copy from before a replay")
  end subroutine replay_beside_a_copy
end module object_cases

program test_assignment
  use cushim, only: cushim_backend_name
  use object_cases
  implicit none
  call transfers()
  call other_precisions()
  call higher_ranks()
  call integers()
  call pointers()
  call scalars()
  call containing_types()
  call addresses()
  call on_other_devices()
  call in_a_group()
  if (cushim_backend_name() == "cuda") call in_a_graph()
end program test_assignment
