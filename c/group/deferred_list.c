#include "group/deferred_list.h"

#include "backend/context.h"
#include "base/error.h"
#include "base/free_list.h"
#include "memory/memory.h"
#include "order/deferred_work.h"
#include "order/order.h"

#include <stddef.h>
#include <stdlib.h>

/* The host fills one buffer while the next crosses the link and the device runs the third. */
enum {
  BUFFERS = 3,
  PAYLOAD_BYTES = 2 << 20,
  BUFFER_BYTES = PAYLOAD_BYTES + LIST_BYTES,
  PAYLOAD_ALIGNMENT = 64,
  MOST_ACCESSES = 48,
  PAIRED_ACCESSES = 6
};

typedef struct byte_range {
  int64_t start, end;
  bool writes;
} byte_range;

struct deferred_list {
  free_link idle;
  int64_t list_bytes, payload_bytes;
  int stream_count, joined_count, access_count, buffer;
  bool touches_anything, has_plans, in_flight[BUFFERS];
  /* The latest command, if it has no partner and is the whole of its call. The later commands of a
   * call may use the scratch, which `latest` does not show. */
  command *single;
  bool starts_call, may_pair; /* of the next command */
  int latest_count;
  byte_range latest[PAIRED_ACCESSES];
  stream *streams[MOST_DEFERRED_STREAMS];
  memory_access accesses[MOST_ACCESSES]; /* around all reads, or all writes, of an allocation */

  const context *context;
  char *pinned, *device; /* the buffers; after them on the device, the scratch */
  cushim_stream uploads;
  void *link, *done[BUFFERS]; /* events */
  alignas(16) char commands[LIST_BYTES];
};

static free_list idle_lists;

stream_scratch *deferred_list_scratch(const deferred_list *list) {
  return (stream_scratch *)(list->device + BUFFERS * BUFFER_BYTES);
}

/* After a failure, the next try goes on from where this one stopped. */
static cushim_status set_up(deferred_list *list) {
  if (!list->pinned)
    TRY(memory_allocate(MEMORY_PINNED, (void **)&list->pinned, BUFFERS * BUFFER_BYTES, 0));
  if (!list->device)
    TRY(memory_allocate(MEMORY_DEVICE, (void **)&list->device,
                        BUFFERS * BUFFER_BYTES + offsetof(stream_scratch, area), 0));
  if (!list->uploads) TRY(backend->create_stream(CUSHIM_STREAM_NON_BLOCKING, 0, &list->uploads));
  for (int i = 0; i < BUFFERS; i++)
    if (!list->done[i]) TRY(backend->create_event(CUSHIM_EVENT_DISABLE_TIMING, &list->done[i]));
  return list->link ? CUSHIM_SUCCESS
                    : backend->create_event(CUSHIM_EVENT_DISABLE_TIMING, &list->link);
}

cushim_status deferred_list_take(const context *home, deferred_list **taken) {
  deferred_list *list = free_list_take(&idle_lists, home);
  if (!list) list = calloc(1, sizeof *list);
  REQUIRE_MEMORY(list);
  list->context = home;
  const cushim_status status = set_up(list);
  if (status == CUSHIM_SUCCESS)
    *taken = list;
  else
    deferred_list_release(list);
  return status;
}

void deferred_list_release(deferred_list *list) {
  free_list_put(&idle_lists, &list->idle, list->context);
}

static bool has_stream(const deferred_list *list, const stream *queue) {
  for (int i = 0; i < list->stream_count; i++)
    if (list->streams[i] == queue) return true;
  return false;
}

bool deferred_list_suits(const deferred_list *list, const stream *queue) {
  return list->context == queue->context &&
         (list->stream_count < MOST_DEFERRED_STREAMS || has_stream(list, queue));
}

static void add_access(deferred_list *list, const memory_access *access) {
  for (memory_access *known = list->accesses; known < list->accesses + list->access_count;
       known++) {
    if (known->allocation != access->allocation || known->writes != access->writes) continue;
    const region *added = &access->region;
    region *all = &known->region;
    if (added->start < all->start || all->pitch || region_end(added) > all->start + all->width)
      *all = region_around(all, added);
    return;
  }
  if (list->access_count < MOST_ACCESSES)
    list->accesses[list->access_count++] = *access;
  else
    list->touches_anything = true;
}

