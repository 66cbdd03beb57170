/* Capturing, instantiating and launching graphs. */
#include "backend/api_call.h"
#include "backend/context.h"
#include "group/operation.h"
#include "order/order.h"
#include "order/token.h"

#include <stdlib.h>

/* CUDA allows one instance of a graph with allocation nodes, which cuBLAS adds to a capture.
 * cushim's launches run one at a time, so the program's instances of a graph can all be that one.
 */
typedef struct shared_instance {
  void *native;
  uint64_t flags;
  int users;       /* of `native` */
  bool has_source; /* the graph, which leads to this record, has not been destroyed */
} shared_instance;

/* A graph, or an instance of one. */
typedef struct graph_object {
  pooled pooled;
  void *native;
  uint64_t capture;
  shared_instance *shared; /* NULL for an instance that is its own */
} graph_object;

static pthread_mutex_t sharing = PTHREAD_MUTEX_INITIALIZER;

static token_pool graph_pool = {.lock = PTHREAD_MUTEX_INITIALIZER};
static token_pool exec_pool = {.lock = PTHREAD_MUTEX_INITIALIZER};
static const token_kind graphs = {"graph",    "cudaStreamEndCapture", CUSHIM_INVALID_GRAPH,
                                  0xC56A,     sizeof(graph_object),   NULL,
                                  &graph_pool};
static const token_kind execs = {"exec",    "cudaGraphInstantiate", CUSHIM_INVALID_GRAPH,
                                 0xC56E,    sizeof(graph_object),   NULL,
                                 &exec_pool};

static cushim_status find_object(const token_kind *kind, const void *token, graph_object **found) {
  pooled *object = NULL;
  TRY(token_find(kind, kind->noun, token, &object));
  *found = (graph_object *)object;
  return CUSHIM_SUCCESS;
}

/* Returns false if others still use the object's native instance. */
static bool stop_sharing(const token_kind *kind, shared_instance *shared) {
  if (!shared) return true;
  pthread_mutex_lock(&sharing);
  if (kind == &graphs)
    shared->has_source = false;
  else
    shared->users--;
  const bool unused = shared->users == 0;
  if (unused && !shared->has_source) free(shared);
  pthread_mutex_unlock(&sharing);
  return kind == &graphs || unused;
}

static cushim_status destroy_native(const token_kind *kind, const graph_object *object) {
  if (!stop_sharing(kind, object->shared) || context_has_ended(object->pooled.context))
    return CUSHIM_SUCCESS;
  return kind == &graphs ? backend->graphs->destroy_graph(object->native)
                         : backend->graphs->destroy_exec(object->native);
}

/* Takes over what `made` holds, also when it fails. */
static cushim_status issue(const token_kind *kind, const graph_object *made, void **token) {
  pooled *taken = NULL;
  const cushim_status status = token_take(kind, made->pooled.context, &taken);
  if (status != CUSHIM_SUCCESS) destroy_native(kind, made);
  TRY(status);
  graph_object *object = (graph_object *)taken;
  object->native = made->native;
  object->capture = made->capture;
  object->shared = made->shared;
  *token = token_issue(taken);
  return CUSHIM_SUCCESS;
}

static cushim_status destroy(const token_kind *kind, const void *token) {
  pooled *object = NULL;
  TRY(token_revoke(kind, token, &object));
  const cushim_status status = destroy_native(kind, (graph_object *)object);
  token_free(kind, object);
  capture_free_unused();
  return status;
}

static cushim_status begin_capture(cushim_stream native, int mode) {
  stream *queue = NULL;
  TRY(stream_find(native, NULL, &queue));
  REQUIRE((unsigned)mode <= CUSHIM_STREAM_CAPTURE_MODE_RELAXED,
          "mode = %d; pass cudaStreamCaptureModeGlobal, ThreadLocal or Relaxed", mode);
  REQUIRE_OR(CUSHIM_INVALID_STREAM, queue->native,
             "stream 0 cannot be captured; pass a stream from cudaStreamCreate");
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, backend->graphs,
             "the %s back end has no graphs; make the calls directly, or use the cuda back end",
             backend->name);
  void *previous = context_enter(queue->context);
  const cushim_status status = order_begin_capture(queue, mode);
  context_leave(queue->context, previous);
  return status;
}

