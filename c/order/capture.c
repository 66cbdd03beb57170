#include "order/capture.h"

#include "backend/context.h"
#include "backend/graph_memory.h"
#include "base/error.h"

#include <pthread.h>
#include <stdlib.h>

/* One stream's part in one capture. When the graph is gone, it serves another capture. */
typedef struct capture_branch {
  timeline timeline; /* first, so that a dependency leads back to its branch */
  struct known_capture *capture;
  const stream *queue;
  const context *context;
  void *sync_event; /* recorded after every call, since an event adds no node to a graph */
  stream_scratch *scratch;
  graph_temporary *temporaries;
  struct capture_branch *next;
} capture_branch;

/* It lasts as long as its graph: cushim is not told when other code ends a capture. */
typedef struct known_capture {
  uint64_t id;
  atomic_bool graph_is_gone;
  capture_span span;
  tracker calls;
  used_memory used, written;
  capture_branch *branches;
  struct known_capture *next;
} known_capture;

/* Each captured call holds this throughout. Such calls only add nodes, so none is slow. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static known_capture *known;
static capture_branch *spare_branches;

/* This counts the captures that cushim has begun and not ended. At 0, some checks are skipped. */
static atomic_int open_captures;

static _Atomic uint64_t captured_calls;

/* This counts the known captures whose memory has been freed. At 0, a launch skips its check. */
static atomic_int stale_captures;

struct write_listeners write_listeners;

/* Threads call these often, so they write only once. */
void cushim_core_listen_to_calls(write_listener *listener) {
  if (!write_listeners.by_call) write_listeners.by_call = listener;
}

void cushim_core_listen_to_graphs(write_listener *listener) {
  if (!write_listeners.by_graph) write_listeners.by_graph = listener;
}

uint64_t capture_clock(void) { return captured_calls; }
bool capture_is_open(void) { return open_captures > 0; }

bool capture_may_replay(capture_span span) {
  if (span.from == span.until) return false;
  bool found = false;
  pthread_mutex_lock(&lock);
  for (const known_capture *capture = known; capture && !found; capture = capture->next)
    found = !capture->graph_is_gone && capture->span.from < span.until &&
            span.from < capture->span.until;
  pthread_mutex_unlock(&lock);
  return found;
}

bool capture_bars_legacy_stream(void) {
  return backend->graphs && backend->graphs->legacy_stream_is_barred();
}

cushim_status capture_of(const stream *queue, uint64_t *capture) {
  *capture = 0;
  if (context_is_known_ended(queue->context)) return context_require_alive(queue->context);
  if (queue->state == STREAM_FOREIGN)
    *capture = queue->capture_when_found;
  else if (queue->native)
    return backend->capture_of(queue->native, capture);
  else if (open_captures > 0 && capture_bars_legacy_stream())
    return FAIL_AS(
        RUNTIME_CAPTURE_IMPLICIT, CUSHIM_NOT_SUPPORTED,
        "this call uses stream 0, which CUDA bars while a blocking stream is being "
        "captured; give it the captured stream, or create that with cudaStreamNonBlocking");
  return CUSHIM_SUCCESS;
}

cushim_status capture_require_ended(const stream *queue) {
  uint64_t capture = 0;
  TRY(capture_of(queue, &capture));
  if (!capture) return CUSHIM_SUCCESS;
  return FAIL_AS(RUNTIME_CAPTURE_UNSUPPORTED, CUSHIM_NOT_SUPPORTED,
                 "stream = %p is being captured; call cudaStreamEndCapture first",
                 (void *)queue->native);
}

/* A foreign stream may have been destroyed, so it cannot be asked. */
static cushim_status require_branches_ended(const context *current) {
  for (const known_capture *capture = known; capture; capture = capture->next)
    for (const capture_branch *branch = capture->branches; branch; branch = branch->next)
      if (branch->context == current && branch->queue->state == STREAM_OWN)
        TRY(capture_require_ended(branch->queue));
  return CUSHIM_SUCCESS;
}

cushim_status capture_require_none(const context *current) {
  if (open_captures == 0) return CUSHIM_SUCCESS;
  pthread_mutex_lock(&lock);
  const cushim_status status = require_branches_ended(current);
  pthread_mutex_unlock(&lock);
  return status;
}

