/* cudaMemPrefetchAsync and cudaMemAdvise for all front ends. Each reports its own failure. */
#ifndef CUSHIM_RUNTIME_MANAGED_HINTS_H
#define CUSHIM_RUNTIME_MANAGED_HINTS_H

#include "base/array.h"

#include <cushim.h>

CUSHIM_API cushim_status cushim_core_prefetch(array x, int64_t count, int64_t elem_size, int device,
                                              cushim_stream stream);
CUSHIM_API cushim_status cushim_core_advise(array x, int64_t count, int64_t elem_size, int advice,
                                            int device);

#endif
