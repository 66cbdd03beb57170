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
  CUSHIM_DEVICE_ERROR = 10,
  CUSHIM_INVALID_GRAPH = 11
} cushim_status;

typedef struct CUstream_st *cushim_stream; /* the real cudaStream_t */
typedef struct cushim_handle_token *cushim_handle;
typedef struct cushim_event_token *cushim_event;
typedef struct cushim_graph_token *cushim_graph;
typedef struct cushim_graph_exec_token *cushim_graph_exec;
struct cublasContext; /* what a cublasHandle_t points to */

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

/* One of the first five, to which the last two may be added. */
enum {
  CUSHIM_DEFAULT_MATH = 0,
  CUSHIM_TENSOR_OP_MATH = 1,
  CUSHIM_PEDANTIC_MATH = 2,
  CUSHIM_TF32_TENSOR_OP_MATH = 3,
  CUSHIM_FP32_EMULATED_BF16X9_MATH = 4,
  CUSHIM_FP64_EMULATED_FIXEDPOINT_MATH = 8,
  CUSHIM_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
};
enum { CUSHIM_ATOMICS_NOT_ALLOWED = 0, CUSHIM_ATOMICS_ALLOWED = 1 };

enum {
  CUSHIM_STREAM_CAPTURE_MODE_GLOBAL = 0,
  CUSHIM_STREAM_CAPTURE_MODE_THREAD_LOCAL = 1,
  CUSHIM_STREAM_CAPTURE_MODE_RELAXED = 2
};
enum {
  CUSHIM_STREAM_CAPTURE_STATUS_NONE = 0,
  CUSHIM_STREAM_CAPTURE_STATUS_ACTIVE = 1,
  CUSHIM_STREAM_CAPTURE_STATUS_INVALIDATED = 2
};

enum { CUSHIM_MEM_ATTACH_GLOBAL = 1, CUSHIM_MEM_ATTACH_HOST = 2 };
enum {
  CUSHIM_HOST_ALLOC_DEFAULT = 0,
  CUSHIM_HOST_ALLOC_PORTABLE = 1,
  CUSHIM_HOST_ALLOC_MAPPED = 2,
  CUSHIM_HOST_ALLOC_WRITE_COMBINED = 4
};
enum {
  CUSHIM_HOST_REGISTER_DEFAULT = 0,
  CUSHIM_HOST_REGISTER_PORTABLE = 1,
  CUSHIM_HOST_REGISTER_MAPPED = 2,
  CUSHIM_HOST_REGISTER_IO_MEMORY = 4,
  CUSHIM_HOST_REGISTER_READ_ONLY = 8
};

enum {
  CUSHIM_MEM_ADVISE_SET_READ_MOSTLY = 1,
  CUSHIM_MEM_ADVISE_UNSET_READ_MOSTLY = 2,
  CUSHIM_MEM_ADVISE_SET_PREFERRED_LOCATION = 3,
  CUSHIM_MEM_ADVISE_UNSET_PREFERRED_LOCATION = 4,
  CUSHIM_MEM_ADVISE_SET_ACCESSED_BY = 5,
  CUSHIM_MEM_ADVISE_UNSET_ACCESSED_BY = 6
};
enum { CUSHIM_CPU_DEVICE_ID = -1 };

