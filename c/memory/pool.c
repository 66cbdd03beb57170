#include "memory/pool.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "backend/pointer_info.h"
#include "backend/report.h"
#include "memory/memory.h"
#include "order/capture.h"
#include "order/deferred_work.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

/* At most MOST_IDLE blocks wait for reuse, with at most one part in IDLE_SHARE of a device's
 * memory. */
enum {
  BUCKETS = 1 << 14,
  SIZE_BUCKETS = 1 << 10,
  MOST_IDLE = 1 << 16,
  IDLE_SHARE = 16,
  SMALLEST_BLOCK = 512
};

typedef struct block {
  void *memory;
  const void *owner;
  const context *context;
  int64_t capacity;
  bool lent;
  /* While a graph that was captured during the loan exists, it may use the block. */
  capture_span captured;
  deferred_stamp unsent; /* when it was given back */
  LIST_ENTRY(block) in_bucket, in_size_bucket;
  TAILQ_ENTRY(block) in_idle;
} block;

static struct {
  pthread_mutex_t lock;
  LIST_HEAD(, block) buckets[BUCKETS];
  LIST_HEAD(, block) idle_by_size[SIZE_BUCKETS];
  TAILQ_HEAD(idle_list, block) idle; /* the latest first */
  int64_t idle_count, idle_bytes;
  _Atomic int64_t most_idle_bytes;
  atomic_bool has_surplus; /* which was still in use when it should have been freed */
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .idle = TAILQ_HEAD_INITIALIZER(pool.idle)};

const char malloc_async_owner;

static size_t hash_of(uint64_t key) { return key * UINT64_C(0x9E3779B97F4A7C15) >> 40; }
static size_t bucket_of(const void *memory) { return hash_of((uintptr_t)memory) % BUCKETS; }
static size_t size_bucket_of(int64_t capacity) { return hash_of(capacity) % SIZE_BUCKETS; }

static block *find_block(const void *memory) {
  block *found = LIST_FIRST(&pool.buckets[bucket_of(memory)]);
  while (found && (found->memory != memory || context_is_known_ended(found->context)))
    found = LIST_NEXT(found, in_bucket);
  return found;
}

/* Eight sizes to each doubling. */
static int64_t capacity_for(int64_t bytes) {
  if (bytes <= SMALLEST_BLOCK || bytes > INT64_MAX / 2) return larger(bytes, SMALLEST_BLOCK);
  const int64_t grain = larger(SMALLEST_BLOCK, INT64_C(1) << (60 - __builtin_clzll(bytes)));
  return (bytes + grain - 1) & -grain;
}

static bool is_spare(const block *idle) {
  return !is_deferred_elsewhere(idle->unsent) && !capture_may_replay(idle->captured);
}

static void join_idle(block *unused, bool as_latest) {
  if (as_latest)
    TAILQ_INSERT_HEAD(&pool.idle, unused, in_idle);
  else
    TAILQ_INSERT_TAIL(&pool.idle, unused, in_idle);
  LIST_INSERT_HEAD(&pool.idle_by_size[size_bucket_of(unused->capacity)], unused, in_size_bucket);
  pool.idle_count++;
  pool.idle_bytes += unused->capacity;
}

static void leave_idle(block *taken) {
  TAILQ_REMOVE(&pool.idle, taken, in_idle);
  LIST_REMOVE(taken, in_size_bucket);
  pool.idle_count--;
  pool.idle_bytes -= taken->capacity;
}

static block *take_idle(const context *home, int64_t capacity) {
  block *next = NULL;
  LIST_FOREACH(next, &pool.idle_by_size[size_bucket_of(capacity)], in_size_bucket) {
    if (next->capacity == capacity && next->context == home && is_spare(next)) break;
  }
  if (next) leave_idle(next);
  return next;
}

static cushim_status create_block(const context *home, int64_t capacity, block **created) {
  if (!pool.most_idle_bytes) {
    int64_t free_bytes = 0, total_bytes = 0;
    TRY(backend->memory_info(&free_bytes, &total_bytes));
    pool.most_idle_bytes = total_bytes / IDLE_SHARE;
  }
  block *fresh = malloc(sizeof *fresh);
  REQUIRE_MEMORY(fresh);
  *fresh = (block){.context = home, .capacity = capacity};
  const cushim_status status = memory_allocate(MEMORY_DEVICE, &fresh->memory, capacity, 0);
  if (status == CUSHIM_SUCCESS)
    *created = fresh;
  else
    free(fresh);
  return status;
}

cushim_status pool_allocate(int64_t bytes, const context *home, const void *owner, void **memory) {
  pthread_mutex_lock(&pool.lock);
  block *taken = take_idle(home, capacity_for(bytes));
  if (!taken) {
    pthread_mutex_unlock(&pool.lock);
    pool_free_surplus(true); /* or a device that is always busy would let the pool grow */
    void *previous = context_enter(home);
    const cushim_status status = create_block(home, capacity_for(bytes), &taken);
    context_leave(home, previous);
    TRY(status);
    pthread_mutex_lock(&pool.lock);
    LIST_INSERT_HEAD(&pool.buckets[bucket_of(taken->memory)], taken, in_bucket);
  }
  taken->lent = true;
  taken->owner = owner;
  taken->captured.from = capture_clock();
  remember_pooled_allocation(taken->memory, bytes, home->device);
  *memory = taken->memory;
  pthread_mutex_unlock(&pool.lock);
  IF_REPORTING(report_allocation(*memory, bytes));
  return CUSHIM_SUCCESS;
}

