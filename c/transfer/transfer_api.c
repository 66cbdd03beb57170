/* cudaMemcpy and its kin in the C API. cuBLAS's transfers are generated. */
#include "transfer/transfer.h"

#include <stddef.h>

cushim_status cushim_memcpy(void *dst, const void *src, int64_t bytes, cushim_memcpy_kind kind) {
  return cushim_core_transfer_run("cudaMemcpy", array_at(dst), array_at(src), bytes, 1, kind, NULL);
}

cushim_status cushim_memcpy_async(void *dst, const void *src, int64_t bytes,
                                  cushim_memcpy_kind kind, cushim_stream stream) {
  return cushim_core_transfer_run("cudaMemcpyAsync", array_at(dst), array_at(src), bytes, 1, kind,
                                  &stream);
}

cushim_status cushim_memcpy_2d(void *dst, int64_t dpitch, const void *src, int64_t spitch,
                               int64_t width, int64_t height, cushim_memcpy_kind kind) {
  return cushim_core_transfer_2d("cudaMemcpy2D", array_at(dst), dpitch, array_at(src), spitch,
                                 width, height, 1, kind, NULL);
}

cushim_status cushim_memcpy_2d_async(void *dst, int64_t dpitch, const void *src, int64_t spitch,
                                     int64_t width, int64_t height, cushim_memcpy_kind kind,
                                     cushim_stream stream) {
  return cushim_core_transfer_2d("cudaMemcpy2DAsync", array_at(dst), dpitch, array_at(src), spitch,
                                 width, height, 1, kind, &stream);
}
