#include "order/write_log.h"

#include "base/thread.h"

enum { LOGGED_WRITES = 1 << 15 };

typedef struct write_log {
  uint64_t count;
  region writes[LOGGED_WRITES];
} write_log;

static _Thread_local write_log *own;

static void forget_own(void *ending) { own = NULL; }

uint64_t write_log_count(void) {
  static const thread_slot slot = {sizeof(write_log), forget_own};
  if (!own) own = thread_state(&slot);
  return own ? own->count : 0;
}

void write_log_note(const memory_access *accesses, int count) {
  if (!own) return;
  if (count == TOUCHES_ANYTHING)
    own->writes[own->count++ % LOGGED_WRITES] = region_of(0, INT64_MAX / 2, 0, 1);
  for (int i = 0; i < count; i++)
    if (accesses[i].writes) own->writes[own->count++ % LOGGED_WRITES] = accesses[i].region;
}

bool write_log_may_meet(uint64_t since, const region *read) {
  if (!own || own->count - since > LOGGED_WRITES) return true;
  for (; since < own->count; since++)
    if (regions_overlap(&own->writes[since % LOGGED_WRITES], read)) return true;
  return false;
}
