// axpy, scal, copy, swap and the rotations. cuBLAS's kernels are as fast, but these launch early,
// which more than pays for the checks.
#include "cuda/elementwise.cuh"
#include "cuda/launch.cuh"

namespace {

constexpr int threads = 256;
template <class T> constexpr int per_thread = 32 / sizeof(T);

template <class Op, class T>
__global__ void __launch_bounds__(threads) for_each(Op op, strided<T> x, strided<T> y, int64_t n) {
  wait_for_previous_kernel();
  if (!op.load()) return;
  const int64_t first = int64_t{blockIdx.x} * threads * per_thread<T> + threadIdx.x;
  T xs[per_thread<T>] = {}, ys[per_thread<T>] = {};
#pragma unroll
  for (int k = 0; k < per_thread<T>; k++) {
    const int64_t i = first + k * threads;
    if (Op::reads_x && i < n) xs[k] = x[i];
    if (Op::reads_y && i < n) ys[k] = y[i];
  }
#pragma unroll
  for (int k = 0; k < per_thread<T>; k++) {
    const int64_t i = first + k * threads;
    op.apply(xs[k], ys[k]);
    if (Op::writes_x && i < n) x[i] = xs[k];
    if (Op::writes_y && i < n) y[i] = ys[k];
  }
}

template <class T, class Op>
cushim_status run(const blas_target *target, Op op, int64_t n, strided<T> x, strided<T> y) {
  const int64_t blocks = divide_up(n, threads * per_thread<T>);
  return launch(for_each<Op, T>, {blocks, threads, target->stream, target->context->launches_early},
                op, x, y, n);
}

template <class T, class Op, class Args>
cushim_status run_on_both(const blas_target *target, const Args *args, Op op) {
  return run(target, op, args->n, strided<T>::from(args->x, args->incx, args->n),
             strided<T>::from(args->y, args->incy, args->n));
}

template <class T> coefficient<T> scalar(const blas_target *target, const array &given) {
  return coefficient<T>::from(given, target->scalars_on_device);
}

template <class T> using itself = T;

template <template <class> class Factor, class Args>
cushim_status run_scale(const blas_target *target, const Args *args) {
  return with_type(target->type, [&](auto element) {
    using T = decltype(element);
    const auto x = strided<T>::from(args->x, args->incx, args->n);
    return run(target, scale<T, Factor<T>>{{}, scalar<Factor<T>>(target, args->alpha)}, args->n, x,
               x);
  });
}

template <bool both_ways, class Args>
cushim_status run_exchange(const blas_target *target, const Args *args) {
  return with_type(target->type, [&](auto element) {
    return run_on_both<decltype(element)>(target, args, exchange<decltype(element), both_ways>{});
  });
}

template <template <class> class Sine, class Args>
cushim_status run_rotate(const blas_target *target, const Args *args) {
  return with_type(target->type, [&](auto element) {
    using T = decltype(element);
    const rotate<T, Sine<T>> op = {
        {}, scalar<real_of<T>>(target, args->c), scalar<Sine<T>>(target, args->s)};
    return run_on_both<T>(target, args, op);
  });
}

} // namespace

cushim_status cuda_axpy(const blas_target *target, const axpy_args *args) {
  return with_type(target->type, [&](auto element) {
    using T = decltype(element);
    return run_on_both<T>(target, args, add_scaled<T>{{}, scalar<T>(target, args->alpha)});
  });
}

cushim_status cuda_scal(const blas_target *target, const scal_args *args) {
  return run_scale<itself>(target, args);
}

cushim_status cuda_real_scal(const blas_target *target, const real_scal_args *args) {
  return run_scale<real_of>(target, args);
}

cushim_status cuda_copy(const blas_target *target, const copy_args *args) {
  return run_exchange<false>(target, args);
}

cushim_status cuda_swap(const blas_target *target, const swap_args *args) {
  return run_exchange<true>(target, args);
}

cushim_status cuda_real_rot(const blas_target *target, const real_rot_args *args) {
  return run_rotate<real_of>(target, args);
}

cushim_status cuda_complex_rot(const blas_target *target, const complex_rot_args *args) {
  return run_rotate<itself>(target, args);
}

cushim_status cuda_rotm(const blas_target *target, const rotm_args *args) {
  return with_type(target->type, [&](auto element) {
    using T = real_of<decltype(element)>;
    using Op = modified_rotate<T>;
    return run_on_both<T>(target, args,
                          Op{{}, scalar<typename Op::parameters>(target, args->param)});
  });
}
