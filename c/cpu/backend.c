/* The back end on the host. Every call runs at once, so streams and events only keep the books. */
#include "backend/backend.h"

#include "base/error.h"
#include "cpu/arena.h"
#include "cpu/cblas_support.h"
#include "cpu/extras.h"
#include "cpu/formula.h"
#include "cpu/host_blas.h"
#include "cpu/registered.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_DEVICES = 64, MOST_STREAMS = 1 << 14, REARRANGE_BYTES = 4096 };

static struct host_device {
  _Atomic uintptr_t resets;
  atomic_bool reaches[MOST_DEVICES]; /* the peers to which it has enabled access */
} host_devices[MOST_DEVICES];
static _Thread_local void *current;
static bool unified;

/* A context is a number made from its device and from how often that has been reset. */
static void *context_on(int device) {
  return (void *)((host_devices[device].resets + 1) * MOST_DEVICES + device);
}

static int device_of(const void *native) { return (int)((uintptr_t)native % MOST_DEVICES); }
static int current_device(void) { return device_of(current); }

static cushim_status start(int *devices) {
  const char *asked = getenv("CUSHIM_CPU_DEVICES");
  char *rest = "";
  const long count = asked && *asked ? strtol(asked, &rest, 10) : 1;
  REQUIRE(!*rest && count >= 1 && count <= MOST_DEVICES,
          "CUSHIM_CPU_DEVICES is '%.40s'; set it to a number from 1 to %d", asked, MOST_DEVICES);
  *devices = (int)count;
  TRY(host_blas_open());
  return arena_open(unified);
}

static cushim_status start_unified(int *devices) {
  unified = true;
  return start(devices);
}

static bool context_exists(void *native) { return native == context_on(device_of(native)); }
static void *current_context(void) { return context_exists(current) ? current : NULL; }
static void switch_context(void *native) { current = native; }
static cushim_status synchronize_device(void) { return CUSHIM_SUCCESS; }

static cushim_status select_device(int device) {
  current = context_on(device == IMPLICIT_DEVICE ? 0 : device);
  return CUSHIM_SUCCESS;
}

static cushim_status describe_context(context *described) {
  described->device = current_device();
  described->multiprocessors = 1;
  described->addresses_pageable_memory = unified;
  return CUSHIM_SUCCESS;
}

static cushim_status describe_device(int device, cushim_device_prop *prop) {
  int64_t free_bytes = 0;
  snprintf(prop->name, sizeof prop->name, "cushim CPU device %d", device);
  prop->multi_processor_count = 1;
  prop->can_map_host_memory = prop->unified_addressing = 1;
  prop->managed_memory = prop->concurrent_managed_access = 1;
  prop->pageable_memory_access = unified;
  return arena_memory_info(&free_bytes, &prop->total_global_mem);
}

static cushim_status get_attribute(int *value, int attribute, int device) {
  switch (attribute) {
  case CUSHIM_DEV_ATTR_MULTI_PROCESSOR_COUNT:
  case CUSHIM_DEV_ATTR_CAN_MAP_HOST_MEMORY:
  case CUSHIM_DEV_ATTR_UNIFIED_ADDRESSING:
  case CUSHIM_DEV_ATTR_MANAGED_MEMORY:
  case CUSHIM_DEV_ATTR_CONCURRENT_MANAGED_ACCESS:
  case CUSHIM_DEV_ATTR_MEMORY_POOLS_SUPPORTED: *value = 1; break;
  case CUSHIM_DEV_ATTR_PAGEABLE_MEMORY_ACCESS: *value = unified; break;
  default: *value = 0;
  }
  return CUSHIM_SUCCESS;
}

/* There is no CUDA here to have a version, or errors. */
static cushim_status version_of(component part, int *version) {
  *version = 0;
  return CUSHIM_SUCCESS;
}

static int foreign_error(bool forget) { return 0; }
static const char *error_text(int code, bool as_name) { return NULL; }