enum {
  CUSHIM_DEV_ATTR_MAX_THREADS_PER_BLOCK = 1,
  CUSHIM_DEV_ATTR_MAX_BLOCK_DIM_X = 2,
  CUSHIM_DEV_ATTR_MAX_BLOCK_DIM_Y = 3,
  CUSHIM_DEV_ATTR_MAX_BLOCK_DIM_Z = 4,
  CUSHIM_DEV_ATTR_MAX_GRID_DIM_X = 5,
  CUSHIM_DEV_ATTR_MAX_GRID_DIM_Y = 6,
  CUSHIM_DEV_ATTR_MAX_GRID_DIM_Z = 7,
  CUSHIM_DEV_ATTR_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  CUSHIM_DEV_ATTR_TOTAL_CONSTANT_MEMORY = 9,
  CUSHIM_DEV_ATTR_WARP_SIZE = 10,
  CUSHIM_DEV_ATTR_MAX_PITCH = 11,
  CUSHIM_DEV_ATTR_MAX_REGISTERS_PER_BLOCK = 12,
  CUSHIM_DEV_ATTR_CLOCK_RATE = 13,
  CUSHIM_DEV_ATTR_TEXTURE_ALIGNMENT = 14,
  CUSHIM_DEV_ATTR_GPU_OVERLAP = 15,
  CUSHIM_DEV_ATTR_MULTI_PROCESSOR_COUNT = 16,
  CUSHIM_DEV_ATTR_KERNEL_EXEC_TIMEOUT = 17,
  CUSHIM_DEV_ATTR_INTEGRATED = 18,
  CUSHIM_DEV_ATTR_CAN_MAP_HOST_MEMORY = 19,
  CUSHIM_DEV_ATTR_COMPUTE_MODE = 20,
  CUSHIM_DEV_ATTR_CONCURRENT_KERNELS = 31,
  CUSHIM_DEV_ATTR_ECC_ENABLED = 32,
  CUSHIM_DEV_ATTR_PCI_BUS_ID = 33,
  CUSHIM_DEV_ATTR_PCI_DEVICE_ID = 34,
  CUSHIM_DEV_ATTR_MEMORY_CLOCK_RATE = 36,
  CUSHIM_DEV_ATTR_GLOBAL_MEMORY_BUS_WIDTH = 37,
  CUSHIM_DEV_ATTR_L2_CACHE_SIZE = 38,
  CUSHIM_DEV_ATTR_MAX_THREADS_PER_MULTI_PROCESSOR = 39,
  CUSHIM_DEV_ATTR_ASYNC_ENGINE_COUNT = 40,
  CUSHIM_DEV_ATTR_UNIFIED_ADDRESSING = 41,
  CUSHIM_DEV_ATTR_PCI_DOMAIN_ID = 50,
  CUSHIM_DEV_ATTR_COMPUTE_CAPABILITY_MAJOR = 75,
  CUSHIM_DEV_ATTR_COMPUTE_CAPABILITY_MINOR = 76,
  CUSHIM_DEV_ATTR_STREAM_PRIORITIES_SUPPORTED = 78,
  CUSHIM_DEV_ATTR_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81,
  CUSHIM_DEV_ATTR_MAX_REGISTERS_PER_MULTIPROCESSOR = 82,
  CUSHIM_DEV_ATTR_MANAGED_MEMORY = 83,
  CUSHIM_DEV_ATTR_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO = 87,
  CUSHIM_DEV_ATTR_PAGEABLE_MEMORY_ACCESS = 88,
  CUSHIM_DEV_ATTR_CONCURRENT_MANAGED_ACCESS = 89,
  CUSHIM_DEV_ATTR_COOPERATIVE_LAUNCH = 95,
  CUSHIM_DEV_ATTR_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
  CUSHIM_DEV_ATTR_MAX_BLOCKS_PER_MULTIPROCESSOR = 106,
  CUSHIM_DEV_ATTR_MEMORY_POOLS_SUPPORTED = 115
};

enum { CUSHIM_STREAM_DEFAULT = 0, CUSHIM_STREAM_NON_BLOCKING = 1 };
enum { CUSHIM_EVENT_DEFAULT = 0, CUSHIM_EVENT_BLOCKING_SYNC = 1, CUSHIM_EVENT_DISABLE_TIMING = 2 };

#define CUSHIM_STREAM_LEGACY ((cushim_stream)0x1)
#define CUSHIM_STREAM_PER_THREAD ((cushim_stream)0x2)

/* ---- Errors ---- */

/* The line of this thread's latest error, or "". */
CUSHIM_API const char *cushim_last_error(void);

/* The status of this thread's latest failed runtime call, or else CUSHIM_DEVICE_ERROR if CUDA holds
 * an error of other code. The first also forgets it. */
CUSHIM_API cushim_status cushim_get_last_error(void);
CUSHIM_API cushim_status cushim_peek_at_last_error(void);

CUSHIM_API const char *cushim_get_status_name(cushim_status status);
CUSHIM_API const char *cushim_get_status_string(cushim_status status);

/* Sends error lines to `printer` and not to stderr. NULL restores stderr. */
typedef void (*cushim_error_printer)(const char *line, void *user_data);
CUSHIM_API cushim_status cushim_set_error_printer(cushim_error_printer printer, void *user_data);

/* ---- Devices ---- */

/* "cuda", "cpu" or "cpu-unified"; "none" if no back end could start. */
CUSHIM_API const char *cushim_backend_name(void);
/* Why that one was chosen, or why none could start. */
CUSHIM_API const char *cushim_backend_reason(void);
/* Such as "0.2.0". */
CUSHIM_API const char *cushim_version(void);

/* Sets the device for an MPI rank: its place among the ranks of its node, modulo the devices that
 * it sees. Without a launcher that place is 0. Threads that have not chosen a device follow. */
#define CUSHIM_RANK_FROM_LAUNCHER (-1)
CUSHIM_API cushim_status cushim_select_device(int local_rank);

CUSHIM_API cushim_status cushim_get_device_count(int *count);
CUSHIM_API cushim_status cushim_get_device(int *device);
CUSHIM_API cushim_status cushim_set_device(int device);
CUSHIM_API cushim_status cushim_device_synchronize(void);
/* The old name of cushim_device_synchronize. */
CUSHIM_API cushim_status cushim_thread_synchronize(void);
/* Waits for the current device, and destroys its memory, streams, events, handles and graphs. No
 * other thread may be using the device. The next call that needs the device starts it again. */
