/* The contexts that cushim has met, and running in one without disturbing the caller's. */
#ifndef CUSHIM_CORE_CONTEXT_H
#define CUSHIM_CORE_CONTEXT_H

#include "core/startup.h"

/* Contexts live as long as the process, so they compare by address. */
cushim_status context_current(const context **current);
cushim_status context_of_native(void *native, const context **found);
/* The current context if it is on that device, else the device's primary one. */
cushim_status context_of_device(int device, const context **found);

/* Returns what context_leave needs to put the caller's context back. A thread that had none is
 * left with none, so that its default device stays device 0. */
static inline void *context_enter(const context *wanted) {
  void *previous = backend->current_context();
  if (previous != wanted->native) backend->switch_context(wanted->native);
  return previous;
}

static inline void context_leave(const context *entered, void *previous) {
  if (previous != entered->native) backend->switch_context(previous);
}

#endif
