/* The transfers of the cuBLAS modules. */
#include "common/codes.h"
#include "common/copy.h"
#include "front_end.h"

static void decode_arrays(decoded_ends *ends, descriptor from, descriptor to) {
  refuse_c_ptr(from);
  refuse_c_ptr(to);
  decode_ends(ends, described(from), described(to));
}

static int vector(const char *name, cushim_memcpy_kind kind, descriptor n, descriptor elem_size,
                  descriptor x, descriptor incx, descriptor y, descriptor incy,
                  const cushim_stream *stream) {
  decoded_ends both;
  cushim_core_open_call(name, FAILURE_RETURNS);
  decode_arrays(&both, x, y);
  return cublas_code(cushim_core_transfer_vector(
      name, kind, decode_integer("n", n), decode_integer("elemSize", elem_size), both.from,
      decode_integer("incx", incx), both.to, decode_integer("incy", incy), stream));
}

static int matrix(const char *name, cushim_memcpy_kind kind, descriptor rows, descriptor cols,
                  descriptor elem_size, descriptor a, descriptor lda, descriptor b, descriptor ldb,
                  const cushim_stream *stream) {
  decoded_ends both;
  cushim_core_open_call(name, FAILURE_RETURNS);
  decode_arrays(&both, a, b);
  return cublas_code(cushim_core_transfer_matrix(
      name, kind, decode_integer("rows", rows), decode_integer("cols", cols),
      decode_integer("elemSize", elem_size), both.from, decode_integer("lda", lda), both.to,
      decode_integer("ldb", ldb), stream));
}

CUSHIM_API int cushim_f_set_vector(descriptor n, descriptor elem_size, descriptor x,
                                   descriptor incx, descriptor y, descriptor incy) {
  return vector("cublasSetVector", CUSHIM_MEMCPY_HOST_TO_DEVICE, n, elem_size, x, incx, y, incy,
                NULL);
}

CUSHIM_API int cushim_f_set_matrix(descriptor rows, descriptor cols, descriptor elem_size,
                                   descriptor a, descriptor lda, descriptor b, descriptor ldb) {
  return matrix("cublasSetMatrix", CUSHIM_MEMCPY_HOST_TO_DEVICE, rows, cols, elem_size, a, lda, b,
                ldb, NULL);
}

CUSHIM_API int cushim_f_get_vector(descriptor n, descriptor elem_size, descriptor x,
                                   descriptor incx, descriptor y, descriptor incy) {
  return vector("cublasGetVector", CUSHIM_MEMCPY_DEVICE_TO_HOST, n, elem_size, x, incx, y, incy,
                NULL);
}

CUSHIM_API int cushim_f_get_matrix(descriptor rows, descriptor cols, descriptor elem_size,
                                   descriptor a, descriptor lda, descriptor b, descriptor ldb) {
  return matrix("cublasGetMatrix", CUSHIM_MEMCPY_DEVICE_TO_HOST, rows, cols, elem_size, a, lda, b,
                ldb, NULL);
}

CUSHIM_API int cushim_f_set_vector_async(descriptor n, descriptor elem_size, descriptor x,
                                         descriptor incx, descriptor y, descriptor incy,
                                         cushim_stream stream) {
  return vector("cublasSetVectorAsync", CUSHIM_MEMCPY_HOST_TO_DEVICE, n, elem_size, x, incx, y,
                incy, &stream);
}

CUSHIM_API int cushim_f_set_matrix_async(descriptor rows, descriptor cols, descriptor elem_size,
                                         descriptor a, descriptor lda, descriptor b, descriptor ldb,
                                         cushim_stream stream) {
  return matrix("cublasSetMatrixAsync", CUSHIM_MEMCPY_HOST_TO_DEVICE, rows, cols, elem_size, a, lda,
                b, ldb, &stream);
}

CUSHIM_API int cushim_f_get_vector_async(descriptor n, descriptor elem_size, descriptor x,
                                         descriptor incx, descriptor y, descriptor incy,
                                         cushim_stream stream) {
  return vector("cublasGetVectorAsync", CUSHIM_MEMCPY_DEVICE_TO_HOST, n, elem_size, x, incx, y,
                incy, &stream);
}

CUSHIM_API int cushim_f_get_matrix_async(descriptor rows, descriptor cols, descriptor elem_size,
                                         descriptor a, descriptor lda, descriptor b, descriptor ldb,
                                         cushim_stream stream) {
  return matrix("cublasGetMatrixAsync", CUSHIM_MEMCPY_DEVICE_TO_HOST, rows, cols, elem_size, a, lda,
                b, ldb, &stream);
}
