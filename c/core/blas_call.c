#include "core/blas_call.h"

#include "core/context.h"
#include "core/handle.h"
#include "core/order.h"

cushim_status blas_open(blas_call *call, const blas_routine *routine, const cushim_handle *handle) {
  call->target = (blas_target){.type = routine->type};
  call->ordered = call->must_finish = false;
  call->array_count = call->scalar_count = 0;
  call->result.address = NULL;
  if (!call_enter(routine->name)) return call_status();

  handle_view view;
  TRY(handle_view_of(handle, &view));
  call->mode = view.mode;
  call->target.engine = view.engine;
  call->target.context = view.context;
  call->previous_context = context_enter(view.context);
  TRY(handle_find_stream(view.context, view.stream, &call->queue));
  call->target.stream = call->queue->native;
  call->target.stream_identity = call->queue->identity;
  return CUSHIM_SUCCESS;
}

cushim_status blas_order(blas_call *call) {
  memory_access accesses[TRACKER_ACCESSES];
  _Static_assert(MAX_OPERANDS + MAX_SCALARS + 1 <= TRACKER_ACCESSES, "room for every argument");
  int count = 0;
  for (int i = 0; i < call->array_count; i++) {
    if (call->arrays[i].checked.place.kind == MEMORY_ORDINARY)
      call->must_finish = true;
    else
      accesses[count++] = call->arrays[i].checked.access;
  }
  for (int i = 0; i < call->scalar_count; i++)
    if (!call->scalars[i].on_host) accesses[count++] = call->scalars[i].checked.access;
  if (call->result.address && !call->result.on_host)
    accesses[count++] = call->result.checked.access;

  for (const scalar_use *use = call->scalars; use < call->scalars + call->scalar_count; use++)
    if (use->on_host && use->usage & WRITE && count > 0)
      TRY(order_require_live(call->queue, use->checked.name));

  TRY(order_begin(call->queue, accesses, count));
  call->ordered = true;
  if (call->result.address) TRY(stream_get_scratch(call->queue, &call->target.scratch));
  return scalars_send(call);
}

static cushim_status complete(blas_call *call, cushim_status status) {
  const uint64_t ticket = call->queue->timeline.last;
  TRY(order_end(call->queue, status == CUSHIM_SUCCESS ? scalars_fetch(call) : status));
  if (call->must_finish) TRY(order_finish_stream(call->queue, true));
  scalars_write_back(call);
  const bool expects_mail = call->result.address && call->result.on_host;
  return expects_mail ? result_receive(call, ticket) : CUSHIM_SUCCESS;
}

cushim_status blas_close(blas_call *call, cushim_status status) {
  if (call->ordered) status = complete(call, status);
  if (call->target.context) context_leave(call->target.context, call->previous_context);
  return call_leave(status);
}
