/* What cushim keeps for each thread. When a thread ends, its state is reset and serves the next. */
#ifndef CUSHIM_CORE_THREAD_H
#define CUSHIM_CORE_THREAD_H

#include "core/group.h"

#include <stddef.h>

/* What this thread last set on a handle. */
typedef struct handle_choices {
  cushim_handle handle;
  bool has_stream, has_mode;
  cushim_stream stream;
  cushim_pointer_mode mode;
} handle_choices;

typedef struct own_handle {
  const context *context;
  cushim_handle handle;
  struct own_handle *next;
} own_handle;

typedef struct thread_state {
  handle_choices *choices; /* by the handle's index */
  size_t choice_count;
  own_handle *own_handles;
  volatile uint64_t *mailbox; /* pinned, for the host result of this thread's one call */
  uint32_t mailbox_tag;
  struct group group;
  struct thread_state *next_free;
} thread_state;

cushim_status thread_current(thread_state **state);

#endif