pointer_info capture_locate(const void *address) {
  pointer_info found = {.kind = MEMORY_NONE};
  stream *queue = NULL;
  uint64_t capture = 0;
  if (!call_is_open() || !call_stream() || call_status() != CUSHIM_SUCCESS) return found;
  if (stream_find(call_stream(), NULL, &queue) == CUSHIM_SUCCESS &&
      capture_of(queue, &capture) == CUSHIM_SUCCESS && capture)
    found = backend->graphs->locate_captured(queue->native, address);
  call_forget_failure(); /* the caller refuses the address */
  return found;
}

void capture_note_freed(const pointer_info *whole) {
  if (captured_calls == 0) return;
  pthread_mutex_lock(&lock);
  for (known_capture *capture = known; capture; capture = capture->next) {
    if (capture->used.freed || capture->graph_is_gone) continue;
    used_memory_note_freed(&capture->used, whole);
    stale_captures += capture->used.freed != NULL;
  }
  pthread_mutex_unlock(&lock);
}

cushim_status capture_require_memory(uint64_t id) {
  if (stale_captures == 0) return CUSHIM_SUCCESS;
  pthread_mutex_lock(&lock);
  const known_capture *capture = known;
  while (capture && capture->id != id) capture = capture->next;
  const void *freed = capture ? capture->used.freed : NULL;
  pthread_mutex_unlock(&lock);
  REQUIRE(!freed,
          "the graph uses the memory at %p, which has been freed or unregistered since the "
          "capture; keep it until the last launch, or capture again",
          freed);
  return CUSHIM_SUCCESS;
}

static void note_graph_gone(void *capture) { ((known_capture *)capture)->graph_is_gone = true; }

/* Returns whether it freed device memory. */
static bool recycle(known_capture *capture) {
  bool freed = false;
  while (capture->branches) {
    capture_branch *branch = capture->branches;
    capture->branches = branch->next;
    freed |= graph_temporaries_free(&branch->temporaries, branch->context);
    branch->next = spare_branches;
    spare_branches = branch;
  }
  stale_captures -= capture->used.freed != NULL;
  used_memory_clear(&capture->used);
  used_memory_clear(&capture->written);
  tracker_release(&capture->calls);
  free(capture);
  return freed;
}

static bool recycle_gone(void) {
  bool freed = false;
  for (known_capture **link = &known; *link;) {
    known_capture *capture = *link;
    if (capture->graph_is_gone) {
      *link = capture->next;
      freed |= recycle(capture);
    } else {
      link = &capture->next;
    }
  }
  return freed;
}

bool capture_free_unused(void) {
  if (captured_calls == 0) return false;
  pthread_mutex_lock(&lock);
  const bool freed = recycle_gone();
  pthread_mutex_unlock(&lock);
  return freed;
}

static cushim_status find_capture(const stream *queue, uint64_t id, known_capture **found) {
  for (*found = known; *found; *found = (*found)->next)
    if ((*found)->id == id && !(*found)->graph_is_gone) return CUSHIM_SUCCESS;
  recycle_gone();
  known_capture *fresh = calloc(1, sizeof *fresh);
  REQUIRE_MEMORY(fresh);
  fresh->span.from = fresh->span.until = captured_calls;
  fresh->next = known;
  *found = known = fresh;
  TRY(backend->graphs->watch_graph(queue->native, note_graph_gone, fresh));
  fresh->id = id;
  return CUSHIM_SUCCESS;
}

static cushim_status take_branch(const context *home, capture_branch **taken) {
  capture_branch **link = &spare_branches;
  while (*link && (*link)->context != home) link = &(*link)->next;
  if ((*taken = *link)) {
    *link = (*taken)->next;
    return CUSHIM_SUCCESS;
  }
  capture_branch *fresh = calloc(1, sizeof *fresh);
  REQUIRE_MEMORY(fresh);
  fresh->context = home;
  const cushim_status status =
      backend->create_event(CUSHIM_EVENT_DISABLE_TIMING, &fresh->sync_event);
  if (status == CUSHIM_SUCCESS)
    *taken = fresh;
  else
    free(fresh);
  return status;
}

static cushim_status find_branch(stream *queue, uint64_t id) {
  known_capture *capture = NULL;
  TRY(find_capture(queue, id, &capture));
  capture_branch *branch = capture->branches;
  while (branch && branch->queue != queue) branch = branch->next;
  if (!branch) {
    TRY(take_branch(queue->context, &branch));
    branch->timeline = (timeline){.context = queue->context};
    branch->capture = capture;
    branch->queue = queue;
    branch->next = capture->branches;
    capture->branches = branch;
  }
  queue->branch = branch;
  captured_temporaries = &branch->temporaries;
  return CUSHIM_SUCCESS;
}

