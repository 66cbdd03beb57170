/* The result of a reduction. The kernel writes a host result to pinned memory, which this thread
 * polls: that is several microseconds quicker than a copy and a stream wait. */
#include "backend/report.h"
#include "base/address.h"
#include "base/clock.h"
#include "base/thread.h"
#include "call/call.h"
#include "order/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POLL_NANOSECONDS = 50000 };

/* Pinned memory for the host result of a thread's one call. It ends with its context. */
typedef struct mailbox {
  const context *context;
  volatile uint64_t *words;
  uint32_t tag;
  struct mailbox *next;
} mailbox;

static cushim_status find_mailbox(const context *home, mailbox **found) {
  static const thread_slot mailboxes_slot = {sizeof(mailbox *)};
  mailbox **first = thread_state(&mailboxes_slot);
  REQUIRE_MEMORY(first);
  for (*found = *first; *found; *found = (*found)->next)
    if ((*found)->context == home) return CUSHIM_SUCCESS;
  *found = malloc(sizeof **found);
  REQUIRE_MEMORY(*found);
  **found = (mailbox){home, .next = *first};
  *first = *found;
  return CUSHIM_SUCCESS;
}

static cushim_status open_mailbox(const context *home, result_address *to) {
  mailbox *own = NULL;
  TRY(find_mailbox(home, &own));
  if (!own->words) {
    void *memory = NULL;
    TRY(backend->allocate(MEMORY_PINNED, MAILBOX_WORDS * sizeof(uint64_t), &memory));
    own->words = memory;
  }
  if (own->tag == 0 || own->tag == UINT32_MAX) {
    for (int i = 0; i < MAILBOX_WORDS; i++) own->words[i] = 0;
    own->tag = 0;
  }
  to->mailbox = own->words;
  to->tag = ++own->tag;
  return CUSHIM_SUCCESS;
}

cushim_status use_result(blas_call *call, const char *name, array *result, element_type type) {
  const int64_t bytes = scalar_bytes(result, type);
  TRY(check_element_type(name, result, type));
  TRY(locate_scalar(call, &call->result, name, result, bytes, 1, WRITE));
  call->target.result.bytes = (int)bytes;
  if (call->result.on_host) {
    TRY(order_require_live(call->queue, name));
    return open_mailbox(call->target.context, &call->target.result);
  }
  REQUIRE((uintptr_t)result->data % sizeof(uint32_t) == 0,
          "%s = %p is not aligned to 4 bytes, which the GPU requires", name, result->data);
  call->target.result.device = result->data;
  return CUSHIM_SUCCESS;
}

cushim_status check_index_result(const blas_call *call, const array *result, int64_t n) {
  const int64_t bytes = scalar_bytes(result, TYPE_INTEGER);
  REQUIRE(bytes == 8 || (bytes == 4 && n <= INT32_MAX),
          "result has %" PRId64 " bytes, too few for an index up to n = %" PRId64
          "; pass an integer(8) to the form that takes a handle",
          bytes, n);
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED,
             n <= 0 || call->arrays->first.step == *call->arrays->step || call->arrays->broadcast,
             "cuBLAS cannot search a reversed section of this type; pass it forwards");
  return CUSHIM_SUCCESS;
}

cushim_status use_info(blas_call *call, const array *info) {
  call->info = info->element_bytes ? *info : array_of_int(info->data);
  const extent asked = {EXTENT_RUN, "info", NULL, call->info.element_bytes, 1, 1};
  operand checked;
  TRY(operand_check(&checked, info, &asked, true, ASK_ALWAYS));
  REQUIRE(checked.pointer.kind != MEMORY_DEVICE,
          "info is device memory; pass an integer on the host");
  return CUSHIM_SUCCESS;
}

cushim_status use_device_info(blas_call *call, const char *name, array *info) {
  call->target.scalars_on_device = true;
  return use_scalar(call, name, info, TYPE_INT32, 1, WRITE);
}

cushim_status clear_device_info(blas_call *call, const char *name, array *info) {
  static const int32_t zero = 0;
  TRY(use_scalar(call, name, info, TYPE_INT32, 1, WRITE));
  if (!call->target.scalars_on_device) {
    memcpy(info->data, &zero, sizeof zero);
    return CUSHIM_SUCCESS;
  }
  TRY(blas_order(call));
  return backend->store(call->target.stream, info->data, &zero, sizeof zero);
}

static bool read_mailbox(const result_address *from, uint32_t *words) {
  for (int i = 0; i < from->bytes / 4; i++) {
    const uint64_t word = from->mailbox[i];
    if (word >> 32 != from->tag) return false;
    words[i] = (uint32_t)word;
  }
  /* What the program reads next must be no older than the result. */
  atomic_thread_fence(memory_order_acquire);
  return true;
}

/* A result comes after all of its call's reads, but the call may go on to write other outputs. */
static bool writes_other_outputs(const blas_call *call) {
  for (int i = 0; i < call->access_count; i++)
    if (call->accesses[i].writes) return true;
  return false;
}

/* After a host result, a program may touch whatever memory it shares with the device. */
static bool may_poll(const blas_call *call) {
  return !call->target.context->managed_needs_idle_device &&
         !(call->touches_shared_memory && writes_other_outputs(call));
}

cushim_status result_receive(blas_call *call, uint64_t ticket) {
  const result_address *from = &call->target.result;
  uint32_t words[MAILBOX_WORDS];
  const int64_t give_up = nanoseconds() + POLL_NANOSECONDS;
  bool arrived = false;
  IF_REPORTING((report_wait(), report_transfer(false, true, from->bytes)));
  if (may_poll(call))
    while (!(arrived = read_mailbox(from, words)) && nanoseconds() < give_up) continue;
  if (!arrived) {
    TRY(order_finish_stream(call->queue, true));
    REQUIRE_OR(CUSHIM_DEVICE_ERROR, read_mailbox(from, words), "the device delivered no result");
  }
  if (!writes_other_outputs(call)) order_note_finished(call->queue, ticket);
  memcpy(call->result.address, words, from->bytes);
  return CUSHIM_SUCCESS;
}

static bool is_host_variable(const array *result, int64_t bytes) {
  char *first = result->data;
  if (!first || (result->sized && result->bytes < bytes)) return false;
  if (backend_is_usable()) {
    const pointer_info where = backend->locate(first);
    if (where.kind == MEMORY_DEVICE || where.kind == MEMORY_NONE) return false;
    if (where.kind != MEMORY_PAGEABLE) return first + bytes <= where.base + where.bytes;
  }
  return cushim_core_address_is_readable(first) &&
         cushim_core_address_is_readable(first + bytes - 1);
}

void result_set_nan(const array *result, element_type type) {
  static const float single[2] = {NAN, NAN};
  static const double wide[2] = {NAN, NAN};
  const int64_t bytes = scalar_bytes(result, type);
  if (type == TYPE_OTHER || !is_host_variable(result, bytes)) return;
  if (type == TYPE_INTEGER)
    memset(result->data, 0, bytes);
  else if (!type_is_standard(type))
    memset(result->data, 0xFF, bytes); /* NaN in both 16-bit formats */
  else
    memcpy(result->data, real_type(type) == TYPE_R4 ? (const void *)single : wide, bytes);
}
