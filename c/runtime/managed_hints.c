/* A hint changes no value. So it is checked and then dropped where CUDA would refuse it for a
 * reason that is not the program's mistake. */
#include "runtime/managed_hints.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "group/operation.h"
#include "memory/operand.h"

typedef struct hinted_range {
  operand checked;
  const void *start;
  int64_t bytes; /* 0 if the hint is dropped */
} hinted_range;

static cushim_status check_range(hinted_range *range, const array *x, int64_t count,
                                 int64_t elem_size, const context *home) {
  range->bytes = 0;
  TRY(check_size("count", count));
  if (count == 0) return CUSHIM_SUCCESS;
  const extent asked = {EXTENT_RUN, "devptr", NULL, elem_size, count, 1, 0};
  TRY(operand_check(&range->checked, x, &asked, false, ASK_ALWAYS));
  const memory_kind kind = range->checked.pointer.kind;
  REQUIRE(kind == MEMORY_MANAGED || (kind == MEMORY_PAGEABLE && home->addresses_pageable_memory),
          "devptr = %p is %s, which does not migrate; pass memory from cudaMallocManaged", x->data,
          memory_kind_name(kind));
  const region *touched = &range->checked.access.region;
  range->start = (void *)touched->start;
  /* A device that does not migrate pages on demand takes no hints. */
  if (!home->managed_needs_idle_device) range->bytes = region_end(touched) - touched->start;
  return CUSHIM_SUCCESS;
}

static cushim_status check_location(int device) {
  return device == CUSHIM_CPU_DEVICE_ID ? CUSHIM_SUCCESS : check_device("device", device);
}

static cushim_status prefetch(const array *x, int64_t count, int64_t elem_size, int device,
                              cushim_stream native) {
  stream *queue = NULL;
  hinted_range range;
  TRY(check_location(device));
  TRY(stream_find(native, NULL, &queue));
  TRY(check_range(&range, x, count, elem_size, queue->context));
  if (range.bytes == 0) return CUSHIM_SUCCESS;
  /* It counts as a read, so that it follows the calls that write the range. No graph holds it. */
  const bool is_pageable = range.checked.pointer.kind == MEMORY_PAGEABLE;
  operation work = {queue, &range.checked.access, !is_pageable};
  TRY(operation_begin(&work));
  if (work.is_captured) return operation_end(&work, CUSHIM_SUCCESS, false);
  return operation_end(&work, backend->prefetch(queue->native, range.start, range.bytes, device),
                       is_pageable);
}

static cushim_status advise(const array *x, int64_t count, int64_t elem_size, int advice,
                            int device) {
  const context *current = NULL;
  hinted_range range;
  REQUIRE(advice >= CUSHIM_MEM_ADVISE_SET_READ_MOSTLY &&
              advice <= CUSHIM_MEM_ADVISE_UNSET_ACCESSED_BY,
          "advice = %d; pass cudaMemAdviseSetReadMostly or another cudaMemAdvise constant", advice);
  TRY(context_current(&current));
  const bool ignores_device = advice == CUSHIM_MEM_ADVISE_SET_READ_MOSTLY ||
                              advice == CUSHIM_MEM_ADVISE_UNSET_READ_MOSTLY ||
                              advice == CUSHIM_MEM_ADVISE_UNSET_PREFERRED_LOCATION;
  if (ignores_device) device = current->device;
  TRY(check_location(device));
  TRY(check_range(&range, x, count, elem_size, current));
  return range.bytes ? backend->advise(range.start, range.bytes, advice, device) : CUSHIM_SUCCESS;
}

cushim_status cushim_core_prefetch(array x, int64_t count, int64_t elem_size, int device,
                                   cushim_stream stream) {
  return RUNTIME_CALL("cudaMemPrefetchAsync", prefetch(&x, count, elem_size, device, stream), x,
                      count, elem_size, device, stream);
}

cushim_status cushim_core_advise(array x, int64_t count, int64_t elem_size, int advice,
                                 int device) {
  return RUNTIME_CALL("cudaMemAdvise", advise(&x, count, elem_size, advice, device), x, count,
                      elem_size, advice, device);
}

cushim_status cushim_mem_prefetch_async(const void *pointer, int64_t bytes, int device,
                                        cushim_stream stream) {
  return cushim_core_prefetch(array_at(pointer), bytes, 1, device, stream);
}

cushim_status cushim_mem_advise(const void *pointer, int64_t bytes, int advice, int device) {
  return cushim_core_advise(array_at(pointer), bytes, 1, advice, device);
}
