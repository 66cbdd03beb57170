/* The call in progress on this thread, and how it fails. */
#ifndef CUSHIM_BASE_ERROR_H
#define CUSHIM_BASE_ERROR_H

#include "base/trace.h"

#include <cushim.h>
#include <inttypes.h>
#include <stdbool.h>

/* Propagates a failure. */
#define TRY(expression)                                                                            \
  do {                                                                                             \
    const cushim_status tried = (expression);                                                      \
    if (__builtin_expect(tried != CUSHIM_SUCCESS, 0)) return tried;                                \
  } while (0)

/* Yields `status`, and keeps the message unless the call has failed already. */
#define FAIL(status, ...) (cushim_core_fail(status, __VA_ARGS__), (cushim_status)(status))

#define REQUIRE_OR(status, condition, ...)                                                         \
  do {                                                                                             \
    if (__builtin_expect(!(condition), 0)) return FAIL(status, __VA_ARGS__);                       \
  } while (0)

#define REQUIRE(condition, ...) REQUIRE_OR(CUSHIM_INVALID_VALUE, condition, __VA_ARGS__)
#define REQUIRE_OUTPUT(pointer)                                                                    \
  REQUIRE((pointer) != NULL, #pointer " is a null pointer; pass the address of a variable")
#define REQUIRE_MEMORY(pointer)                                                                    \
  REQUIRE_OR(CUSHIM_OUT_OF_MEMORY, (pointer) != NULL, "the host is out of memory")

bool call_is_open(void);
const char *call_name(void);
cushim_status call_status(void);
/* The stream that the call was given, perhaps not yet checked. Its capture may own an operand. */
void call_note_stream(cushim_stream stream);
cushim_stream call_stream(void);
/* Prints the failure, if any. No lock may be held: the printer is the user's. */
cushim_status call_leave(cushim_status status);
/* Lets the call finish its work, and then fails it. `reason` is never freed. */
void call_fail_on_leaving(const char *reason);

/* Sets the mark on the open call, and returns whether it did not have it yet. */
typedef enum call_mark { MARK_COUNTED = 1, MARK_WAITED = 2 } call_mark;
bool call_marks_first(call_mark mark);

/* What a failure does besides being printed. A runtime call's is kept for cudaGetLastError. */
typedef enum on_failure { FAILURE_RETURNS, FAILURE_IS_KEPT, FAILURE_STOPS } on_failure;

/* For front ends: opens a call early, so that decoding can fail it. The public function that comes
 * next continues it. */
CUSHIM_API void cushim_core_open_call(const char *name, on_failure policy);
/* Opens the thread's latest call again, for a front end that makes it in several parts. */
CUSHIM_API void cushim_core_resume_call(void);
CUSHIM_API void cushim_core_fail(cushim_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* The cudaError_t behind the failure of this thread's latest call, or 0. */
CUSHIM_API int cushim_core_runtime_error(void);
void call_set_runtime_error(int code);

/* Fails the call as FAIL does, with the cudaError_t that CUDA has for this very mistake. */
#define FAIL_AS(code, status, ...) (call_set_runtime_error(code), FAIL(status, __VA_ARGS__))
enum {
  RUNTIME_PEER_UNSUPPORTED = 217,
  RUNTIME_ILLEGAL_STATE = 401,
  RUNTIME_PEER_ALREADY_ENABLED = 704,
  RUNTIME_PEER_NOT_ENABLED = 705,
  RUNTIME_ALREADY_REGISTERED = 712,
  RUNTIME_NOT_REGISTERED = 713,
  RUNTIME_CAPTURE_UNSUPPORTED = 900,
  RUNTIME_CAPTURE_IMPLICIT = 906,
  RUNTIME_CAPTURED_EVENT = 907
};

/* What cudaGetLastError reports: the thread's latest failed runtime call, or else `foreign`, the
 * cudaError_t that other code has left. */
cushim_status call_last_runtime_failure(bool forget, int foreign);

/* The message of the failure, without the routine's name. */
const char *call_reason(void);
void call_forget_failure(void);

#endif
