/* The begin and end of everything that runs on a stream: a library call, a copy, a fill, or other
 * code's access to an array. The stream's context is current between the two. */
#ifndef CUSHIM_GROUP_OPERATION_H
#define CUSHIM_GROUP_OPERATION_H

#include "group/group.h"

typedef struct operation {
  stream *queue;
  const memory_access *accesses;
  int access_count;        /* or TOUCHES_ANYTHING */
  bool may_be_deferred;    /* it is made of small commands on device memory */
  int64_t upload_bytes;    /* that those commands would carry */
  const char *host_output; /* names a value that the host needs at once, which bars a capture */
  bool has_entered;        /* the caller has made the stream's context current already */

  /* operation_begin sets the rest. */
  deferred_list *deferred; /* if set, the caller adds its commands here and launches nothing */
  bool is_captured;
  void *previous_context;
  uint64_t ticket;
} operation;

/* Defers the operation, or makes its stream wait for the earlier work that it depends on. After a
 * success the caller launches, and then calls operation_end. */
cushim_status operation_begin(operation *work);

/* Passes on `status`, the outcome of the launches. With `host_waits` it returns once they have
 * finished, unless they were deferred or captured. */
cushim_status operation_end(const operation *work, cushim_status status, bool host_waits);

#endif
