/* Creating, destroying and waiting for streams. CUDA cannot say whether a stream is valid, so a
 * destroyed one is retired: it stays alive, and its address cannot come back as another stream. */
#include "backend/api_call.h"
#include "backend/context.h"
#include "memory/pool.h"
#include "order/capture.h"
#include "order/deferred_work.h"
#include "order/order.h"
#include "order/stream.h"

#include <pthread.h>

/* The latest QUARANTINED are not reused. Beyond MOST_RETIRED the oldest is really destroyed. */
enum { QUARANTINED = 64, MOST_RETIRED = 1024 };

static struct {
  pthread_mutex_t lock;
  stream *oldest, **end;
  int count;
} retired = {PTHREAD_MUTEX_INITIALIZER, NULL, &retired.oldest, 0};

static stream *unlink_retired(stream **link) {
  stream *taken = *link;
  *link = taken->next_retired;
  if (!*link) retired.end = link;
  retired.count--;
  return taken;
}

static stream *revive(const context *home, unsigned flags, int priority) {
  stream *taken = NULL;
  pthread_mutex_lock(&retired.lock);
  stream **link = &retired.oldest;
  for (int age = retired.count; age > QUARANTINED && !taken; age--) {
    const stream *old = *link;
    if (old->context == home && old->traits.flags == flags && old->traits.priority == priority)
      taken = unlink_retired(link);
    else
      link = &(*link)->next_retired;
  }
  pthread_mutex_unlock(&retired.lock);
  return taken;
}

static cushim_status create_stream(cushim_stream *stream_out, unsigned flags, int priority) {
  REQUIRE(stream_out, "stream is a null pointer; pass the address of a variable");
  REQUIRE(flags <= CUSHIM_STREAM_NON_BLOCKING,
          "flags = %d; pass cudaStreamDefault or cudaStreamNonBlocking", (int)flags);
  const context *home = NULL;
  TRY(context_current(&home));
  if (priority != 0) {
    int least = 0, greatest = 0;
    TRY(backend->priority_range(&least, &greatest));
    priority = (int)larger(greatest, smaller(priority, least)); /* as CUDA clamps it */
  }
  stream *record = revive(home, flags, priority);
  if (record) {
    record->state = STREAM_OWN;
  } else {
    cushim_stream native = NULL;
    TRY(backend->create_stream(flags, priority, &native));
    const cushim_status status = stream_register(native, STREAM_OWN, &record);
    if (status != CUSHIM_SUCCESS) backend->destroy_stream(native);
    TRY(status);
  }
  *stream_out = record->native;
  return CUSHIM_SUCCESS;
}

static cushim_status destroy_stream(cushim_stream native) {
  REQUIRE_OR(CUSHIM_INVALID_STREAM, !stream_is_default(native),
             "stream = %d is a default stream, which cannot be destroyed", (int)(intptr_t)native);
  stream *record = NULL, *oldest = NULL;
  TRY(stream_find(native, NULL, &record));
  if (context_has_ended(record->context)) return CUSHIM_SUCCESS;
  TRY(capture_require_ended(record));
  TRY(send_deferred_work());
  REQUIRE_OR(CUSHIM_INVALID_STREAM,
             atomic_exchange(&record->state, STREAM_RETIRED) != STREAM_RETIRED,
             "stream = %p has been destroyed by another thread", (void *)native);
  pthread_mutex_lock(&retired.lock);
  record->next_retired = NULL;
  *retired.end = record;
  retired.end = &record->next_retired;
  if (++retired.count > MOST_RETIRED) oldest = unlink_retired(&retired.oldest);
  pthread_mutex_unlock(&retired.lock);
  if (!oldest || context_has_ended(oldest->context)) return CUSHIM_SUCCESS;
  TRY(order_disown(oldest));
  return backend->destroy_stream(oldest->native);
}

static cushim_status finish_stream(cushim_stream native, bool wait) {
  stream *record = NULL;
  TRY(stream_find(native, NULL, &record));
  TRY(context_require_alive(record->context));
  TRY(order_finish_stream(record, wait));
  pool_free_surplus(false);
  return CUSHIM_SUCCESS;
}

static cushim_status get_priority_range(int *least, int *greatest) {
  const context *current = NULL;
  int unwanted = 0;
  TRY(context_current(&current));
  return backend->priority_range(least ? least : &unwanted, greatest ? greatest : &unwanted);
}

static cushim_status find_traits(cushim_stream native, stream_traits *traits) {
  stream *record = NULL;
  TRY(stream_find(native, NULL, &record));
  if (record->state == STREAM_FOREIGN) TRY(capture_require_ended(record));
  *traits = record->traits;
  return CUSHIM_SUCCESS;
}

static cushim_status get_flags(cushim_stream native, unsigned *flags) {
  stream_traits traits;
  REQUIRE_OUTPUT(flags);
  TRY(find_traits(native, &traits));
  *flags = traits.flags;
  return CUSHIM_SUCCESS;
}

static cushim_status get_priority(cushim_stream native, int *priority) {
  stream_traits traits;
  REQUIRE_OUTPUT(priority);
  TRY(find_traits(native, &traits));
  *priority = traits.priority;
  return CUSHIM_SUCCESS;
}

cushim_status cushim_stream_create(cushim_stream *stream) {
  return RUNTIME_CALL("cudaStreamCreate", create_stream(stream, CUSHIM_STREAM_DEFAULT, 0), stream);
}

cushim_status cushim_stream_create_with_flags(cushim_stream *stream, unsigned flags) {
  return RUNTIME_CALL("cudaStreamCreateWithFlags", create_stream(stream, flags, 0), stream, flags);
}

cushim_status cushim_stream_create_with_priority(cushim_stream *stream, unsigned flags,
                                                 int priority) {
  return RUNTIME_CALL("cudaStreamCreateWithPriority", create_stream(stream, flags, priority),
                      stream, flags, priority);
}

cushim_status cushim_device_get_stream_priority_range(int *least, int *greatest) {
  return RUNTIME_CALL("cudaDeviceGetStreamPriorityRange", get_priority_range(least, greatest),
                      least, greatest);
}

cushim_status cushim_stream_get_flags(cushim_stream stream, unsigned *flags) {
  return RUNTIME_CALL("cudaStreamGetFlags", get_flags(stream, flags), stream, flags);
}

cushim_status cushim_stream_get_priority(cushim_stream stream, int *priority) {
  return RUNTIME_CALL("cudaStreamGetPriority", get_priority(stream, priority), stream, priority);
}

cushim_status cushim_stream_destroy(cushim_stream stream) {
  return RUNTIME_CALL("cudaStreamDestroy", destroy_stream(stream), stream);
}

cushim_status cushim_stream_synchronize(cushim_stream stream) {
  return RUNTIME_CALL("cudaStreamSynchronize", finish_stream(stream, true), stream);
}

cushim_status cushim_stream_query(cushim_stream stream) {
  return RUNTIME_CALL("cudaStreamQuery", finish_stream(stream, false), stream);
}
