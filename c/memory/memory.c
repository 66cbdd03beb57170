/* Allocating and freeing. The back end keeps the books, so anyone's memory can be freed here. */
#include "memory/memory.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "backend/pointer_info.h"
#include "backend/report.h"
#include "base/address.h"
#include "memory/pool.h"
#include "order/order.h"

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

static cushim_status check_flags(memory_kind kind, unsigned flags) {
  REQUIRE(kind != MEMORY_MANAGED || flags == CUSHIM_MEM_ATTACH_GLOBAL ||
              flags == CUSHIM_MEM_ATTACH_HOST,
          "flags = %d; pass cudaMemAttachGlobal or cudaMemAttachHost", (int)flags);
  REQUIRE(flags < 2 * CUSHIM_HOST_ALLOC_WRITE_COMBINED,
          "flags = %d; pass cudaHostAllocDefault, or a sum of the other cudaHostAlloc constants",
          (int)flags);
  return CUSHIM_SUCCESS;
}

cushim_status check_byte_count(int64_t bytes) {
  REQUIRE(bytes >= 0, "the size is %" PRId64 " bytes; it cannot be negative", bytes);
  return CUSHIM_SUCCESS;
}

/* The vendor handles come last, since freeing them would spoil a capture that other code has begun.
 */
static bool free_spare_memory(void) {
  return capture_free_unused() || pool_trim() ||
         (!capture_is_open() && backend->trim_vendor_handles(0));
}

static cushim_status ask_backend(memory_kind kind, int64_t bytes, unsigned flags, void **memory) {
  const cushim_status status = flags ? backend->allocate_with_flags(kind, bytes, flags, memory)
                                     : backend->allocate(kind, bytes, memory);
  if (status != CUSHIM_OUT_OF_MEMORY || kind == MEMORY_PINNED || !free_spare_memory())
    return status;
  call_forget_failure();
  return ask_backend(kind, bytes, flags, memory);
}

cushim_status memory_allocate(memory_kind kind, void **pointer, int64_t bytes, unsigned flags) {
  REQUIRE_OUTPUT(pointer);
  TRY(check_flags(kind, flags));
  TRY(check_byte_count(bytes));
  const context *current = NULL;
  void *memory = NULL;
  TRY(context_current(&current));
  /* The driver would pin page after page until the host ran out. */
  if (kind == MEMORY_PINNED && bytes > host_memory_bytes())
    return explain_shortage(kind, bytes, current);
  const cushim_status status =
      bytes == 0 ? CUSHIM_SUCCESS : ask_backend(kind, bytes, flags, &memory);
  TRY(status == CUSHIM_OUT_OF_MEMORY ? explain_shortage(kind, bytes, current) : status);
  if (memory && kind == MEMORY_DEVICE) remember_own_allocation(memory, bytes, current->device);
  *pointer = memory;
  return CUSHIM_SUCCESS;
}

static cushim_status check_start(const pointer_info *found, const void *pointer) {
  REQUIRE(found->base == pointer,
          "%p is %td bytes into its allocation; pass the start of the allocation, %p", pointer,
          (const char *)pointer - found->base, (void *)found->base);
  return CUSHIM_SUCCESS;
}

memory_access write_to(const pointer_info *whole) {
  return (memory_access){region_of((intptr_t)whole->base, whole->bytes, 0, 1), whole->base, true};
}

static _Atomic(free_listener *) on_free;

void memory_set_free_listener(free_listener *listener) { on_free = listener; }

void memory_announce_free(const void *allocation) {
  IF_REPORTING(report_free(allocation));
  free_listener *listener = on_free;
  if (listener) listener(allocation);
}

/* CUDA waits only for the owning device, and not at all for memory from a pool. */
static cushim_status finish_with(const pointer_info *whole) {
  const memory_access all = write_to(whole);
  TRY(order_host_access(&all));
  capture_note_freed(whole);
  memory_announce_free(whole->base);
  return CUSHIM_SUCCESS;
}

