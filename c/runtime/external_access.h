/* cushim_acquire and cushim_release, which bracket other code's work on an array. */
#ifndef CUSHIM_RUNTIME_EXTERNAL_ACCESS_H
#define CUSHIM_RUNTIME_EXTERNAL_ACCESS_H

#include "base/array.h"

#include <cushim.h>

static inline const char *external_access_name(bool begins) {
  return begins ? "cushim_acquire" : "cushim_release";
}

/* With no stream it uses the handle's, and with neither, that of the thread's own. */
CUSHIM_API cushim_status cushim_core_external_access(bool begins, array x, int64_t bytes,
                                                     const cushim_stream *stream,
                                                     const cushim_handle *handle);

#endif
