// dot, nrm2, asum, iamax and iamin in one launch. Each block reduces its tiles, and the last block
// to finish combines the partial results. The order of the sums depends only on n and the device,
// so the bits repeat.
#include "cuda/launch.cuh"
#include "cuda/reductions.cuh"

#include <cub/block/block_reduce.cuh>

namespace {

constexpr int threads = 512;
constexpr int blocks_per_multiprocessor = 2;

// The elements of one 16-byte load.
template <class T> struct alignas(16) pack {
  static constexpr int size = 16 / sizeof(T);
  T at[size];
};

template <class T> __device__ bool loads_packs(strided<T> x) {
  return x.step == 1 && reinterpret_cast<uintptr_t>(x.first) % sizeof(pack<T>) == 0;
}

template <bool whole, class T>
__device__ pack<T> load(strided<T> x, int64_t index, int gap, int64_t n) {
  if (whole) return *reinterpret_cast<const pack<T> *>(x.first + index);
  pack<T> loaded = {};
#pragma unroll
  for (int i = 0; i < pack<T>::size; i++)
    if (index + i * gap < n) loaded.at[i] = x[index + i * gap];
  return loaded;
}

template <class Op> struct tiling {
  static constexpr int loads = 4; // packs of each vector that a thread has in flight
  static constexpr int64_t row = threads * pack<typename Op::element>::size, tile = loads * row;
};

template <class Op, bool whole, class T>
__device__ void add_tile(typename Op::state &state, strided<T> x, strided<T> y, int64_t start,
                         int64_t n) {
  constexpr int loads = tiling<Op>::loads;
  // With an increment, neighbouring threads take neighbouring elements, to share cache lines.
  const bool packed = whole || (x.step == 1 && y.step == 1);
  const int gap = packed ? 1 : threads;
  const int64_t first = start + threadIdx.x * (packed ? pack<T>::size : 1);
  pack<T> xs[loads], ys[loads];
#pragma unroll
  for (int k = 0; k < loads; k++) {
    xs[k] = load<whole>(x, first + k * tiling<Op>::row, gap, n);
    ys[k] = Op::reads_y ? load<whole>(y, first + k * tiling<Op>::row, gap, n) : xs[k];
  }
#pragma unroll
  for (int k = 0; k < loads; k++) {
#pragma unroll
    for (int i = 0; i < pack<T>::size; i++) {
      const int64_t index = first + k * tiling<Op>::row + i * gap;
      if (whole || index < n) Op::add(state, xs[k].at[i], ys[k].at[i], index);
    }
  }
}

// Valid in thread 0.
template <class Op> __device__ typename Op::state merge_block(typename Op::state own) {
  using state = typename Op::state;
  using block_reduce = cub::BlockReduce<state, threads>;
  __shared__ typename block_reduce::TempStorage storage;
  return block_reduce(storage).Reduce(own, [](state a, state b) { return Op::merge(a, b); });
}

template <class Op, class T>
__global__ void __launch_bounds__(threads, blocks_per_multiprocessor)
    reduce(strided<T> x, strided<T> y, int64_t n, stream_scratch *scratch, result_address result) {
  constexpr int64_t tile = tiling<Op>::tile;
  wait_for_previous_kernel();
  auto state = Op::empty();
  int64_t start = blockIdx.x * tile;
  if (loads_packs(x) && loads_packs(y))
    for (; start + tile <= n; start += gridDim.x * tile) add_tile<Op, true>(state, x, y, start, n);
  for (; start < n; start += gridDim.x * tile) add_tile<Op, false>(state, x, y, start, n);
  state = merge_block<Op>(state);

  if (gridDim.x > 1) {
    auto *partials = reinterpret_cast<typename Op::state *>(scratch->area);
    bool last = false;
    if (threadIdx.x == 0) {
      partials[blockIdx.x] = state;
      __threadfence();
      last = atomicInc(&scratch->finished_blocks, gridDim.x - 1) == gridDim.x - 1; // wraps to 0
      __threadfence();
    }
    if (!__syncthreads_or(last)) return;
    state = Op::empty();
    for (unsigned block = threadIdx.x; block < gridDim.x; block += threads)
      state = Op::merge(state, partials[block]);
    state = merge_block<Op>(state);
  }

  if (threadIdx.x == 0) {
    const auto value = Op::finish(state);
    uint32_t words[MAILBOX_WORDS] = {};
    memcpy(words, &value, sizeof value);
    result_deliver(result, words);
  }
}

template <class Op>
cushim_status run(const blas_target *target, int64_t n, const array &x, int64_t incx,
                  const array &y, int64_t incy) {
  using T = typename Op::element;
  const int64_t most = smaller(target->context->multiprocessors * blocks_per_multiprocessor,
                               SCRATCH_BYTES / sizeof(typename Op::state));
  const int64_t blocks = larger(1, smaller(divide_up(n, tiling<Op>::tile), most));
  return launch(reduce<Op, T>, {blocks, threads, target->stream, target->context->launches_early},
                strided<T>::from(x, incx, n), strided<T>::from(y, incy, n), n, target->scratch,
                target->result);
}

template <template <class> class Op, class Args>
cushim_status run_on_x(const blas_target *target, const Args *args) {
  return with_type(target->type, [&](auto element) {
    return run<Op<decltype(element)>>(target, args->n, args->x, args->incx, args->x, args->incx);
  });
}

template <bool conjugated, class Args>
cushim_status run_dot(const blas_target *target, const Args *args) {
  return with_type(target->type, [&](auto element) {
    using T = decltype(element);
    using Op = dot_product<T, conjugated && sizeof(T) != sizeof(real_of<T>)>;
    return run<Op>(target, args->n, args->x, args->incx, args->y, args->incy);
  });
}

template <class T> using largest_index = extreme_index<T, true>;
template <class T> using smallest_index = extreme_index<T, false>;

} // namespace

cushim_status cuda_dot(const blas_target *target, const dot_args *args) {
  return run_dot<false>(target, args);
}

cushim_status cuda_dotc(const blas_target *target, const dotc_args *args) {
  return run_dot<true>(target, args);
}

cushim_status cuda_nrm2(const blas_target *target, const nrm2_args *args) {
  return run_on_x<euclidean_norm>(target, args);
}

cushim_status cuda_asum(const blas_target *target, const asum_args *args) {
  return run_on_x<absolute_sum>(target, args);
}

cushim_status cuda_iamax(const blas_target *target, const iamax_args *args) {
  return run_on_x<largest_index>(target, args);
}

cushim_status cuda_iamin(const blas_target *target, const iamin_args *args) {
  return run_on_x<smallest_index>(target, args);
}
