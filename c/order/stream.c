/* Finds the record of a stream, and refuses what is not a stream. */
#include "order/stream.h"

#include "backend/context.h"
#include "base/address.h"
#include "base/error.h"
#include "base/thread.h"
#include "order/capture.h"
#include "order/order.h"

#include <pthread.h>
#include <stdlib.h>

enum { BUCKETS = 256 };

/* Lists only grow, so they are read without the lock. One key has a record for each context. */
static _Atomic(stream *) known[BUCKETS];
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

/* Only the low 32 bits are hashed, so that a truncated stream lands beside the whole one. */
static _Atomic(stream *) *bucket_of(const void *key) {
  return &known[((uint32_t)(uintptr_t)key * UINT32_C(0x9E3779B1) >> 16) % BUCKETS];
}

static cushim_status add_record(const void *key, cushim_stream native, const context *home,
                                stream **record) {
  for (*record = atomic_load(bucket_of(key)); *record; *record = (*record)->next_known)
    if ((*record)->key == key && (*record)->context == home) return CUSHIM_SUCCESS;

  stream *fresh = calloc(1, sizeof *fresh);
  REQUIRE_MEMORY(fresh);
  void *previous = context_enter(home);
  const cushim_status status =
      backend->create_event(CUSHIM_EVENT_DISABLE_TIMING, &fresh->sync_event);
  context_leave(home, previous);
  if (status != CUSHIM_SUCCESS) {
    free(fresh);
    return status;
  }
  fresh->key = key;
  fresh->native = native;
  fresh->timeline.context = fresh->context = home;
  if (key == home) {
    fresh->state = STREAM_OWN;
    fresh->timeline.implicit = IMPLICIT_LEGACY;
  }
  fresh->next_known = atomic_load(bucket_of(key));
  atomic_store(bucket_of(key), fresh);
  *record = fresh;
  return CUSHIM_SUCCESS;
}

static cushim_status register_locked(const void *key, cushim_stream native, stream_state state,
                                     stream **record) {
  stream_traits traits;
  uint64_t identity = 0;
  const context *home = NULL;
  TRY(backend->identify_stream(native, &identity));
  TRY(backend->describe_stream(native, &traits));
  TRY(context_of_native(traits.native_context, &home));
  TRY(add_record(key, native, home, record));
  if ((*record)->identity == identity) return CUSHIM_SUCCESS;
  (*record)->traits = traits;
  TRY(order_succeed(*record, state));
  (*record)->identity = identity;
  return CUSHIM_SUCCESS;
}

static cushim_status register_as(const void *key, cushim_stream native, stream_state state,
                                 stream **record) {
  pthread_mutex_lock(&adding);
  const cushim_status status = register_locked(key, native, state, record);
  pthread_mutex_unlock(&adding);
  return status;
}

cushim_status stream_register(cushim_stream native, stream_state state, stream **record) {
  return register_as(native, native, state, record);
}

static cushim_status check_unknown(cushim_stream native) {
  const intptr_t value = (intptr_t)native;
  const bool narrow = value == (int32_t)value || value == (uint32_t)value;
  const bool plausible = value % (intptr_t)sizeof(void *) == 0 && !address_is_variable(native) &&
                         cushim_core_address_is_readable(native);
  if (plausible && !narrow) return CUSHIM_SUCCESS;
  for (const stream *whole = atomic_load(bucket_of(native)); whole; whole = whole->next_known)
    REQUIRE_OR(CUSHIM_INVALID_STREAM,
               stream_is_default(whole->native) ||
                   (uint32_t)(uintptr_t)whole->key != (uint32_t)value,
               "stream = %p is half a stream: the low 32 bits of %p. Declare it "
               "integer(cuda_stream_kind), or cushim_stream in C, everywhere that it is passed",
               (void *)native, whole->key);
  REQUIRE_OR(CUSHIM_INVALID_STREAM, plausible,
             "stream = %p was never created; get one from cudaStreamCreate, or pass 0",
             (void *)native);
  return CUSHIM_SUCCESS;
}

