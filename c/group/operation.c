#include "group/operation.h"

#include "backend/context.h"
#include "base/error.h"
#include "order/order.h"
#include "order/write_log.h"

static cushim_status defer_or_order(operation *work) {
  stream *queue = work->queue;
  if (work->may_be_deferred && group_is_open())
    TRY(group_admit(queue, work->accesses, work->access_count, work->upload_bytes,
                    &work->deferred));
  if (work->deferred) return CUSHIM_SUCCESS;
  if (work->host_output) TRY(order_require_live(queue, work->host_output));
  TRY(order_begin(queue, work->accesses, work->access_count));
  work->is_captured = queue->branch != NULL;
  work->ticket = queue->timeline.last;
  return CUSHIM_SUCCESS;
}

cushim_status operation_begin(operation *work) {
  const context *entered = work->queue->context;
  work->previous_context = work->has_entered ? entered->native : context_enter(entered);
  for (int i = 0; write_listeners.by_call && i < work->access_count; i++)
    if (work->accesses[i].writes) write_listeners.by_call(work->accesses[i].allocation);
  write_log_note(work->accesses, work->access_count);
  const cushim_status status = defer_or_order(work);
  if (status != CUSHIM_SUCCESS) context_leave(entered, work->previous_context);
  return status;
}

cushim_status operation_end(const operation *work, cushim_status status, bool host_waits) {
  if (!work->deferred) status = order_end(work->queue, status);
  if (status == CUSHIM_SUCCESS && host_waits && !work->deferred && !work->is_captured)
    status = order_finish_stream(work->queue, true);
  context_leave(work->queue->context, work->previous_context);
  return status;
}
