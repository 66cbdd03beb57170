#include "cushim/blocks.h"

#include "common/fault.h"
#include "front_end.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

enum { BUCKETS = 1 << 14 };

/* An expression that is never evaluated never releases its holds. So there is a limit on how many
 * ended blocks a thread keeps for expressions. */
enum { MOST_KEPT = 4096 };

typedef struct block {
  void *memory;
  int device, holds;
  object_record *owner; /* NULL once the block has ended */
  uint64_t serial, version;
  LIST_ENTRY(block) by_memory, by_owner;
  struct block *next_ended;
} block;

static struct {
  spinlock lock;
  uint64_t versions;
  LIST_HEAD(, block) by_memory[BUCKETS], by_owner[BUCKETS];
} blocks;

/* The blocks that this thread has ended and that still have their values, the latest first. They
 * go back to the pool when it next ends a block after taking one. */
static _Thread_local block *ended;
static _Thread_local bool has_taken;

static size_t bucket_of(const void *address) {
  return ((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 40) % BUCKETS;
}

static block *find_by_memory(const void *memory) {
  block *found = LIST_FIRST(&blocks.by_memory[bucket_of(memory)]);
  while (found && found->memory != memory) found = LIST_NEXT(found, by_memory);
  return found;
}

static block *find_by_owner(const object_record *owner) {
  block *found = LIST_FIRST(&blocks.by_owner[bucket_of(owner)]);
  while (found && found->owner != owner) found = LIST_NEXT(found, by_owner);
  return found;
}

static record_state state_of(const object_record *record, const block *found) {
  if (!record->memory) return RECORD_EMPTY;
  if (!found || found->version != record->version) return RECORD_OUTDATED;
  return found->owner == record ? RECORD_OWNER : RECORD_DUPLICATE;
}

record_state block_look_up(const object_record *record, object_record *seen, int *device) {
  *seen = (object_record){0};
  if (!record) return RECORD_EMPTY;
  spinlock_lock(&blocks.lock);
  const block *found = find_by_memory(record->memory);
  const record_state state = state_of(record, found);
  *seen = *record;
  if (found) *device = found->device;
  spinlock_unlock(&blocks.lock);
  return state;
}

static void begin_hold(block *used, block_hold *hold) {
  used->holds++;
  *hold = (block_hold){used->memory, used->serial, false};
}

bool block_use(object_record *record, bool writes, object_record *seen, block_hold *hold) {
  spinlock_lock(&blocks.lock);
  block *found = find_by_memory(record->memory);
  const bool owns = state_of(record, found) == RECORD_OWNER;
  if (owns && writes) found->version = record->version = ++blocks.versions;
  if (owns && hold) begin_hold(found, hold);
  if (owns) *seen = *record;
  spinlock_unlock(&blocks.lock);
  return owns;
}

/* A pointer or a graph writes a block without its record. The owner is compared first, since a
 * stale pointer may lead to a block whose record the compiler has freed unfinalised. */
static void outdate_duplicates(const void *memory) {
  spinlock_lock(&blocks.lock);
  block *found = find_by_memory(memory);
  if (found && found->owner && found->owner->memory == memory &&
      found->owner->version == found->version)
    found->version = found->owner->version = ++blocks.versions;
  spinlock_unlock(&blocks.lock);
}

void block_watch_pointers(void) { cushim_core_listen_to_calls(outdate_duplicates); }

/* The block must already be out of both tables. */
static void free_block(block *unused) {
  cushim_core_pool_free(unused->memory, &blocks);
  free(unused);
}

/* Frees this thread's ended blocks, except the latest `most_kept` that expressions still hold. */
static void free_ended(int most_kept) {
  for (block **link = &ended; *link;) {
    block *next = *link;
    spinlock_lock(&blocks.lock);
    const bool stays = next->holds > 0 && most_kept-- > 0;
    if (!stays) LIST_REMOVE(next, by_memory);
    spinlock_unlock(&blocks.lock);
    if (stays) {
      link = &next->next_ended;
    } else {
      *link = next->next_ended;
      free_block(next);
    }
  }
}

static pthread_key_t at_thread_exit;
static void free_all_ended(void *unused) { free_ended(0); }
static void create_key(void) { pthread_key_create(&at_thread_exit, free_all_ended); }

static void keep_values(block *over) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_key);
  pthread_setspecific(at_thread_exit, over);
  over->next_ended = ended;
  ended = over;
}

