/* The checks of every transfer, for all front ends. A NULL stream means the form without Async. */
#ifndef CUSHIM_TRANSFER_TRANSFER_H
#define CUSHIM_TRANSFER_TRANSFER_H

#include "base/array.h"

#include <cushim.h>

/* Each opens a call under `name`, unless a front end has, and reports its failure. */
CUSHIM_API cushim_status cushim_core_transfer_vector(const char *name, cushim_memcpy_kind kind,
                                                     int64_t n, int64_t elem_size, array x,
                                                     int64_t incx, array y, int64_t incy,
                                                     const cushim_stream *stream);
CUSHIM_API cushim_status cushim_core_transfer_matrix(const char *name, cushim_memcpy_kind kind,
                                                     int64_t rows, int64_t cols, int64_t elem_size,
                                                     array a, int64_t lda, array b, int64_t ldb,
                                                     const cushim_stream *stream);
CUSHIM_API cushim_status cushim_core_transfer_run(const char *name, array dst, array src,
                                                  int64_t count, int64_t elem_size,
                                                  cushim_memcpy_kind kind,
                                                  const cushim_stream *stream);
CUSHIM_API cushim_status cushim_core_transfer_2d(const char *name, array dst, int64_t dpitch,
                                                 array src, int64_t spitch, int64_t width,
                                                 int64_t height, int64_t elem_size,
                                                 cushim_memcpy_kind kind,
                                                 const cushim_stream *stream);
/* All of `src`, which has a size. It runs on `stream`, but is done with any host memory when it
 * returns. As in Fortran's assignment, the two may overlap. */
CUSHIM_API cushim_status cushim_core_transfer_whole(array dst, array src, cushim_stream stream);

#endif