cushim_status cushim_core_pool_allocate(int64_t bytes, int *device, const void *owner,
                                        void **memory) {
  const context *home = NULL;
  if (!call_enter("cushim_pool_malloc", FAILURE_RETURNS)) return call_status();
  TRY(*device == CURRENT_DEVICE ? context_current(&home) : context_of_device(*device, &home));
  *device = home->device;
  return pool_allocate(bytes, home, owner, memory);
}

/* One that alone is over the limit goes first, and otherwise the oldest. */
static block *choose_surplus(int64_t most_bytes) {
  if (pool.idle_count <= MOST_IDLE && pool.idle_bytes <= most_bytes) return NULL;
  block *next = TAILQ_FIRST(&pool.idle);
  if (next->capacity > most_bytes && is_spare(next)) return next;
  TAILQ_FOREACH_REVERSE(next, &pool.idle, idle_list, in_idle) {
    if (is_spare(next)) break;
  }
  return next;
}

static pointer_info pointer_info_of_block(const block *whole) {
  return (pointer_info){MEMORY_DEVICE, whole->context->device, whole->memory, whole->capacity};
}

/* Takes a block out of the pool, unless that would need a wait that is not allowed. */
static bool withdraw(block *surplus, bool wait) {
  const pointer_info whole = pointer_info_of_block(surplus);
  const bool was_latest = surplus == TAILQ_FIRST(&pool.idle);
  leave_idle(surplus);
  pthread_mutex_unlock(&pool.lock);
  const bool may_go =
      wait || context_has_ended(surplus->context) || memory_is_unused(&whole, surplus->context);
  pthread_mutex_lock(&pool.lock);
  if (may_go)
    LIST_REMOVE(surplus, in_bucket);
  else
    join_idle(surplus, was_latest);
  return may_go;
}

static void destroy_block(block *surplus, bool wait) {
  const pointer_info whole = pointer_info_of_block(surplus);
  /* The address of a block that has ended with its context may be another's by now. */
  if (!context_has_ended(surplus->context))
    wait ? memory_release(&whole) : memory_release_unused(&whole, surplus->context);
  free(surplus);
}

/* Takes over the lock, and releases it. */
static bool free_surplus(int64_t most_bytes, bool wait) {
  bool freed = false;
  block *surplus = NULL;
  for (; (surplus = choose_surplus(most_bytes)) && withdraw(surplus, wait); freed = true) {
    pthread_mutex_unlock(&pool.lock);
    destroy_block(surplus, wait);
    pthread_mutex_lock(&pool.lock);
  }
  atomic_store_explicit(&pool.has_surplus, surplus != NULL, memory_order_relaxed);
  pthread_mutex_unlock(&pool.lock);
  return freed;
}

void pool_free_surplus(bool wait) {
  if (!pool.has_surplus) return;
  pthread_mutex_lock(&pool.lock);
  free_surplus(pool.most_idle_bytes, wait);
}

bool pool_trim(void) {
  pthread_mutex_lock(&pool.lock);
  return free_surplus(0, true);
}

static bool is_lent_to(const block *used, const void *owner) {
  return used && used->lent && used->owner == owner;
}

bool pool_has_lent(const void *memory, const void *owner) {
  pthread_mutex_lock(&pool.lock);
  const block *used = find_block(memory);
  const bool found = is_lent_to(used, owner) && !context_has_ended(used->context);
  pthread_mutex_unlock(&pool.lock);
  return found;
}

static bool return_to_pool(const void *memory, const void *owner) {
  pthread_mutex_lock(&pool.lock);
  block *used = find_block(memory);
  const bool owned = is_lent_to(used, owner);
  if (owned) {
    used->lent = false;
    used->captured.until = capture_clock();
    used->unsent = stamp_deferred_work();
    remember_pooled_allocation(memory, 0, used->context->device);
    join_idle(used, true);
  }
  free_surplus(pool.most_idle_bytes, false);
  if (owned) memory_announce_free(memory);
  return owned;
}

void cushim_core_pool_free(const void *memory, const void *owner) {
  if (backend_is_usable()) return_to_pool(memory, owner);
}

bool pool_has(const void *memory) {
  pthread_mutex_lock(&pool.lock);
  const block *known = find_block(memory);
  const bool found = known && !context_has_ended(known->context);
  pthread_mutex_unlock(&pool.lock);
  return found;
}

static cushim_status allocate_for_c(void **pointer, int64_t bytes) {
  int device = CURRENT_DEVICE;
  REQUIRE_OUTPUT(pointer);
  TRY(check_byte_count(bytes));
  if (bytes > 0) return cushim_core_pool_allocate(bytes, &device, NULL, pointer);
  *pointer = NULL;
  return CUSHIM_SUCCESS;
}

static cushim_status free_for_c(void *pointer) {
  REQUIRE(!pointer || return_to_pool(pointer, NULL),
          "%p is not from cushim_pool_malloc, or has been freed already", pointer);
  return call_status();
}

cushim_status cushim_pool_malloc(void **pointer, int64_t bytes) {
  return API_CALL("cushim_pool_malloc", allocate_for_c(pointer, bytes), pointer, bytes);
}

cushim_status cushim_pool_free(void *pointer) {
  return API_CALL("cushim_pool_free", free_for_c(pointer), pointer);
}
