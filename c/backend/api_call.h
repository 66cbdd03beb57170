/* What every public function does around its work. */
#ifndef CUSHIM_BACKEND_API_CALL_H
#define CUSHIM_BACKEND_API_CALL_H

#include "base/error.h"

/* The body of a public function: runs `work` under NVIDIA's name for it, and reports. The rest are
 * the function's arguments, for the trace. */
#define API_CALL(name, ...) WHOLE_CALL(name, FAILURE_RETURNS, __VA_ARGS__)
#define RUNTIME_CALL(name, ...) WHOLE_CALL(name, FAILURE_IS_KEPT, __VA_ARGS__)
#define WHOLE_CALL(name, policy, work, ...)                                                        \
  (call_enter(name, policy), TRACE_CALL(__VA_ARGS__),                                              \
   call_leave(call_status() == CUSHIM_SUCCESS ? (work) : call_status()))

/* Opens the call and starts the back end. It returns false if no back end can run, or if a front
 * end has failed the call already. */
bool call_enter(const char *name, on_failure policy);

/* CUDA's name or description of a cudaError_t, or NULL if CUDA is not running. */
CUSHIM_API const char *cushim_core_runtime_error_text(int code, bool as_name);

#endif
