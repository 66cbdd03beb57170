#include "order/order.h"

#include "backend/context.h"
#include "backend/report.h"
#include "base/error.h"
#include "order/bad_index.h"
#include "order/deferred_work.h"

_Thread_local deferred_work *thread_deferred_work;

static tracker queued;
static spinlock tracking;

static stream *stream_of(timeline *line) { return (stream *)line; }

/* An event on a stream that is being captured would join the graph, and cover nothing. */
static cushim_status require_recordable(const stream *source) {
  uint64_t capture = 0;
  TRY(backend->capture_of(source->native, &capture));
  if (!capture && (source->native || !capture_bars_legacy_stream())) return CUSHIM_SUCCESS;
  return FAIL_AS(RUNTIME_CAPTURE_UNSUPPORTED, CUSHIM_NOT_SUPPORTED,
                 "this call must follow work on stream %p, which cannot be awaited during the "
                 "capture that other code has begun; synchronize that stream through cushim first, "
                 "or begin the capture through cushim",
                 (void *)source->native);
}

typedef enum stream_knowledge { KNOWN_LIVE, MAYBE_CAPTURED } stream_knowledge;

/* Records the stream's sync event, unless it covers `ticket` already. Everything up to `launched`
 * has reached the back end. */
static cushim_status record_sync_event(stream *source, uint64_t ticket, uint64_t launched,
                                       stream_knowledge known) {
  cushim_status status = CUSHIM_SUCCESS;
  spinlock_lock(&source->recording);
  if (source->event_covers < ticket) {
    void *previous = context_enter(source->context);
    if (known == MAYBE_CAPTURED) status = require_recordable(source);
    if (status == CUSHIM_SUCCESS)
      status = backend->record_event(source->sync_event, source->native);
    context_leave(source->context, previous);
    if (status == CUSHIM_SUCCESS) source->event_covers = launched;
  }
  spinlock_unlock(&source->recording);
  return status;
}

/* A sync event cannot be recorded during a capture, so it is recorded before. CUDA also bars the
 * legacy stream while a blocking stream is being captured, so that one's is recorded too. */
static cushim_status record_before_capture(stream *queue) {
  TRY(record_sync_event(queue, queue->timeline.last, queue->timeline.last, KNOWN_LIVE));
  if (queue->traits.flags != CUSHIM_STREAM_DEFAULT || capture_bars_legacy_stream())
    return CUSHIM_SUCCESS;
  stream *legacy = NULL;
  TRY(stream_find(NULL, queue->context, &legacy));
  const uint64_t launched = atomic_load(&legacy->launched);
  return record_sync_event(legacy, launched, launched, KNOWN_LIVE);
}

/* Another thread may be between its ticket and its launch. It waits only for earlier tickets, so
 * this cannot deadlock. */
static cushim_status make_waitable(const dependency *wait) {
  stream *source = stream_of(wait->source);
  uint64_t launched = 0;
  for (unsigned turns = 0; (launched = atomic_load(&source->launched)) < wait->ticket;)
    back_off(&turns);
  return wait->needs_event ? record_sync_event(source, wait->ticket, launched, MAYBE_CAPTURED)
                           : CUSHIM_SUCCESS;
}

static cushim_status enqueue_waits(stream *queue, const dependencies *waits) {
  for (int i = 0; i < waits->count; i++) {
    const stream *source = stream_of(waits->on[i].source);
    if (source->context != queue->context && context_has_ended(source->context)) continue;
    TRY(make_waitable(&waits->on[i]));
    if (!waits->on[i].needs_event) continue;
    TRACE_WAIT(queue, source);
    TRY(backend->wait_for_event(queue->native, source->sync_event));
  }
  return CUSHIM_SUCCESS;
}

static cushim_status unlock_stream(stream *queue, cushim_status status) {
  spinlock_unlock(&queue->launching);
  return status;
}

/* On success the caller holds `launching`, and queue->branch says whether it is being captured. */
static cushim_status lock_stream(stream *queue) {
  uint64_t capture = 0;
  TRY(send_deferred_work());
  spinlock_lock(&queue->launching);
  cushim_status status = capture_of(queue, &capture);
  if (capture) status = capture_enter(queue, capture);
  return status == CUSHIM_SUCCESS ? status : unlock_stream(queue, status);
}

