#include "adapter.h"

#include "check.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { ROOM = 1 << 20 };

static _Thread_local bool inside;
static long calls;

void *adapter_original(const char *symbol) { return dlsym(RTLD_NEXT, symbol); }

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "cushim ran %ld calls\n", calls);
}

static int64_t option_value(option_kind kind, char letter) {
  const char *letters = kind == OPTION_FILL       ? "LU"
                        : kind == OPTION_SIDE     ? "LR"
                        : kind == OPTION_DIAGONAL ? "NU"
                                                  : "NTC";
  return strchr(letters, letter) - letters;
}

bool adapter_run(const routine_entry *routine, void *const *given) {
  static char *device;
  argument arguments[MAX_ARGUMENTS];
  int64_t bytes[MAX_ARGUMENTS] = {0};
  if (inside) return false;
  inside = true;
  if (!device) OK(cushim_malloc((void **)&device, MAX_ARGUMENTS * ROOM));
  for (int i = 0; i < routine->count; i++) {
    const parameter *item = &routine->parameters[i];
    if (is_data(item))
      arguments[i].pointer = given[i];
    else
      arguments[i].integer = item->role == ROLE_OPTION
                                 ? option_value(item->option, *(char *)given[i])
                                 : *(int *)given[i];
  }
  for (int i = 0; i < routine->count; i++) {
    const parameter *item = &routine->parameters[i];
    if (!is_operand(item)) continue;
    const shape size = routine->shape_of(arguments, i, routine->type);
    bytes[i] = span_of(item, size, arguments[item->step].integer) * type_bytes(size.type);
    CHECK(bytes[i] <= ROOM);
    arguments[i].pointer = device + i * ROOM;
    OK(cushim_memcpy(arguments[i].pointer, given[i], bytes[i], CUSHIM_MEMCPY_HOST_TO_DEVICE));
  }
  OK(routine->forms[FORM_LEGACY]((void *)&(cushim_handle){NULL}, arguments, 1));
  for (int i = 0; i < routine->count; i++)
    if (bytes[i] && routine->parameters[i].writes)
      OK(cushim_memcpy(given[i], arguments[i].pointer, bytes[i], CUSHIM_MEMCPY_DEVICE_TO_HOST));
  calls++;
  inside = false;
  return true;
}
