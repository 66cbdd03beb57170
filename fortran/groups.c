/* The C side of groups.f90. */
#include "outcome.h"

CUSHIM_API void cushim_f_group_begin(descriptor stat, descriptor errmsg) {
  outcome_open("cushim_group_begin", stat);
  outcome_store(cushim_group_begin(), stat, errmsg);
}

CUSHIM_API void cushim_f_group_end(descriptor stat, descriptor errmsg) {
  outcome_open("cushim_group_end", stat);
  outcome_store(cushim_group_end(), stat, errmsg);
}
