#include "cuda/memory.h"

#include "core/error.h"
#include "cuda/driver.h"
#include "cuda/graph.h"
#include "cuda/status.h"

cushim_status cuda_allocate_with_flags(memory_kind kind, int64_t bytes, unsigned flags,
                                       void **pointer) {
  const unsigned everywhere = cudaHostAllocPortable | cudaHostAllocMapped;
  return cuda_status(
      DESPITE_CAPTURE(kind == MEMORY_PINNED    ? cudaHostAlloc(pointer, bytes, flags | everywhere)
                      : kind == MEMORY_MANAGED ? cudaMallocManaged(pointer, bytes, flags)
                                               : cudaMalloc(pointer, bytes)));
}

cushim_status cuda_allocate(memory_kind kind, int64_t bytes, void **pointer) {
  return cuda_allocate_with_flags(kind, bytes, kind == MEMORY_MANAGED ? cudaMemAttachGlobal : 0,
                                  pointer);
}

cushim_status cuda_pin(void *start, int64_t bytes, unsigned flags) {
  const unsigned everywhere = cudaHostRegisterPortable | cudaHostRegisterMapped;
  return cuda_status(DESPITE_CAPTURE(cudaHostRegister(start, bytes, flags | everywhere)));
}

cushim_status cuda_unpin(void *start) {
  return cuda_status(DESPITE_CAPTURE(cudaHostUnregister(start)));
}

/* The default pool would give its memory back to the driver at every synchronisation. */
cushim_status cuda_create_temporaries(context *current) {
  const struct cudaMemPoolProps properties = {
      .allocType = cudaMemAllocationTypePinned,
      .location = {cudaMemLocationTypeDevice, current->device}};
  cuuint64_t kept = 64 << 20;
  cudaMemPool_t pool = NULL;
  int supported = 0;
  TRY_CUDA(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, current->device));
  if (!supported) return CUSHIM_SUCCESS;
  TRY_CUDA(DESPITE_CAPTURE(cudaMemPoolCreate(&pool, &properties)));
  current->temporaries = pool;
  return cuda_status(
      DESPITE_CAPTURE(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept)));
}

cushim_status cuda_borrow(const blas_target *target, int64_t bytes, void **pointer) {
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, target->context->temporaries,
             "this call needs %" PRId64
             " bytes of scratch, but the device has no memory pools; split the call",
             bytes);
  return cuda_status(DESPITE_CAPTURE(
      cudaMallocFromPoolAsync(pointer, bytes, target->context->temporaries, target->stream)));
}

cushim_status cuda_give_back(cushim_stream stream, void *pointer) {
  return cuda_status(DESPITE_CAPTURE(cudaFreeAsync(pointer, stream)));
}

cushim_status cuda_memory_info(int64_t *free_bytes, int64_t *total_bytes) {
  size_t available = 0, total = 0;
  TRY_CUDA(cudaMemGetInfo(&available, &total));
  *free_bytes = (int64_t)available;
  *total_bytes = (int64_t)total;
  return CUSHIM_SUCCESS;
}

cushim_status cuda_release(memory_kind kind, void *pointer) {
  return cuda_status(
      DESPITE_CAPTURE(kind == MEMORY_PINNED ? cudaFreeHost(pointer) : cudaFree(pointer)));
}

/* Asked on every call: other code can allocate and free at any time. */
place cuda_locate(const void *address) {
  static CUpointer_attribute asked[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
      CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  unsigned type = 0, managed = 0;
  place found = {MEMORY_ORDINARY, 0, NULL, 0};
  void *answers[] = {&type, &managed, &found.device, &found.base, &found.bytes};
  driver.pointer_attributes(sizeof asked / sizeof *asked, asked, answers, (CUdeviceptr)address);
  if (type == 0) return (place){MEMORY_ORDINARY, 0, NULL, 0};
  found.kind = managed                      ? MEMORY_MANAGED
               : type == CU_MEMORYTYPE_HOST ? MEMORY_PINNED
                                            : MEMORY_DEVICE;
  return found;
}

bool cuda_reaches_peer(const void *address) {
  CUdeviceptr mapped = 0;
  return driver.pointer_attribute(&mapped, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                  (CUdeviceptr)address) == CUDA_SUCCESS;
}
