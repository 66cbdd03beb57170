#include "core/context.h"

#include "core/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct known_context {
  context context;
  struct known_context *next;
} known_context;

static _Atomic(known_context *) known;
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static const context *find_known(const void *native) {
  const known_context *entry = atomic_load(&known);
  while (entry && entry->context.native != native) entry = entry->next;
  return entry ? &entry->context : NULL;
}

static cushim_status add_known(void *native, const context **found) {
  if ((*found = find_known(native))) return CUSHIM_SUCCESS;
  context described = {.native = native};
  void *previous = context_enter(&described);
  const cushim_status status = backend->describe_context(&described);
  context_leave(&described, previous);
  TRY(status);
  known_context *entry = malloc(sizeof *entry);
  REQUIRE_MEMORY(entry);
  *entry = (known_context){described, atomic_load(&known)};
  atomic_store(&known, entry);
  *found = &entry->context;
  return CUSHIM_SUCCESS;
}

cushim_status context_of_native(void *native, const context **found) {
  if ((*found = find_known(native))) return CUSHIM_SUCCESS;
  pthread_mutex_lock(&adding);
  const cushim_status status = add_known(native, found);
  pthread_mutex_unlock(&adding);
  return status;
}

cushim_status context_current(const context **current) {
  if (!backend->current_context()) TRY(backend->select_device(0));
  return context_of_native(backend->current_context(), current);
}

cushim_status context_of_device(int device, const context **found) {
  const context *current = NULL;
  if (backend->current_context()) TRY(context_current(&current));
  *found = current;
  if (current && current->device == device) return CUSHIM_SUCCESS;
  TRY(backend->select_device(device));
  void *native = backend->current_context();
  backend->switch_context(current ? current->native : NULL);
  return context_of_native(native, found);
}
