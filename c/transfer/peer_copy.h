/* cudaMemcpyPeer for all front ends. A NULL stream means the form without
 * Async. */
#ifndef CUSHIM_TRANSFER_PEER_COPY_H
#define CUSHIM_TRANSFER_PEER_COPY_H

#include "base/array.h"

#include <cushim.h>

CUSHIM_API cushim_status cushim_core_transfer_peer(array dst, int dst_device, array src,
                                                   int src_device, int64_t count, int64_t elem_size,
                                                   const cushim_stream *stream);

#endif
