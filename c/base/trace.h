/* CUSHIM_TRACE: a line on stderr for each call, and for what cushim adds to it. When it is off, a
 * call pays for one test of `tracing`. */
#ifndef CUSHIM_BASE_TRACE_H
#define CUSHIM_BASE_TRACE_H

#include "base/array.h"

#include <cushim.h>

extern bool tracing;
void trace_start(void);
/* Whether the environment variable is set, and not to 0. */
bool switch_is_on(const char *name);

#define IF_TRACING(work) (__builtin_expect(tracing, 0) ? (void)(work) : (void)0)

/* The open call's line, with up to 9 arguments. TRACE_ARGUMENTS can put more before them. */
#define TRACE_CALL(...) IF_TRACING((__VA_OPT__(TRACE_EACH(__VA_ARGS__), ) trace_end_call()))
#define TRACE_ARGUMENTS(...) IF_TRACING((TRACE_EACH(__VA_ARGS__)))
#define TRACE_NOTE(...) IF_TRACING(trace_note(__VA_ARGS__))

#define TRACE_ONE(x)                                                                               \
  _Generic((x), array: trace_array, const cushim_stream *: trace_stream, int: trace_integer, unsigned: trace_integer, int64_t: trace_integer, uint64_t: trace_integer, default: trace_address)(#x, x)
#define TRACE_EACH(x, ...) TRACE_ONE(x) __VA_OPT__(, TRACE_8(__VA_ARGS__))
#define TRACE_8(x, ...) TRACE_ONE(x) __VA_OPT__(, TRACE_7(__VA_ARGS__))
#define TRACE_7(x, ...) TRACE_ONE(x) __VA_OPT__(, TRACE_6(__VA_ARGS__))
#define TRACE_6(x, ...) TRACE_ONE(x) __VA_OPT__(, TRACE_5(__VA_ARGS__))
#define TRACE_5(x, ...) TRACE_ONE(x) __VA_OPT__(, TRACE_4(__VA_ARGS__))
#define TRACE_4(x, ...) TRACE_ONE(x) __VA_OPT__(, TRACE_3(__VA_ARGS__))
#define TRACE_3(x, ...) TRACE_ONE(x) __VA_OPT__(, TRACE_2(__VA_ARGS__))
#define TRACE_2(x, ...) TRACE_ONE(x) __VA_OPT__(, TRACE_ONE(__VA_ARGS__))

__attribute__((cold)) void trace_integer(const char *name, int64_t value);
__attribute__((cold)) void trace_address(const char *name, const void *value);
__attribute__((cold)) void trace_array(const char *name, array value);
/* NULL means that the call has none. */
__attribute__((cold)) void trace_stream(const char *name, const cushim_stream *value);
__attribute__((cold)) void trace_end_call(void);
__attribute__((cold, format(printf, 1, 2))) void trace_note(const char *format, ...);

#endif
