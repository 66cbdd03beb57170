#include "transfer/transfer.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "backend/report.h"
#include "base/overlap.h"
#include "group/operation.h"
#include "memory/operand.h"
#include "order/order.h"
#include "transfer/deferred_copy.h"

typedef struct side {
  array data;
  extent asked;
  operand checked;
} side;

typedef struct transfer {
  side from, to;
  cushim_memcpy_kind kind;
  const cushim_stream *stream;
  /* As Fortran's y = x, it takes any overlap, and is done with host memory when it returns. */
  bool is_assignment;
} transfer;

/* C pointers, bytes and derived types may hold anything. */
static bool is_numeric(const array *data) {
  return data->type != TYPE_OTHER && data->element_bytes > 1;
}

static bool fits_element_size(const array *data, int64_t elem_size) {
  return elem_size == data->element_bytes ||
         (type_is_complex(data->type) && elem_size == data->element_bytes / 2);
}

static cushim_status check_types(const transfer *job) {
  const array *from = &job->from.data, *to = &job->to.data;
  const int64_t elem_size = job->from.asked.element_bytes;
  REQUIRE(elem_size > 0, "elemSize = %" PRId64 "; it must be at least 1", elem_size);
  if (is_numeric(from) && is_numeric(to)) {
    const bool alike = real_type(from->type) == real_type(to->type) &&
                       (from->type != TYPE_INTEGER || from->element_bytes == to->element_bytes);
    REQUIRE(alike,
            "%s is %s of %d bytes and %s is %s of %d bytes, but a transfer does not convert; "
            "give both the same type and kind",
            job->from.asked.name, element_type_name(from->type), from->element_bytes,
            job->to.asked.name, element_type_name(to->type), to->element_bytes);
  }
  const side *typed = is_numeric(from) ? &job->from : &job->to;
  REQUIRE(!is_numeric(&typed->data) || elem_size == 1 || fits_element_size(from, elem_size) ||
              fits_element_size(to, elem_size),
          "elemSize = %" PRId64 ", but the elements of %s have %d bytes; pass %d", elem_size,
          typed->asked.name, typed->data.element_bytes, typed->data.element_bytes);
  return CUSHIM_SUCCESS;
}

static bool is_on_host(const side *end) {
  return end->checked.pointer.kind == MEMORY_PAGEABLE || end->checked.pointer.kind == MEMORY_PINNED;
}

static bool is_on_device(const side *end) { return end->checked.pointer.kind == MEMORY_DEVICE; }
static bool is_pageable(const side *end) { return end->checked.pointer.kind == MEMORY_PAGEABLE; }

static cushim_status check_direction(const transfer *job, const context *home) {
  const side *from = &job->from, *to = &job->to;
  const bool up = job->kind == CUSHIM_MEMCPY_HOST_TO_DEVICE;
  const bool down = job->kind == CUSHIM_MEMCPY_DEVICE_TO_HOST;
  const bool within = job->kind == CUSHIM_MEMCPY_DEVICE_TO_DEVICE;
  REQUIRE(!(up && is_on_device(from) && is_on_host(to)) &&
              !(down && is_on_host(from) && is_on_device(to)),
          "the copy goes %s, but its source %s is %s and its destination %s is %s; they look "
          "swapped",
          up ? "to the device" : "to the host", from->asked.name,
          memory_kind_name(from->checked.pointer.kind), to->asked.name,
          memory_kind_name(to->checked.pointer.kind));
  if ((up || within) && is_pageable(to)) TRY(operand_check_reach(&to->checked, home));
  if ((down || within) && is_pageable(from)) TRY(operand_check_reach(&from->checked, home));
  REQUIRE(job->kind != CUSHIM_MEMCPY_HOST_TO_HOST || !(is_on_device(from) || is_on_device(to)),
          "the direction is cudaMemcpyHostToHost, but %s is device memory; pass cudaMemcpyDefault",
          is_on_device(from) ? from->asked.name : to->asked.name);
  return CUSHIM_SUCCESS;
}

/* A default stream means that of the device which holds the data. */
static cushim_status choose_stream(const transfer *job, stream **queue) {
  cushim_stream native = job->stream ? *job->stream : NULL;
  const side *anchor = is_on_device(&job->to) ? &job->to : &job->from;
  const context *home = NULL;
  if (stream_is_default(native) && is_on_device(anchor)) {
    TRY(context_current(&home));
    if (!is_on_device(&job->from) || job->from.checked.pointer.device != home->device)
      TRY(context_of_device(anchor->checked.pointer.device, &home));
  }
  return stream_find(native, home, queue);
}

static void describe_end(copy_end *end, const side *checked, const context *home) {
  operand_layout(&end->layout, &checked->data, &checked->asked);
  layout_simplify(&end->layout);
  end->kind = checked->checked.pointer.kind;
  end->is_local = is_on_device(checked) && checked->checked.pointer.device == home->device;
}

