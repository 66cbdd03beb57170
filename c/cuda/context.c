#include "cuda/context.h"

#include "base/error.h"
#include "cuda/driver.h"
#include "cuda/graph.h"
#include "cuda/kernels/kernels.h"
#include "cuda/memory.h"
#include "cuda/status.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct native_context {
  unsigned long long identity;
  CUcontext handle;
  /* The driver cannot safely be asked about a context that may be gone, but it can about an
   * address. So each context has one allocation, which ends with it. */
  void *witness;
  unsigned long long witness_identity;
  struct native_context *next;
} native_context;

static _Atomic(native_context *) known; /* the latest first */
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static native_context *find_known(unsigned long long identity) {
  native_context *entry = known;
  while (entry && entry->identity != identity) entry = entry->next;
  return entry;
}

static native_context *add_known(CUcontext handle, unsigned long long identity) {
  pthread_mutex_lock(&adding);
  native_context *entry = find_known(identity);
  if (!entry && (entry = malloc(sizeof *entry))) {
    *entry = (native_context){identity, handle, .next = known};
    known = entry;
  }
  pthread_mutex_unlock(&adding);
  return entry;
}

/* A NULL handle means the current context. */
void *cuda_context_of(CUcontext handle) {
  unsigned long long identity = 0;
  const CUresult outcome = driver.context_identity(handle, &identity);
  native_context *entry = outcome == CUDA_SUCCESS ? find_known(identity) : NULL;
  if (entry || outcome == CUDA_ERROR_CONTEXT_IS_DESTROYED) return entry;
  if (!handle) driver.get_context(&handle);
  if (outcome == CUDA_SUCCESS) return add_known(handle, identity);
  /* After a sticky error the driver no longer gives the identity. */
  for (entry = known; entry && entry->handle != handle;) entry = entry->next;
  return entry;
}

void *cuda_current_context(void) { return cuda_context_of(NULL); }

void cuda_switch_context(void *native) {
  driver.set_context(native ? ((native_context *)native)->handle : NULL);
}

static unsigned long long allocation_identity(const void *address) {
  unsigned long long identity = 0;
  CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  void *answer = &identity;
  driver.pointer_attributes(1, &asked, &answer, (CUdeviceptr)address);
  return identity;
}

bool cuda_context_exists(void *native) {
  const native_context *entry = native;
  return !entry->witness || allocation_identity(entry->witness) == entry->witness_identity;
}

/* Any call that needs a context makes the runtime choose, and pass over devices that are taken. */
cushim_status cuda_select_device(int device) {
  return cuda_status(
      DESPITE_CAPTURE(device == IMPLICIT_DEVICE ? cudaFree(NULL) : cudaSetDevice(device)));
}

cushim_status cuda_describe_context(context *current) {
  native_context *entry = current->native;
  int pageable = 0, concurrent = 0, major = 0, minor = 0;
  TRY_CUDA(cudaGetDevice(&current->device));
  const int device = current->device;
  TRY_CUDA(cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, device));
  TRY_CUDA(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, device));
  TRY_CUDA(
      cudaDeviceGetAttribute(&current->multiprocessors, cudaDevAttrMultiProcessorCount, device));
  TRY_CUDA(cudaDeviceGetAttribute(&current->most_shared_bytes,
                                  cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  TRY_CUDA(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  TRY_CUDA(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
  current->compute_capability = 10 * major + minor;
  current->addresses_pageable_memory = pageable;
  current->managed_needs_idle_device = !concurrent;
  TRY(cuda_has_dependent_launch(&current->has_dependent_launch));
  current->has_clusters = current->has_dependent_launch; /* both came with sm_90 */
  TRY(cuda_create_temporaries(current));
  /* A device that is full must still answer queries, and free memory. */
  if (cuda_allocate(MEMORY_DEVICE, 1, &entry->witness) == CUSHIM_SUCCESS)
    entry->witness_identity = allocation_identity(entry->witness);
  else
    call_forget_failure();
  return CUSHIM_SUCCESS;
}

cushim_status cuda_reset_device(const context *current) {
  /* A memory pool belongs to the device, and would keep its memory through the reset. */
  if (current->temporaries) TRY_CUDA(cudaMemPoolTrimTo(current->temporaries, 0));
  return cuda_status(cudaDeviceReset());
}

cushim_status cuda_set_peer_access(int peer, bool enabled, bool *changed) {
  const cudaError_t error = DESPITE_CAPTURE(enabled ? cudaDeviceEnablePeerAccess(peer, 0)
                                                    : cudaDeviceDisablePeerAccess(peer));
  *changed = error == cudaSuccess;
  if (error != cudaErrorPeerAccessAlreadyEnabled && error != cudaErrorPeerAccessNotEnabled)
    return cuda_status(error);
  cudaGetLastError(); /* The caller reports it. */
  return CUSHIM_SUCCESS;
}
