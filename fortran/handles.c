/* The C side of the handle functions in cublas_helpers.f90. */
#include "codes.h"
#include "core/handle.h"
#include "decode.h"

CUSHIM_API int cushim_f_init(void) {
  cushim_handle own = NULL;
  cushim_core_open_call("cublasInit", false);
  return cublas_code(cushim_thread_handle(&own));
}

CUSHIM_API int cushim_f_shutdown(void) { return cublas_code(cushim_core_shutdown()); }

CUSHIM_API int cushim_f_create(cushim_handle *handle) { return cublas_code(cushim_create(handle)); }

CUSHIM_API int cushim_f_destroy(const cushim_handle *handle) {
  return cublas_code(cushim_destroy(*handle));
}

CUSHIM_API int cushim_f_get_handle(cushim_handle *handle) {
  return cublas_code(cushim_thread_handle(handle));
}

CUSHIM_API void cushim_f_require_handle(cushim_handle *handle) {
  cushim_core_open_call("cublasGetHandle", true);
  cushim_thread_handle(handle);
}

CUSHIM_API int cushim_f_set_stream(const cushim_handle *handle, descriptor stream) {
  cushim_core_open_call("cublasSetStream", false);
  return cublas_code(cushim_set_stream(*handle, decode_stream(stream)));
}

CUSHIM_API int cushim_f_get_stream(const cushim_handle *handle, cushim_stream *stream) {
  return cublas_code(cushim_get_stream(*handle, stream));
}

CUSHIM_API int cushim_f_set_pointer_mode(const cushim_handle *handle, descriptor mode) {
  cushim_core_open_call("cublasSetPointerMode", false);
  return cublas_code(cushim_set_pointer_mode(*handle, decode_int("mode", mode)));
}

CUSHIM_API int cushim_f_get_pointer_mode(const cushim_handle *handle, descriptor mode) {
  cushim_pointer_mode value = CUSHIM_POINTER_MODE_HOST;
  cushim_core_open_call("cublasGetPointerMode", false);
  check_integer_output("mode", mode);
  const cushim_status status = cushim_get_pointer_mode(*handle, &value);
  if (status == CUSHIM_SUCCESS) store_integer(mode, value);
  return cublas_code(status);
}
