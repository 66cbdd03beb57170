/* The back end on cudart. */
#include "core/backend.h"

#include "core/error.h"
#include "cuda/driver.h"
#include "cuda/engine.h"
#include "cuda/kernels.h"
#include "cuda/status.h"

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

static void *current_context(void) {
  CUcontext current = NULL;
  driver.get_context(&current);
  return current;
}

static void switch_context(void *native) { driver.set_context(native); }
static cushim_status select_device(int device) { return cuda_status(cudaSetDevice(device)); }
static cushim_status synchronize_device(void) { return cuda_status(cudaDeviceSynchronize()); }

static cushim_status describe_context(context *current) {
  int pageable = 0;
  TRY_CUDA(cudaGetDevice(&current->device));
  TRY_CUDA(cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, current->device));
  current->addresses_ordinary_memory = pageable;
  TRY(cuda_can_launch_early(&current->launches_early));
  return cuda_status(cudaDeviceGetAttribute(&current->multiprocessors,
                                            cudaDevAttrMultiProcessorCount, current->device));
}

static cushim_status allocate(memory_kind kind, int64_t bytes, void **pointer) {
  const cudaError_t error =
      kind == MEMORY_PINNED
          ? cudaHostAlloc(pointer, bytes, cudaHostAllocPortable | cudaHostAllocMapped)
          : cudaMalloc(pointer, bytes);
  return cuda_status(error);
}

static cushim_status borrow(cushim_stream stream, int64_t bytes, void **pointer) {
  return cuda_status(cudaMallocAsync(pointer, bytes, stream));
}

static cushim_status give_back(cushim_stream stream, void *pointer) {
  return cuda_status(cudaFreeAsync(pointer, stream));
}

static cushim_status memory_info(int64_t *free_bytes, int64_t *total_bytes) {
  size_t available = 0, total = 0;
  TRY_CUDA(cudaMemGetInfo(&available, &total));
  *free_bytes = (int64_t)available;
  *total_bytes = (int64_t)total;
  return CUSHIM_SUCCESS;
}

static cushim_status release(memory_kind kind, void *pointer) {
  return cuda_status(kind == MEMORY_PINNED ? cudaFreeHost(pointer) : cudaFree(pointer));
}

/* Asked on every call: other code can allocate and free at any time. */
static place locate(const void *address) {
  static CUpointer_attribute asked[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
      CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  unsigned type = 0, managed = 0;
  place found = {MEMORY_ORDINARY, 0, NULL, 0};
  void *answers[] = {&type, &managed, &found.device, &found.base, &found.bytes};
  driver.pointer_attributes(sizeof asked / sizeof *asked, asked, answers, (CUdeviceptr)address);
  if (type == 0) return (place){MEMORY_ORDINARY, 0, NULL, 0};
  found.kind = managed                      ? MEMORY_MANAGED
               : type == CU_MEMORYTYPE_HOST ? MEMORY_PINNED
                                            : MEMORY_DEVICE;
  return found;
}

static bool reaches_peer(const void *address) {
  CUdeviceptr mapped = 0;
  return driver.pointer_attribute(&mapped, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                  (CUdeviceptr)address) == CUDA_SUCCESS;
}

static cushim_status create_stream(unsigned flags, int priority, cushim_stream *stream) {
  return cuda_status(cudaStreamCreateWithPriority(stream, flags, priority));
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
  traits->native_context = home;
  TRY_CUDA(cudaStreamGetFlags(stream, &traits->flags));
  return cuda_status(cudaStreamGetPriority(stream, &traits->priority));
}

static cushim_status finish_stream(cushim_stream stream, bool wait) {
  return cuda_status(wait ? cudaStreamSynchronize(stream) : cudaStreamQuery(stream));
}

static cushim_status capture_of(cushim_stream stream, uint64_t *capture) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  cuuint64_t id = 0;
  if (stream) TRY_CUDA(driver.capture_info(stream, &status, &id, NULL, NULL, NULL));
  *capture = status == CU_STREAM_CAPTURE_STATUS_NONE ? 0 : id + 1;
  return CUSHIM_SUCCESS;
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
  return cuda_status(wait ? cudaEventSynchronize(event) : cudaEventQuery(event));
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

const backend_table cuda_backend = {
    .name = "cuda",
    .start = start,
    .current_context = current_context,
    .switch_context = switch_context,
    .select_device = select_device,
    .describe_context = describe_context,
    .synchronize_device = synchronize_device,
    .allocate = allocate,
    .release = release,
    .borrow = borrow,
    .give_back = give_back,
    .capture_of = capture_of,
    .memory_info = memory_info,
    .locate = locate,
    .reaches_peer = reaches_peer,
    .create_stream = create_stream,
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
    .create_engine = engine_create,
    .longest_vector = INT64_MAX,
    .blas = &cuda_blas,
};