static cushim_status allocate(memory_kind kind, int64_t bytes, void **pointer) {
  return arena_allocate(kind, current_device(), bytes, pointer);
}

static cushim_status allocate_with_flags(memory_kind kind, int64_t bytes, unsigned flags,
                                         void **pointer) {
  return allocate(kind, bytes, pointer);
}

static cushim_status release(memory_kind kind, void *pointer) {
  REQUIRE(registered_locate(pointer).kind == MEMORY_PAGEABLE,
          "%p was registered, not allocated; call cudaHostUnregister", pointer);
  return arena_release(kind, pointer);
}

static cushim_status release_unused(const context *home, void *pointer) {
  return release(MEMORY_DEVICE, pointer);
}

static pointer_info locate(const void *address) {
  const pointer_info found = arena_locate(address);
  return found.kind == MEMORY_PAGEABLE ? registered_locate(address) : found;
}

static cushim_status pin(void *start, int64_t bytes, unsigned flags) {
  return registered_add(start, bytes, current_device());
}

static cushim_status device_address(void *pinned, void **address) {
  *address = pinned;
  return CUSHIM_SUCCESS;
}

/* Managed memory is always on the host here, so a hint has nothing to move. */
static cushim_status prefetch(cushim_stream stream, const void *start, int64_t bytes, int device) {
  return CUSHIM_SUCCESS;
}

static cushim_status advise(const void *start, int64_t bytes, int advice, int device) {
  return CUSHIM_SUCCESS;
}

static cushim_status can_access_peer(int *can_access, int device, int peer) {
  *can_access = 1;
  return CUSHIM_SUCCESS;
}

static cushim_status set_peer_access(int peer, bool enabled, bool *changed) {
  *changed = atomic_exchange(&host_devices[current_device()].reaches[peer], enabled) != enabled;
  return CUSHIM_SUCCESS;
}

static bool reaches_peer(const void *address) {
  return host_devices[current_device()].reaches[arena_locate(address).device];
}

/* A stream is an entry of this table, so that any other address can be told from one. */
static struct host_stream {
  _Atomic uint64_t identity; /* 0 if free */
  stream_traits traits;
} streams[MOST_STREAMS];
static _Atomic uint64_t streams_made;

static cushim_status create_stream(unsigned flags, int priority, cushim_stream *stream) {
  for (int tries = 0; tries < MOST_STREAMS; tries++) {
    uint64_t unused = 0;
    const uint64_t identity = ++streams_made;
    struct host_stream *entry = &streams[identity % MOST_STREAMS];
    if (!atomic_compare_exchange_strong(&entry->identity, &unused, identity)) continue;
    entry->traits = (stream_traits){current, flags, priority};
    *stream = (cushim_stream)entry;
    return CUSHIM_SUCCESS;
  }
  return FAIL(CUSHIM_OUT_OF_MEMORY, "%d streams exist already; destroy those that are not in use",
              MOST_STREAMS);
}

/* Calls run at once, so priorities are only remembered. */
static cushim_status priority_range(int *least, int *greatest) {
  *least = 0;
  *greatest = -1;
  return CUSHIM_SUCCESS;
}

static cushim_status destroy_stream(cushim_stream stream) {
  ((struct host_stream *)stream)->identity = 0;
  return CUSHIM_SUCCESS;
}

static cushim_status identify_stream(cushim_stream stream, uint64_t *identity) {
  const uintptr_t offset = (uintptr_t)stream - (uintptr_t)streams;
  const bool in_table = offset < sizeof streams && offset % sizeof *streams == 0;
  *identity = in_table ? ((struct host_stream *)stream)->identity : 0;
  if (stream == CUSHIM_STREAM_PER_THREAD) *identity = (uintptr_t)current;
  REQUIRE_OR(CUSHIM_INVALID_STREAM, *identity,
             "stream = %p was never created; get one from cudaStreamCreate, or pass 0",
             (void *)stream);
  return CUSHIM_SUCCESS;
}