/* Asking CUDA about a stream that it is capturing would invalidate the capture. So the stream is
 * taken to belong to `home`, and if it is new, its key stands in for its identity. */
static cushim_status find_captured(const void *key, cushim_stream native, const context *home,
                                   stream **found) {
  if (!home) TRY(context_current(&home));
  pthread_mutex_lock(&adding);
  const cushim_status status = add_record(key, native, home, found);
  if (status == CUSHIM_SUCCESS && !(*found)->identity) (*found)->identity = ~(uintptr_t)key;
  pthread_mutex_unlock(&adding);
  return status;
}

static cushim_status find_live(const void *key, cushim_stream native, stream **found) {
  uint64_t identity = 0;
  TRY(backend->identify_stream(native, &identity));
  for (*found = atomic_load(bucket_of(key)); *found; *found = (*found)->next_known)
    if ((*found)->key == key && (*found)->identity == identity) return CUSHIM_SUCCESS;
  return register_as(key, native, STREAM_FOREIGN, found);
}

static cushim_status find_by_key(const void *key, cushim_stream native, const context *home,
                                 stream **found) {
  bool met = false;
  for (*found = atomic_load(bucket_of(key)); *found; *found = (*found)->next_known) {
    if ((*found)->key != key || context_is_known_ended((*found)->context)) continue;
    const stream_state state = (*found)->state;
    if (state == STREAM_RETIRED && context_has_ended((*found)->context)) continue;
    met = true;
    REQUIRE_OR(CUSHIM_INVALID_STREAM, state != STREAM_RETIRED,
               "stream = %p has been destroyed; create another with cudaStreamCreate",
               (void *)native);
    if (state == STREAM_OWN) return CUSHIM_SUCCESS;
  }
  if (!met && !stream_is_default(native)) TRY(check_unknown(native));
  uint64_t capture = 0;
  TRY(backend->capture_of(native, &capture));
  TRY(capture ? find_captured(key, native, home, found) : find_live(key, native, found));
  atomic_store_explicit(&(*found)->capture_when_found, capture, memory_order_relaxed);
  return CUSHIM_SUCCESS;
}

static cushim_status find_legacy(const context *home, stream **found) {
  for (*found = atomic_load(bucket_of(home)); *found; *found = (*found)->next_known)
    if ((*found)->key == home) return CUSHIM_SUCCESS;
  pthread_mutex_lock(&adding);
  const cushim_status status = add_record(home, NULL, home, found);
  pthread_mutex_unlock(&adding);
  return status;
}

static cushim_status find_per_thread(const context *home, stream **found) {
  static const thread_slot key_slot = {1};
  const void *thread = thread_state(&key_slot);
  REQUIRE_MEMORY(thread);
  void *previous = context_enter(home);
  const cushim_status status = find_by_key(thread, CUSHIM_STREAM_PER_THREAD, home, found);
  context_leave(home, previous);
  return status;
}

cushim_status stream_find(cushim_stream native, const context *home, stream **found) {
  call_note_stream(native);
  if (!stream_is_default(native)) return find_by_key(native, native, home, found);
  if (!home) TRY(context_current(&home));
  return native == CUSHIM_STREAM_PER_THREAD ? find_per_thread(home, found)
                                            : find_legacy(home, found);
}

cushim_status scratch_create(cushim_stream native, stream_scratch **scratch) {
  static const char zeros[offsetof(stream_scratch, scalars)];
  void *memory = NULL;
  TRY(backend->allocate(MEMORY_DEVICE, sizeof(stream_scratch), &memory));
  const cushim_status status = backend->store(native, memory, zeros, sizeof zeros);
  if (status == CUSHIM_SUCCESS)
    *scratch = memory;
  else
    backend->release(MEMORY_DEVICE, memory);
  return status;
}

cushim_status stream_get_scratch(stream *queue, stream_scratch **scratch) {
  if (queue->branch) return capture_get_scratch(queue, scratch);
  if (!queue->scratch) TRY(scratch_create(queue->native, &queue->scratch));
  *scratch = queue->scratch;
  return CUSHIM_SUCCESS;
}
