#include "core/order.h"

#include "core/context.h"
#include "core/error.h"

static tracker queued;
static latch tracking;

static stream *stream_of(timeline *line) { return (stream *)line; }

/* Records the stream's event, unless it covers `ticket` already. Everything up to `launched` has
 * reached the back end. */
static cushim_status mark(stream *source, uint64_t ticket, uint64_t launched) {
  cushim_status status = CUSHIM_SUCCESS;
  latch_take(&source->marking);
  if (source->mark_covers < ticket) {
    void *previous = context_enter(source->context);
    status = backend->record_event(source->mark, source->native);
    context_leave(source->context, previous);
    if (status == CUSHIM_SUCCESS) source->mark_covers = launched;
  }
  latch_release(&source->marking);
  return status;
}

/* Another thread may be between its ticket and its launch. It waits only for earlier tickets, so
 * this cannot deadlock. */
static cushim_status prepare(const dependency *wait) {
  stream *source = stream_of(wait->source);
  uint64_t launched = 0;
  for (unsigned turns = 0; (launched = atomic_load(&source->launched)) < wait->ticket;)
    back_off(&turns);
  return wait->needs_event ? mark(source, wait->ticket, launched) : CUSHIM_SUCCESS;
}

static cushim_status carry_out(stream *queue, const dependencies *waits) {
  for (int i = 0; i < waits->count; i++) {
    TRY(prepare(&waits->on[i]));
    if (waits->on[i].needs_event)
      TRY(backend->wait_for_event(queue->native, stream_of(waits->on[i].source)->mark));
  }
  return CUSHIM_SUCCESS;
}

cushim_status order_begin(stream *queue, const memory_access *accesses, int count) {
  dependencies waits;
  latch_take(&queue->launching);
  latch_take(&tracking);
  const bool added = tracker_add_call(&queued, &queue->timeline, accesses, count, &waits);
  latch_release(&tracking);
  queue->mark_afterwards = waits.mark_afterwards;
  const cushim_status status =
      added ? carry_out(queue, &waits) : FAIL(CUSHIM_OUT_OF_MEMORY, "the host is out of memory");
  return status == CUSHIM_SUCCESS ? status : order_end(queue, status);
}

cushim_status order_end(stream *queue, cushim_status status) {
  const uint64_t ticket = queue->timeline.last;
  if (queue->mark_afterwards || queue->state == STREAM_FOREIGN) {
    queue->mark_afterwards = false;
    const cushim_status marked = mark(queue, ticket, ticket);
    if (status == CUSHIM_SUCCESS) status = marked;
  }
  atomic_store_explicit(&queue->launched, ticket, memory_order_release);
  latch_release(&queue->launching);
  return status;
}

cushim_status order_require_live(const stream *queue, const char *name) {
  uint64_t capture = 0;
  TRY(backend->capture_of(queue->native, &capture));
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, !capture,
             "%s is on the host, which a graph that is being captured cannot write; put it in "
             "device memory",
             name);
  return CUSHIM_SUCCESS;
}

cushim_status order_host_access(const memory_access *access) {
  dependencies waits;
  latch_take(&tracking);
  tracker_host_dependencies(&queued, access, &waits);
  latch_release(&tracking);
  for (int i = 0; i < waits.count; i++) {
    stream *source = stream_of(waits.on[i].source);
    TRY(prepare(&waits.on[i]));
    TRY(backend->finish_event(source->mark, true));
    order_note_finished(source, waits.on[i].ticket);
  }
  return CUSHIM_SUCCESS;
}

cushim_status order_record_event(stream *queue, void *event, frontier *covered) {
  latch_take(&queue->launching);
  const cushim_status status = backend->record_event(event, queue->native);
  if (status == CUSHIM_SUCCESS) {
    latch_take(&tracking);
    tracker_record_event(&queued, &queue->timeline, covered);
    latch_release(&tracking);
  }
  latch_release(&queue->launching);
  return status;
}

cushim_status order_wait_event(stream *queue, void *event, const frontier *covered) {
  latch_take(&queue->launching);
  const cushim_status status = backend->wait_for_event(queue->native, event);
  if (status == CUSHIM_SUCCESS) {
    latch_take(&tracking);
    tracker_wait_event(&queued, &queue->timeline, covered);
    latch_release(&tracking);
  }
  return order_end(queue, status);
}

void order_note_event_finished(const frontier *covered) {
  latch_take(&tracking);
  tracker_finished_event(&queued, covered);
  latch_release(&tracking);
}

void order_note_finished(stream *queue, uint64_t ticket) {
  latch_take(&tracking);
  tracker_finished(&queued, &queue->timeline, ticket);
  latch_release(&tracking);
}

cushim_status order_finish_stream(stream *queue, bool wait) {
  const uint64_t launched = atomic_load(&queue->launched);
  TRY(backend->finish_stream(queue->native, wait));
  order_note_finished(queue, launched);
  return CUSHIM_SUCCESS;
}

cushim_status order_finish_context(const context *current) {
  dependencies work;
  work.count = 0;
  latch_take(&tracking);
  for (int lane = 0; lane < queued.lanes; lane++) {
    timeline *line = queued.owner[lane];
    if (line->context == current)
      work.on[work.count++] = (dependency){line, atomic_load(&stream_of(line)->launched), false};
  }
  latch_release(&tracking);
  TRY(backend->synchronize_device());
  for (int i = 0; i < work.count; i++)
    order_note_finished(stream_of(work.on[i].source), work.on[i].ticket);
  return CUSHIM_SUCCESS;
}

/* CUDA's own order is trusted only for a stream that is certainly alive. */
static void change_state(stream *queue, stream_state state) {
  const bool blocking = state == STREAM_OWN && queue->traits.flags == CUSHIM_STREAM_DEFAULT;
  latch_take(&tracking);
  queue->timeline.implicit = blocking ? IMPLICIT_BLOCKING : IMPLICIT_NONE;
  latch_release(&tracking);
  queue->state = state;
}

cushim_status order_succeed(stream *queue, stream_state state) {
  cushim_status status = CUSHIM_SUCCESS;
  latch_take(&queue->launching);
  if (queue->timeline.last) status = backend->wait_for_event(queue->native, queue->mark);
  if (status == CUSHIM_SUCCESS) change_state(queue, state);
  latch_release(&queue->launching);
  return status;
}

cushim_status order_disown(stream *queue) {
  latch_take(&queue->launching);
  change_state(queue, STREAM_FOREIGN);
  return order_end(queue, CUSHIM_SUCCESS);
}
