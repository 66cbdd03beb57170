/* Letting one device address the memory of another. */
#include "backend/api_call.h"
#include "backend/context.h"
#include "order/order.h"

static cushim_status can_access_peer(int *can_access, int device, int peer) {
  REQUIRE_OUTPUT(can_access);
  TRY(check_device("device", device));
  TRY(check_device("peerDevice", peer));
  if (device != peer) return backend->can_access_peer(can_access, device, peer);
  *can_access = 0;
  return CUSHIM_SUCCESS;
}

static cushim_status check_peer(int peer, const context **current) {
  TRY(check_device("peerDevice", peer));
  TRY(context_current(current));
  REQUIRE_OR(CUSHIM_INVALID_DEVICE, peer != (*current)->device,
             "peerDevice = %d is the current device; pass another, or call cudaSetDevice first",
             peer);
  return CUSHIM_SUCCESS;
}

static cushim_status enable_peer_access(int peer, unsigned flags) {
  const context *current = NULL;
  int can_access = 0;
  bool changed = false;
  REQUIRE(flags == 0, "flags = %d; pass 0", (int)flags);
  TRY(check_peer(peer, &current));
  TRY(backend->can_access_peer(&can_access, current->device, peer));
  if (!can_access)
    return FAIL_AS(
        RUNTIME_PEER_UNSUPPORTED, CUSHIM_NOT_SUPPORTED,
        "device %d cannot address the memory of peerDevice = %d; copy the data with cudaMemcpyPeer",
        current->device, peer);
  TRY(backend->set_peer_access(peer, true, &changed));
  if (changed) return CUSHIM_SUCCESS;
  return FAIL_AS(RUNTIME_PEER_ALREADY_ENABLED, CUSHIM_INVALID_VALUE,
                 "device %d has access to peerDevice = %d already; enable it once", current->device,
                 peer);
}

static cushim_status disable_peer_access(int peer) {
  const context *current = NULL;
  bool changed = false;
  TRY(check_peer(peer, &current));
  /* Calls that are still queued may use the peer's memory. */
  TRY(capture_require_none(current));
  TRY(order_finish_context(current));
  TRY(backend->set_peer_access(peer, false, &changed));
  if (changed) return CUSHIM_SUCCESS;
  return FAIL_AS(
      RUNTIME_PEER_NOT_ENABLED, CUSHIM_INVALID_VALUE,
      "device %d has no access to peerDevice = %d; disable it once, on the device that enabled it",
      current->device, peer);
}

cushim_status cushim_device_can_access_peer(int *can_access, int device, int peer_device) {
  return RUNTIME_CALL("cudaDeviceCanAccessPeer", can_access_peer(can_access, device, peer_device),
                      can_access, device, peer_device);
}

cushim_status cushim_device_enable_peer_access(int peer_device, unsigned flags) {
  return RUNTIME_CALL("cudaDeviceEnablePeerAccess", enable_peer_access(peer_device, flags),
                      peer_device, flags);
}

cushim_status cushim_device_disable_peer_access(int peer_device) {
  return RUNTIME_CALL("cudaDeviceDisablePeerAccess", disable_peer_access(peer_device), peer_device);
}