/* The driver copies between any two devices. A kernel needs both sides within its reach. */
static cushim_status check_devices(const transfer *job, const copy_job *copy, const context *home) {
  const bool between_devices = is_on_device(&job->from) && is_on_device(&job->to);
  if (between_devices && copy_is_for_driver(copy)) return CUSHIM_SUCCESS;
  if (is_on_device(&job->from)) TRY(operand_check_reach(&job->from.checked, home));
  if (is_on_device(&job->to)) TRY(operand_check_reach(&job->to.checked, home));
  return CUSHIM_SUCCESS;
}

static bool must_finish(const transfer *job, const context *home) {
  if (is_pageable(&job->to)) return true;
  /* Otherwise the driver has staged a pageable source by the time it returns. */
  if (is_pageable(&job->from) && (home->addresses_pageable_memory || !is_on_device(&job->to)))
    return true;
  if (job->stream && !job->is_assignment) return false;
  return !is_on_device(&job->to) || !(is_on_device(&job->from) || is_pageable(&job->from));
}

/* A replay comes after the call has returned, so it must not touch the host's arrays. Pinned memory
 * cannot be read now either, since the graph itself may write it first. */
static cushim_status capture_assignment(const transfer *job, const copy_job *copy, stream *queue) {
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, !is_on_host(&job->to),
             "the destination is on the host, and a graph that is being captured cannot fill it "
             "before this call returns; copy after the launch, or use cudaMemcpyAsync");
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, is_pageable(&job->from),
             "the source is pinned memory, which a graph that is being captured would read after "
             "this call returns; upload it before the capture, or use cudaMemcpyAsync");
  return copy_into_graph(copy, queue);
}

static cushim_status order_and_copy(const transfer *job, const copy_job *copy, stream *queue) {
  TRY(check_direction(job, queue->context));
  TRY(check_devices(job, copy, queue->context));
  memory_access accesses[2];
  int count = 0;
  if (!is_pageable(&job->from)) accesses[count++] = job->from.checked.access;
  if (!is_pageable(&job->to)) accesses[count++] = job->to.checked.access;
  copy_commands commands;
  operation work = {queue, accesses, count};
  work.may_be_deferred = group_is_open() && copy_as_commands(copy, &commands);
  work.upload_bytes = is_pageable(&job->from) ? copy->bytes : 0;
  TRY(operation_begin(&work));
  IF_REPORTING(report_transfer(is_on_host(&job->from), is_on_host(&job->to), copy->bytes));
  if (work.deferred) return operation_end(&work, defer_copy(copy, &commands, work.deferred), false);
  if (work.is_captured && job->is_assignment && (is_on_host(&job->from) || is_on_host(&job->to)))
    return operation_end(&work, capture_assignment(job, copy, queue), false);
  bool finished = false;
  const cushim_status status = copy_run(copy, queue, &finished);
  TRY(operation_end(&work, status, !finished && must_finish(job, queue->context)));
  if (!finished) return CUSHIM_SUCCESS;
  IF_REPORTING(report_wait());
  order_note_finished(queue, work.ticket);
  return CUSHIM_SUCCESS;
}

/* With a zero increment on the destination, as in BLAS, the last element is the one that stays. */
static void keep_last_element(copy_job *copy, const extent *source) {
  layout *from = &copy->from.layout;
  const int64_t last = source->step ? (source->rows - 1) * source->element_bytes : 0;
  copy->bytes = source->element_bytes;
  layout_set_contiguous(from, layout_address(from, last), copy->bytes);
  layout_set_contiguous(&copy->to.layout, copy->to.layout.base, copy->bytes);
}

static cushim_status run_transfer(transfer *job) {
  stream *queue = NULL;
  const extent *asked = &job->from.asked;
  TRY(check_types(job));
  if (asked->rows == 0 || asked->cols == 0) return choose_stream(job, &queue);
  if (job->stream) call_note_stream(*job->stream);
  const bool known = group_is_open() && group_knows_pageable(job->from.data.data);
  TRY(operand_check(&job->from.checked, &job->from.data, asked, false,
                    known ? KNOWN_PAGEABLE : TRUST_OWN));
  TRY(operand_check(&job->to.checked, &job->to.data, &job->to.asked, true, TRUST_OWN));
  TRY(choose_stream(job, &queue));

  copy_job copy;
  describe_end(&copy.from, &job->from, queue->context);
  describe_end(&copy.to, &job->to, queue->context);
  if (job->to.asked.kind == EXTENT_VECTOR && job->to.asked.step == 0)
    keep_last_element(&copy, asked);
  else
    copy.bytes = asked->rows * asked->cols * asked->element_bytes;
  copy.may_overlap = false;
  if (operands_overlap(&job->from.checked, &job->to.checked)) {
    if (layouts_equal(&copy.from.layout, &copy.to.layout)) return CUSHIM_SUCCESS;
    const overlap found = layouts_overlap(&copy.from.layout, &copy.to.layout, copy.bytes);
    REQUIRE(found != OVERLAPPING || job->is_assignment,
            "%s overlaps %s, so the result would be undefined; copy through another array",
            job->to.asked.name, asked->name);
    copy.may_overlap = found != DISJOINT;
  }

  return order_and_copy(job, &copy, queue);
}

