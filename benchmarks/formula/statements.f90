!> The statements of statements.h.
module array_statements
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_float, c_int64_t, c_ptr
  use cushim_arrays
  implicit none
  private
  public :: array_job, array_statement_in_fortran

  type, bind(C) :: array_job
    integer(c_int64_t) :: which, l, m, n
    type(c_ptr) :: x, y, out, partials
    real(c_double) :: on_host
  end type array_job

contains

  subroutine on_vectors(job, n)
    type(array_job), intent(inout) :: job
    integer(c_int64_t), intent(in) :: n
    real(c_double), pointer :: x(:), y(:), z(:)
    real(c_float), pointer :: x4(:), y4(:), z4(:)
    complex(c_double), pointer :: psi(:)
    call c_f_pointer(job%x, x, [n])
    call c_f_pointer(job%y, y, [n])
    call c_f_pointer(job%out, z, [n])
    call c_f_pointer(job%x, x4, [n])
    call c_f_pointer(job%y, y4, [n])
    call c_f_pointer(job%out, z4, [n])
    call c_f_pointer(job%out, psi, [n])
    select case (job%which)
    case (0)
      z = (1 + .dev.x)*exp(.dev.x)
    case (1)
      z(1) = sum((.dev.x - .dev.y)**2)
    case (9)
      psi = .dev.psi*exp(cmplx(0, -0.125, c_double)*(.dev.x + 2*abs(.dev.psi)**2))
    case (10)
      z = merge(.dev.x*.dev.y4, real(device_indices(n), c_double), .dev.x > 0)
    case (11)
      z4 = 2*.dev.x4 + sqrt(abs(.dev.y4))
    case (12)
      associate (t => .dev.x)
        z = 1 + t*(2 + t*(3 + t*(4 + t*(5 + t*(6 + t*(7 + t*8))))))
      end associate
    case (13)
      z(1) = maxval(abs(.dev.x))
    case (14)
      z(1) = norm2(.dev.x)
    case (17)
      job%on_host = sum(.dev.x**2)
    case default
      z = 2*.dev.x + .dev.y*.dev.z/4
    end select
  end subroutine on_vectors

  subroutine on_grids(job, l, m, n)
    type(array_job), intent(in) :: job
    integer(c_int64_t), intent(in) :: l, m, n
    real(c_double), pointer :: u(:,:,:), v(:,:,:), a(:,:), b(:,:), c(:,:)
    call c_f_pointer(job%x, u, [l, m, n])
    call c_f_pointer(job%out, v, [l, m, n])
    call c_f_pointer(job%x, a, [l, m])
    call c_f_pointer(job%y, b, [m, l])
    call c_f_pointer(job%out, c, [l, m])
    if (job%which == 6) call c_f_pointer(job%out, c, [m, n])
    if (job%which == 7) call c_f_pointer(job%out, c, [l, n])
    select case (job%which)
    case (2)
      v(2:l-1, 2:m-1, 2:n-1) = .dev.u(:l-2, 2:m-1, 2:n-1) + .dev.u(3:, 2:m-1, 2:n-1) &
                               + .dev.u(2:l-1, :m-2, 2:n-1) + .dev.u(2:l-1, 3:, 2:n-1) &
                               + .dev.u(2:l-1, 2:m-1, :n-2) + .dev.u(2:l-1, 2:m-1, 3:) &
                               - 6*.dev.u(2:l-1, 2:m-1, 2:n-1)
    case (3)
      c = cshift(.dev.a, 1, 1) + cshift(.dev.a, -1, 1) + cshift(.dev.a, 1, 2) &
          + cshift(.dev.a, -1, 2) - 4*.dev.a
    case (4)
      call c_f_pointer(job%y, b, [l, m])
      c = .dev.a*spread(.dev.b(:, 1), 2, m)
    case (5)
      c = .dev.a + transpose(.dev.b)
    case default
      c = sum(.dev.u, dim=job%which - 5)
    end select
  end subroutine on_grids

  subroutine array_statement_in_fortran(job, repeats) bind(C)
    type(array_job), intent(inout) :: job
    integer(c_int64_t), value, intent(in) :: repeats
    integer(c_int64_t) :: i
    if (job%which == 16) call cushim_group_begin()
    do i = 1, repeats
      if (job%m == 1) call on_vectors(job, job%l)
      if (job%m > 1) call on_grids(job, job%l, job%m, job%n)
    end do
    if (job%which == 16) call cushim_group_end()
  end subroutine array_statement_in_fortran
end module array_statements
