// A stable sort brings the values for one element together in their own order. So the last of them
// wins, and their sum repeats bit for bit, as it would not with atomic additions.
#include "cuda/kernels/launch.cuh"

#include <cub/device/device_radix_sort.cuh>

extern "C" {
#include "cuda/formula/engine.h"
#include "cuda/memory.h"
}

namespace {

// A run of equal keys is summed in pieces, so that a crowded element is not left to one thread.
constexpr int threads = 256, piece = 256;

struct sorted_entries {
  unsigned *keys; // an index, or 0 for a bad one
  int *places;    // where each entry came from
  wide_number *piece_sums;
};

__global__ void make_keys(scatter_args args, sorted_entries to) {
  const int64_t i = int64_t{blockIdx.x} * threads + threadIdx.x;
  if (i >= args.count) return;
  to.keys[i] = args.index[i] < 1 || args.index[i] > args.y.length ? 0 : args.index[i];
  to.places[i] = i;
}

__device__ wide_number plus(wide_number a, wide_number b) {
  return wide_of(a.re + b.re, a.im + b.im);
}

// The sum of the entries from `first` to the end of its run or its piece.
__device__ wide_number piece_sum(const scatter_args &args, const sorted_entries &sorted, int type,
                                 int64_t bytes, int64_t first) {
  wide_number sum = {0, 0};
  const int64_t end = min((first / piece + 1) * piece, args.count);
  for (int64_t i = first; i < end && sorted.keys[i] == sorted.keys[first]; i++)
    sum = plus(sum, load_value(type, args.values + sorted.places[i] * bytes));
  return sum;
}

__global__ void sum_later_pieces(scatter_args args, sorted_entries sorted, int type,
                                 int64_t bytes) {
  const int64_t which = int64_t{blockIdx.x} * threads + threadIdx.x, first = which * piece;
  if (first > 0 && first < args.count && sorted.keys[first] == sorted.keys[first - 1])
    sorted.piece_sums[which] = piece_sum(args, sorted, type, bytes, first);
}

// The thread at the start of a run adds it up. Without a sum, the one at its end stores.
__global__ void store_runs(scatter_args args, sorted_entries sorted, int type, int64_t bytes) {
  const int64_t i = int64_t{blockIdx.x} * threads + threadIdx.x, beside = args.adds ? i - 1 : i + 1;
  if (i >= args.count ||
      (beside >= 0 && beside < args.count && sorted.keys[beside] == sorted.keys[i]))
    return;
  wide_number value = args.adds ? piece_sum(args, sorted, type, bytes, i)
                                : load_value(type, args.values + sorted.places[i] * bytes);
  for (int64_t next = i / piece + 1;
       args.adds && next * piece < args.count && sorted.keys[next * piece] == sorted.keys[i];
       next++)
    value = plus(value, sorted.piece_sums[next]);
  scatter_value(type, &args, reinterpret_cast<char *>(args.y.first), sorted.keys[i], value);
}

cudaError_t sort(void *room, size_t &room_bytes, const sorted_entries &from,
                 const sorted_entries &to, const scatter_args &args, cudaStream_t stream) {
  const int bits = 64 - __builtin_clzll(smaller(args.y.length, INT32_MAX) | 1);
  return cub::DeviceRadixSort::SortPairs(room, room_bytes, from.keys, to.keys, from.places,
                                         to.places, static_cast<int>(args.count), 0, bits, stream);
}

cushim_status sort_and_store(const blas_target *target, const scatter_args &args,
                             const sorted_entries &unsorted, const sorted_entries &sorted,
                             void *room, size_t room_bytes) {
  const launch_shape each_entry = {divide_up(args.count, threads), threads, target->stream};
  const launch_shape each_piece = {divide_up(args.count, threads * piece), threads, target->stream};
  const int64_t bytes = type_bytes(target->type);
  TRY(launch(make_keys, each_entry, args, unsorted));
  TRY_CUDA(sort(room, room_bytes, unsorted, sorted, args, target->stream));
  if (args.adds) TRY(launch(sum_later_pieces, each_piece, args, sorted, target->type, bytes));
  return launch(store_runs, each_entry, args, sorted, target->type, bytes);
}

} // namespace

cushim_status cuda_scatter(const blas_target *target, const scatter_args *args) {
  const int64_t pieces = divide_up(args->count, piece), list_bytes = pieces * piece * sizeof(int);
  size_t room_bytes = 0;
  TRY_CUDA(sort(nullptr, room_bytes, {}, {}, *args, target->stream));
  void *memory = nullptr;
  TRY(cuda_allocate_temporary(target, 4 * list_bytes + pieces * sizeof(wide_number) + room_bytes,
                              &memory));
  const auto list = [&](int which) { return static_cast<char *>(memory) + which * list_bytes; };
  wide_number *piece_sums = reinterpret_cast<wide_number *>(list(4));
  const sorted_entries unsorted = {reinterpret_cast<unsigned *>(list(0)),
                                   reinterpret_cast<int *>(list(1))};
  const sorted_entries sorted = {reinterpret_cast<unsigned *>(list(2)),
                                 reinterpret_cast<int *>(list(3)), piece_sums};
  const cushim_status status =
      sort_and_store(target, *args, unsorted, sorted, piece_sums + pieces, room_bytes);
  cuda_free_temporary(target->stream, memory);
  return status;
}