static cushim_status end_capture(cushim_stream native, cushim_graph *graph) {
  stream *queue = NULL;
  uint64_t capture = 0;
  void *captured = NULL, *token = NULL;
  REQUIRE_OUTPUT(graph);
  TRY(stream_find(native, NULL, &queue));
  TRY(capture_of(queue, &capture));
  if (!capture)
    return FAIL_AS(RUNTIME_ILLEGAL_STATE, CUSHIM_INVALID_STREAM,
                   "stream = %p is not being captured; call cudaStreamBeginCapture first",
                   (void *)native);
  spinlock_lock(&queue->launching);
  const cushim_status status = capture_end(queue, &captured);
  spinlock_unlock(&queue->launching);
  TRY(status);
  TRY(issue(
      &graphs,
      &(graph_object){.pooled.context = queue->context, .native = captured, .capture = capture},
      &token));
  *graph = token;
  return CUSHIM_SUCCESS;
}

static cushim_status is_capturing(cushim_stream native, int *capture_status) {
  stream *queue = NULL;
  REQUIRE_OUTPUT(capture_status);
  TRY(stream_find(native, NULL, &queue));
  *capture_status = CUSHIM_STREAM_CAPTURE_STATUS_NONE;
  return backend->graphs && queue->native ? backend->graphs->capture_status(native, capture_status)
                                          : CUSHIM_SUCCESS;
}

/* The caller holds `sharing`. */
static cushim_status find_instance(graph_object *source, uint64_t flags, graph_object *made) {
  if (!source->shared) source->shared = calloc(1, sizeof *source->shared);
  shared_instance *shared = source->shared;
  REQUIRE_MEMORY(shared);
  shared->has_source = true;
  if (shared->users == 0) {
    TRY(backend->graphs->instantiate(source->native, flags, &shared->native));
    shared->flags = flags;
  }
  if (flags != shared->flags)
    return backend->graphs->instantiate(source->native, flags, &made->native);
  shared->users++;
  made->native = shared->native;
  made->shared = shared;
  return CUSHIM_SUCCESS;
}

static cushim_status instantiate(cushim_graph_exec *exec, cushim_graph graph, uint64_t flags) {
  graph_object *source = NULL;
  void *token = NULL;
  REQUIRE_OUTPUT(exec);
  TRY(find_object(&graphs, graph, &source));
  const context *home = source->pooled.context;
  TRY(context_require_alive(home));
  graph_object made = {.pooled.context = home, .capture = source->capture};
  void *previous = context_enter(home);
  pthread_mutex_lock(&sharing);
  const cushim_status status = find_instance(source, flags, &made);
  pthread_mutex_unlock(&sharing);
  context_leave(home, previous);
  TRY(status);
  TRY(issue(&execs, &made, &token));
  *exec = token;
  return CUSHIM_SUCCESS;
}

static cushim_status launch(cushim_graph_exec exec, cushim_stream native) {
  graph_object *instance = NULL;
  stream *queue = NULL;
  TRY(find_object(&execs, exec, &instance));
  TRY(capture_require_memory(instance->capture));
  TRY(stream_find(native, instance->pooled.context, &queue));
  if (queue->context != instance->pooled.context)
    TRY(context_require_alive(instance->pooled.context));
  capture_announce_writes(instance->capture);
  /* A graph may hold other code's work, so what it touches is not known. */
  operation work = {queue, NULL, TOUCHES_ANYTHING};
  TRY(operation_begin(&work));
  return operation_end(&work, backend->graphs->launch(instance->native, queue->native), false);
}

cushim_status cushim_stream_begin_capture(cushim_stream stream, int mode) {
  return RUNTIME_CALL("cudaStreamBeginCapture", begin_capture(stream, mode), stream, mode);
}

cushim_status cushim_stream_end_capture(cushim_stream stream, cushim_graph *graph) {
  return RUNTIME_CALL("cudaStreamEndCapture", end_capture(stream, graph), stream, graph);
}

cushim_status cushim_stream_is_capturing(cushim_stream stream, int *capture_status) {
  return RUNTIME_CALL("cudaStreamIsCapturing", is_capturing(stream, capture_status), stream,
                      capture_status);
}

cushim_status cushim_graph_instantiate(cushim_graph_exec *exec, cushim_graph graph,
                                       uint64_t flags) {
  return RUNTIME_CALL("cudaGraphInstantiate", instantiate(exec, graph, flags), exec, graph, flags);
}

cushim_status cushim_graph_launch(cushim_graph_exec exec, cushim_stream stream) {
  return RUNTIME_CALL("cudaGraphLaunch", launch(exec, stream), exec, stream);
}

cushim_status cushim_graph_destroy(cushim_graph graph) {
  return RUNTIME_CALL("cudaGraphDestroy", destroy(&graphs, graph), graph);
}

cushim_status cushim_graph_exec_destroy(cushim_graph_exec exec) {
  return RUNTIME_CALL("cudaGraphExecDestroy", destroy(&execs, exec), exec);
}
