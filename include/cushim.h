/* cushim: cuBLAS and cudart with checks and ordering. A name is NVIDIA's in snake case, with the
 * same argument order. This header needs no CUDA header. */
#ifndef CUSHIM_H
#define CUSHIM_H

#include <stdint.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> cushim_float_complex;
typedef std::complex<double> cushim_double_complex;
extern "C" {
#else
typedef float _Complex cushim_float_complex;
typedef double _Complex cushim_double_complex;
#endif

#define CUSHIM_API __attribute__((visibility("default")))

typedef enum cushim_status {
  CUSHIM_SUCCESS = 0,
  CUSHIM_INVALID_VALUE = 1,
  CUSHIM_INVALID_HANDLE = 2,
  CUSHIM_INVALID_STREAM = 3,
  CUSHIM_INVALID_EVENT = 4,
  CUSHIM_INVALID_DEVICE = 5,
  CUSHIM_OUT_OF_MEMORY = 6,
  CUSHIM_NOT_SUPPORTED = 7,
  CUSHIM_NOT_READY = 8,   /* a query's answer, not an error */
  CUSHIM_UNAVAILABLE = 9, /* no back end could start, or this is a forked child */
  CUSHIM_DEVICE_ERROR = 10
} cushim_status;

typedef struct CUstream_st *cushim_stream; /* the real cudaStream_t */
typedef struct cushim_handle_token *cushim_handle;
typedef struct cushim_event_token *cushim_event;

/* Every constant below has the value of its NVIDIA namesake. */
typedef enum cushim_operation {
  CUSHIM_OP_N = 0,
  CUSHIM_OP_T = 1,
  CUSHIM_OP_C = 2
} cushim_operation;

typedef enum cushim_pointer_mode {
  CUSHIM_POINTER_MODE_HOST = 0,
  CUSHIM_POINTER_MODE_DEVICE = 1
} cushim_pointer_mode;

typedef enum cushim_memcpy_kind {
  CUSHIM_MEMCPY_HOST_TO_HOST = 0,
  CUSHIM_MEMCPY_HOST_TO_DEVICE = 1,
  CUSHIM_MEMCPY_DEVICE_TO_HOST = 2,
  CUSHIM_MEMCPY_DEVICE_TO_DEVICE = 3,
  CUSHIM_MEMCPY_DEFAULT = 4
} cushim_memcpy_kind;

enum { CUSHIM_STREAM_DEFAULT = 0, CUSHIM_STREAM_NON_BLOCKING = 1 };
enum { CUSHIM_EVENT_DEFAULT = 0, CUSHIM_EVENT_BLOCKING_SYNC = 1, CUSHIM_EVENT_DISABLE_TIMING = 2 };

#define CUSHIM_STREAM_LEGACY ((cushim_stream)0x1)
#define CUSHIM_STREAM_PER_THREAD ((cushim_stream)0x2)

/* ---- Errors ---- */

/* The line of this thread's latest error, or "". */
CUSHIM_API const char *cushim_last_error(void);

/* Sends error lines to `printer` and not to stderr. NULL restores stderr. */
typedef void (*cushim_error_printer)(const char *line, void *user_data);
CUSHIM_API cushim_status cushim_set_error_printer(cushim_error_printer printer, void *user_data);

/* ---- Devices ---- */

/* "cuda", "cpu" or "cpu-unified"; "none" if no back end could start. */
CUSHIM_API const char *cushim_backend_name(void);
CUSHIM_API cushim_status cushim_get_device_count(int *count);
CUSHIM_API cushim_status cushim_get_device(int *device);
CUSHIM_API cushim_status cushim_set_device(int device);
CUSHIM_API cushim_status cushim_device_synchronize(void);

/* ---- Handles ---- */

CUSHIM_API cushim_status cushim_create(cushim_handle *handle);
CUSHIM_API cushim_status cushim_destroy(cushim_handle handle);
/* This thread's own handle for the current device. It needs no cushim_destroy. */
CUSHIM_API cushim_status cushim_thread_handle(cushim_handle *handle);
CUSHIM_API cushim_status cushim_set_stream(cushim_handle handle, cushim_stream stream);
CUSHIM_API cushim_status cushim_get_stream(cushim_handle handle, cushim_stream *stream);
/* The mode decides only for scalars in pinned or managed memory. */
CUSHIM_API cushim_status cushim_set_pointer_mode(cushim_handle handle, cushim_pointer_mode mode);
CUSHIM_API cushim_status cushim_get_pointer_mode(cushim_handle handle, cushim_pointer_mode *mode);

/* ---- Streams and events ---- */

CUSHIM_API cushim_status cushim_stream_create(cushim_stream *stream);
CUSHIM_API cushim_status cushim_stream_create_with_flags(cushim_stream *stream, unsigned flags);
CUSHIM_API cushim_status cushim_stream_destroy(cushim_stream stream);
CUSHIM_API cushim_status cushim_stream_synchronize(cushim_stream stream);
CUSHIM_API cushim_status cushim_stream_query(cushim_stream stream);
CUSHIM_API cushim_status cushim_stream_wait_event(cushim_stream stream, cushim_event event,
                                                  unsigned flags);

CUSHIM_API cushim_status cushim_event_create(cushim_event *event);
CUSHIM_API cushim_status cushim_event_create_with_flags(cushim_event *event, unsigned flags);
CUSHIM_API cushim_status cushim_event_destroy(cushim_event event);
CUSHIM_API cushim_status cushim_event_record(cushim_event event, cushim_stream stream);
CUSHIM_API cushim_status cushim_event_synchronize(cushim_event event);
CUSHIM_API cushim_status cushim_event_query(cushim_event event);
CUSHIM_API cushim_status cushim_event_elapsed_time(float *milliseconds, cushim_event start,
                                                   cushim_event end);

/* ---- Memory ---- */

CUSHIM_API cushim_status cushim_malloc(void **pointer, int64_t bytes);
CUSHIM_API cushim_status cushim_free(void *pointer);
CUSHIM_API cushim_status cushim_malloc_host(void **pointer, int64_t bytes);
CUSHIM_API cushim_status cushim_free_host(void *pointer);
CUSHIM_API cushim_status cushim_mem_get_info(int64_t *free_bytes, int64_t *total_bytes);

/* ---- Transfers. Each is done with ordinary host memory when it returns. ---- */

CUSHIM_API cushim_status cushim_memcpy(void *dst, const void *src, int64_t bytes,
                                       cushim_memcpy_kind kind);
CUSHIM_API cushim_status cushim_memcpy_async(void *dst, const void *src, int64_t bytes,
                                             cushim_memcpy_kind kind, cushim_stream stream);

CUSHIM_API cushim_status cushim_set_vector(int64_t n, int64_t elem_size, const void *x,
                                           int64_t incx, void *y, int64_t incy);
CUSHIM_API cushim_status cushim_get_vector(int64_t n, int64_t elem_size, const void *x,
                                           int64_t incx, void *y, int64_t incy);
CUSHIM_API cushim_status cushim_set_matrix(int64_t rows, int64_t cols, int64_t elem_size,
                                           const void *a, int64_t lda, void *b, int64_t ldb);
CUSHIM_API cushim_status cushim_get_matrix(int64_t rows, int64_t cols, int64_t elem_size,
                                           const void *a, int64_t lda, void *b, int64_t ldb);
CUSHIM_API cushim_status cushim_set_vector_async(int64_t n, int64_t elem_size, const void *x,
                                                 int64_t incx, void *y, int64_t incy,
                                                 cushim_stream stream);
CUSHIM_API cushim_status cushim_get_vector_async(int64_t n, int64_t elem_size, const void *x,
                                                 int64_t incx, void *y, int64_t incy,
                                                 cushim_stream stream);
CUSHIM_API cushim_status cushim_set_matrix_async(int64_t rows, int64_t cols, int64_t elem_size,
                                                 const void *a, int64_t lda, void *b, int64_t ldb,
                                                 cushim_stream stream);
CUSHIM_API cushim_status cushim_get_matrix_async(int64_t rows, int64_t cols, int64_t elem_size,
                                                 const void *a, int64_t lda, void *b, int64_t ldb,
                                                 cushim_stream stream);

/* ---- BLAS ---- */

#include "cushim_blas.h"

#ifdef __cplusplus
}
#endif

#endif
