/* cudaforGetDefaultStream has no status, so a failure stops the program. */
#include "front_end.h"

CUSHIM_API intptr_t cushim_f_get_default_stream(void) {
  cushim_stream stream = 0;
  cushim_core_open_call("cudaforGetDefaultStream", FAILURE_STOPS);
  cushim_get_default_stream(&stream);
  return (intptr_t)stream;
}
