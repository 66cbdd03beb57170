/* What a back end provides. It receives only checked arguments, in a context that is current. */
#ifndef CUSHIM_BACKEND_BACKEND_H
#define CUSHIM_BACKEND_BACKEND_H

#include "backend/command.h"
#include "backend/formula_plan.h"
#include "backend/fused.h"
#include "blas_families.h"

typedef enum memory_kind {
  MEMORY_PAGEABLE,
  MEMORY_PINNED,
  MEMORY_MANAGED,
  MEMORY_DEVICE,
  MEMORY_NONE /* freed, or never allocated */
} memory_kind;

/* Where an address lies. Pageable memory has no known allocation. */
typedef struct pointer_info {
  memory_kind kind;
  int device;
  char *base;
  int64_t bytes;
  bool may_have_holes; /* as a reserved range has, where nothing is mapped */
} pointer_info;

typedef struct stream_traits {
  void *native_context;
  unsigned flags;
  int priority;
} stream_traits;

/* For select_device: the one that CUDA takes for a thread that has not chosen. */
enum { IMPLICIT_DEVICE = -1 };

typedef enum component { COMPONENT_DRIVER, COMPONENT_RUNTIME, COMPONENT_BLAS } component;

/* What the program has set on a handle, beyond its stream and pointer mode. Zeroed, the defaults.
 */
typedef struct vendor_settings {
  int math_mode, atomics_mode;
  bool has_workspace;
  void *workspace;
  int64_t workspace_bytes;
  uint64_t workspace_stream; /* the identity of the one stream that may use it */
} vendor_settings;

typedef struct graph_table {
  cushim_status (*begin_capture)(cushim_stream stream, int mode);
  cushim_status (*end_capture)(cushim_stream stream, void **graph);
  cushim_status (*capture_status)(cushim_stream stream, int *status);
  /* Whether a blocking stream of the current context is being captured. */
  bool (*legacy_stream_is_barred)(void);
  /* Has `notify` called, on any thread, once the graph that the stream is capturing and all its
   * instances are gone and have finished. After a failure it is called too. */
  cushim_status (*watch_graph)(cushim_stream stream, void (*notify)(void *), void *data);
  /* Among the allocations that the stream's capture has made and not freed, or MEMORY_NONE. */
  pointer_info (*locate_captured)(cushim_stream stream, const void *address);
  cushim_status (*instantiate)(void *graph, uint64_t flags, void **exec);
  cushim_status (*launch)(void *exec, cushim_stream stream);
  cushim_status (*destroy_graph)(void *graph);
  cushim_status (*destroy_exec)(void *exec);
} graph_table;

