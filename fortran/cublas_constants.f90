!> The constants of cublas_api.h.
module cushim_cublas_constants
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  private

  integer(c_int), parameter, public :: CUBLAS_STATUS_SUCCESS = 0
  integer(c_int), parameter, public :: CUBLAS_STATUS_NOT_INITIALIZED = 1
  integer(c_int), parameter, public :: CUBLAS_STATUS_ALLOC_FAILED = 3
  integer(c_int), parameter, public :: CUBLAS_STATUS_INVALID_VALUE = 7
  integer(c_int), parameter, public :: CUBLAS_STATUS_ARCH_MISMATCH = 8
  integer(c_int), parameter, public :: CUBLAS_STATUS_MAPPING_ERROR = 11
  integer(c_int), parameter, public :: CUBLAS_STATUS_EXECUTION_FAILED = 13
  integer(c_int), parameter, public :: CUBLAS_STATUS_INTERNAL_ERROR = 14
  integer(c_int), parameter, public :: CUBLAS_STATUS_NOT_SUPPORTED = 15
  integer(c_int), parameter, public :: CUBLAS_STATUS_LICENSE_ERROR = 16

  integer(c_int), parameter, public :: CUBLAS_OP_N = 0
  integer(c_int), parameter, public :: CUBLAS_OP_T = 1
  integer(c_int), parameter, public :: CUBLAS_OP_C = 2

  integer(c_int), parameter, public :: CUBLAS_POINTER_MODE_HOST = 0
  integer(c_int), parameter, public :: CUBLAS_POINTER_MODE_DEVICE = 1
end module cushim_cublas_constants
