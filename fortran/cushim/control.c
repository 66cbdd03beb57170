/* Groups and the choice of device, for module cushim. */
#include "common/outcome.h"

CUSHIM_API void cushim_f_group_begin(descriptor stat, descriptor errmsg) {
  outcome_open("cushim_group_begin", stat);
  outcome_store(cushim_group_begin(), stat, errmsg);
}

CUSHIM_API void cushim_f_group_end(descriptor stat, descriptor errmsg) {
  outcome_open("cushim_group_end", stat);
  outcome_store(cushim_group_end(), stat, errmsg);
}

CUSHIM_API void cushim_f_select_device(descriptor local_rank, descriptor stat, descriptor errmsg) {
  outcome_open("cushim_select_device", stat);
  const int rank = local_rank ? decode_int("local_rank", local_rank) : CUSHIM_RANK_FROM_LAUNCHER;
  outcome_store(cushim_select_device(rank), stat, errmsg);
}