static cushim_status add_call(stream *queue, const memory_access *accesses, int count) {
  dependencies waits;
  spinlock_lock(&tracking);
  const bool added = tracker_add_call(&queued, &queue->timeline, accesses, count, &waits);
  spinlock_unlock(&tracking);
  queue->record_afterwards = waits.record_afterwards;
  REQUIRE_OR(CUSHIM_OUT_OF_MEMORY, added, "the host is out of memory");
  const cushim_status status = enqueue_waits(queue, &waits);
  if (status == CUSHIM_SUCCESS) return status;
  spinlock_lock(&tracking);
  tracker_forget_waits(&queued, &queue->timeline);
  spinlock_unlock(&tracking);
  return status;
}

cushim_status order_begin(stream *queue, const memory_access *accesses, int count) {
  TRY(lock_stream(queue));
  const cushim_status status =
      queue->branch ? capture_add_call(queue, accesses, count) : add_call(queue, accesses, count);
  return status == CUSHIM_SUCCESS ? status : order_end(queue, status);
}

cushim_status order_end(stream *queue, cushim_status status) {
  if (queue->branch) return unlock_stream(queue, capture_leave(queue, status));
  const uint64_t ticket = queue->timeline.last;
  if (queue->record_afterwards || queue->state == STREAM_FOREIGN) {
    queue->record_afterwards = false;
    const cushim_status recorded = record_sync_event(queue, ticket, ticket, KNOWN_LIVE);
    if (status == CUSHIM_SUCCESS) status = recorded;
  }
  atomic_store_explicit(&queue->launched, ticket, memory_order_release);
  return unlock_stream(queue, status);
}

cushim_status order_require_live(const stream *queue, const char *name) {
  uint64_t capture = 0;
  if (queue->native) TRY(capture_of(queue, &capture));
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, !capture,
             "%s is on the host, which a graph that is being captured cannot write; put it in "
             "device memory",
             name);
  return CUSHIM_SUCCESS;
}

static cushim_status finish_conflicts(const memory_access *access, bool wait) {
  dependencies waits;
  TRY(send_deferred_work());
  spinlock_lock(&tracking);
  tracker_host_dependencies(&queued, access, &waits);
  spinlock_unlock(&tracking);
  for (int i = 0; i < waits.count; i++) {
    stream *source = stream_of(waits.on[i].source);
    if (context_has_ended(source->context)) continue;
    TRY(make_waitable(&waits.on[i]));
    if (wait) TRACE_NOTE("the host waits for stream %#" PRIxPTR, (uintptr_t)source->native);
    if (wait) IF_REPORTING(report_wait());
    TRY(backend->finish_event(source->sync_event, wait));
    order_note_finished(source, waits.on[i].ticket);
  }
  return CUSHIM_SUCCESS;
}

cushim_status order_host_access(const memory_access *access) {
  return finish_conflicts(access, true);
}

cushim_status order_query_host_access(const memory_access *access) {
  return finish_conflicts(access, false);
}

cushim_status order_begin_capture(stream *queue, int mode) {
  TRY(lock_stream(queue));
  if (queue->branch)
    return order_end(queue, FAIL_AS(RUNTIME_ILLEGAL_STATE, CUSHIM_INVALID_STREAM,
                                    "stream = %p is being captured already; call "
                                    "cudaStreamEndCapture first",
                                    (void *)queue->native));
  const cushim_status status = record_before_capture(queue);
  return unlock_stream(queue, status == CUSHIM_SUCCESS ? capture_begin(queue, mode) : status);
}

cushim_status order_record_event(stream *queue, void *event, event_cover *covered) {
  TRY(lock_stream(queue));
  const cushim_status status = backend->record_event(event, queue->native);
  if (queue->branch) {
    if (status == CUSHIM_SUCCESS) capture_note_record(queue, covered);
    return order_end(queue, status);
  }
  if (status == CUSHIM_SUCCESS) {
    if (covered->capture) *covered = (event_cover){0};
    spinlock_lock(&tracking);
    tracker_record_event(&queued, &queue->timeline, &covered->work);
    spinlock_unlock(&tracking);
  }
  return unlock_stream(queue, status);
}