static bool conflicts_with_latest(const deferred_list *list, const memory_access *accesses,
                                  int count) {
  bool found = list->latest_count > PAIRED_ACCESSES;
  for (int i = 0; i < count && !found; i++) {
    const int64_t start = accesses[i].region.start, end = region_end(&accesses[i].region);
    for (const byte_range *other = list->latest; other < list->latest + list->latest_count; other++)
      found |= (accesses[i].writes | other->writes) & (start < other->end) & (other->start < end);
  }
  return found;
}

void deferred_list_add_call(deferred_list *list, stream *queue, const memory_access *accesses,
                            int count) {
  /* The scratch orders the list after its own last use, which may have been on another stream. */
  if (list->stream_count == 0)
    add_access(list, &(memory_access){region_of((intptr_t)deferred_list_scratch(list), 1, 0, 1),
                                      list->device, true});
  if (!has_stream(list, queue)) list->streams[list->stream_count++] = queue;
  for (int i = 0; i < count && !list->touches_anything; i++) add_access(list, &accesses[i]);
  list->may_pair = list->single && !conflicts_with_latest(list, accesses, count);
  list->starts_call = true;
  list->latest_count = count;
  for (int i = 0; i < count && i < PAIRED_ACCESSES; i++)
    list->latest[i] =
        (byte_range){accesses[i].region.start, region_end(&accesses[i].region), accesses[i].writes};
}

/* Through the program's own kind of event, so that this covers other code's work too. */
static cushim_status follow(const deferred_list *list, stream *first, stream *const *followers,
                            int count) {
  event_cover covered = {0};
  TRY(order_record_event(first, list->link, &covered));
  for (int i = 0; i < count; i++) {
    TRACE_WAIT(followers[i], first);
    TRY(order_wait_event(followers[i], list->link, &covered));
  }
  return CUSHIM_SUCCESS;
}

static cushim_status await_buffer(deferred_list *list) {
  if (list->in_flight[list->buffer]) TRY(backend->finish_event(list->done[list->buffer], true));
  list->in_flight[list->buffer] = false;
  return CUSHIM_SUCCESS;
}

/* With more to come, the upload has a stream of its own, to overlap the previous list's run. */
static cushim_status run_on(deferred_list *list, cushim_stream lead, bool more_follows) {
  const int buffer = list->buffer;
  char *pinned = list->pinned + buffer * BUFFER_BYTES,
       *device = list->device + buffer * BUFFER_BYTES;
  const blas_target target = {.context = list->context, .stream = lead};
  const int64_t bytes = list->payload_bytes + list->list_bytes;
  if (bytes <= CARRIED_LIST_BYTES)
    return backend->run_list(&target, &(command_list){pinned, list->commands, list->payload_bytes,
                                                      list->list_bytes, true, list->has_plans});

  TRY(await_buffer(list));
  memcpy(pinned + list->payload_bytes, list->commands, list->list_bytes);
  list->in_flight[buffer] = true;
  list->buffer = (buffer + 1) % BUFFERS;
  TRY(backend->copy(more_follows ? list->uploads : lead, device, pinned, bytes));
  if (more_follows) {
    TRY(backend->record_event(list->done[buffer], list->uploads));
    TRY(backend->wait_for_event(lead, list->done[buffer]));
  }
  TRY(backend->run_list(&target,
                        &(command_list){device, device + list->payload_bytes, list->payload_bytes,
                                        list->list_bytes, false, list->has_plans}));
  return backend->record_event(list->done[buffer], lead);
}

static cushim_status require_live(const stream *queue) {
  uint64_t capture = 0;
  if (queue->native) TRY(backend->capture_of(queue->native, &capture));
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, !capture,
             "other code began to capture stream %p while a group held calls on it, which are now "
             "lost; begin the capture through cushim, or outside the group",
             (void *)queue->native);
  return CUSHIM_SUCCESS;
}