cushim_status memory_release(const pointer_info *whole) {
  TRY(finish_with(whole));
  cushim_core_forget_own(whole->base);
  return backend->release(whole->kind, whole->base);
}

bool memory_is_unused(const pointer_info *whole, const context *home) {
  const memory_access all = write_to(whole);
  const bool had_failed = call_status() != CUSHIM_SUCCESS;
  void *previous = context_enter(home);
  /* Other code's work on stream 0 is ordered with cushim's without a bracket. */
  const bool unused = !capture_bars_legacy_stream() &&
                      backend->finish_stream(NULL, false) == CUSHIM_SUCCESS &&
                      order_query_host_access(&all) == CUSHIM_SUCCESS;
  context_leave(home, previous);
  if (!had_failed) call_forget_failure();
  return unused;
}

cushim_status memory_release_unused(const pointer_info *whole, const context *home) {
  cushim_core_forget_own(whole->base);
  void *previous = context_enter(home);
  const cushim_status status = backend->release_unused(home, whole->base);
  context_leave(home, previous);
  return status;
}

cushim_status memory_free(bool pinned, void *pointer) {
  if (!pointer) return CUSHIM_SUCCESS;
  const pointer_info found = pointer_info_of(pointer);
  REQUIRE(found.kind != MEMORY_NONE,
          "%p is in no allocation: it has been freed already, or was never allocated", pointer);
  REQUIRE(found.kind != MEMORY_PAGEABLE,
          "%p is ordinary host memory, or has been freed already; use deallocate or free for "
          "memory that CUDA did not allocate",
          pointer);
  REQUIRE((found.kind == MEMORY_PINNED) == pinned, "%p is %s; free it with %s", pointer,
          memory_kind_name(found.kind), pinned ? "cudaFree" : "cudaFreeHost");
  TRY(check_start(&found, pointer));
  if (pool_has_lent(pointer, &malloc_async_owner)) {
    cushim_core_pool_free(pointer, &malloc_async_owner);
    return call_status();
  }
  REQUIRE(!pool_has(pointer),
          "%p is from cushim's pool; free it with call d%%free() if it is a device object's, and "
          "otherwise with cushim_pool_free",
          pointer);
  return memory_release(&found);
}

static cushim_status pin(char *pointer, int64_t bytes, unsigned flags) {
  REQUIRE(pointer, "the address is a null pointer; allocate the array first");
  REQUIRE(bytes > 0 && bytes <= host_memory_bytes(),
          "the size is %" PRId64 " bytes; it must be from 1 to %" PRId64 ", the host's memory",
          bytes, host_memory_bytes());
  REQUIRE(
      flags < 2 * CUSHIM_HOST_REGISTER_READ_ONLY,
      "flags = %d; pass cudaHostRegisterDefault, or a sum of the other cudaHostRegister constants",
      (int)flags);
  const context *current = NULL;
  TRY(context_current(&current));
  const memory_kind kind = pointer_info_of(pointer).kind;
  if (kind == MEMORY_PINNED)
    return FAIL_AS(RUNTIME_ALREADY_REGISTERED, CUSHIM_INVALID_VALUE,
                   "%p is pinned already; use it as it is", (void *)pointer);
  REQUIRE(kind == MEMORY_PAGEABLE, "%p is %s; pass ordinary host memory", (void *)pointer,
          memory_kind_name(kind));
  REQUIRE(cushim_core_address_is_readable(pointer + bytes - 1),
          "the size is %" PRId64 " bytes, which run past the end of the host memory at %p", bytes,
          (void *)pointer);
  return backend->pin(pointer, bytes, flags);
}

