/* Says what happened when host code touches a device array. */
#ifndef CUSHIM_FORTRAN_FAULT_H
#define CUSHIM_FORTRAN_FAULT_H

#include <stdbool.h>
#include <stdint.h>

/* Notes a device allocation. The first one installs the signal handler: gfortran's start-up would
 * overwrite an earlier one. */
void fault_watch(const void *device_memory, int64_t bytes);

/* Whether the address is in device memory that Fortran allocated. Quick when the answer is no. */
bool is_device_address(const void *address);

#endif
