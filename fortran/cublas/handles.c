/* The handle calls that api/table/runtime.py cannot describe alone. */
#include "cublas/handles.h"

#include "common/codes.h"
#include "common/copy.h"
#include "common/decode.h"

cushim_status init_thread_handle(void) {
  cushim_handle own = NULL;
  cushim_core_open_call("cublasInit", FAILURE_RETURNS);
  return cushim_thread_handle(&own);
}

CUSHIM_API int cushim_f_get_handle(cushim_handle *handle) {
  return cublas_code(cushim_thread_handle(handle));
}

CUSHIM_API void cushim_f_require_handle(cushim_handle *handle) {
  cushim_core_open_call("cublasGetHandle", FAILURE_STOPS);
  cushim_thread_handle(handle);
}

CUSHIM_API int cushim_f_set_workspace(const cushim_handle *handle, descriptor workspace,
                                      descriptor bytes) {
  array decoded;
  lattice section;
  cushim_core_open_call("cublasSetWorkspace", FAILURE_RETURNS);
  refuse_c_ptr(workspace);
  decode_lone_end(described(workspace), &decoded, &section);
  return cublas_code(cushim_core_set_workspace(*handle, decoded, decode_integer("bytes", bytes)));
}