CUSHIM_API cushim_status cushim_device_reset(void);

CUSHIM_API cushim_status cushim_device_can_access_peer(int *can_access, int device,
                                                       int peer_device);
/* Lets calls that run on the current device take operands from `peer_device`. `flags` is 0. */
CUSHIM_API cushim_status cushim_device_enable_peer_access(int peer_device, unsigned flags);
CUSHIM_API cushim_status cushim_device_disable_peer_access(int peer_device);

/* cushim's own struct, the same for every CUDA version. What a back end lacks is 0. */
typedef struct cushim_device_prop {
  char name[256];
  int64_t total_global_mem, total_const_mem, shared_mem_per_block, shared_mem_per_multiprocessor;
  int major, minor, multi_processor_count, warp_size, regs_per_block;
  int max_threads_per_block, max_threads_per_multi_processor, max_threads_dim[3], max_grid_size[3];
  int clock_rate, memory_clock_rate; /* in kHz */
  int memory_bus_width, l2_cache_size, async_engine_count, concurrent_kernels, ecc_enabled;
  int integrated, can_map_host_memory, unified_addressing, managed_memory;
  int concurrent_managed_access, pageable_memory_access, compute_mode;
  int pci_domain_id, pci_bus_id, pci_device_id;
  int64_t mem_pitch, texture_alignment;
  int cooperative_launch, single_to_double_precision_perf_ratio, device_overlap;
  int kernel_exec_timeout_enabled, max_texture_1d, max_texture_2d[2], max_texture_3d[3];
} cushim_device_prop;

CUSHIM_API cushim_status cushim_get_device_properties(cushim_device_prop *prop, int device);
/* `attribute` is a CUSHIM_DEV_ATTR constant. What a back end lacks is 0. */
CUSHIM_API cushim_status cushim_device_get_attribute(int *value, int attribute, int device);
/* Versions are 0 on the CPU back end. */
CUSHIM_API cushim_status cushim_driver_get_version(int *version);
CUSHIM_API cushim_status cushim_runtime_get_version(int *version);

/* ---- Handles ---- */

CUSHIM_API cushim_status cushim_create(cushim_handle *handle);
CUSHIM_API cushim_status cushim_destroy(cushim_handle handle);
/* This thread's own handle for the current device. It needs no cushim_destroy. */
CUSHIM_API cushim_status cushim_thread_handle(cushim_handle *handle);
CUSHIM_API cushim_status cushim_set_stream(cushim_handle handle, cushim_stream stream);
CUSHIM_API cushim_status cushim_get_stream(cushim_handle handle, cushim_stream *stream);
/* cudaforSetDefaultStream and cudaforGetDefaultStream: the stream of this thread's own handle. */
CUSHIM_API cushim_status cushim_set_default_stream(cushim_stream stream);
CUSHIM_API cushim_status cushim_get_default_stream(cushim_stream *stream);
/* The mode decides only for scalars in pinned or managed memory. */
CUSHIM_API cushim_status cushim_set_pointer_mode(cushim_handle handle, cushim_pointer_mode mode);
CUSHIM_API cushim_status cushim_get_pointer_mode(cushim_handle handle, cushim_pointer_mode *mode);
CUSHIM_API cushim_status cushim_set_math_mode(cushim_handle handle, int mode);
CUSHIM_API cushim_status cushim_get_math_mode(cushim_handle handle, int *mode);
CUSHIM_API cushim_status cushim_set_atomics_mode(cushim_handle handle, int mode);
CUSHIM_API cushim_status cushim_get_atomics_mode(cushim_handle handle, int *mode);
/* For calls on the handle's present stream. cushim_set_stream drops it. */
CUSHIM_API cushim_status cushim_set_workspace(cushim_handle handle, void *workspace, int64_t bytes);
CUSHIM_API cushim_status cushim_get_version(cushim_handle handle, int *version);
/* Lends the cublasHandle_t until cushim_destroy. It follows the stream and the pointer mode. */
CUSHIM_API cushim_status cushim_native_handle(cushim_handle handle, struct cublasContext **native);

/* ---- Streams and events ---- */

CUSHIM_API cushim_status cushim_stream_create(cushim_stream *stream);
CUSHIM_API cushim_status cushim_stream_create_with_flags(cushim_stream *stream, unsigned flags);
CUSHIM_API cushim_status cushim_stream_create_with_priority(cushim_stream *stream, unsigned flags,
                                                            int priority);
CUSHIM_API cushim_status cushim_device_get_stream_priority_range(int *least, int *greatest);
CUSHIM_API cushim_status cushim_stream_get_flags(cushim_stream stream, unsigned *flags);
CUSHIM_API cushim_status cushim_stream_get_priority(cushim_stream stream, int *priority);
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