static cushim_status describe_stream(cushim_stream stream, stream_traits *traits) {
  *traits = stream == CUSHIM_STREAM_PER_THREAD ? (stream_traits){.native_context = current}
                                               : ((struct host_stream *)stream)->traits;
  return CUSHIM_SUCCESS;
}

static cushim_status finish_stream(cushim_stream stream, bool wait) { return CUSHIM_SUCCESS; }
static cushim_status wait_for_event(cushim_stream stream, void *event) { return CUSHIM_SUCCESS; }
static cushim_status finish_event(void *event, bool wait) { return CUSHIM_SUCCESS; }

/* Each device has a tsearch tree of its events, so that a reset can free them. */
static void *events[MOST_DEVICES];
static pthread_mutex_t events_lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_addresses(const void *left, const void *right) {
  return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

static cushim_status create_event(unsigned flags, void **event) {
  void *fresh = calloc(1, sizeof(struct timespec));
  REQUIRE_MEMORY(fresh);
  pthread_mutex_lock(&events_lock);
  const void *node = tsearch(fresh, &events[current_device()], compare_addresses);
  pthread_mutex_unlock(&events_lock);
  if (!node) free(fresh);
  REQUIRE_MEMORY(node);
  *event = fresh;
  return CUSHIM_SUCCESS;
}

static cushim_status destroy_event(void *event) {
  pthread_mutex_lock(&events_lock);
  for (int device = 0; device < MOST_DEVICES; device++)
    if (tdelete(event, &events[device], compare_addresses)) break;
  pthread_mutex_unlock(&events_lock);
  free(event);
  return CUSHIM_SUCCESS;
}

static void destroy_events_of(int device) {
  pthread_mutex_lock(&events_lock);
  tdestroy(events[device], free);
  events[device] = NULL;
  pthread_mutex_unlock(&events_lock);
}

static cushim_status reset_device(const context *ending) {
  const int device = ending->device;
  for (struct host_stream *entry = streams; entry < streams + MOST_STREAMS; entry++)
    if (entry->identity && entry->traits.native_context == ending->native) entry->identity = 0;
  for (int peer = 0; peer < MOST_DEVICES; peer++)
    host_devices[device].reaches[peer] = host_devices[peer].reaches[device] = false;
  destroy_events_of(device);
  arena_release_all(device);
  registered_remove_all(device);
  host_devices[device].resets++;
  return CUSHIM_SUCCESS;
}

static cushim_status record_event(void *event, cushim_stream stream) {
  clock_gettime(CLOCK_MONOTONIC, event);
  return CUSHIM_SUCCESS;
}

static cushim_status time_between(void *first, void *second, float *milliseconds) {
  const struct timespec *from = first, *to = second;
  *milliseconds = (float)((double)(to->tv_sec - from->tv_sec) * 1e3 +
                          (double)(to->tv_nsec - from->tv_nsec) / 1e6);
  return CUSHIM_SUCCESS;
}

static cushim_status copy(cushim_stream stream, void *to, const void *from, int64_t bytes) {
  memmove(host_view(to), host_view(from), bytes);
  return CUSHIM_SUCCESS;
}

static cushim_status copy_rows(cushim_stream stream, void *to, int64_t to_pitch, const void *from,
                               int64_t from_pitch, int64_t width, int64_t rows) {
  for (int64_t row = 0; row < rows; row++)
    copy(stream, (char *)to + row * to_pitch, (const char *)from + row * from_pitch, width);
  return CUSHIM_SUCCESS;
}

static cushim_status rearrange(cushim_stream stream, const layout *to, int64_t to_at,
                               const layout *from, int64_t from_at, int64_t bytes) {
  layout source = *from, destination = *to;
  source.base = host_view(source.base);
  destination.base = host_view(destination.base);
  for (int64_t at = 0; at < bytes; at += REARRANGE_BYTES) {
    char piece[REARRANGE_BYTES];
    const int64_t length = smaller(bytes - at, REARRANGE_BYTES);
    layout_gather(&source, from_at + at, length, piece);
    layout_scatter(&destination, to_at + at, length, piece);
  }
  return CUSHIM_SUCCESS;
}

static cushim_status fill(cushim_stream stream, void *to, int byte, int64_t bytes) {
  memset(host_view(to), byte, bytes);
  return CUSHIM_SUCCESS;
}

static cushim_status allocate_temporary(const blas_target *target, int64_t bytes, void **pointer) {
  return allocate(MEMORY_DEVICE, bytes, pointer);
}

static cushim_status free_temporary(cushim_stream stream, void *pointer) {
  return arena_release(MEMORY_DEVICE, pointer);
}

static cushim_status capture_of(cushim_stream stream, uint64_t *capture) {
  *capture = 0;
  return CUSHIM_SUCCESS;
}

static cushim_status create_vendor_handle(void **vendor_handle) {
  *vendor_handle = NULL;
  return CUSHIM_SUCCESS;
}

/* The host's BLAS has no modes and needs no workspace. */
static cushim_status configure_vendor_handle(void *vendor_handle, const vendor_settings *settings) {
  return CUSHIM_SUCCESS;
}
static void reset_vendor_handle(void *vendor_handle) {}
static void rest_vendor_handle(void *vendor_handle) {}
static bool trim_vendor_handles(int kept) { return false; }

static cushim_status export_vendor_handle(const blas_target *target,
                                          struct cublasContext **native) {
  return FAIL(CUSHIM_NOT_SUPPORTED,
              "the cpu back end has no cuBLAS handle to lend; use the cuda back end");
}

#define CPU_BACKEND(backend_name, starter)                                                         \
  {                                                                                                \
    .name = (backend_name), .start = (starter), .current_context = current_context,                \
    .context_exists = context_exists, .release_unused = release_unused,                            \
    .rest_vendor_handle = rest_vendor_handle, .trim_vendor_handles = trim_vendor_handles,          \
    .switch_context = switch_context, .select_device = select_device,                              \
    .describe_context = describe_context, .synchronize_device = synchronize_device,                \
    .allocate = allocate, .allocate_with_flags = allocate_with_flags, .release = release,          \
    .reset_device = reset_device, .get_attribute = get_attribute,                                  \
    .can_access_peer = can_access_peer, .set_peer_access = set_peer_access,                        \
    .device_address = device_address, .prefetch = prefetch, .advise = advise, .pin = pin,          \
    .unpin = registered_remove, .set_external_access = arena_set_external_access,                  \
    .describe_device = describe_device, .version_of = version_of, .foreign_error = foreign_error,  \
    .error_text = error_text, .memory_info = arena_memory_info, .locate = locate,                  \
    .priority_range = priority_range, .reaches_peer = reaches_peer,                                \
    .create_stream = create_stream, .destroy_stream = destroy_stream,                              \
    .identify_stream = identify_stream, .describe_stream = describe_stream,                        \
    .finish_stream = finish_stream, .wait_for_event = wait_for_event,                              \
    .create_event = create_event, .destroy_event = destroy_event, .record_event = record_event,    \
    .finish_event = finish_event, .time_between = time_between, .copy = copy,                      \
    .copy_rows = copy_rows, .rearrange = rearrange, .store = copy,                                 \
    .allocate_temporary = allocate_temporary, .free_temporary = free_temporary,                    \
    .capture_of = capture_of, .fill = fill, .create_vendor_handle = create_vendor_handle,          \
    .configure_vendor_handle = configure_vendor_handle,                                            \
    .export_vendor_handle = export_vendor_handle, .reset_vendor_handle = reset_vendor_handle,      \
    .longest_vector = CPU_LONGEST_VECTOR, .blas = &cpu_blas, .evaluate = cpu_evaluate,             \
    .dot_accumulate = cpu_dot_accumulate, .add_squares = cpu_add_squares,                          \
    .run_formula = cpu_run_formula, .scatter = cpu_scatter                                         \
  }

const backend_table cpu_backend = CPU_BACKEND("cpu", start);
const backend_table cpu_unified_backend = CPU_BACKEND("cpu-unified", start_unified);
