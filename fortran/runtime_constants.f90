!> The constants of the CUDA runtime.
module cushim_runtime_constants
  use, intrinsic :: iso_c_binding, only: c_int, c_intptr_t
  implicit none
  private

  integer(c_int), parameter, public :: cudaSuccess = 0
  integer(c_int), parameter, public :: cudaErrorInvalidValue = 1
  integer(c_int), parameter, public :: cudaErrorMemoryAllocation = 2
  integer(c_int), parameter, public :: cudaErrorInitializationError = 3
  integer(c_int), parameter, public :: cudaErrorNoDevice = 100
  integer(c_int), parameter, public :: cudaErrorInvalidDevice = 101
  integer(c_int), parameter, public :: cudaErrorInvalidResourceHandle = 400
  integer(c_int), parameter, public :: cudaErrorNotReady = 600
  integer(c_int), parameter, public :: cudaErrorIllegalAddress = 700
  integer(c_int), parameter, public :: cudaErrorLaunchFailure = 719
  integer(c_int), parameter, public :: cudaErrorNotSupported = 801
  integer(c_int), parameter, public :: cudaErrorUnknown = 999

  integer(c_int), parameter, public :: cudaMemcpyHostToHost = 0
  integer(c_int), parameter, public :: cudaMemcpyHostToDevice = 1
  integer(c_int), parameter, public :: cudaMemcpyDeviceToHost = 2
  integer(c_int), parameter, public :: cudaMemcpyDeviceToDevice = 3
  integer(c_int), parameter, public :: cudaMemcpyDefault = 4

  integer(c_int), parameter, public :: cudaStreamDefault = 0
  integer(c_int), parameter, public :: cudaStreamNonBlocking = 1
  integer(c_intptr_t), parameter, public :: cudaStreamLegacy = 1
  integer(c_intptr_t), parameter, public :: cudaStreamPerThread = 2

  integer(c_int), parameter, public :: cudaEventDefault = 0
  integer(c_int), parameter, public :: cudaEventBlockingSync = 1
  integer(c_int), parameter, public :: cudaEventDisableTiming = 2
end module cushim_runtime_constants