/* ---- Graphs ---- */

CUSHIM_API cushim_status cushim_stream_begin_capture(cushim_stream stream, int mode);
CUSHIM_API cushim_status cushim_stream_end_capture(cushim_stream stream, cushim_graph *graph);
CUSHIM_API cushim_status cushim_stream_is_capturing(cushim_stream stream, int *capture_status);
CUSHIM_API cushim_status cushim_graph_instantiate(cushim_graph_exec *exec, cushim_graph graph,
                                                  uint64_t flags);
/* The graph follows all earlier calls and precedes all later ones, on every stream. It is refused
 * if memory that its calls use has been freed through cushim. */
CUSHIM_API cushim_status cushim_graph_launch(cushim_graph_exec exec, cushim_stream stream);
CUSHIM_API cushim_status cushim_graph_destroy(cushim_graph graph);
CUSHIM_API cushim_status cushim_graph_exec_destroy(cushim_graph_exec exec);

/* ---- Memory ---- */

CUSHIM_API cushim_status cushim_malloc(void **pointer, int64_t bytes);
CUSHIM_API cushim_status cushim_free(void *pointer);
CUSHIM_API cushim_status cushim_malloc_host(void **pointer, int64_t bytes);
CUSHIM_API cushim_status cushim_free_host(void *pointer);
CUSHIM_API cushim_status cushim_malloc_managed(void **pointer, int64_t bytes, unsigned flags);
CUSHIM_API cushim_status cushim_host_alloc(void **pointer, int64_t bytes, unsigned flags);
CUSHIM_API cushim_status cushim_host_register(void *pointer, int64_t bytes, unsigned flags);
CUSHIM_API cushim_status cushim_host_unregister(void *pointer);
CUSHIM_API cushim_status cushim_mem_get_info(int64_t *free_bytes, int64_t *total_bytes);
/* The address through which kernels reach pinned memory. `flags` is 0. */
CUSHIM_API cushim_status cushim_host_get_device_pointer(void **device_pointer, void *host_pointer,
                                                        unsigned flags);

/* Device memory from cushim's pool, for the work that `stream` runs between the two calls. */
CUSHIM_API cushim_status cushim_malloc_async(void **pointer, int64_t bytes, cushim_stream stream);
CUSHIM_API cushim_status cushim_free_async(void *pointer, cushim_stream stream);

/* Hints about managed memory, with CUDA 12's arguments. `device` may be CUSHIM_CPU_DEVICE_ID. */
CUSHIM_API cushim_status cushim_mem_prefetch_async(const void *pointer, int64_t bytes, int device,
                                                   cushim_stream stream);
CUSHIM_API cushim_status cushim_mem_advise(const void *pointer, int64_t bytes, int advice,
                                           int device);

CUSHIM_API cushim_status cushim_memset(void *pointer, int value, int64_t bytes);
CUSHIM_API cushim_status cushim_memset_async(void *pointer, int value, int64_t bytes,
                                             cushim_stream stream);

/* Work that other code queues on `stream` between these two is ordered as one cushim call that
 * reads and writes the bytes. On the CPU back end the host may touch them in between. */
CUSHIM_API cushim_status cushim_acquire(const void *x, int64_t bytes, cushim_stream stream);
CUSHIM_API cushim_status cushim_release(const void *x, int64_t bytes, cushim_stream stream);

/* ---- Transfers. Each is done with ordinary host memory when it returns. ---- */

CUSHIM_API cushim_status cushim_memcpy(void *dst, const void *src, int64_t bytes,
                                       cushim_memcpy_kind kind);
CUSHIM_API cushim_status cushim_memcpy_async(void *dst, const void *src, int64_t bytes,
                                             cushim_memcpy_kind kind, cushim_stream stream);
CUSHIM_API cushim_status cushim_memcpy_2d(void *dst, int64_t dpitch, const void *src,
                                          int64_t spitch, int64_t width, int64_t height,
                                          cushim_memcpy_kind kind);
CUSHIM_API cushim_status cushim_memcpy_2d_async(void *dst, int64_t dpitch, const void *src,
                                                int64_t spitch, int64_t width, int64_t height,
                                                cushim_memcpy_kind kind, cushim_stream stream);
CUSHIM_API cushim_status cushim_memcpy_peer(void *dst, int dst_device, const void *src,
                                            int src_device, int64_t bytes);
CUSHIM_API cushim_status cushim_memcpy_peer_async(void *dst, int dst_device, const void *src,
                                                  int src_device, int64_t bytes,
                                                  cushim_stream stream);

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

#include "cushim_extras.h"

#include "cushim_formulas.h"

#ifdef __cplusplus
}
#endif

#endif
