// Staged transfers keep stream order with the program's own kernels, and are right past 4 GiB.
#include "gate.cuh"

#include <vector>

namespace {

__global__ void triple(uint32_t *x, int64_t n) {
  for (int64_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) x[i] *= 3;
}

// The gate holds the first kernel back. The upload must return anyway, and must come after it.
void between_own_kernels(gate *hold, int64_t n, int64_t step) {
  cushim_stream stream;
  uint32_t *device = nullptr;
  std::vector<uint32_t> host(n);
  OK(cushim_stream_create_with_flags(&stream, CUSHIM_STREAM_NON_BLOCKING));
  OK(cushim_malloc(reinterpret_cast<void **>(&device), 4 * n * step));
  for (int64_t i = 0; i < n; i++) host[i] = static_cast<uint32_t>(i);
  if (hold) hold->close(stream);
  triple<<<1024, 256, 0, stream>>>(device, n * step);
  OK(cushim_set_vector_async(n, 4, host.data(), 1, device, step, stream));
  host.assign(n, 7);
  triple<<<1024, 256, 0, stream>>>(device, n * step);
  if (hold) hold->open();
  OK(cushim_get_vector_async(n, 4, device, step, host.data(), 1, stream));
  for (int64_t i = 0; i < n; i++) CHECK(host[i] == static_cast<uint32_t>(3 * i));
  OK(cushim_free(device));
}

} // namespace

int main() {
  require_gpu();
  gate hold;
  // These also load the kernels and pin the slots, which would otherwise wait for the gate.
  between_own_kernels(nullptr, (int64_t{1} << 30) + 12345, 1);
  between_own_kernels(nullptr, 600000000, 2);
  between_own_kernels(&hold, 3000001, 2);
  between_own_kernels(&hold, 1000, 1);
}
