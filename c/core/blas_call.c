#include "core/blas_call.h"

#include "core/context.h"
#include "core/handle.h"
#include "core/order.h"

#include <stdlib.h>
#include <string.h>

cushim_status blas_open(blas_call *call, const blas_routine *routine, const cushim_handle *handle) {
  call->target = (blas_target){.type = routine->type};
  call->ordered = call->must_finish = call->touches_anything = false;
  call->array_count = call->scalar_count = call->temporary_count = 0;
  call->scratch_used = call->room_used = call->unread_count = 0;
  call->info.data = NULL;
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
    else if (call->arrays[i].checked.place.kind != MEMORY_NONE)
      accesses[count++] = call->arrays[i].checked.access;
  }
  for (int i = 0; i < call->scalar_count; i++)
    if (!call->scalars[i].on_host) accesses[count++] = call->scalars[i].checked.access;
  if (call->result.address && !call->result.on_host)
    accesses[count++] = call->result.checked.access;

  for (const scalar_use *use = call->scalars; use < call->scalars + call->scalar_count; use++)
    if (use->on_host && use->usage & WRITE && count > 0)
      TRY(order_require_live(call->queue, use->checked.name));

  if (call->must_finish) TRY(order_require_live(call->queue, "an ordinary array"));

  TRY(order_begin(call->queue, accesses, call->touches_anything ? TOUCHES_ANYTHING : count));
  call->ordered = true;
  if (call->result.address) TRY(stream_get_scratch(call->queue, &call->target.scratch));
  TRY(arrays_send(call));
  return scalars_send(call);
}

cushim_status host_temporary(blas_call *call, int64_t count, int64_t size, void **memory) {
  if (count <= ((int64_t)sizeof call->room - call->room_used) / size) {
    *memory = call->room + call->room_used;
    call->room_used += (count * size + 15) / 16 * 16;
    return CUSHIM_SUCCESS;
  }
  *memory = calloc(count, size);
  REQUIRE_MEMORY(*memory);
  call->temporaries[call->temporary_count++] = (struct temporary){*memory, false};
  return CUSHIM_SUCCESS;
}

cushim_status device_temporary(blas_call *call, int64_t bytes, void **memory) {
  const int64_t alignment = 256;
  if (bytes > SCRATCH_BYTES - call->scratch_used) {
    TRY(backend->borrow(call->target.stream, bytes, memory));
    call->temporaries[call->temporary_count++] = (struct temporary){*memory, true};
    return CUSHIM_SUCCESS;
  }
  stream_scratch *scratch = NULL;
  TRY(stream_get_scratch(call->queue, &scratch));
  *memory = scratch->area + call->scratch_used;
  call->scratch_used += (bytes + alignment - 1) / alignment * alignment;
  return CUSHIM_SUCCESS;
}

static void release_temporaries(const blas_call *call, bool on_device) {
  for (int i = 0; i < call->temporary_count; i++) {
    if (call->temporaries[i].on_device != on_device) continue;
    if (on_device)
      backend->give_back(call->target.stream, call->temporaries[i].memory);
    else
      free(call->temporaries[i].memory);
  }
}

cushim_status scale_output(blas_call *call, const array *zero, const array *factor) {
  const array_use *output = call->arrays;
  TRY(blas_order(call));
  const int64_t rows = output->is_vector ? 1 : output->rows;
  const gemm_args scaling = {.m = rows,
                             .n = output->is_vector ? output->rows : output->cols,
                             .alpha = *zero,
                             .lda = rows,
                             .ldb = 1,
                             .beta = *factor,
                             .c = *output->argument,
                             .ldc = llabs(*output->step)};
  return backend->blas->gemm(&call->target, &scaling);
}

static cushim_status complete(blas_call *call, cushim_status status) {
  const uint64_t ticket = call->queue->timeline.last;
  release_temporaries(call, true);
  TRY(order_end(call->queue, status == CUSHIM_SUCCESS ? scalars_fetch(call) : status));
  if (call->must_finish) TRY(order_finish_stream(call->queue, true));
  scalars_write_back(call);
  const bool expects_mail = call->result.address && call->result.on_host;
  return expects_mail ? result_receive(call, ticket) : CUSHIM_SUCCESS;
}

cushim_status blas_close(blas_call *call, cushim_status status) {
  if (call->ordered) status = complete(call, status);
  release_temporaries(call, false);
  if (status == CUSHIM_SUCCESS && call->info.data)
    memset(call->info.data, 0, call->info.element_bytes);
  if (call->target.context) context_leave(call->target.context, call->previous_context);
  return call_leave(status);
}
