#include "call/call.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "order/order.h"
#include "runtime/handle.h"

#include <stdlib.h>
#include <string.h>

cushim_status blas_open(blas_call *call, const blas_routine *routine, const cushim_handle *handle) {
  call->target = (blas_target){.type = routine->type};
  call->has_begun = call->must_finish = call->touches_shared_memory = call->touches_anything =
      false;
  call->array_count = call->scalar_count = call->temporary_count = 0;
  call->longest_reduction_bytes = call->scratch_used = call->room_used = call->unread_count = 0;
  call->access_count = call->expression_count = 0;
  call->command_length = -1;
  call->info.data = NULL;
  call->result.address = NULL;
  const bool entered = call_enter(routine->name, FAILURE_RETURNS);
  if (handle) IF_TRACING(trace_address("handle", *handle));
  if (!entered) return call_status();

  handle_view view;
  TRY(handle_view_of(handle, &view));
  call->mode = view.mode;
  call->shared_settings = view.shared_settings;
  call->target.vendor_handle = view.vendor_handle;
  call->target.context = view.context;
  call->previous_context = context_enter(view.context);
  TRY(handle_find_stream(view.context, view.stream, &call->queue));
  call->target.stream = call->queue->native;
  call->target.stream_identity = call->queue->identity;
  return CUSHIM_SUCCESS;
}

_Static_assert((int)MAX_ACCESSES <= (int)TRACKER_ACCESSES, "raise it in order/tracker.h");

void note_operand(blas_call *call, const operand *checked) {
  call->touches_shared_memory |= checked->pointer.kind != MEMORY_DEVICE;
  if (checked->pointer.kind == MEMORY_PAGEABLE)
    call->must_finish = true;
  else if (checked->pointer.kind != MEMORY_NONE)
    call->accesses[call->access_count++] = checked->access;
}

cushim_status call_scratch(blas_call *call, stream_scratch **scratch) {
  if (!call->target.deferred) return stream_get_scratch(call->queue, scratch);
  *scratch = deferred_list_scratch(call->target.deferred);
  return CUSHIM_SUCCESS;
}

static bool may_be_deferred(const blas_call *call) {
  return call->command_length >= 0 &&
         call->command_length <= LONGEST_DEFERRED_BYTES / type_bytes(call->target.type) &&
         call->longest_reduction_bytes <= LONGEST_DEFERRED_BYTES && !call->touches_shared_memory &&
         !(call->result.address && call->result.on_host) && !scalars_must_move(call);
}

/* A call that is ordered against everything gives its capture no accesses to learn these from. */
static cushim_status note_captured_uses(const blas_call *call) {
  for (int i = 0; i < call->access_count; i++)
    TRY(capture_note_use(call->queue, call->accesses[i].allocation));
  for (const array_use *use = call->arrays; use < call->arrays + call->array_count; use++) {
    if (!use->entries) TRY(capture_note_use(call->queue, use->argument->data));
    for (int64_t i = 0; use->entries && i < use->entry_count; i++)
      TRY(capture_note_use(call->queue, use->entries[i]));
  }
  return CUSHIM_SUCCESS;
}

static const char *host_output_of(const blas_call *call) {
  const bool uses_device = call->access_count > 0 || call->target.scalars_on_device;
  for (const scalar_use *use = call->scalars; use < call->scalars + call->scalar_count; use++)
    if (use->on_host && use->usage & WRITE && uses_device) return use->checked.name;
  return call->must_finish ? "an ordinary array" : NULL;
}

cushim_status blas_order_commands(blas_call *call, int64_t n) {
  call->command_length = n;
  return blas_order(call);
}

cushim_status blas_order(blas_call *call) {
  for (int i = 0; i < call->array_count; i++) note_operand(call, &call->arrays[i].checked);
  for (const scalar_use *use = call->scalars; use < call->scalars + call->scalar_count; use++)
    if (!use->on_host && !use->expression) note_operand(call, &use->checked);
  if (call->result.address && !call->result.on_host) note_operand(call, &call->result.checked);
  /* Commands run on cushim's own kernels, which need no workspace. */
  if (call->command_length < 0 && call->shared_settings->changed)
    call->access_count += handle_settings_workspace(call->shared_settings, call->queue->identity,
                                                    &call->accesses[call->access_count]);
  const int count = call->access_count;
  /* rotg on host scalars has nothing to do with the device. */
  if (call->command_length >= 0 && count == 0 && call->array_count == 0 && !call->result.address)
    return CUSHIM_SUCCESS;

  call->work =
      (operation){call->queue, call->accesses, call->touches_anything ? TOUCHES_ANYTHING : count};
  call->work.may_be_deferred = group_is_open() && may_be_deferred(call);
  call->work.has_entered = true;
  call->work.host_output = host_output_of(call);
  TRY(operation_begin(&call->work));
  call->has_begun = true;
  call->target.deferred = call->work.deferred;
  call->target.defer = deferred_list_append;
  if (call->work.deferred) return scalars_send(call);

  if (call->touches_anything && call->queue->branch) TRY(note_captured_uses(call));
  if (call->result.address) {
    TRY(call_scratch(call, &call->target.scratch));
    call->scratch_used = SCRATCH_BYTES; /* a reduction has the whole area */
  }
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
    TRY(backend->allocate_temporary(&call->target, bytes, memory));
    call->temporaries[call->temporary_count++] = (struct temporary){*memory, true};
    return CUSHIM_SUCCESS;
  }
  stream_scratch *scratch = NULL;
  TRY(call_scratch(call, &scratch));
  *memory = scratch->area + call->scratch_used;
  call->scratch_used += (bytes + alignment - 1) / alignment * alignment;
  return CUSHIM_SUCCESS;
}

static void release_temporaries(const blas_call *call, bool on_device) {
  for (int i = 0; i < call->temporary_count; i++) {
    if (call->temporaries[i].on_device != on_device) continue;
    if (on_device)
      backend->free_temporary(call->target.stream, call->temporaries[i].memory);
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
  release_temporaries(call, true);
  if (status == CUSHIM_SUCCESS) status = scalars_fetch(call);
  TRY(operation_end(&call->work, status, call->must_finish));
  const bool expects_mail = call->result.address && call->result.on_host;
  return expects_mail ? result_receive(call, call->work.ticket) : CUSHIM_SUCCESS;
}

cushim_status blas_close(blas_call *call, cushim_status status) {
  if (call->has_begun) status = complete(call, status);
  if (status == CUSHIM_SUCCESS) scalars_write_back(call);
  release_temporaries(call, false);
  if (status == CUSHIM_SUCCESS && call->info.data)
    memset(call->info.data, 0, call->info.element_bytes);
  if (call->target.context) context_leave(call->target.context, call->previous_context);
  return call_leave(status);
}
