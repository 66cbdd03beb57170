#include "runtime/handle.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "base/thread.h"
#include "order/token.h"

#include <stdlib.h>
#include <string.h>

/* The settings are the last that any thread made. The vendor handle survives in the pool. */
typedef struct handle {
  pooled pooled;
  void *vendor_handle;
  _Atomic(cushim_stream) stream;
  _Atomic(cushim_pointer_mode) mode;
  handle_settings shared_settings;
} handle;

static cushim_status set_up_handle(pooled *object) {
  return backend->create_vendor_handle(&((handle *)object)->vendor_handle);
}

static token_pool pool = {.lock = PTHREAD_MUTEX_INITIALIZER};
static const token_kind handles = {
    "handle", "cublasCreate", CUSHIM_INVALID_HANDLE, 0xC5B1, sizeof(handle), set_up_handle, &pool};

static cushim_status find_handle(cushim_handle token, handle **found) {
  pooled *object = NULL;
  TRY(token_find(&handles, "handle", token, &object));
  *found = (handle *)object;
  return CUSHIM_SUCCESS;
}

static handle *find_if_alive(cushim_handle token) {
  pooled *object = token ? atomic_load(&pool.objects[token_index(token)]) : NULL;
  return object && object->token == (uintptr_t)token ? (handle *)object : NULL;
}

static void reset(handle *settings) {
  settings->stream = NULL;
  settings->mode = CUSHIM_POINTER_MODE_HOST;
  handle_settings_reset(&settings->shared_settings, settings->vendor_handle);
}

static cushim_status create_handle(cushim_handle *handle_out) {
  REQUIRE(handle_out, "handle is a null pointer; pass the address of a variable");
  const context *home = NULL;
  pooled *object = NULL;
  TRY(context_current(&home));
  TRY(token_take(&handles, home, &object));
  reset((handle *)object);
  *handle_out = token_issue(object);
  return CUSHIM_SUCCESS;
}

static cushim_status destroy_handle(cushim_handle token) {
  pooled *object = NULL;
  TRY(token_revoke(&handles, token, &object));
  backend->rest_vendor_handle(((handle *)object)->vendor_handle);
  token_free(&handles, object);
  return CUSHIM_SUCCESS;
}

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

typedef struct thread_handles {
  handle_choices *choices; /* by the handle's index */
  size_t choice_count;
  own_handle *own_handles;
} thread_handles;

static void reset_thread(void *state);
static const thread_slot handles_slot = {sizeof(thread_handles), reset_thread};

static cushim_status get_own_handle(cushim_handle *handle_out) {
  REQUIRE(handle_out, "handle is a null pointer; pass the address of a variable");
  const context *home = NULL;
  thread_handles *thread = thread_state(&handles_slot);
  REQUIRE_MEMORY(thread);
  TRY(context_current(&home));
  own_handle *own = thread->own_handles;
  while (own && own->context != home) own = own->next;
  if (!own) {
    own = malloc(sizeof *own);
    REQUIRE_MEMORY(own);
    *own = (own_handle){home, NULL, thread->own_handles};
    thread->own_handles = own;
  }
  /* Old code destroys the result of cublasGetHandle, and goes on. */
  if (!find_if_alive(own->handle)) TRY(create_handle(&own->handle));
  *handle_out = own->handle;
  return CUSHIM_SUCCESS;
}

static handle_choices *find_choices(const thread_handles *thread, cushim_handle token) {
  const size_t index = token_index(token);
  const bool known = index < thread->choice_count && thread->choices[index].handle == token;
  return known ? &thread->choices[index] : NULL;
}

static cushim_status add_choices(cushim_handle token, handle_choices **choices) {
  thread_handles *thread = thread_state(&handles_slot);
  REQUIRE_MEMORY(thread);
  if ((*choices = find_choices(thread, token))) return CUSHIM_SUCCESS;
  const size_t index = token_index(token), had = thread->choice_count;
  if (index >= had) {
    const size_t count = 2 * index + 8;
    handle_choices *grown = realloc(thread->choices, count * sizeof *grown);
    REQUIRE_MEMORY(grown);
    memset(grown + had, 0, (count - had) * sizeof *grown);
    thread->choices = grown;
    thread->choice_count = count;
  }
  *choices = &thread->choices[index];
  **choices = (handle_choices){.handle = token};
  return CUSHIM_SUCCESS;
}

static void reset_own_handles(const thread_handles *thread) {
  for (const own_handle *own = thread->own_handles; own; own = own->next) {
    handle *settings = find_if_alive(own->handle);
    handle_choices *choices = find_choices(thread, own->handle);
    if (settings) {
      reset(settings);
      backend->rest_vendor_handle(settings->vendor_handle);
    }
    if (choices) *choices = (handle_choices){0};
  }
}

/* The handles stay valid, since the thread may have given one to another. */
static void reset_thread(void *state) {
  thread_handles *thread = state;
  reset_own_handles(thread);
  free(thread->choices);
  thread->choices = NULL;
  thread->choice_count = 0;
}

static cushim_status shut_down(void) {
  thread_handles *thread = thread_state(&handles_slot);
  REQUIRE_MEMORY(thread);
  reset_own_handles(thread);
  return CUSHIM_SUCCESS;
}

