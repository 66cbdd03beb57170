/* Capturing, instantiating and launching graphs. */
#include "core/context.h"
#include "core/error.h"
#include "core/order.h"
#include "core/token.h"

/* A graph, or an instance of one. */
typedef struct graph_object {
  pooled pooled;
  void *native;
} graph_object;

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

static cushim_status destroy_native(const token_kind *kind, void *native) {
  return kind == &graphs ? backend->graphs->destroy_graph(native)
                         : backend->graphs->destroy_exec(native);
}

/* Takes over `native`, also when it fails. */
static cushim_status issue(const token_kind *kind, const context *home, void *native,
                           void **token) {
  pooled *object = NULL;
  const cushim_status status = token_take(kind, home, &object);
  if (status != CUSHIM_SUCCESS) destroy_native(kind, native);
  TRY(status);
  ((graph_object *)object)->native = native;
  *token = token_issue(object);
  return CUSHIM_SUCCESS;
}

static cushim_status destroy(const token_kind *kind, const void *token) {
  pooled *object = NULL;
  TRY(token_revoke(kind, token, &object));
  const cushim_status status = destroy_native(kind, ((graph_object *)object)->native);
  token_give_back(kind, object);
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
  latch_take(&queue->launching);
  const cushim_status status = capture_end(queue, &captured);
  latch_release(&queue->launching);
  TRY(status);
  TRY(issue(&graphs, queue->context, captured, &token));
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

static cushim_status instantiate(cushim_graph_exec *exec, cushim_graph graph, uint64_t flags) {
  graph_object *source = NULL;
  void *instance = NULL, *token = NULL;
  REQUIRE_OUTPUT(exec);
  TRY(find_object(&graphs, graph, &source));
  const context *home = source->pooled.context;
  void *previous = context_enter(home);
  const cushim_status status = backend->graphs->instantiate(source->native, flags, &instance);
  context_leave(home, previous);
  TRY(status);
  TRY(issue(&execs, home, instance, &token));
  *exec = token;
  return CUSHIM_SUCCESS;
}

/* A graph may hold other code's work, so what it touches is not known. */
static cushim_status order_and_launch(const graph_object *instance, stream *queue) {
  TRY(order_begin(queue, NULL, TOUCHES_ANYTHING));
  return order_end(queue, backend->graphs->launch(instance->native, queue->native));
}

static cushim_status launch(cushim_graph_exec exec, cushim_stream native) {
  graph_object *instance = NULL;
  stream *queue = NULL;
  TRY(find_object(&execs, exec, &instance));
  TRY(stream_find(native, instance->pooled.context, &queue));
  void *previous = context_enter(queue->context);
  const cushim_status status = order_and_launch(instance, queue);
  context_leave(queue->context, previous);
  return status;
}

cushim_status cushim_stream_begin_capture(cushim_stream stream, int mode) {
  return API_CALL("cudaStreamBeginCapture", begin_capture(stream, mode), stream, mode);
}

cushim_status cushim_stream_end_capture(cushim_stream stream, cushim_graph *graph) {
  return API_CALL("cudaStreamEndCapture", end_capture(stream, graph), stream, graph);
}

cushim_status cushim_stream_is_capturing(cushim_stream stream, int *capture_status) {
  return API_CALL("cudaStreamIsCapturing", is_capturing(stream, capture_status), stream,
                  capture_status);
}

cushim_status cushim_graph_instantiate(cushim_graph_exec *exec, cushim_graph graph,
                                       uint64_t flags) {
  return API_CALL("cudaGraphInstantiate", instantiate(exec, graph, flags), exec, graph, flags);
}

cushim_status cushim_graph_launch(cushim_graph_exec exec, cushim_stream stream) {
  return API_CALL("cudaGraphLaunch", launch(exec, stream), exec, stream);
}

cushim_status cushim_graph_destroy(cushim_graph graph) {
  return API_CALL("cudaGraphDestroy", destroy(&graphs, graph), graph);
}

cushim_status cushim_graph_exec_destroy(cushim_graph_exec exec) {
  return API_CALL("cudaGraphExecDestroy", destroy(&execs, exec), exec);
}
