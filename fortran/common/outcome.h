/* The optional stat and errmsg of the subroutines in module cushim. */
#ifndef CUSHIM_FORTRAN_COMMON_OUTCOME_H
#define CUSHIM_FORTRAN_COMMON_OUTCOME_H

#include "common/decode.h"

/* Opens the call. Without a usable `stat`, a failure stops the program. */
void outcome_open(const char *name, descriptor stat);
/* Reports a failure that reached no public function. As in `allocate`, errmsg changes only after a
 * failure. */
void outcome_store(cushim_status status, descriptor stat, descriptor errmsg);

#endif
