/* What the .cu files give to the C side of the back end. */
#ifndef CUSHIM_CUDA_KERNELS_H
#define CUSHIM_CUDA_KERNELS_H

#include <cushim.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "core/layout.h"
#include "cuda_blas.h"

/* Whether the kernels, as built for the current device, can wait for a previous one themselves. */
cushim_status cuda_can_launch_early(bool *can);

cushim_status cuda_rearrange(cushim_stream stream, const layout *to, int64_t to_at,
                             const layout *from, int64_t from_at, int64_t bytes);
cushim_status cuda_store(cushim_stream stream, void *to, const void *from, int64_t bytes);

#ifdef __cplusplus
}
#endif

#endif
