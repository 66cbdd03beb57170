/* Every copy finds the devices of its two ends for itself, so a peer copy only adds a check. */
#include "transfer/peer_copy.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "backend/pointer_info.h"
#include "transfer/transfer.h"

#include <stddef.h>

static cushim_status check_end(const char *name, const array *end, const char *device_name,
                               int device) {
  TRY(check_device(device_name, device));
  const pointer_info found = pointer_info_of(end->data);
  REQUIRE_OR(CUSHIM_INVALID_DEVICE, found.kind != MEMORY_DEVICE || found.device == device,
             "%s = %d, but %s is on device %d; pass the device that holds it", device_name, device,
             name, found.device);
  return CUSHIM_SUCCESS;
}

cushim_status cushim_core_transfer_peer(array dst, int dst_device, array src, int src_device,
                                        int64_t count, int64_t elem_size,
                                        const cushim_stream *stream) {
  const char *name = stream ? "cudaMemcpyPeerAsync" : "cudaMemcpyPeer";
  /* A refusal fails the open call, and the transfer then only reports it. */
  if (call_enter(name, FAILURE_IS_KEPT) &&
      check_end("dst", &dst, "dstDevice", dst_device) == CUSHIM_SUCCESS)
    check_end("src", &src, "srcDevice", src_device);
  return cushim_core_transfer_run(name, dst, src, count, elem_size, CUSHIM_MEMCPY_DEVICE_TO_DEVICE,
                                  stream);
}

cushim_status cushim_memcpy_peer(void *dst, int dst_device, const void *src, int src_device,
                                 int64_t bytes) {
  return cushim_core_transfer_peer(array_at(dst), dst_device, array_at(src), src_device, bytes, 1,
                                   NULL);
}

cushim_status cushim_memcpy_peer_async(void *dst, int dst_device, const void *src, int src_device,
                                       int64_t bytes, cushim_stream stream) {
  return cushim_core_transfer_peer(array_at(dst), dst_device, array_at(src), src_device, bytes, 1,
                                   &stream);
}
