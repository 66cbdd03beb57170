#include "cublas/plain.h"

#include "front_end.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_data(char role) { return role != 'o' && role != 'i'; }

static cushim_status choose_side(plain_call *call) {
  int host_array = 0, device_data = 0;
  call->must_finish = false;
  for (int i = 0; call->roles[i]; i++) {
    if (!is_data(call->roles[i])) continue;
    const void *address = ((descriptor)call->given[i])->base_addr;
    if (!address) continue;
    const memory_kind kind = cushim_core_kind_for_host(address);
    call->must_finish |= kind == MEMORY_MANAGED;
    if (kind != MEMORY_PAGEABLE && kind != MEMORY_PINNED)
      device_data = i + 1;
    else if (tolower(call->roles[i]) == 'a')
      host_array = i + 1;
  }
  call->on_host = !device_data;
  REQUIRE(!device_data || !host_array,
          "argument %d is on the device and argument %d is a host array; put all the arrays on one "
          "side",
          device_data, host_array);
  return CUSHIM_SUCCESS;
}

static cushim_status prepare_for_host(plain_call *call, int i) {
  lattice section;
  if (call->roles[i] == 'o') {
    call->host[i] = (void *)call->given[i];
  } else if (call->roles[i] == 'i') {
    call->integers[i] = decode_integer("a size", call->given[i]);
    call->host[i] = &call->integers[i];
  } else {
    const array data = decode_array(call->given[i], &section);
    call->host[i] = data.section ? malloc(data.bytes) : data.data;
    if (!data.section) return CUSHIM_SUCCESS;
    REQUIRE_MEMORY(call->host[i]);
    cushim_core_repack(&data, call->host[i], true);
  }
  return CUSHIM_SUCCESS;
}

bool plain_begin(plain_call *call, const char *name, host_routine *host, const char *roles,
                 const void *const *given) {
  call->roles = roles;
  call->given = given;
  cushim_core_open_call(name, FAILURE_STOPS);
  if (choose_side(call) == CUSHIM_SUCCESS && call->on_host) {
    if (!host_routine_find(host))
      cushim_core_fail(CUSHIM_NOT_SUPPORTED,
                       "the arrays are on the host, but the program has no host BLAS; link one");
    for (int i = 0; roles[i]; i++) prepare_for_host(call, i);
  }
  cushim_core_close_call();
  return call->on_host;
}

void plain_end(const plain_call *call) {
  if (call->must_finish) {
    cushim_handle own = NULL;
    cushim_stream stream = NULL;
    cushim_thread_handle(&own);
    cushim_get_stream(own, &stream);
    cushim_core_open_call("cudaStreamSynchronize", FAILURE_STOPS);
    cushim_stream_synchronize(stream);
  }
  for (int i = 0; call->on_host && call->roles[i]; i++) {
    if (!is_data(call->roles[i]) || call->host[i] == ((descriptor)call->given[i])->base_addr)
      continue;
    lattice section;
    const array data = decode_array(call->given[i], &section);
    if (isupper(call->roles[i])) cushim_core_repack(&data, call->host[i], false);
    free(call->host[i]);
  }
}