static cushim_status order_and_run(deferred_list *list, bool more_follows) {
  stream *lead = list->streams[0];
  for (int i = 0; i < list->stream_count; i++) TRY(require_live(list->streams[i]));
  for (list->joined_count += !list->joined_count; list->joined_count < list->stream_count;
       list->joined_count++)
    TRY(follow(list, list->streams[list->joined_count], &lead, 1));
  TRY(order_begin(lead, list->accesses,
                  list->touches_anything ? TOUCHES_ANYTHING : list->access_count));
  TRACE_NOTE("the held calls run on stream %#" PRIxPTR, (uintptr_t)lead->native);
  return order_end(lead, run_on(list, lead->native, more_follows));
}

static cushim_status send(deferred_list *list, bool more_follows) {
  deferred_work *open = thread_deferred_work;
  thread_deferred_work = NULL; /* the calls from here must not interrupt it */
  void *previous = context_enter(list->context);
  cushim_status status = list->list_bytes ? order_and_run(list, more_follows) : CUSHIM_SUCCESS;
  if (status == CUSHIM_SUCCESS && !more_follows && list->stream_count > 1)
    status = follow(list, list->streams[0], list->streams + 1, list->stream_count - 1);
  context_leave(list->context, previous);
  thread_deferred_work = open;
  list->list_bytes = list->payload_bytes = 0;
  list->may_pair = list->has_plans = false;
  list->single = NULL;
  return status;
}

cushim_status deferred_list_finish(deferred_list *list) {
  const cushim_status status = send(list, false);
  list->stream_count = list->joined_count = list->access_count = 0;
  list->touches_anything = false;
  return status;
}

cushim_status deferred_list_append(deferred_list *list, const command *job, const program *code) {
  const size_t code_bytes =
      code ? offsetof(program, leaves) + code->leaf_count * sizeof *code->leaves : 0;
  if (list->has_plans || list->list_bytes + sizeof *job + code_bytes > LIST_BYTES)
    TRY(send(list, true));
  command *added = (command *)(list->commands + list->list_bytes);
  *added = *job;
  added->program_bytes = code_bytes;
  list->list_bytes += (int64_t)(sizeof *job + code_bytes);
  if (code) memcpy(added + 1, code, code_bytes);
  if (list->may_pair) list->single->partner_bytes = sizeof *job + code_bytes;
  list->single = list->starts_call && !list->may_pair ? added : NULL;
  list->starts_call = list->may_pair = false;
  return CUSHIM_SUCCESS;
}

/* Another kernel runs plans, so a list has either those or commands. */
cushim_status deferred_list_append_plan(deferred_list *list, const formula_plan *plan) {
  if (list->has_plans ? list->list_bytes + listed_plan_bytes(plan) > LIST_BYTES
                      : list->list_bytes > 0)
    TRY(send(list, true));
  memcpy(list->commands + list->list_bytes, plan, plan_bytes(plan));
  list->list_bytes += listed_plan_bytes(plan);
  list->has_plans = true;
  return CUSHIM_SUCCESS;
}

cushim_status deferred_list_reserve(deferred_list *list, int64_t bytes, int commands, char **room,
                                    int64_t *offset) {
  if (list->has_plans || list->payload_bytes + bytes > PAYLOAD_BYTES ||
      list->list_bytes + commands * sizeof(command) > LIST_BYTES)
    TRY(send(list, true));
  TRY(await_buffer(list));
  *offset = list->payload_bytes;
  *room = list->pinned + list->buffer * BUFFER_BYTES + *offset;
  list->payload_bytes += (bytes + PAYLOAD_ALIGNMENT - 1) / PAYLOAD_ALIGNMENT * PAYLOAD_ALIGNMENT;
  return CUSHIM_SUCCESS;
}

void deferred_list_await_own_stream(const deferred_list *list) {
  for (int i = 0; i < list->stream_count; i++) {
    if (list->streams[i]->native != CUSHIM_STREAM_PER_THREAD) continue;
    void *previous = context_enter(list->context);
    backend->synchronize_device();
    context_leave(list->context, previous);
  }
}