cushim_status capture_enter(stream *queue, uint64_t capture) {
  pthread_mutex_lock(&lock);
  void *previous = context_enter(queue->context);
  const cushim_status status = find_branch(queue, capture);
  context_leave(queue->context, previous);
  if (status != CUSHIM_SUCCESS) pthread_mutex_unlock(&lock);
  return status;
}

cushim_status capture_leave(stream *queue, cushim_status status) {
  const cushim_status recorded = backend->record_event(queue->branch->sync_event, queue->native);
  queue->branch = NULL;
  captured_temporaries = NULL;
  pthread_mutex_unlock(&lock);
  return status == CUSHIM_SUCCESS ? recorded : status;
}

void capture_announce_writes(uint64_t id) {
  if (!write_listeners.by_graph) return;
  pthread_mutex_lock(&lock);
  for (const known_capture *capture = known; capture; capture = capture->next)
    for (int64_t i = 0; capture->id == id && i < capture->written.count; i++)
      write_listeners.by_graph(capture->written.addresses[i]);
  pthread_mutex_unlock(&lock);
}

cushim_status capture_begin(stream *queue, int mode) {
  uint64_t capture = 0;
  TRY(backend->graphs->begin_capture(queue->native, mode));
  open_captures++;
  TRY(backend->capture_of(queue->native, &capture));
  TRY(capture_enter(queue, capture));
  return capture_leave(queue, CUSHIM_SUCCESS);
}

cushim_status capture_end(stream *queue, void **graph) {
  /* Other code may have begun this one. */
  int open = open_captures;
  while (open > 0 && !atomic_compare_exchange_weak(&open_captures, &open, open - 1)) continue;
  return backend->graphs->end_capture(queue->native, graph);
}

cushim_status capture_add_call(stream *queue, const memory_access *accesses, int count) {
  capture_branch *branch = queue->branch;
  dependencies waits;
  branch->capture->span.until = ++captured_calls;
  for (int i = 0; i < count; i++) {
    TRY(capture_note_use(queue, accesses[i].allocation));
    if (accesses[i].writes) TRY(used_memory_add(&branch->capture->written, accesses[i].allocation));
  }
  REQUIRE_OR(CUSHIM_OUT_OF_MEMORY,
             tracker_add_call(&branch->capture->calls, &branch->timeline, accesses, count, &waits),
             "the host is out of memory");
  for (int i = 0; i < waits.count; i++) {
    const capture_branch *source = (capture_branch *)waits.on[i].source;
    TRACE_WAIT(queue, source->queue);
    TRY(backend->wait_for_event(queue->native, source->sync_event));
  }
  return CUSHIM_SUCCESS;
}

cushim_status capture_note_use(const stream *queue, const void *address) {
  return used_memory_add(&queue->branch->capture->used, address);
}

/* The scratch is set up on a stream of its own, so that no replay of the graph pays for that. */
static cushim_status create_scratch_aside(stream_scratch **scratch) {
  cushim_stream aside = NULL;
  TRY(backend->create_stream(CUSHIM_STREAM_NON_BLOCKING, 0, &aside));
  cushim_status status = scratch_create(aside, scratch);
  if (status == CUSHIM_SUCCESS) status = backend->finish_stream(aside, true);
  backend->destroy_stream(aside);
  return status;
}

cushim_status capture_get_scratch(stream *queue, stream_scratch **scratch) {
  if (!queue->branch->scratch) TRY(create_scratch_aside(&queue->branch->scratch));
  *scratch = queue->branch->scratch;
  return CUSHIM_SUCCESS;
}

void capture_note_record(const stream *queue, event_cover *covered) {
  const capture_branch *branch = queue->branch;
  *covered = (event_cover){.capture = branch->capture->id};
  tracker_record_event(&branch->capture->calls, &branch->timeline, &covered->work);
}

void capture_note_wait(stream *queue, const event_cover *covered) {
  capture_branch *branch = queue->branch;
  if (covered->capture == branch->capture->id)
    tracker_wait_event(&branch->capture->calls, &branch->timeline, &covered->work);
}
