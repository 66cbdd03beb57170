!> Every form of the cudafor calls and the cuBLAS helpers.
program test_runtime
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64
  use checks
  use cublas_v2
  use cudafor
  use cushim
  implicit none

  call devices_and_handles()
  call allocation()
  call addresses_count_bytes()
  call copies_on_streams()
  call cublas_transfers()

contains

  subroutine devices_and_handles()
    type(cublasHandle) :: h, own
    integer(cuda_stream_kind) :: stream, got
    integer(int64) :: count
    integer :: device, mode
    call ok(cudaGetDeviceCount(count))
    call ok(cudaSetDevice(count - 1))
    call ok(cudaGetDevice(device))
    call check(count >= 1 .and. device == count - 1, "the last device is selected")
    call check(index(cushim_backend_name(), "c") == 1, "the back end has a name")
    call ok(cublasCreate(h))
    call ok(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking))
    call ok(cublasSetStream(h, stream))
    call ok(cublasGetStream(h, got))
    call ok(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE))
    call ok(cublasGetPointerMode(h, mode))
    call check(got == stream .and. mode == CUBLAS_POINTER_MODE_DEVICE, "a handle's settings")
    call ok(cublasDestroy(h))
    call ok(cublasCreate(h))
    call ok(cublasGetStream(h, got))
    call ok(cublasGetPointerMode(h, mode))
    call check(got == 0 .and. mode == CUBLAS_POINTER_MODE_HOST, "a pooled handle is reset")
    call ok(cublasSetStream(h, 0))
    call ok(cublasGetHandle(own))
    h = cublasGetHandle()
    call check(c_associated(h%handle, own%handle), "a thread has one handle")
    call ok(cudaStreamDestroy(stream))
  end subroutine devices_and_handles

  subroutine allocation()
    real(real32), pointer, contiguous :: a(:, :, :)
    complex(real64), pointer :: z
    integer(int16), pointer, contiguous :: empty(:), pinned(:, :)
    type(c_devptr), pointer, contiguous :: table(:)
    type(c_devptr) :: entries(2), back(2)
    complex(real64) :: value
    call ok(cudaMalloc(a, [2_int8, 3_int8, 4_int8], lbounds=[0, -1, 5]))
    call check(all(lbound(a) == [0, -1, 5]) .and. all(ubound(a) == [1, 1, 8]), "bounds")
    call ok(cudaMalloc(z))
    call ok(cudaMemcpy(z, (1.0_real64, 2.0_real64), 1))
    call ok(cudaMemcpy(value, z, 1))
    call check(same(value%re, 1.0_real64) .and. same(value%im, 2.0_real64), "a device scalar")
    call ok(cudaMalloc(empty, 0))
    call check(associated(empty) .and. size(empty) == 0, "an empty array")
    call ok(cudaMallocHost(pinned, [3, 2]))
    pinned = 4
    call check(sum(pinned) == 24, "pinned memory is the host's")
    call ok(cudaMalloc(table, 2))
    entries = [c_devptr(c_loc(a)), c_devptr(c_loc(z))]
    call ok(cudaMemcpy(table(1), entries(1), 2))
    call ok(cudaMemcpy(back, table, 2))
    call check(c_associated(back(2)%cptr, c_loc(z)), "a table of addresses counts entries")
    call ok(cudaFree(a))
    call ok(cudaFree(z))
    call ok(cudaFree(empty))
    call ok(cudaFree(table))
    call ok(cudaFreeHost(pinned))
    call check(.not. (associated(a) .or. associated(z) .or. associated(pinned)), "free nullifies")
    call ok(cudaFree(a))
  end subroutine allocation

  subroutine addresses_count_bytes()
    type(c_ptr) :: plain
    type(c_devptr) :: wrapped
    real(real64), target :: sent(4), got(4)
    sent = counting(4)
    got = 0
    call ok(cudaMalloc(plain, 32))
    call ok(cudaMalloc(wrapped, 32_int64))
    call ok(cudaMemcpy(plain, sent, 32, cudaMemcpyHostToDevice))
    call ok(cudaMemcpy(wrapped, plain, 32))
    call ok(cudaMemcpy(c_loc(got), wrapped, 24))
    call check(all(same(got, [sent(:3), 0.0_real64])), "24 bytes came down")
    call ok(cudaFree(plain))
    call ok(cudaFree(wrapped))
    call check(.not. c_associated(plain), "free nullifies an address")
  end subroutine addresses_count_bytes

  subroutine copies_on_streams()
    real(real64), pointer, contiguous :: x(:), pinned(:)
    integer(cuda_stream_kind) :: stream
    type(cudaEvent) :: start, finish, untimed
    real(real32) :: milliseconds
    call upload(x, counting(6))
    call ok(cudaMallocHost(pinned, 6))
    call ok(cudaStreamCreate(stream))
    call ok(cudaEventCreate(start))
    call ok(cudaEventCreate(finish))
    call ok(cudaEventCreateWithFlags(untimed, cudaEventDisableTiming))
    call ok(cudaEventRecord(start, 0))
    call ok(cudaMemcpyAsync(pinned(1), x(1), 1, cudaMemcpyDeviceToHost, stream))
    call ok(cudaMemcpyAsync(pinned(2), x(2), 1, stream))
    call ok(cudaMemcpyAsync(pinned(3), x(3), 1, stream=stream))
    call ok(cudaMemcpyAsync(pinned(4), x(4), 1, cudaMemcpyDeviceToHost))
    call ok(cudaMemcpyAsync(pinned(5), x(5), 1_int32, 0))
    call ok(cudaMemcpyAsync(pinned(6), x(6), 1))
    call ok(cudaEventRecord(untimed, 0))
    call ok(cudaStreamWaitEvent(stream, untimed, 0))
    call ok(cudaEventRecord(finish, stream))
    call ok(cudaEventSynchronize(finish))
    call check(all(same(pinned, counting(6))), "every form of cudaMemcpyAsync")
    call ok(cudaEventQuery(finish))
    call ok(cudaEventElapsedTime(milliseconds, start, finish))
    call check(milliseconds > 0, "time passes")
    call ok(cudaStreamSynchronize(stream))
    call ok(cudaStreamQuery(stream))
    call ok(cudaDeviceSynchronize())
    call ok(cudaEventDestroy(start))
  end subroutine copies_on_streams

  subroutine cublas_transfers()
    real(real64), pointer, contiguous :: x(:)
    real(real64) :: sent(4, 3), got(4, 3)
    integer(cuda_stream_kind) :: stream
    sent = reshape(counting(12), [4, 3])
    got = 0
    call upload(x, 0*counting(12))
    call ok(cudaStreamCreate(stream))
    call ok(cublasSetVector(3, 8, sent(1, 1), 4, x, 1))
    call ok(cublasSetVectorAsync(3_int64, 8_int16, sent(2, :), 1, x(4), 1_int8, stream))
    call ok(cublasSetMatrix(1, 3, 8, sent(3, 1), 4, x(7:), 1))
    call ok(cublasSetMatrixAsync(1, 3, 8, sent(4:, :), 1, x(10), 1, stream))
    call check(all(same(downloaded(x), pack(transpose(sent), .true.))), "the rows went up")
    call ok(cublasGetVector(3, 8, x, 1, got(1, :), 1))
    call ok(cublasGetVectorAsync(3, 8, x(4:6), 1, got(2, 1), 4, stream))
    call ok(cublasGetMatrix(1, 3, 8, x(7), 1, got(3, 1), 4))
    call ok(cublasGetMatrixAsync(1, 3, 8, x(10), 1, got(4, 1), 4, stream))
    call check(all(same(got, sent)), "the rows came down")
  end subroutine cublas_transfers
end program test_runtime
