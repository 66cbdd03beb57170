/* Preloaded into netlib's testers, which call dgemm_ and its kin on host arrays. Each call is
 * uploaded, run through the `cublas` module, and downloaded. */
#ifndef CUSHIM_TESTS_ADAPTER_H
#define CUSHIM_TESTS_ADAPTER_H

#include "table.h"

#include <stddef.h>

/* `given` holds the address of each argument. False if the call came from cushim's own CPU back
 * end: it then belongs to the original routine. */
bool adapter_run(const routine_entry *routine, void *const *given);
void *adapter_original(const char *symbol);

#endif
