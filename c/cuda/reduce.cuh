// How threads share a reduction. The order of the sums depends only on n and the launch's shape, so
// the bits repeat.
#pragma once

#include "cuda/reductions.cuh"

#include <cub/block/block_reduce.cuh>

constexpr int reduce_threads = 512;
constexpr int reduce_blocks_per_multiprocessor = 2;

// The elements of one 16-byte load.
template <class T> struct alignas(16) pack {
  static constexpr int size = 16 / sizeof(T);
  T at[size];
};

// Threads that read a vector together.
struct team {
  int size, member;
};

inline __device__ team whole_block() { return {reduce_threads, static_cast<int>(threadIdx.x)}; }

constexpr int loads_in_flight = 4; // packs of each vector, for each thread
template <class T> __host__ __device__ constexpr int tile_length(int team_size) {
  return loads_in_flight * team_size * pack<T>::size;
}

template <class T> __device__ bool loads_packs(strided<T> x) {
  return x.step == 1 && reinterpret_cast<uintptr_t>(x.first) % sizeof(pack<T>) == 0;
}

// All of a tile's packs, or those below n, or single elements.
enum class loading { whole_tile, whole_packs, elements };

template <loading how, class T>
__device__ pack<T> load(strided<T> x, int64_t index, int gap, int64_t n) {
  pack<T> loaded = {};
  if (how == loading::whole_tile || (how == loading::whole_packs && index < n))
    loaded = *reinterpret_cast<const pack<T> *>(x.first + index);
#pragma unroll
  for (int i = 0; how == loading::elements && i < pack<T>::size; i++)
    if (index + i * gap < n) loaded.at[i] = x[index + i * gap];
  return loaded;
}

template <class Op, loading how, class T>
__device__ void add_tile(typename Op::state &state, team readers, strided<T> x, strided<T> y,
                         int64_t start, int64_t n) {
  // With an increment, neighbouring threads take neighbouring elements, to share cache lines.
  const bool packed = how != loading::elements || (x.step == 1 && y.step == 1);
  const int gap = packed ? 1 : readers.size, row = readers.size * pack<T>::size;
  const int64_t first = start + readers.member * (packed ? pack<T>::size : 1);
  pack<T> xs[loads_in_flight], ys[loads_in_flight];
#pragma unroll
  for (int k = 0; k < loads_in_flight; k++) {
    xs[k] = load<how>(x, first + k * row, gap, n);
    ys[k] = Op::reads_y ? load<how>(y, first + k * row, gap, n) : xs[k];
  }
#pragma unroll
  for (int k = 0; k < loads_in_flight; k++) {
#pragma unroll
    for (int i = 0; i < pack<T>::size; i++) {
      const int64_t index = first + k * row + i * gap;
      if (how == loading::whole_tile || index < n) Op::add(state, xs[k].at[i], ys[k].at[i], index);
    }
  }
}

// This thread's part of the tiles that begin at `start` and every `jump` from there, up to n.
template <class Op, class T>
__device__ typename Op::state add_tiles(team readers, strided<T> x, strided<T> y, int64_t start,
                                        int64_t jump, int64_t n) {
  auto state = Op::empty();
  if (loads_packs(x) && loads_packs(y)) {
    for (; start + tile_length<T>(readers.size) <= n; start += jump)
      add_tile<Op, loading::whole_tile>(state, readers, x, y, start, n);
    if (start < n && n % pack<T>::size == 0) {
      add_tile<Op, loading::whole_packs>(state, readers, x, y, start, n);
      return state;
    }
  }
  for (; start < n; start += jump) add_tile<Op, loading::elements>(state, readers, x, y, start, n);
  return state;
}

// Valid in thread 0. A barrier must come before the next use.
template <class Op> __device__ typename Op::state merge_block(typename Op::state own) {
  using state = typename Op::state;
  using block_reduce = cub::BlockReduce<state, reduce_threads>;
  __shared__ typename block_reduce::TempStorage storage;
  return block_reduce(storage).Reduce(own, [](state a, state b) { return Op::merge(a, b); });
}

// True in the whole of the last block to get here, which then sees what thread 0 of each has
// written.
inline __device__ bool is_last_block(stream_scratch *scratch) {
  bool last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicInc(&scratch->finished_blocks, gridDim.x - 1) == gridDim.x - 1; // wraps to 0
    __threadfence();
  }
  return __syncthreads_or(last);
}

// Valid in thread 0.
template <class Op>
__device__ typename Op::state merge_partials(const typename Op::state *partials) {
  auto state = Op::empty();
  for (unsigned block = threadIdx.x; block < gridDim.x; block += reduce_threads)
    state = Op::merge(state, partials[block]);
  return merge_block<Op>(state);
}
