/* The calls that the sweep times. A shape is as in large_sample.h. */
#ifndef CUSHIM_BENCHMARKS_SHAPES_H
#define CUSHIM_BENCHMARKS_SHAPES_H

#include "large_sample.h"

/* `target` is a ratio to plain cuBLAS, or 0. */
typedef void visitor(const routine_entry *routine, const char *group, const char *shape,
                     double target);

/* Every routine, in shapes of each kind that it has. The seed decides their sizes. */
void each_drawn_shape(visitor *visit, uint64_t seed);
/* Fixed calls that are known to be slow in cuBLAS. */
void each_known_cliff(visitor *visit);
/* For each route, a call beyond the L2 cache and then one with ten times its work. */
void each_growing_pair(visitor *visit);

#endif
