#include "base/trace.h"

#include "base/error.h"
#include "base/launcher.h"
#include "base/thread.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool tracing;

bool switch_is_on(const char *name) {
  const char *asked = getenv(name);
  return asked && *asked && strcmp(asked, "0") != 0;
}

void trace_start(void) { tracing = switch_is_on("CUSHIM_TRACE"); }

/* Of a name such as args->n, only the last part is shown. */
static void add_argument(const char *name, const char *value) {
  char *arguments = thread_texts()->arguments;
  const char *member = strrchr(name, '>');
  const size_t used = strlen(arguments);
  snprintf(arguments + used, sizeof thread_texts()->arguments - used, "%s%s=%s", used ? ", " : "",
           member ? member + 1 : name, value);
}

void trace_integer(const char *name, int64_t value) {
  char text[24];
  snprintf(text, sizeof text, "%" PRId64, value);
  add_argument(name, text);
}

void trace_address(const char *name, const void *value) { trace_array(name, array_at(value)); }

void trace_array(const char *name, array value) {
  char text[40];
  snprintf(text, sizeof text, "%#" PRIxPTR "%s", (uintptr_t)value.data,
           value.section ? " section" : "");
  add_argument(name, value.type == TYPE_EXPRESSION ? "expression" : text);
}

void trace_stream(const char *name, const cushim_stream *value) {
  if (value) trace_address(name, *value);
}

void trace_end_call(void) {
  char *arguments = thread_texts()->arguments;
  fprintf(stderr, "%s%s(%s)\n", cushim_core_line_prefix(), call_name(), arguments);
  *arguments = '\0';
}

void trace_note(const char *format, ...) {
  char note[200];
  va_list values;
  va_start(values, format);
  vsnprintf(note, sizeof note, format, values);
  va_end(values);
  fprintf(stderr, "%s  %s\n", cushim_core_line_prefix(), note);
}