static void end_block_at(const object_record *owner, bool duplicates_may_follow) {
  spinlock_lock(&blocks.lock);
  block *over = find_by_owner(owner);
  const bool keeps = over && (duplicates_may_follow || over->holds > 0);
  if (over) {
    LIST_REMOVE(over, by_owner);
    over->owner = NULL;
    if (!keeps) LIST_REMOVE(over, by_memory);
  }
  spinlock_unlock(&blocks.lock);
  if (!over) return;
  if (has_taken) free_ended(MOST_KEPT);
  has_taken = false;
  if (keeps)
    keep_values(over);
  else
    free_block(over);
}

/* The finaliser. flang finalises the left side of `s = s(2:)` before it reads its duplicates of the
 * right side, so there the block keeps its values, and the record is left as it is. */
CUSHIM_API void cushim_f_end_record(const object_record *record) {
#ifdef CUSHIM_FOR_GFORTRAN
  end_block_at(record, false);
#else
  end_block_at(record, true);
#endif
}

void block_free(object_record *owner) {
  end_block_at(owner, false);
  *owner = (object_record){0};
}

cushim_status block_take(object_record *fresh, int64_t bytes, int device) {
  block *taken = calloc(1, sizeof *taken);
  REQUIRE_MEMORY(taken);
  cushim_status status = cushim_core_pool_allocate(bytes, &device, &blocks, &taken->memory);
  if (status == CUSHIM_OUT_OF_MEMORY && ended) {
    cushim_core_resume_call();
    free_ended(0);
    status = cushim_core_pool_allocate(bytes, &device, &blocks, &taken->memory);
  }
  if (status != CUSHIM_SUCCESS) {
    free(taken);
    return status;
  }
  cushim_core_close_call();
  fault_watch(taken->memory, larger(bytes, 1));
  cushim_core_listen_to_graphs(outdate_duplicates);
  fresh->memory = taken->memory;
  taken->device = device;
  spinlock_lock(&blocks.lock);
  taken->serial = taken->version = fresh->version = ++blocks.versions;
  LIST_INSERT_HEAD(&blocks.by_memory[bucket_of(taken->memory)], taken, by_memory);
  spinlock_unlock(&blocks.lock);
  return CUSHIM_SUCCESS;
}

/* The block that was here is this record's last, or that of an earlier record at this address,
 * which the compiler freed without finalising it. */
void block_register(object_record *owner, const object_record *fresh) {
  end_block_at(owner, false);
  has_taken = true;
  spinlock_lock(&blocks.lock);
  block *taken = find_by_memory(fresh->memory);
  taken->owner = owner;
  LIST_INSERT_HEAD(&blocks.by_owner[bucket_of(owner)], taken, by_owner);
  *owner = *fresh;
  spinlock_unlock(&blocks.lock);
}

bool block_hold_begin(block_hold *hold, const void *memory) {
  spinlock_lock(&blocks.lock);
  block *found = find_by_memory(memory);
  if (found) begin_hold(found, hold);
  spinlock_unlock(&blocks.lock);
  return found != NULL;
}

bool block_hold_release(const block_hold *hold) {
  spinlock_lock(&blocks.lock);
  block *found = find_by_memory(hold->memory);
  const bool valid = found && found->serial == hold->serial && (found->owner || !hold->released);
  if (valid && !hold->released && found->holds > 0) found->holds--;
  spinlock_unlock(&blocks.lock);
  return valid;
}
