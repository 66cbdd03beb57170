#include "transfer/fill.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "group/operation.h"
#include "memory/operand.h"

#include <string.h>

typedef struct fill_job {
  array data;
  extent asked;
  const char *value;
  const cushim_stream *stream;
} fill_job;

/* The driver repeats one byte, and a command fills a vector. Elsewhere the value is copied from
 * scratch, with a step of 0. */
static cushim_status write_values(const fill_job *job, const layout *to, stream *queue) {
  const int64_t width = job->asked.element_bytes, bytes = job->asked.rows * width;
  if (layout_is_contiguous(to) && memcmp(job->value, job->value + 1, width - 1) == 0)
    return backend->fill(queue->native, to->base, (unsigned char)job->value[0], bytes);
  command vector;
  if (backend->has_kernels && describe_fill(&vector, to, job->value, width, job->asked.rows))
    return backend->run_command(&(blas_target){.context = queue->context, .stream = queue->native},
                                &vector);
  stream_scratch *scratch = NULL;
  TRY(stream_get_scratch(queue, &scratch));
  const layout from = {.base = (char *)scratch->scalars,
                       .walk = {width, 1, {{job->asked.rows, 0}}}};
  TRY(backend->store(queue->native, from.base, job->value, width));
  return backend->rearrange(queue->native, to, 0, &from, 0, bytes);
}

static cushim_status order_and_fill(const fill_job *job, const operand *checked, stream *queue) {
  const memory_kind kind = checked->pointer.kind;
  TRY(operand_check_reach(checked, queue->context));
  layout to;
  operand_layout(&to, &job->data, &job->asked);
  layout_simplify(&to);
  command vector;
  const int64_t width = job->asked.element_bytes, count = job->asked.rows;
  operation work = {queue, &checked->access, kind != MEMORY_PAGEABLE};
  work.may_be_deferred = group_is_open() && kind == MEMORY_DEVICE &&
                         count * width <= LONGEST_DEFERRED_BYTES &&
                         describe_fill(&vector, &to, job->value, width, count);
  TRY(operation_begin(&work));
  const cushim_status status = work.deferred ? deferred_list_append(work.deferred, &vector, NULL)
                                             : write_values(job, &to, queue);
  const bool host_waits = kind == MEMORY_PAGEABLE || (!job->stream && kind != MEMORY_DEVICE);
  return operation_end(&work, status, host_waits);
}

static cushim_status fill(const fill_job *job) {
  cushim_stream native = job->stream ? *job->stream : NULL;
  const context *home = NULL;
  stream *queue = NULL;
  operand checked;
  TRY(check_size("count", job->asked.rows));
  if (job->asked.rows == 0) return stream_find(native, NULL, &queue);
  call_note_stream(native);
  TRY(operand_check(&checked, &job->data, &job->asked, true, TRUST_OWN));
  if (stream_is_default(native) && checked.pointer.kind == MEMORY_DEVICE)
    TRY(context_of_device(checked.pointer.device, &home));
  TRY(stream_find(native, home, &queue));
  return order_and_fill(job, &checked, queue);
}

cushim_status cushim_core_fill(array data, const void *value, int64_t value_bytes, int64_t count,
                               const cushim_stream *stream) {
  const fill_job job = {
      data, {EXTENT_RUN, "devptr", NULL, value_bytes, count, 1, 0}, value, stream};
  return RUNTIME_CALL(stream ? "cudaMemsetAsync" : "cudaMemset", fill(&job), data, value,
                      value_bytes, count, stream);
}

cushim_status cushim_memset(void *pointer, int value, int64_t bytes) {
  const unsigned char byte = value;
  return cushim_core_fill(array_at(pointer), &byte, 1, bytes, NULL);
}

cushim_status cushim_memset_async(void *pointer, int value, int64_t bytes, cushim_stream stream) {
  const unsigned char byte = value;
  return cushim_core_fill(array_at(pointer), &byte, 1, bytes, &stream);
}
