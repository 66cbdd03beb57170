/* The program's own events. Each remembers what it covers, so that cushim adds no second wait. */
#include "backend/api_call.h"
#include "backend/context.h"
#include "backend/report.h"
#include "order/bad_index.h"
#include "order/deferred_work.h"
#include "order/order.h"
#include "order/token.h"

typedef struct event {
  pooled pooled;
  spinlock lock; /* keeps `covered` true to the latest recording */
  void *native;
  unsigned flags;
  uint64_t recordings;
  event_cover covered;
} event;

static token_pool pool = {.lock = PTHREAD_MUTEX_INITIALIZER};
static const token_kind events = {
    "event", "cudaEventCreate", CUSHIM_INVALID_EVENT, 0xC5E7, sizeof(event), NULL, &pool};

static cushim_status find_event(const char *name, cushim_event token, event **found) {
  pooled *object = NULL;
  TRY(token_find(&events, name, token, &object));
  *found = (event *)object;
  return CUSHIM_SUCCESS;
}

static cushim_status create_event(cushim_event *event_out, unsigned flags) {
  REQUIRE(event_out, "event is a null pointer; pass the address of a variable");
  REQUIRE(flags <= (CUSHIM_EVENT_BLOCKING_SYNC | CUSHIM_EVENT_DISABLE_TIMING),
          "flags = %d; pass cudaEventDefault, or a sum of cudaEventBlockingSync and "
          "cudaEventDisableTiming",
          (int)flags);
  const context *home = NULL;
  pooled *object = NULL;
  TRY(context_current(&home));
  TRY(token_take(&events, home, &object));
  event *fresh = (event *)object;
  const cushim_status status = backend->create_event(flags, &fresh->native);
  if (status != CUSHIM_SUCCESS) token_free(&events, object);
  TRY(status);
  fresh->flags = flags;
  fresh->recordings = 0;
  fresh->covered = (event_cover){0};
  *event_out = token_issue(object);
  return CUSHIM_SUCCESS;
}

static cushim_status destroy_event(cushim_event token) {
  pooled *object = NULL;
  TRY(token_revoke(&events, token, &object));
  const cushim_status status = context_has_ended(object->context)
                                   ? CUSHIM_SUCCESS
                                   : backend->destroy_event(((event *)object)->native);
  token_free(&events, object);
  return status;
}

static cushim_status record_event(cushim_event token, cushim_stream native) {
  event *marker = NULL;
  stream *queue = NULL;
  TRY(find_event("event", token, &marker));
  const context *home = marker->pooled.context;
  TRY(stream_find(native, home, &queue));
  REQUIRE_OR(CUSHIM_INVALID_DEVICE, queue->context == home,
             "the stream belongs to device %d, but the event was created on device %d or in "
             "another context; create both after the same cudaSetDevice",
             queue->context->device, home->device);
  void *previous = context_enter(home);
  spinlock_lock(&marker->lock);
  const cushim_status status = order_record_event(queue, marker->native, &marker->covered);
  marker->recordings += status == CUSHIM_SUCCESS;
  spinlock_unlock(&marker->lock);
  context_leave(home, previous);
  return status;
}

static cushim_status wait_event(cushim_stream native, cushim_event token, unsigned flags) {
  event *marker = NULL;
  stream *queue = NULL;
  TRY(stream_find(native, NULL, &queue));
  TRY(find_event("event", token, &marker));
  REQUIRE(flags == 0, "flags = %d; pass 0", (int)flags);
  TRY(context_require_alive(marker->pooled.context));
  spinlock_lock(&marker->lock);
  const cushim_status status = order_wait_event(queue, marker->native, &marker->covered);
  spinlock_unlock(&marker->lock);
  return status;
}

