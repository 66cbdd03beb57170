#include "check.h"
#include "device_arrays.h"

#include <cmath>

namespace {

constexpr int blocks = 2048, threads = 256;

template <class Work> __global__ void each_index(int64_t count, Work work) {
  for (int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads) work(i);
}

template <class Work> void for_each(int64_t count, Work work) {
  each_index<<<blocks, threads>>>(count, work);
  OK(cudaGetLastError());
}

__device__ uint64_t mixed(uint64_t bits) {
  bits *= 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9;
  return (bits ^ bits >> 29) * 0x94D049BB133111EB;
}

int parts_of(element_type type) { return type_is_complex(type) ? 2 : 1; }

// Doubles that are not negative compare as their bits do.
__device__ unsigned long long largest_sizes[2];
__device__ void note_size(int which, double size) {
  const unsigned long long bits = __double_as_longlong(size);
  if (bits > largest_sizes[which]) atomicMax(&largest_sizes[which], bits);
}

} // namespace

void fill_random(void *data, element_type type, int64_t elements, double scale, uint64_t seed) {
  const bool single = real_type(type) == TYPE_R4;
  for_each(elements * parts_of(type), [=] __device__(int64_t i) {
    const double value = scale * (static_cast<int64_t>(mixed(i + (seed << 36))) * 0x1p-63);
    set_real_at(single, static_cast<char *>(data) + i * (single ? 4 : 8), 0, value);
  });
}

void add_to_diagonal(void *data, element_type type, diagonal_place place, double value) {
  const bool single = real_type(type) == TYPE_R4;
  const int64_t size = type_bytes(type);
  for_each(place.count * place.length, [=] __device__(int64_t i) {
    const int64_t j = i % place.length, down = (j + place.shift) % place.length - j;
    void *element =
        static_cast<char *>(data) + size * (i / place.length * place.stride + place.first + down +
                                            j * place.step + place.packing * j * (j + 1) / 2);
    set_real_at(single, element, 0, real_at(single, element, 0) + value);
  });
}

void fill_pivots(int *pivots, int64_t n, int64_t count) {
  for_each(n * count,
           [=] __device__(int64_t i) { pivots[i] = i % n + 1 + (mixed(i) >> 40) % (n - i % n); });
}

void fill_table(void **table, void *first, int64_t stride_bytes, int64_t count) {
  for_each(count,
           [=] __device__(int64_t i) { table[i] = static_cast<char *>(first) + i * stride_bytes; });
}

double relative_difference(const void *actual, const void *expected, element_type type,
                           int64_t elements) {
  double sizes[2] = {0, 0};
  const int size = type_bytes(real_type(type));
  OK(cudaMemcpyToSymbol(largest_sizes, sizes, sizeof sizes));
  for_each(elements * parts_of(type), [=] __device__(int64_t i) {
    const char *ours = static_cast<const char *>(actual) + i * size;
    const char *theirs = static_cast<const char *>(expected) + i * size;
    if (type == TYPE_INT32) {
      if (*(const int *)ours != *(const int *)theirs) note_size(0, INFINITY);
      return;
    }
    const double got = real_at(size == 4, ours, 0), wanted = real_at(size == 4, theirs, 0);
    if (isnan(got) != isnan(wanted)) note_size(0, INFINITY);
    if (isnan(got) || isnan(wanted)) return;
    if (got != wanted) note_size(0, fabs(got - wanted));
    if (isfinite(wanted)) note_size(1, fabs(wanted));
  });
  OK(cudaMemcpyFromSymbol(sizes, largest_sizes, sizeof sizes));
  return sizes[0] == 0 ? 0 : sizes[0] / sizes[1];
}
