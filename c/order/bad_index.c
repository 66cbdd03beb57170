#include "order/bad_index.h"

#include "backend/context.h"
#include "backend/startup.h"
#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Pinned memory ends with its context, so each context has its own flag. */
typedef struct flag_record {
  const context *context;
  volatile int *flag;
  struct flag_record *next;
} flag_record;

static flag_record *_Atomic records;

void bad_index_check(void) {
  for (const flag_record *each = records; each; each = each->next)
    if (!each->context->ended && *each->flag && call_is_open() &&
        __atomic_exchange_n(each->flag, 0, __ATOMIC_RELAXED))
      call_fail_on_leaving("an earlier device_gather or cushim_scatter had an index outside its "
                           "vector; indices run from 1 to the vector's size");
}

static void report_at_exit(void) {
  if (!backend_is_usable()) return;
  cushim_core_open_call("the program's end", FAILURE_RETURNS);
  for (const flag_record *each = records; each; each = each->next) {
    if (each->context->ended) continue;
    void *previous = context_enter(each->context);
    backend->synchronize_device();
    context_leave(each->context, previous);
  }
  bad_index_check();
  call_leave(CUSHIM_SUCCESS);
}

static cushim_status add_record(const context *home) {
  flag_record *added = malloc(sizeof *added);
  REQUIRE_MEMORY(added);
  void *memory = NULL;
  const cushim_status status = backend->allocate(MEMORY_PINNED, sizeof(int), &memory);
  if (status != CUSHIM_SUCCESS) free(added);
  TRY(status);
  *added = (flag_record){home, memory, records};
  *added->flag = 0;
  if (!records) atexit(report_at_exit);
  records = added;
  return CUSHIM_SUCCESS;
}

static volatile int *flag_of(const context *home) {
  const flag_record *each = records;
  while (each && each->context != home) each = each->next;
  return each ? each->flag : NULL;
}

cushim_status bad_index_flag(const context *home, volatile int **flag) {
  static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&adding);
  const cushim_status status = flag_of(home) ? CUSHIM_SUCCESS : add_record(home);
  pthread_mutex_unlock(&adding);
  *flag = flag_of(home);
  return status;
}