static cushim_status unpin(void *pointer) {
  const pointer_info found = pointer_info_of(pointer);
  if (found.kind != MEMORY_PINNED)
    return FAIL_AS(RUNTIME_NOT_REGISTERED, CUSHIM_INVALID_VALUE,
                   "%p is not registered; pass the address that cudaHostRegister was given, once",
                   pointer);
  TRY(check_start(&found, pointer));
  TRY(finish_with(&found));
  return backend->unpin(pointer);
}

static cushim_status get_device_pointer(void **device_pointer, void *host_pointer, unsigned flags) {
  const context *current = NULL;
  REQUIRE_OUTPUT(device_pointer);
  REQUIRE(flags == 0, "flags = %d; pass 0", (int)flags);
  TRY(context_current(&current));
  const memory_kind kind = pointer_info_of(host_pointer).kind;
  REQUIRE(kind == MEMORY_PINNED, "%p is %s; pass memory from cudaHostAlloc or cudaHostRegister",
          host_pointer, memory_kind_name(kind));
  return backend->device_address(host_pointer, device_pointer);
}

static cushim_status get_info(int64_t *free_bytes, int64_t *total_bytes) {
  const context *current = NULL;
  REQUIRE_OUTPUT(free_bytes);
  REQUIRE_OUTPUT(total_bytes);
  TRY(context_current(&current));
  capture_free_unused();
  pool_free_surplus(true);
  TRY(call_status());
  return backend->memory_info(free_bytes, total_bytes);
}

cushim_status cushim_mem_get_info(int64_t *free_bytes, int64_t *total_bytes) {
  return RUNTIME_CALL("cudaMemGetInfo", get_info(free_bytes, total_bytes), free_bytes, total_bytes);
}

static cushim_status allocate_for_program(memory_kind kind, void **pointer, int64_t bytes,
                                          unsigned flags) {
  TRY(memory_allocate(kind, pointer, bytes, flags));
  IF_REPORTING(report_allocation(*pointer, bytes));
  return CUSHIM_SUCCESS;
}

cushim_status cushim_malloc(void **pointer, int64_t bytes) {
  return RUNTIME_CALL("cudaMalloc", allocate_for_program(MEMORY_DEVICE, pointer, bytes, 0), pointer,
                      bytes);
}

cushim_status cushim_malloc_host(void **pointer, int64_t bytes) {
  return RUNTIME_CALL("cudaMallocHost", memory_allocate(MEMORY_PINNED, pointer, bytes, 0), pointer,
                      bytes);
}

cushim_status cushim_host_alloc(void **pointer, int64_t bytes, unsigned flags) {
  return RUNTIME_CALL("cudaHostAlloc", memory_allocate(MEMORY_PINNED, pointer, bytes, flags),
                      pointer, bytes, flags);
}

cushim_status cushim_malloc_managed(void **pointer, int64_t bytes, unsigned flags) {
  return RUNTIME_CALL("cudaMallocManaged",
                      allocate_for_program(MEMORY_MANAGED, pointer, bytes, flags), pointer, bytes,
                      flags);
}

cushim_status cushim_host_register(void *pointer, int64_t bytes, unsigned flags) {
  return RUNTIME_CALL("cudaHostRegister", pin(pointer, bytes, flags), pointer, bytes, flags);
}

cushim_status cushim_host_unregister(void *pointer) {
  return RUNTIME_CALL("cudaHostUnregister", unpin(pointer), pointer);
}

cushim_status cushim_host_get_device_pointer(void **device_pointer, void *host_pointer,
                                             unsigned flags) {
  return RUNTIME_CALL("cudaHostGetDevicePointer",
                      get_device_pointer(device_pointer, host_pointer, flags), device_pointer,
                      host_pointer, flags);
}

cushim_status cushim_free(void *pointer) {
  return RUNTIME_CALL("cudaFree", memory_free(false, pointer), pointer);
}

cushim_status cushim_free_host(void *pointer) {
  return RUNTIME_CALL("cudaFreeHost", memory_free(true, pointer), pointer);
}