static cushim_status run_vector(transfer *job) {
  TRY(check_size("n", job->from.asked.rows));
  return run_transfer(job);
}

static cushim_status run_matrix(transfer *job) {
  const extent *from = &job->from.asked, *to = &job->to.asked;
  TRY(check_size("rows", from->rows));
  TRY(check_size("cols", from->cols));
  TRY(check_leading_dimension(from->step_name, from->step, from->rows));
  TRY(check_leading_dimension(to->step_name, to->step, to->rows));
  return run_transfer(job);
}

static cushim_status run_in_direction(transfer *job) {
  REQUIRE((unsigned)job->kind <= CUSHIM_MEMCPY_DEFAULT,
          "the direction is %d; pass cudaMemcpyDefault or another cudaMemcpy constant",
          (int)job->kind);
  return run_transfer(job);
}

static cushim_status run_memcpy(transfer *job) {
  TRY(check_size("count", job->from.asked.rows));
  return run_in_direction(job);
}

static cushim_status check_pitch(const extent *asked) {
  REQUIRE(asked->step >= asked->rows, "%s = %" PRId64 "; it must be at least width, %" PRId64,
          asked->step_name, asked->step, asked->rows);
  return CUSHIM_SUCCESS;
}

static cushim_status run_memcpy_2d(transfer *job) {
  TRY(check_size("width", job->from.asked.rows));
  TRY(check_size("height", job->from.asked.cols));
  TRY(check_pitch(&job->to.asked));
  TRY(check_pitch(&job->from.asked));
  return run_in_direction(job);
}

cushim_status cushim_core_transfer_vector(const char *name, cushim_memcpy_kind kind, int64_t n,
                                          int64_t elem_size, array x, int64_t incx, array y,
                                          int64_t incy, const cushim_stream *stream) {
  transfer job = {{.data = x, .asked = {EXTENT_VECTOR, "x", "incx", elem_size, n, 1, incx}},
                  {.data = y, .asked = {EXTENT_VECTOR, "y", "incy", elem_size, n, 1, incy}},
                  kind,
                  stream};
  return API_CALL(name, run_vector(&job), n, elem_size, x, incx, y, incy, stream);
}

cushim_status cushim_core_transfer_matrix(const char *name, cushim_memcpy_kind kind, int64_t rows,
                                          int64_t cols, int64_t elem_size, array a, int64_t lda,
                                          array b, int64_t ldb, const cushim_stream *stream) {
  transfer job = {{.data = a, .asked = {EXTENT_MATRIX, "a", "lda", elem_size, rows, cols, lda}},
                  {.data = b, .asked = {EXTENT_MATRIX, "b", "ldb", elem_size, rows, cols, ldb}},
                  kind,
                  stream};
  return API_CALL(name, run_matrix(&job), rows, cols, elem_size, a, lda, b, ldb, stream);
}

cushim_status cushim_core_transfer_run(const char *name, array dst, array src, int64_t count,
                                       int64_t elem_size, cushim_memcpy_kind kind,
                                       const cushim_stream *stream) {
  transfer job = {{.data = src, .asked = {EXTENT_RUN, "src", NULL, elem_size, count, 1, 0}},
                  {.data = dst, .asked = {EXTENT_RUN, "dst", NULL, elem_size, count, 1, 0}},
                  kind,
                  stream};
  return RUNTIME_CALL(name, run_memcpy(&job), dst, src, count, elem_size, kind, stream);
}

cushim_status cushim_core_transfer_2d(const char *name, array dst, int64_t dpitch, array src,
                                      int64_t spitch, int64_t width, int64_t height,
                                      int64_t elem_size, cushim_memcpy_kind kind,
                                      const cushim_stream *stream) {
  transfer job = {
      {.data = src, .asked = {EXTENT_MATRIX, "src", "spitch", elem_size, width, height, spitch}},
      {.data = dst, .asked = {EXTENT_MATRIX, "dst", "dpitch", elem_size, width, height, dpitch}},
      kind,
      stream};
  return RUNTIME_CALL(name, run_memcpy_2d(&job), dst, dpitch, src, spitch, width, height, elem_size,
                      kind, stream);
}

cushim_status cushim_core_transfer_whole(array dst, array src, cushim_stream stream) {
  const int64_t size = larger(src.element_bytes, 1), count = src.bytes / size;
  transfer job = {{.data = src, .asked = {EXTENT_RUN, "the source", NULL, size, count, 1, 0}},
                  {.data = dst, .asked = {EXTENT_RUN, "the destination", NULL, size, count, 1, 0}},
                  CUSHIM_MEMCPY_DEFAULT,
                  &stream,
                  true};
  return API_CALL("cushim_copy", run_transfer(&job), dst, src, stream);
}
