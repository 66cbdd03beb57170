/* cushim_acquire and cushim_release are each a call that writes the array and launches nothing. The
 * first makes the stream wait for earlier calls, and the second makes later ones wait for the
 * stream. */
#include "runtime/external_access.h"

#include "backend/api_call.h"
#include "backend/startup.h"
#include "group/operation.h"
#include "memory/operand.h"
#include "runtime/handle.h"

static cushim_status choose_stream(const cushim_stream *given, const cushim_handle *handle,
                                   stream **queue) {
  if (given) return stream_find(*given, NULL, queue);
  handle_view view;
  TRY(handle_view_of(handle, &view));
  return handle_find_stream(view.context, view.stream, queue);
}

static cushim_status external_access(bool begins, const array *x, int64_t bytes,
                                     const cushim_stream *given, const cushim_handle *handle) {
  stream *queue = NULL;
  TRY(choose_stream(given, handle, &queue));
  TRY(check_size("the size", bytes));
  if (bytes == 0) return CUSHIM_SUCCESS;
  const int64_t unit = larger(x->element_bytes, 1);
  const extent asked = {EXTENT_RUN, "x", NULL, unit, bytes / unit, 1, 0};
  operand checked;
  TRY(operand_check(&checked, x, &asked, true, TRUST_OWN));
  /* No call leaves work queued on pageable memory. */
  if (checked.pointer.kind == MEMORY_PAGEABLE) return CUSHIM_SUCCESS;
  operation work = {queue, &checked.access, 1};
  TRY(operation_begin(&work));
  if (checked.pointer.kind != MEMORY_DEVICE) return operation_end(&work, CUSHIM_SUCCESS, false);
  return operation_end(&work, backend->set_external_access(checked.pointer.base, begins), false);
}

cushim_status cushim_core_external_access(bool begins, array x, int64_t bytes,
                                          const cushim_stream *stream,
                                          const cushim_handle *handle) {
  return API_CALL(external_access_name(begins), external_access(begins, &x, bytes, stream, handle),
                  x, bytes, stream);
}

cushim_status cushim_acquire(const void *x, int64_t bytes, cushim_stream stream) {
  return cushim_core_external_access(true, array_at(x), bytes, &stream, NULL);
}

cushim_status cushim_release(const void *x, int64_t bytes, cushim_stream stream) {
  return cushim_core_external_access(false, array_at(x), bytes, &stream, NULL);
}