/* Waiting for a captured event draws a live stream into that capture. */
static cushim_status join_capture(stream *queue, void *event) {
  uint64_t capture = 0;
  REQUIRE_OR(CUSHIM_INVALID_STREAM, queue->native,
             "the event was recorded in a capture, which stream 0 cannot join; pass a stream from "
             "cudaStreamCreate");
  TRY(record_before_capture(queue));
  TRY(backend->wait_for_event(queue->native, event));
  TRY(backend->capture_of(queue->native, &capture));
  return capture ? capture_enter(queue, capture) : CUSHIM_SUCCESS;
}

cushim_status order_wait_event(stream *queue, void *event, const event_cover *covered) {
  TRY(lock_stream(queue));
  const cushim_status status = covered->capture && !queue->branch
                                   ? join_capture(queue, event)
                                   : backend->wait_for_event(queue->native, event);
  if (status == CUSHIM_SUCCESS && queue->branch) {
    capture_note_wait(queue, covered);
  } else if (status == CUSHIM_SUCCESS && !covered->capture) {
    spinlock_lock(&tracking);
    tracker_wait_event(&queued, &queue->timeline, &covered->work);
    spinlock_unlock(&tracking);
  }
  return order_end(queue, status);
}

void order_note_event_finished(const vector_clock *covered) {
  spinlock_lock(&tracking);
  tracker_finished_event(&queued, covered);
  spinlock_unlock(&tracking);
}

void order_note_finished(stream *queue, uint64_t ticket) {
  spinlock_lock(&tracking);
  tracker_finished(&queued, &queue->timeline, ticket);
  spinlock_unlock(&tracking);
  bad_index_check();
}

cushim_status order_finish_stream(stream *queue, bool wait) {
  TRY(send_deferred_work());
  const uint64_t launched = atomic_load(&queue->launched);
  TRY(capture_require_ended(queue));
  if (wait) IF_REPORTING(report_wait());
  TRY(backend->finish_stream(queue->native, wait));
  order_note_finished(queue, launched);
  return CUSHIM_SUCCESS;
}

cushim_status order_finish_context(const context *current) {
  dependencies work;
  work.count = 0;
  TRY(send_deferred_work());
  spinlock_lock(&tracking);
  for (int chain = 0; chain < queued.chains; chain++) {
    timeline *line = queued.owner[chain];
    if (line->context == current)
      work.on[work.count++] = (dependency){line, atomic_load(&stream_of(line)->launched), false};
  }
  spinlock_unlock(&tracking);
  IF_REPORTING(report_wait());
  TRY(backend->synchronize_device());
  for (int i = 0; i < work.count; i++)
    order_note_finished(stream_of(work.on[i].source), work.on[i].ticket);
  return CUSHIM_SUCCESS;
}

/* CUDA's own order is trusted only for a stream that is certainly alive. */
static void change_state(stream *queue, stream_state state) {
  const bool blocking = state == STREAM_OWN && queue->traits.flags == CUSHIM_STREAM_DEFAULT;
  spinlock_lock(&tracking);
  queue->timeline.implicit = blocking ? IMPLICIT_BLOCKING : IMPLICIT_NONE;
  spinlock_unlock(&tracking);
  queue->state = state;
}

cushim_status order_succeed(stream *queue, stream_state state) {
  cushim_status status = CUSHIM_SUCCESS;
  spinlock_lock(&queue->launching);
  if (queue->timeline.last) status = backend->wait_for_event(queue->native, queue->sync_event);
  if (status == CUSHIM_SUCCESS) change_state(queue, state);
  spinlock_unlock(&queue->launching);
  return status;
}

cushim_status order_disown(stream *queue) {
  spinlock_lock(&queue->launching);
  change_state(queue, STREAM_FOREIGN);
  return order_end(queue, CUSHIM_SUCCESS);
}
