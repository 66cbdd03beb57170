/* What a call asks of the device, whoever runs it. */
#ifndef CUSHIM_BENCHMARKS_WORK_H
#define CUSHIM_BENCHMARKS_WORK_H

#include "large_sample.h"

/* The bytes that a call must read and write, each once, and its real floating-point operations. */
double bytes_of(const large_sample *call);
double flops_of(const large_sample *call);
/* Whether its steps must follow one another: a solve with few right-hand sides for its order. */
bool is_sequential(const large_sample *call);

#endif