/* For the host, which cannot wait for or time a recording that is only part of a graph. */
static cushim_status count_recordings(const char *name, event *marker, uint64_t *recordings) {
  TRY(context_require_alive(marker->pooled.context));
  spinlock_lock(&marker->lock);
  *recordings = marker->recordings;
  const bool captured = marker->covered.capture != 0;
  spinlock_unlock(&marker->lock);
  if (!captured) return CUSHIM_SUCCESS;
  return FAIL_AS(RUNTIME_CAPTURED_EVENT, CUSHIM_INVALID_EVENT,
                 "%s was last recorded in a capture, where it only orders streams; record it "
                 "after cudaGraphLaunch",
                 name);
}

static cushim_status finish_event(cushim_event token, bool wait) {
  event *marker = NULL;
  TRY(find_event("event", token, &marker));
  uint64_t recordings = 0;
  TRY(count_recordings("event", marker, &recordings));
  TRY(send_deferred_work());
  if (wait) IF_REPORTING(report_wait());
  TRY(backend->finish_event(marker->native, wait));
  bad_index_check();
  spinlock_lock(&marker->lock);
  if (marker->recordings == recordings) order_note_event_finished(&marker->covered.work);
  spinlock_unlock(&marker->lock);
  return CUSHIM_SUCCESS;
}

static cushim_status find_timed(const char *name, cushim_event token, event **found) {
  TRY(find_event(name, token, found));
  REQUIRE_OR(CUSHIM_INVALID_EVENT, !((*found)->flags & CUSHIM_EVENT_DISABLE_TIMING),
             "%s was created with cudaEventDisableTiming; create it with cudaEventCreate", name);
  uint64_t recordings = 0;
  TRY(count_recordings(name, *found, &recordings));
  REQUIRE_OR(CUSHIM_INVALID_EVENT, recordings > 0,
             "%s was never recorded; call cudaEventRecord first", name);
  return CUSHIM_SUCCESS;
}

static cushim_status elapsed_time(float *milliseconds, cushim_event start, cushim_event end) {
  REQUIRE_OUTPUT(milliseconds);
  event *first = NULL, *second = NULL;
  TRY(find_timed("start", start, &first));
  TRY(find_timed("end", end, &second));
  REQUIRE_OR(CUSHIM_INVALID_DEVICE, first->pooled.context == second->pooled.context,
             "start and end are events of devices %d and %d; time one device at a time",
             first->pooled.context->device, second->pooled.context->device);
  return backend->time_between(first->native, second->native, milliseconds);
}

cushim_status cushim_event_create(cushim_event *event) {
  return RUNTIME_CALL("cudaEventCreate", create_event(event, CUSHIM_EVENT_DEFAULT), event);
}

cushim_status cushim_event_create_with_flags(cushim_event *event, unsigned flags) {
  return RUNTIME_CALL("cudaEventCreateWithFlags", create_event(event, flags), event, flags);
}

cushim_status cushim_event_destroy(cushim_event event) {
  return RUNTIME_CALL("cudaEventDestroy", destroy_event(event), event);
}

cushim_status cushim_event_record(cushim_event event, cushim_stream stream) {
  return RUNTIME_CALL("cudaEventRecord", record_event(event, stream), event, stream);
}

cushim_status cushim_stream_wait_event(cushim_stream stream, cushim_event event, unsigned flags) {
  return RUNTIME_CALL("cudaStreamWaitEvent", wait_event(stream, event, flags), stream, event,
                      flags);
}

cushim_status cushim_event_synchronize(cushim_event event) {
  return RUNTIME_CALL("cudaEventSynchronize", finish_event(event, true), event);
}

cushim_status cushim_event_query(cushim_event event) {
  return RUNTIME_CALL("cudaEventQuery", finish_event(event, false), event);
}

cushim_status cushim_event_elapsed_time(float *milliseconds, cushim_event start, cushim_event end) {
  return RUNTIME_CALL("cudaEventElapsedTime", elapsed_time(milliseconds, start, end), milliseconds,
                      start, end);
}
