#include "group/group.h"

#include "backend/api_call.h"
#include "backend/startup.h"
#include "base/address.h"
#include "base/thread.h"
#include "order/capture.h"

enum { KNOWN_SOURCES = 8 };

/* Calls that could all be deferred, with no other between them. */
typedef struct call_run {
  int calls, stream_count;
  int64_t upload_bytes;
  const stream *streams[MOST_DEFERRED_STREAMS];
  const void *sources[KNOWN_SOURCES]; /* of its uploads */
  unsigned source_count;
} call_run;

typedef struct group {
  deferred_work work; /* first, so that thread_deferred_work leads back to its group */
  int64_t depth;
  call_run run;
  bool last_run_paid; /* a loop's next run is likely to be like its last */
  bool passing;       /* the present call is part of the run, but goes alone */
  deferred_list *list;
} group;

static group *open_group(void) { return (group *)thread_deferred_work; }

enum { LONG_RUN = 64 }; /* which always pays, so counting stops */

/* A list takes a launch, an upload unless its launch can carry it, and events for each further
 * stream. */
static bool pays(const call_run *run) {
  const bool uploads = run->upload_bytes + run->calls * sizeof(command) > CARRIED_LIST_BYTES;
  return run->calls >= 2 + 6 * uploads + 2 * larger(run->stream_count - 1, 0);
}

static void extend(call_run *run, const stream *queue, int64_t upload_bytes) {
  int known = 0;
  while (known < run->stream_count && run->streams[known] != queue) known++;
  if (known == run->stream_count && known < MOST_DEFERRED_STREAMS)
    run->streams[run->stream_count++] = queue;
  run->calls++;
  run->upload_bytes += upload_bytes;
}

static cushim_status send_all(group *open) {
  if (!open->work.is_waiting) return CUSHIM_SUCCESS;
  const cushim_status status = deferred_list_finish(open->list);
  open->work.is_waiting = false;
  open->work.sends++;
  return status;
}

static cushim_status end_run(void) {
  group *open = open_group();
  if (open->passing) {
    open->passing = false;
    return CUSHIM_SUCCESS;
  }
  if (open->run.calls > 0) open->last_run_paid = pays(&open->run);
  open->run.calls = open->run.stream_count = 0;
  open->run.upload_bytes = open->run.source_count = 0;
  return send_all(open);
}

static void drop_list(group *open) {
  if (open->list) deferred_list_release(open->list);
  open->list = NULL;
}

cushim_status group_admit(stream *queue, const memory_access *accesses, int count,
                          int64_t upload_bytes, deferred_list **list) {
  group *open = open_group();
  uint64_t capture = 0;
  *list = NULL;
  TRY(capture_of(queue, &capture));
  if (capture) return CUSHIM_SUCCESS;
  const bool defers = open->work.is_waiting || open->last_run_paid || pays(&open->run);
  if (open->run.calls < LONG_RUN) extend(&open->run, queue, upload_bytes);
  open->passing = !defers;
  if (!defers) return CUSHIM_SUCCESS;

  if (open->list && !deferred_list_suits(open->list, queue)) {
    TRY(send_all(open));
    drop_list(open);
  }
  if (!open->list) TRY(deferred_list_take(queue->context, &open->list));
  open->work.is_waiting = true;
  TRACE_NOTE("held");
  deferred_list_add_call(open->list, queue, accesses, count);
  *list = open->list;
  return CUSHIM_SUCCESS;
}

bool group_knows_pageable(const void *source) {
  const call_run *run = &open_group()->run;
  for (unsigned i = 0; i < run->source_count && i < KNOWN_SOURCES; i++)
    if (run->sources[i] == source) return true;
  return false;
}

void group_note_pageable(const void *source) {
  call_run *run = &open_group()->run;
  if (!group_knows_pageable(source) && address_stays_on_host(source))
    run->sources[run->source_count++ % KNOWN_SOURCES] = source;
}

static cushim_status close_group(group *own) {
  const cushim_status status = send_deferred_work();
  thread_deferred_work = NULL;
  drop_list(own);
  return status;
}

/* Sends the work of a group that its thread left open. */
static void abandon(void *state) {
  group *own = state;
  if (group_is_open() && backend_is_usable()) {
    cushim_core_open_call("cushim_group_end", FAILURE_RETURNS);
    /* CUDA may have destroyed this thread's default stream by now, and cushim's order with it. */
    if (own->work.is_waiting) deferred_list_await_own_stream(own->list);
    call_leave(close_group(own));
  }
  own->depth = 0;
  own->last_run_paid = false;
}

static const thread_slot group_slot = {sizeof(group), abandon};

static cushim_status begin(void) {
  group *own = thread_state(&group_slot);
  REQUIRE_MEMORY(own);
  own->depth++;
  own->work.send = end_run;
  if (backend->run_list) thread_deferred_work = &own->work;
  return CUSHIM_SUCCESS;
}

static cushim_status end(void) {
  group *own = thread_state(&group_slot);
  REQUIRE_MEMORY(own);
  REQUIRE(own->depth > 0, "this thread is in no group; call cushim_group_begin first");
  return --own->depth > 0 ? CUSHIM_SUCCESS : close_group(own);
}

cushim_status cushim_group_begin(void) { return API_CALL("cushim_group_begin", begin()); }
cushim_status cushim_group_end(void) { return API_CALL("cushim_group_end", end()); }
