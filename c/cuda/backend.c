/* The back end on cudart. */
#include "backend/backend.h"

#include "base/error.h"
#include "cuda/context.h"
#include "cuda/device.h"
#include "cuda/driver.h"
#include "cuda/formula/engine.h"
#include "cuda/graph.h"
#include "cuda/kernels/kernels.h"
#include "cuda/memory.h"
#include "cuda/status.h"
#include "cuda/vendor_handle.h"

static cushim_status start(int *devices) {
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  const cudaError_t error = cudaGetDeviceCount(devices);
  REQUIRE_OR(CUSHIM_UNAVAILABLE, driver_version > 0 && error != cudaErrorStubLibrary,
             "this machine has no CUDA driver");
  REQUIRE_OR(CUSHIM_UNAVAILABLE, error != cudaErrorNoDevice, "this machine shows no CUDA device");
  TRY_CUDA(error);
  return driver_load();
}

static cushim_status synchronize_device(void) { return cuda_status(cudaDeviceSynchronize()); }

static cushim_status create_stream(unsigned flags, int priority, cushim_stream *stream) {
  return cuda_status(cudaStreamCreateWithPriority(stream, flags, priority));
}

static cushim_status priority_range(int *least, int *greatest) {
  return cuda_status(cudaDeviceGetStreamPriorityRange(least, greatest));
}

static cushim_status destroy_stream(cushim_stream stream) {
  return cuda_status(cudaStreamDestroy(stream));
}

static cushim_status identify_stream(cushim_stream stream, uint64_t *identity) {
  unsigned long long id = 0;
  TRY_CUDA(driver.stream_identity(stream, &id));
  *identity = id + 1;
  return CUSHIM_SUCCESS;
}

static cushim_status describe_stream(cushim_stream stream, stream_traits *traits) {
  CUcontext home = NULL;
  TRY_CUDA(driver.stream_context(stream, &home));
  traits->native_context = cuda_context_of(home);
  REQUIRE_MEMORY(traits->native_context);
  TRY_CUDA(cudaStreamGetFlags(stream, &traits->flags));
  return cuda_status(cudaStreamGetPriority(stream, &traits->priority));
}

static cushim_status finish_stream(cushim_stream stream, bool wait) {
  return cuda_status(
      DESPITE_CAPTURE(wait ? cudaStreamSynchronize(stream) : cudaStreamQuery(stream)));
}

static cushim_status wait_for_event(cushim_stream stream, void *event) {
  return cuda_status(cudaStreamWaitEvent(stream, event, 0));
}

static cushim_status create_event(unsigned flags, void **event) {
  return cuda_status(cudaEventCreateWithFlags((cudaEvent_t *)event, flags));
}

static cushim_status destroy_event(void *event) { return cuda_status(cudaEventDestroy(event)); }

static cushim_status record_event(void *event, cushim_stream stream) {
  return cuda_status(cudaEventRecord(event, stream));
}

static cushim_status finish_event(void *event, bool wait) {
  return cuda_status(DESPITE_CAPTURE(wait ? cudaEventSynchronize(event) : cudaEventQuery(event)));
}

static cushim_status time_between(void *first, void *second, float *milliseconds) {
  return cuda_status(cudaEventElapsedTime(milliseconds, first, second));
}

static cushim_status copy(cushim_stream stream, void *to, const void *from, int64_t bytes) {
  return cuda_status(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

static cushim_status copy_rows(cushim_stream stream, void *to, int64_t to_pitch, const void *from,
                               int64_t from_pitch, int64_t width, int64_t rows) {
  return cuda_status(
      cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, cudaMemcpyDefault, stream));
}

static cushim_status fill(cushim_stream stream, void *to, int byte, int64_t bytes) {
  return cuda_status(cudaMemsetAsync(to, byte, bytes, stream));
}

/* The device's other users can address its memory at any time. */
static cushim_status set_external_access(void *base, bool begins) { return CUSHIM_SUCCESS; }

static cushim_status run_list(const blas_target *target, const command_list *list) {
  return list->has_plans ? interpret_plan_list(target, list) : cuda_run_list(target, list);
}

const backend_table cuda_backend = {
    .name = "cuda",
    .start = start,
    .current_context = cuda_current_context,
    .context_exists = cuda_context_exists,
    .switch_context = cuda_switch_context,
    .select_device = cuda_select_device,
    .describe_context = cuda_describe_context,
    .synchronize_device = synchronize_device,
    .reset_device = cuda_reset_device,
    .get_attribute = cuda_get_attribute,
    .can_access_peer = cuda_can_access_peer,
    .set_peer_access = cuda_set_peer_access,
    .describe_device = cuda_describe_device,
    .version_of = cuda_version_of,
    .foreign_error = cuda_foreign_error,
    .error_text = cuda_error_text,
    .allocate = cuda_allocate,
    .allocate_with_flags = cuda_allocate_with_flags,
    .pin = cuda_pin,
    .unpin = cuda_unpin,
    .device_address = cuda_device_address,
    .prefetch = cuda_prefetch,
    .advise = cuda_advise,
    .set_external_access = set_external_access,
    .release = cuda_release,
    .release_unused = cuda_release_unused,
    .allocate_temporary = cuda_allocate_temporary,
    .free_temporary = cuda_free_temporary,
    .capture_of = cuda_capture_of,
    .memory_info = cuda_memory_info,
    .locate = cuda_locate,
    .mapped_bytes = cuda_mapped_bytes,
    .reaches_peer = cuda_reaches_peer,
    .create_stream = create_stream,
    .priority_range = priority_range,
    .destroy_stream = destroy_stream,
    .identify_stream = identify_stream,
    .describe_stream = describe_stream,
    .finish_stream = finish_stream,
    .wait_for_event = wait_for_event,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record_event = record_event,
    .finish_event = finish_event,
    .time_between = time_between,
    .copy = copy,
    .copy_rows = copy_rows,
    .rearrange = cuda_rearrange,
    .store = cuda_store,
    .fill = fill,
    .graphs = &cuda_graphs,
    .create_vendor_handle = vendor_handle_create,
    .configure_vendor_handle = vendor_handle_configure,
    .export_vendor_handle = vendor_handle_export,
    .reset_vendor_handle = vendor_handle_reset,
    .rest_vendor_handle = vendor_handle_rest,
    .trim_vendor_handles = vendor_handle_trim,
    .longest_vector = INT64_MAX,
    .blas = &cuda_blas,
    .evaluate = command_evaluate,
    .dot_accumulate = cuda_dot_accumulate,
    .add_squares = cuda_add_squares,
    .run_formula = cuda_run_formula,
    .scatter = cuda_scatter,
    .gemm_abs2 = cuda_gemm_abs2,
    .has_kernels = true,
    .run_command = cuda_run_command,
    .run_list = run_list,
};
