/* Orders the calls of one graph capture, whoever began it, among themselves. Nothing in a capture
 * runs until its graph is launched, so it has a tracker of its own, and waits for nothing outside.
 */
#ifndef CUSHIM_ORDER_CAPTURE_H
#define CUSHIM_ORDER_CAPTURE_H

#include "order/stream.h"

/* The work that an event follows, in the tickets of one capture, or of live work if that is 0. */
typedef struct event_cover {
  uint64_t capture;
  vector_clock work;
} event_cover;

/* Finds the capture that a stream is in, or 0, with at most one query of the driver. The stream
 * must have just been looked up. It refuses the legacy stream while a capture that cushim began
 * bars it. */
cushim_status capture_of(const stream *queue, uint64_t *capture);
bool capture_bars_legacy_stream(void);

/* A front end may ask to hear of each allocation that a call, or a graph's launch, will write. */
typedef void write_listener(const void *allocation);
extern struct write_listeners {
  write_listener *_Atomic by_call, *_Atomic by_graph;
} write_listeners;
CUSHIM_API void cushim_core_listen_to_calls(write_listener *listener);
CUSHIM_API void cushim_core_listen_to_graphs(write_listener *listener);

/* The clock counts the calls of all captures. A span holds those after `from`, up to `until`. */
typedef struct capture_span {
  uint64_t from, until;
} capture_span;
uint64_t capture_clock(void);
/* Whether a graph that may hold a call of the span still exists. */
bool capture_may_replay(capture_span span);

/* Finds memory that the capture on the open call's stream has allocated, or gives MEMORY_NONE. */
pointer_info capture_locate(const void *address);

/* A graph cannot be launched once memory that its calls use has been freed. */
void capture_note_freed(const pointer_info *whole);
cushim_status capture_require_memory(uint64_t capture);
/* Tells the `by_graph` listener of each allocation that the capture's calls write. */
void capture_announce_writes(uint64_t capture);
/* Frees the temporaries of graphs that are gone, and returns whether there were any. */
bool capture_free_unused(void);
/* Whether cushim has begun a capture and not ended it. */
bool capture_is_open(void);

/* These refuse what would invalidate a capture. */
cushim_status capture_require_ended(const stream *queue);
cushim_status capture_require_none(const context *current);

/* The caller holds the stream's `launching`. */
cushim_status capture_begin(stream *queue, int mode);
cushim_status capture_end(stream *queue, void **graph);

/* Sets queue->branch until capture_leave, which passes on `status`. The caller holds `launching`.
 */
cushim_status capture_enter(stream *queue, uint64_t capture);
cushim_status capture_leave(stream *queue, cushim_status status);

/* These are called between capture_enter and capture_leave. */
cushim_status capture_add_call(stream *queue, const memory_access *accesses, int count);
/* Notes memory that the call uses, and that its accesses do not show. */
cushim_status capture_note_use(const stream *queue, const void *address);
cushim_status capture_get_scratch(stream *queue, stream_scratch **scratch);
void capture_note_record(const stream *queue, event_cover *covered);
void capture_note_wait(stream *queue, const event_cover *covered);

#endif
