/* Kernels find a bad index of a gather or a scatter after its call has returned. They set a flag in
 * pinned memory, and the next call that waits, or the program's end, reports it. */
#ifndef CUSHIM_ORDER_BAD_INDEX_H
#define CUSHIM_ORDER_BAD_INDEX_H

#include "backend/target.h"

cushim_status bad_index_flag(const context *home, volatile int **flag);
/* For the open call, once it has waited for the device. */
void bad_index_check(void);

#endif
