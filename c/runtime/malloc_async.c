/* cudaMallocAsync and cudaFreeAsync take blocks of the pool. Each counts as a write to the block on
 * its stream, so other code's work on that stream is ordered with the block's other users too. */
#include "backend/api_call.h"
#include "backend/pointer_info.h"
#include "group/operation.h"
#include "memory/memory.h"
#include "memory/pool.h"
#include "order/order.h"

static cushim_status order_as_write(const pointer_info *block, stream *queue) {
  const memory_access all = write_to(block);
  operation work = {queue, &all, 1};
  TRY(operation_begin(&work));
  return operation_end(&work, CUSHIM_SUCCESS, false);
}

static cushim_status allocate(void **pointer, int64_t bytes, cushim_stream native) {
  stream *queue = NULL;
  void *memory = NULL;
  REQUIRE_OUTPUT(pointer);
  TRY(check_byte_count(bytes));
  TRY(stream_find(native, NULL, &queue));
  if (bytes > 0) {
    TRY(pool_allocate(bytes, queue->context, &malloc_async_owner, &memory));
    const pointer_info block = {MEMORY_DEVICE, queue->context->device, memory, bytes};
    const cushim_status status = order_as_write(&block, queue);
    if (status != CUSHIM_SUCCESS) cushim_core_pool_free(memory, &malloc_async_owner);
    TRY(status);
  }
  *pointer = memory;
  return CUSHIM_SUCCESS;
}

static cushim_status release(void *pointer, cushim_stream native) {
  stream *queue = NULL;
  TRY(stream_find(native, NULL, &queue));
  if (!pointer) return CUSHIM_SUCCESS;
  const pointer_info found = pointer_info_of(pointer);
  if (pool_has_lent(pointer, &malloc_async_owner))
    TRY(order_as_write(&found, queue));
  else if (found.kind == MEMORY_DEVICE || found.kind == MEMORY_MANAGED)
    TRY(order_finish_stream(queue, true)); /* Other memory goes back to the driver at once. */
  return memory_free(false, pointer);
}

cushim_status cushim_malloc_async(void **pointer, int64_t bytes, cushim_stream stream) {
  return RUNTIME_CALL("cudaMallocAsync", allocate(pointer, bytes, stream), pointer, bytes, stream);
}

cushim_status cushim_free_async(void *pointer, cushim_stream stream) {
  return RUNTIME_CALL("cudaFreeAsync", release(pointer, stream), pointer, stream);
}
