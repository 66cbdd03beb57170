/* What a front end needs to hand its arguments to code on the host. */
#ifndef CUSHIM_CORE_HOST_CALL_H
#define CUSHIM_CORE_HOST_CALL_H

#include "core/backend.h"

/* Ordinary if no back end can run: host code must work without one. Waits for the queued work that
 * uses pinned memory. */
CUSHIM_API memory_kind cushim_core_kind_for_host(const void *address);

/* Copies the elements of a section to or from packed memory. */
CUSHIM_API void cushim_core_repack(const array *data, void *packed, bool packs);

/* Ends an open call that reached no public function, and reports its failure, if any. */
CUSHIM_API void cushim_core_close_call(void);

#endif
