/* Allocating and freeing. The back end keeps the books, so anyone's memory can be freed here. */
#include "core/context.h"
#include "core/error.h"
#include "core/order.h"
#include "core/place.h"

#include <unistd.h>

static int64_t host_memory_bytes(void) { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

static cushim_status explain_shortage(memory_kind kind, int64_t bytes, const context *current) {
  call_forget_failure();
  REQUIRE_OR(CUSHIM_OUT_OF_MEMORY, kind != MEMORY_PINNED,
             "cannot pin %" PRId64 " bytes on a host with %" PRId64 "; ask for less, or free some",
             bytes, host_memory_bytes());
  int64_t free_bytes = 0, total_bytes = 0;
  TRY(backend->memory_info(&free_bytes, &total_bytes));
  return FAIL(CUSHIM_OUT_OF_MEMORY,
              "cannot allocate %" PRId64 " bytes: device %d has %" PRId64 " free of %" PRId64
              "; ask for less, or free some",
              bytes, current->device, free_bytes, total_bytes);
}

static cushim_status allocate(memory_kind kind, void **pointer, int64_t bytes) {
  REQUIRE_OUTPUT(pointer);
  REQUIRE(bytes >= 0, "the size is %" PRId64 " bytes; it cannot be negative", bytes);
  const context *current = NULL;
  void *memory = NULL;
  TRY(context_current(&current));
  /* The driver would pin page after page until the host ran out. */
  if (kind == MEMORY_PINNED && bytes > host_memory_bytes())
    return explain_shortage(kind, bytes, current);
  const cushim_status status = bytes > 0 ? backend->allocate(kind, bytes, &memory) : CUSHIM_SUCCESS;
  TRY(status == CUSHIM_OUT_OF_MEMORY ? explain_shortage(kind, bytes, current) : status);
  if (memory && kind == MEMORY_DEVICE) place_remember_own(memory, bytes, current->device);
  *pointer = memory;
  return CUSHIM_SUCCESS;
}

static cushim_status release(bool pinned, void *pointer) {
  if (!pointer) return CUSHIM_SUCCESS;
  const place found = place_of(pointer);
  REQUIRE(found.kind != MEMORY_NONE,
          "%p is in no allocation: it has been freed already, or was never allocated", pointer);
  REQUIRE(found.kind != MEMORY_ORDINARY,
          "%p is ordinary host memory, or has been freed already; use deallocate or free for "
          "memory that CUDA did not allocate",
          pointer);
  REQUIRE((found.kind == MEMORY_PINNED) == pinned, "%p is %s; free it with %s", pointer,
          memory_kind_name(found.kind), pinned ? "cudaFree" : "cudaFreeHost");
  REQUIRE(found.base == pointer,
          "%p is %td bytes into its allocation; pass the start of the allocation, %p", pointer,
          (char *)pointer - found.base, (void *)found.base);
  /* CUDA waits only for the owning device, and not at all for memory from a pool. */
  const memory_access whole = {region_of((intptr_t)pointer, found.bytes, 0, 1), pointer, true};
  TRY(order_host_access(&whole));
  cushim_core_forget_own(pointer);
  return backend->release(found.kind, pointer);
}

static cushim_status get_info(int64_t *free_bytes, int64_t *total_bytes) {
  const context *current = NULL;
  REQUIRE_OUTPUT(free_bytes);
  REQUIRE_OUTPUT(total_bytes);
  TRY(context_current(&current));
  return backend->memory_info(free_bytes, total_bytes);
}

cushim_status cushim_mem_get_info(int64_t *free_bytes, int64_t *total_bytes) {
  return API_CALL("cudaMemGetInfo", get_info(free_bytes, total_bytes));
}

cushim_status cushim_malloc(void **pointer, int64_t bytes) {
  return API_CALL("cudaMalloc", allocate(MEMORY_DEVICE, pointer, bytes));
}

cushim_status cushim_malloc_host(void **pointer, int64_t bytes) {
  return API_CALL("cudaMallocHost", allocate(MEMORY_PINNED, pointer, bytes));
}

cushim_status cushim_free(void *pointer) { return API_CALL("cudaFree", release(false, pointer)); }

cushim_status cushim_free_host(void *pointer) {
  return API_CALL("cudaFreeHost", release(true, pointer));
}
