#include "common/outcome.h"

#include "front_end.h"

#include <string.h>

void outcome_open(const char *name, descriptor stat) {
  lattice section;
  const bool usable = stat && stat->rank == 0 && decode_array(stat, &section).type == TYPE_INTEGER;
  cushim_core_open_call(name, usable ? FAILURE_RETURNS : FAILURE_STOPS);
  if (stat) check_integer_output("stat", stat);
}

void outcome_store(cushim_status status, descriptor stat, descriptor errmsg) {
  if (status != CUSHIM_SUCCESS) cushim_core_close_call();
  if (stat) store_integer(stat, status);
  if (status == CUSHIM_SUCCESS || !errmsg) return;
  const char *line = cushim_last_error();
  memset(errmsg->base_addr, ' ', errmsg->elem_len);
  memcpy(errmsg->base_addr, line, strnlen(line, errmsg->elem_len));
}
