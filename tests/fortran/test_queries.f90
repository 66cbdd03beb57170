!> Handle settings, stream traits, device properties, and errors as values and strings.
program test_queries
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use checks
  use cublas
  use cudafor
  use cushim
  implicit none

  call handle_settings()
  call stream_traits()
  call device_properties()
  call errors()

contains

  subroutine handle_settings()
    integer, parameter :: modes(*) = [ &
      CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH, &
      CUBLAS_FP32_EMULATED_BF16X9_MATH, CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH, &
      CUBLAS_DEFAULT_MATH + CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION]
    type(cublasHandle) :: handle
    integer(int8), pointer, contiguous :: work(:)
    integer(int64) :: mode
    integer :: version, i
    call ok(cublasCreate(handle))
    do i = 1, size(modes)
      call ok(cublasSetMathMode(handle, modes(i)))
      call ok(cublasGetMathMode(handle, mode))
      call check(mode == modes(i), "the math mode")
    end do
    call ok(cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED))
    call ok(cublasGetAtomicsMode(handle, mode))
    call check(mode == CUBLAS_ATOMICS_ALLOWED, "the atomics mode")
    call ok(cudaMalloc(work, 4096))
    call ok(cublasSetWorkspace(handle, work, 4096))
    call ok(cublasSetWorkspace(handle, c_devloc(work), 4096_int64))
    call refused(cublasSetWorkspace(handle, work, 5000), CUBLAS_STATUS_INVALID_VALUE, "has 4096")
    call ok(cublasGetVersion(handle, version))
    call check_version(version)
  end subroutine handle_settings

  subroutine check_version(version)
    integer, intent(in) :: version
    call check(merge(version >= 12000, version == 0, cushim_backend_name() == "cuda"), "a version")
  end subroutine check_version

  subroutine stream_traits()
    integer(cuda_stream_kind) :: stream
    integer :: least, greatest, priority, flags
    call ok(cudaDeviceGetStreamPriorityRange(least, greatest))
    call ok(cudaStreamCreateWithPriority(stream, cudaStreamNonBlocking, greatest))
    call ok(cudaStreamGetPriority(stream, priority))
    call ok(cudaStreamGetFlags(stream, flags))
    call check(greatest < least .and. priority == greatest, "the priority")
    call check(flags == cudaStreamNonBlocking, "the flags")
  end subroutine stream_traits

  subroutine device_properties()
    type(cudaDeviceProp) :: prop
    integer(cuda_count_kind) :: free, total
    integer :: version
    call ok(cudaGetDeviceProperties(prop, 0))
    call ok(cudaMemGetInfo(free, total))
    call check(free > 0 .and. free <= total .and. total == prop%totalGlobalMem, "the memory")
    call check(len_trim(prop%name) > 0 .and. index(prop%name, char(0)) == 0, "a Fortran string")
    call check(prop%multiProcessorCount > 0 .and. prop%managedMemory == 1, "early and late members")
    if (cushim_backend_name() == "cuda") then
      call check(prop%warpSize == 32 .and. prop%maxGridSize(2) == 65535, "a GPU's limits")
    end if
    call refused(cudaGetDeviceProperties(total, 0), cudaErrorInvalidValue, "type(cudaDeviceProp)")
    call ok(cudaDriverGetVersion(version))
    call check_version(version)
    call ok(cudaRuntimeGetVersion(version))
    call check_version(version)
  end subroutine device_properties

  subroutine errors()
    call refused(cudaSetDevice(-1), cudaErrorInvalidDevice, "device = -1")
    call ok(cudaDeviceSynchronize())
    call check(cudaPeekAtLastError() == cudaErrorInvalidDevice, "peeking")
    call check(cudaGetLastError() == cudaErrorInvalidDevice, "taking")
    call ok(cudaGetLastError())
    call check(cudaGetErrorName(cudaErrorInvalidDevice) == "cudaErrorInvalidDevice", "a name")
    call check(cudaGetErrorString(2_int64)//"." == "out of memory.", "a description")
    call check(cublasGetStatusName(7) == "CUBLAS_STATUS_INVALID_VALUE", "a cuBLAS name")
    call check(cublasGetStatusString(CUBLAS_STATUS_ALLOC_FAILED) == "out of memory", "its text")
    call check(cublasGetStatusName(2) == "unknown status", "a code that cuBLAS lacks")
  end subroutine errors
end program test_queries