cushim_status handle_view_of(const cushim_handle *given, handle_view *view) {
  cushim_handle token = given ? *given : NULL;
  if (!given) TRY(get_own_handle(&token));
  handle *settings = NULL;
  TRY(find_handle(token, &settings));
  thread_handles *thread = thread_state(&handles_slot);
  REQUIRE_MEMORY(thread);
  const handle_choices *choices = find_choices(thread, token);
  view->context = settings->pooled.context;
  view->vendor_handle = settings->vendor_handle;
  view->shared_settings = &settings->shared_settings;
  view->stream = choices && choices->has_stream ? choices->stream : settings->stream;
  view->mode = choices && choices->has_mode ? choices->mode : settings->mode;
  return CUSHIM_SUCCESS;
}

void handle_for_each(void (*visit)(const handle_view *view, const void *data), const void *data) {
  for (size_t i = 0; i < 1 << TOKEN_INDEX_BITS && pool.objects[i]; i++) {
    handle *next = (handle *)pool.objects[i];
    if (next->pooled.token)
      visit(&(handle_view){next->pooled.context, next->vendor_handle,
                           .shared_settings = &next->shared_settings},
            data);
  }
}

cushim_stream cushim_core_stream_of(const cushim_handle *token) {
  handle_view view;
  const bool found = call_enter("cublasGetStream", FAILURE_RETURNS) &&
                     handle_view_of(token, &view) == CUSHIM_SUCCESS;
  return found ? view.stream : NULL;
}

cushim_status handle_find_stream(const context *home, cushim_stream native, stream **found) {
  if (context_is_known_ended(home)) return context_require_alive(home);
  TRY(stream_find(native, home, found));
  REQUIRE_OR(CUSHIM_INVALID_DEVICE, (*found)->context == home,
             "stream = %p belongs to device %d, but the handle was created on device %d or in "
             "another context; create both after the same cudaSetDevice",
             (void *)native, (*found)->context->device, home->device);
  return CUSHIM_SUCCESS;
}

static cushim_status set_stream(cushim_handle token, cushim_stream native) {
  handle *settings = NULL;
  handle_choices *choices = NULL;
  stream *queue = NULL;
  TRY(find_handle(token, &settings));
  TRY(handle_find_stream(settings->pooled.context, native, &queue));
  TRY(add_choices(token, &choices));
  choices->has_stream = true;
  choices->stream = native;
  atomic_store_explicit(&settings->stream, native, memory_order_release);
  return settings->shared_settings.changed ? handle_settings_follow_stream(token) : CUSHIM_SUCCESS;
}

static cushim_status set_pointer_mode(cushim_handle token, cushim_pointer_mode mode) {
  handle *settings = NULL;
  handle_choices *choices = NULL;
  TRY(find_handle(token, &settings));
  REQUIRE(mode == CUSHIM_POINTER_MODE_HOST || mode == CUSHIM_POINTER_MODE_DEVICE,
          "mode = %d; pass CUBLAS_POINTER_MODE_HOST or CUBLAS_POINTER_MODE_DEVICE", (int)mode);
  TRY(add_choices(token, &choices));
  choices->has_mode = true;
  choices->mode = mode;
  atomic_store_explicit(&settings->mode, mode, memory_order_release);
  return settings->shared_settings.changed ? handle_settings_follow_pointer_mode(token)
                                           : CUSHIM_SUCCESS;
}

static cushim_status get_stream(cushim_handle token, cushim_stream *stream) {
  handle_view view;
  TRY(handle_view_of(&token, &view));
  REQUIRE_OUTPUT(stream);
  *stream = view.stream;
  return CUSHIM_SUCCESS;
}

static cushim_status get_pointer_mode(cushim_handle token, cushim_pointer_mode *mode) {
  handle_view view;
  TRY(handle_view_of(&token, &view));
  REQUIRE_OUTPUT(mode);
  *mode = view.mode;
  return CUSHIM_SUCCESS;
}

static cushim_status set_default_stream(cushim_stream stream) {
  cushim_handle own = NULL;
  TRY(get_own_handle(&own));
  return set_stream(own, stream);
}

static cushim_status get_default_stream(cushim_stream *stream) {
  cushim_handle own = NULL;
  TRY(get_own_handle(&own));
  return get_stream(own, stream);
}

cushim_status cushim_create(cushim_handle *handle) {
  return API_CALL("cublasCreate", create_handle(handle), handle);
}

cushim_status cushim_destroy(cushim_handle handle) {
  return API_CALL("cublasDestroy", destroy_handle(handle), handle);
}

cushim_status cushim_thread_handle(cushim_handle *handle) {
  return API_CALL("cublasGetHandle", get_own_handle(handle), handle);
}

cushim_status cushim_core_shutdown(void) { return API_CALL("cublasShutdown", shut_down()); }

cushim_status cushim_set_stream(cushim_handle handle, cushim_stream stream) {
  return API_CALL("cublasSetStream", set_stream(handle, stream), handle, stream);
}

cushim_status cushim_get_stream(cushim_handle handle, cushim_stream *stream) {
  return API_CALL("cublasGetStream", get_stream(handle, stream), handle, stream);
}

cushim_status cushim_set_default_stream(cushim_stream stream) {
  return RUNTIME_CALL("cudaforSetDefaultStream", set_default_stream(stream), stream);
}

cushim_status cushim_get_default_stream(cushim_stream *stream) {
  return RUNTIME_CALL("cudaforGetDefaultStream", get_default_stream(stream), stream);
}

cushim_status cushim_set_pointer_mode(cushim_handle handle, cushim_pointer_mode mode) {
  return API_CALL("cublasSetPointerMode", set_pointer_mode(handle, mode), handle, mode);
}

cushim_status cushim_get_pointer_mode(cushim_handle handle, cushim_pointer_mode *mode) {
  return API_CALL("cublasGetPointerMode", get_pointer_mode(handle, mode), handle, mode);
}
