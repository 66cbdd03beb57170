#include "base/error.h"

#include "base/launcher.h"
#include "base/thread.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { SITES = 1024, FREE_REPEATS = 10 };

static _Thread_local struct {
  const char *name;
  const char *format, *late_failure;
  cushim_stream stream;
  cushim_status status;
  int runtime_error;
  on_failure policy;
  bool open;
  uint8_t marks;
} call;

/* The latest failure of a runtime call, until cudaGetLastError takes it. */
static _Thread_local struct {
  cushim_status status;
  int runtime_error;
} untaken;

/* A site is one message of one routine. Its repeats are counted to limit their rate. */
typedef struct site {
  const char *name, *format;
  uint64_t repeats;
} site;

static struct {
  pthread_mutex_t lock;
  cushim_error_printer print;
  void *user_data;
  site sites[SITES];
} printer = {.lock = PTHREAD_MUTEX_INITIALIZER};

void cushim_core_open_call(const char *name, on_failure policy) {
  call.name = name;
  call.policy = policy;
  call.open = true;
  call.marks = 0;
  call.stream = NULL;
  call_forget_failure();
}

void cushim_core_resume_call(void) {
  const uint8_t marks = call.marks;
  cushim_core_open_call(call.name, call.policy);
  call.marks = marks;
}

bool call_marks_first(call_mark mark) {
  const bool is_first = !(call.marks & mark);
  call.marks |= mark;
  return is_first;
}

const char *call_name(void) { return call.name; }
void call_note_stream(cushim_stream stream) { call.stream = stream; }
cushim_stream call_stream(void) { return call.stream; }
bool call_is_open(void) { return call.open; }
cushim_status call_status(void) { return call.status; }
const char *call_reason(void) { return thread_texts()->reason; }
const char *cushim_last_error(void) { return thread_texts()->line; }
int cushim_core_runtime_error(void) { return call.runtime_error; }

void call_set_runtime_error(int code) {
  if (call.status == CUSHIM_SUCCESS) call.runtime_error = code;
}

void call_forget_failure(void) {
  call.status = CUSHIM_SUCCESS;
  call.runtime_error = 0;
}

void cushim_core_fail(cushim_status status, const char *format, ...) {
  if (call.status != CUSHIM_SUCCESS) return;
  call.status = status;
  call.format = format;
  va_list values;
  va_start(values, format);
  texts *own = thread_texts();
  vsnprintf(own->reason, sizeof own->reason, format, values);
  va_end(values);
}

static uint64_t count_repeat(void) {
  site *seen = &printer.sites[((uintptr_t)call.name * 31 + (uintptr_t)call.format) % SITES];
  if (seen->name != call.name || seen->format != call.format)
    *seen = (site){call.name, call.format, 0};
  return ++seen->repeats;
}

static bool is_power_of_ten(uint64_t number) {
  while (number % 10 == 0) number /= 10;
  return number == 1;
}

static void report(void) {
  const char *on_error = getenv("CUSHIM_ON_ERROR");
  const bool aborts = on_error && strcasecmp(on_error, "abort") == 0;
  const bool exits = call.policy == FAILURE_STOPS;
  texts *own = thread_texts();
  snprintf(own->line, sizeof own->line, "%s%s: %s", cushim_core_line_prefix(), call.name,
           own->reason);

  pthread_mutex_lock(&printer.lock);
  const uint64_t repeats = count_repeat();
  const cushim_error_printer print = printer.print;
  void *user_data = printer.user_data;
  pthread_mutex_unlock(&printer.lock);

  const bool stops = aborts || exits;
  if (!stops && repeats > FREE_REPEATS && !is_power_of_ten(repeats)) return;
  char line[sizeof own->line + 80];
  if (stops || repeats < FREE_REPEATS)
    snprintf(line, sizeof line, "%s", own->line);
  else
    snprintf(line, sizeof line, "%s [%" PRIu64 " times; shown again at %" PRIu64 "]", own->line,
             repeats, repeats * 10);
  if (print)
    print(line, user_data);
  else
    fprintf(stderr, "%s\n", line);
  if (aborts) abort();
  if (exits) exit(EXIT_FAILURE);
}

void call_fail_on_leaving(const char *reason) { call.late_failure = reason; }

cushim_status call_leave(cushim_status status) {
  if (call.late_failure && status == CUSHIM_SUCCESS) {
    status = FAIL(CUSHIM_INVALID_VALUE, "%s", call.late_failure);
    call.late_failure = NULL;
  }
  call.open = false;
  if (status == CUSHIM_SUCCESS || status == CUSHIM_NOT_READY) return status;
  if (call.policy == FAILURE_IS_KEPT) {
    untaken.status = status;
    untaken.runtime_error = call.runtime_error;
  }
  report();
  return status;
}

cushim_status call_last_runtime_failure(bool forget, int foreign) {
  const cushim_status own = untaken.status;
  call.runtime_error = own != CUSHIM_SUCCESS ? untaken.runtime_error : foreign;
  if (forget) untaken.status = CUSHIM_SUCCESS;
  return own == CUSHIM_SUCCESS && foreign ? CUSHIM_DEVICE_ERROR : own;
}

cushim_status cushim_set_error_printer(cushim_error_printer print, void *user_data) {
  pthread_mutex_lock(&printer.lock);
  printer.print = print;
  printer.user_data = user_data;
  pthread_mutex_unlock(&printer.lock);
  return CUSHIM_SUCCESS;
}
