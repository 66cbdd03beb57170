// What the routes' kernels share.
#pragma once

#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/views.cuh"

extern "C" {
#include "cuda/routes/route.h"
}

#include <climits>
#include <cuda_pipeline.h>
#include <type_traits>

// Divides by a multiplication. It is exact while the dividend times the divisor is below 2^31.
struct small_divisor {
  int value;
  unsigned inverse;

  small_divisor(int64_t by = 1) : value(by), inverse(divide_up(INT64_C(1) << 31, by)) {}
  __device__ int quotient(int dividend) const { return __umulhi(2 * dividend, inverse); }
};

// Starts a copy to shared memory that passes through no register.
template <class T> __device__ void copy_async(T *to, const T *from) {
  __pipeline_memcpy_async(to, from, sizeof(T));
}

// Waits for the whole block's copies.
inline __device__ void finish_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

extern __shared__ __align__(16) char dynamic_shared[];

inline bool fits_int(int64_t value) { return value > INT_MIN && value < INT_MAX; }
inline bool steps_fit_int(const matrix_view &view, int64_t at_once = 1) {
  return fits_int(at_once * view.row_step) && fits_int(at_once * view.col_step);
}

// Where two terms are summed together, this is the factor that their sum takes.
template <class T> __device__ T last_factor(const matrix_product &job) {
  return value_of<T>(job.terms[job.term_count - 1].factor);
}

// Numbers the squares of a lower triangle, row by row.
inline __device__ void square_of_triangle(int index, int &row, int &col) {
  row = static_cast<int>((sqrtf(8.0F * index + 1) - 1) / 2);
  row -= int64_t{row} * (row + 1) / 2 > index;
  row += int64_t{row + 1} * (row + 2) / 2 <= index;
  col = index - int64_t{row} * (row + 1) / 2;
}

// A kernel that wants more than the usual shared memory is granted all that a block can have, since
// threads that asked for different amounts would undo each other.
template <class... Parameters, class... Arguments>
cushim_status launch_route(const blas_target *target, void (*kernel)(Parameters...), int64_t blocks,
                           int threads, size_t shared_bytes, const Arguments &...arguments) {
  if (shared_bytes > 48 << 10)
    TRY_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  target->context->most_shared_bytes));
  return launch(kernel, dependent_launch(target, blocks, threads, shared_bytes), arguments...);
}
