#include "cudafor/hints.h"

#include "common/codes.h"
#include "front_end.h"

int hint_prefetch(given_end target, descriptor count, descriptor device, descriptor stream) {
  array data;
  lattice section;
  cushim_core_open_call("cudaMemPrefetchAsync", FAILURE_IS_KEPT);
  decode_lone_end(target, &data, &section);
  return runtime_code(cushim_core_prefetch(data, decode_integer("count", count),
                                           larger(data.element_bytes, 1),
                                           decode_int("device", device), decode_stream(stream)));
}

int hint_advise(given_end target, descriptor count, descriptor advice, descriptor device) {
  array data;
  lattice section;
  cushim_core_open_call("cudaMemAdvise", FAILURE_IS_KEPT);
  decode_lone_end(target, &data, &section);
  return runtime_code(
      cushim_core_advise(data, decode_integer("count", count), larger(data.element_bytes, 1),
                         decode_int("advice", advice), decode_int("device", device)));
}