typedef struct backend_table {
  const char *name;
  /* Fails with CUSHIM_UNAVAILABLE if the machine has no such device. */
  cushim_status (*start)(int *devices);

  /* NULL before the thread has one. A new context never has the value of an earlier one. */
  void *(*current_context)(void);
  /* False once other code has destroyed it, or has reset its device. */
  bool (*context_exists)(void *native);
  void (*switch_context)(void *native);
  cushim_status (*select_device)(int device);
  cushim_status (*describe_context)(context *current);
  cushim_status (*synchronize_device)(void);
  /* Ends the current context, which is idle. The thread then has none. */
  cushim_status (*reset_device)(const context *current);
  cushim_status (*get_attribute)(int *value, int attribute, int device);
  cushim_status (*can_access_peer)(int *can_access, int device, int peer);
  /* Sets the current context's access to the peer, and says whether that was a change. */
  cushim_status (*set_peer_access)(int peer, bool enabled, bool *changed);
  cushim_status (*describe_device)(int device, cushim_device_prop *zeroed);
  cushim_status (*version_of)(component part, int *version);
  /* The cudaError_t that other code on this thread has left, or 0. */
  int (*foreign_error)(bool forget);
  const char *(*error_text)(int code, bool as_name); /* NULL if it has none */

  cushim_status (*allocate)(memory_kind kind, int64_t bytes, void **pointer);
  cushim_status (*allocate_with_flags)(memory_kind kind, int64_t bytes, unsigned flags,
                                       void **pointer);
  cushim_status (*release)(memory_kind kind, void *pointer);
  /* Frees device memory that no work uses, without waiting for other work as `release` does. */
  cushim_status (*release_unused)(const context *current, void *pointer);
  cushim_status (*pin)(void *start, int64_t bytes, unsigned flags);
  cushim_status (*unpin)(void *start);
  cushim_status (*device_address)(void *pinned, void **address);
  /* These two take managed memory, and a device that may be CUSHIM_CPU_DEVICE_ID. */
  cushim_status (*prefetch)(cushim_stream stream, const void *start, int64_t bytes, int device);
  cushim_status (*advise)(const void *start, int64_t bytes, int advice, int device);
  /* Begins or ends other code's use of a device allocation. Such uses may nest. */
  cushim_status (*set_external_access)(void *base, bool begins);
  /* Device memory that is taken and given back in stream order, between order_begin and order_end.
   * Under capture it is the graph's. */
  cushim_status (*allocate_temporary)(const blas_target *target, int64_t bytes, void **pointer);
  cushim_status (*free_temporary)(cushim_stream stream, void *pointer);
  cushim_status (*memory_info)(int64_t *free_bytes, int64_t *total_bytes);
  pointer_info (*locate)(const void *address);
  /* The bytes from the address to the end of its mapping, or 0. Only where there may be holes. */
  int64_t (*mapped_bytes)(const void *address);
  /* Whether the current context can address this memory of another device. */
  bool (*reaches_peer)(const void *address);

  cushim_status (*create_stream)(unsigned flags, int priority, cushim_stream *stream);
  cushim_status (*priority_range)(int *least, int *greatest);
  cushim_status (*destroy_stream)(cushim_stream stream);
  /* Never 0, and different for a new stream at an old address. Neither this nor the next is legal
   * while the stream is being captured. */
  cushim_status (*identify_stream)(cushim_stream stream, uint64_t *identity);
  cushim_status (*describe_stream)(cushim_stream stream, stream_traits *traits);
  cushim_status (*finish_stream)(cushim_stream stream, bool wait);      /* or CUSHIM_NOT_READY */
  cushim_status (*capture_of)(cushim_stream stream, uint64_t *capture); /* 0 if not capturing */
  cushim_status (*wait_for_event)(cushim_stream stream, void *event);

  cushim_status (*create_event)(unsigned flags, void **event);
  cushim_status (*destroy_event)(void *event);
  cushim_status (*record_event)(void *event, cushim_stream stream);
  cushim_status (*finish_event)(void *event, bool wait); /* or CUSHIM_NOT_READY */
  cushim_status (*time_between)(void *start, void *end, float *milliseconds);

  /* Copies take any kind of memory, but `rearrange` only what the device can address. */
  cushim_status (*copy)(cushim_stream stream, void *to, const void *from, int64_t bytes);
  cushim_status (*copy_rows)(cushim_stream stream, void *to, int64_t to_pitch, const void *from,
                             int64_t from_pitch, int64_t width, int64_t rows);
  cushim_status (*rearrange)(cushim_stream stream, const layout *to, int64_t to_at,
                             const layout *from, int64_t from_at, int64_t bytes);
  /* A small upload that carries its bytes in the launch, so that a graph can capture it. */
  cushim_status (*store)(cushim_stream stream, void *to, const void *from, int64_t bytes);
  cushim_status (*fill)(cushim_stream stream, void *to, int byte, int64_t bytes);

  const graph_table *graphs; /* NULL if it has none */

  /* A vendor handle holds the BLAS library's own handle, from the first call that needs one. */
  cushim_status (*create_vendor_handle)(void **vendor_handle);
  cushim_status (*configure_vendor_handle)(void *vendor_handle, const vendor_settings *settings);
  /* Gives the library's handle the target's stream and pointer mode, to keep between calls. */
  cushim_status (*export_vendor_handle)(const blas_target *target, struct cublasContext **native);
  /* These two call no library, so a thread that is ending may. The second offers the library's
   * handle to other vendor handles, until this one is used again. */
  void (*reset_vendor_handle)(void *vendor_handle);
  void (*rest_vendor_handle)(void *vendor_handle);
  /* Frees the current context's idle handles beyond `kept`, and says whether there were any. That
   * waits for the device and spoils its captures. */
  bool (*trim_vendor_handles)(int kept);
  int64_t longest_vector; /* the largest index that BLAS can hold */
  const blas_table *blas;

  /* Runs the target's program, and delivers its value as the target's result. */
  cushim_status (*evaluate)(const blas_target *target);
  cushim_status (*dot_accumulate)(const blas_target *target, const dot_accumulate_args *args);
  cushim_status (*add_squares)(const blas_target *target, const add_squares_args *args);
  cushim_status (*run_formula)(const blas_target *target, const formula_plan *plan);
  cushim_status (*scatter)(const blas_target *target, const scatter_args *args);

  bool has_kernels; /* without them, the rest are NULL */
  /* This declines if gemm is quicker. */
  cushim_status (*gemm_abs2)(const blas_target *target, const gemm_abs2_args *args, bool *fused);
  cushim_status (*run_command)(const blas_target *target, const command *job);
  cushim_status (*run_list)(const blas_target *target, const command_list *list);
} backend_table;

#endif
