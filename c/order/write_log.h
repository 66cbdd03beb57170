/* The latest writes of a thread that builds array formulas. A formula reads its arrays when it is
 * stored, so it must know that none has been written since it was built. */
#ifndef CUSHIM_ORDER_WRITE_LOG_H
#define CUSHIM_ORDER_WRITE_LOG_H

#include "order/tracker.h"

/* How many writes the thread has made. The first call starts its log. */
uint64_t write_log_count(void);
/* `count` may be TOUCHES_ANYTHING. */
void write_log_note(const memory_access *accesses, int count);
/* It is true too if there have been more writes than the log holds. */
bool write_log_may_meet(uint64_t since, const region *read);

#endif
