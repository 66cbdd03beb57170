!> Module cushim, but for printing. Compilers refuse a defined output procedure in a program whose
!> default integers differ from the library's.
module cushim_without_write
  use, intrinsic :: iso_c_binding, only: c_ptr
  use cushim_assignments
  use cushim_calls
  use cushim_control
  use cushim_device_types
  use cushim_interop
  use cushim_object_kinds, only: device_expression
  use cushim_operators
  use cushim_text, only: c_length, copy_text
  implicit none
  private
  public :: cushim_backend_name, cushim_last_error, cushim_select_device
  public :: cushim_acquire, cushim_release, cushim_native_handle
  public :: device_scalar_r4, device_scalar_r8, device_scalar_c4, device_scalar_c8, device_scalar_i4
  public :: device_vector_r4, device_vector_r8, device_vector_c4, device_vector_c8, device_vector_i4
  public :: device_matrix_r4, device_matrix_r8, device_matrix_c4, device_matrix_c8, device_matrix_i4
  public :: device_array3_r4, device_array3_r8, device_array3_c4, device_array3_c8, device_array3_i4
  public :: device_array4_r4, device_array4_r8, device_array4_c4, device_array4_c8, device_array4_i4
  public :: device_expression, device_value, device_dot, device_nrm2, assignment(=)
  public :: operator(+), operator(-), operator(*), operator(/), operator(**)
  public :: operator(==), operator(/=), operator(<), operator(<=), operator(>), operator(>=)
  public :: sqrt, abs, real, aimag, conjg
  public :: cushim_store, cushim_copy, cushim_axpy, cushim_scal, cushim_gemv, cushim_gemm
  public :: cushim_dot_accumulate, cushim_gemm_abs2, cushim_group_begin, cushim_group_end

  interface
    pure function backend_name_in_c() result(string) bind(C, name="cushim_backend_name")
      import
      implicit none
      type(c_ptr) :: string
    end function backend_name_in_c

    pure function last_error_in_c() result(string) bind(C, name="cushim_last_error")
      import
      implicit none
      type(c_ptr) :: string
    end function last_error_in_c
  end interface

contains

  !> 'cuda', 'cpu' or 'cpu-unified'; 'none' if no back end could start.
  function cushim_backend_name() result(name)
    character(len=c_length(backend_name_in_c())) :: name
    call copy_text(backend_name_in_c(), name)
  end function cushim_backend_name

  !> The line of this thread's latest error, or ''.
  function cushim_last_error() result(line)
    character(len=c_length(last_error_in_c())) :: line
    call copy_text(last_error_in_c(), line)
  end function cushim_last_error
end module cushim_without_write

!> What NVIDIA's modules lack.
module cushim
  use cushim_output
  use cushim_without_write
  implicit none
  public
end module cushim
