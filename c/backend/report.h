/* CUSHIM_REPORT: a table at the program's end of what its calls moved, and where the host waited.
 * When it is off, each event costs one test of `reporting`. */
#ifndef CUSHIM_BACKEND_REPORT_H
#define CUSHIM_BACKEND_REPORT_H

#include <stdbool.h>
#include <stdint.h>

extern bool reporting;
void report_start(void);

#define IF_REPORTING(work) (__builtin_expect(reporting, 0) ? (void)(work) : (void)0)

/* These count for the open call. It counts as one call, and one wait, however many parts it has. */
__attribute__((cold)) void report_call(void);
__attribute__((cold)) void report_wait(void);
__attribute__((cold)) void report_transfer(bool from_host, bool to_host, int64_t bytes);

/* The program's own device memory. The second ignores any other. */
__attribute__((cold)) void report_allocation(const void *memory, int64_t bytes);
__attribute__((cold)) void report_free(const void *memory);

#endif
