/* Which copies the driver can make in one call, as rows of one width, and when that is quick. */
#ifndef CUSHIM_CORE_COPY_ROWS_H
#define CUSHIM_CORE_COPY_ROWS_H

#include "core/backend.h"

/* About as many rows as take the time of a launch, in pinned and in ordinary memory. */
enum { FEW_PINNED_ROWS = 2048, FEW_ORDINARY_ROWS = 256 };

bool rows_fit_driver(const layout *to, const layout *from, int64_t bytes);
/* It takes the rows one at a time. Narrow ones crawl, unless they are too few to pay for a launch.
 */
bool rows_are_quick(const layout *to, const layout *from, int64_t bytes, int64_t few);
cushim_status copy_as_rows(cushim_stream stream, const layout *to, const layout *from,
                           int64_t bytes);

#endif
