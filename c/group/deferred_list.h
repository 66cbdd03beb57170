/* Commands that wait to run in one launch, with the bytes that they upload. They are ordered as one
 * call, on the first of their streams, which the others join before and after. */
#ifndef CUSHIM_GROUP_DEFERRED_LIST_H
#define CUSHIM_GROUP_DEFERRED_LIST_H

#include "order/stream.h"

enum { MOST_DEFERRED_STREAMS = 16 };

typedef struct deferred_list deferred_list;

/* Lists are pooled, since each has pinned and device memory. One that is given back is finished. */
cushim_status deferred_list_take(const context *home, deferred_list **list);
void deferred_list_release(deferred_list *list);

bool deferred_list_suits(const deferred_list *list, const stream *queue);
void deferred_list_add_call(deferred_list *list, stream *queue, const memory_access *accesses,
                            int count);
stream_scratch *deferred_list_scratch(const deferred_list *list);

/* These send what the list has, if it is full. `code` may be NULL. */
cushim_status deferred_list_append(deferred_list *list, const command *job, const program *code);
cushim_status deferred_list_append_plan(deferred_list *list, const formula_plan *plan);
/* Room for an upload's bytes, and for `commands` that read them from `offset`. */
cushim_status deferred_list_reserve(deferred_list *list, int64_t bytes, int commands, char **room,
                                    int64_t *offset);

/* Sends the rest, and orders every stream that was used after it. */
cushim_status deferred_list_finish(deferred_list *list);

/* Waits for the device, if the list uses the calling thread's default stream. */
void deferred_list_await_own_stream(const deferred_list *list);

#endif
