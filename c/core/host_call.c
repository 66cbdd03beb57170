#include "core/host_call.h"

#include "core/error.h"
#include "core/order.h"
#include "core/place.h"
#include "core/startup.h"

memory_kind cushim_core_kind_for_host(const void *address) {
  place found;
  if (place_is_known(address, TRUST_VARIABLES, &found)) return found.kind;
  if (startup() != CUSHIM_SUCCESS) {
    call_forget_failure();
    return MEMORY_ORDINARY;
  }
  found = backend->locate(address);
  if (found.kind == MEMORY_PINNED)
    order_host_access(
        &(memory_access){region_of((intptr_t)found.base, found.bytes, 0, 1), found.base, true});
  return found.kind;
}

void cushim_core_repack(const array *data, void *packed, bool packs) {
  const layout shape = {.base = data->data, .walk = *data->section};
  if (packs)
    layout_gather(&shape, 0, data->bytes, packed);
  else
    layout_scatter(&shape, 0, data->bytes, packed);
}

void cushim_core_close_call(void) {
  if (call_is_open()) call_leave(call_status());
}
