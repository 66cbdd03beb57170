// A kernel for each statement, as a CUDA programmer would write it.
#include "statements.h"

#include <cub/block/block_reduce.cuh>

namespace {

constexpr int threads = 256, each = 4, sum_blocks = 1056;
unsigned divide_up(int64_t total, int64_t part) { return (total + part - 1) / part; }

// ---- One value for each element ----

template <class Out, class Value>
__global__ void elementwise(int64_t count, Out *out, Value value) {
  const int64_t first = int64_t{blockIdx.x} * threads * each + threadIdx.x;
  Out values[each];
  for (int i = 0; i < each; i++) values[i] = value(min(first + i * threads, count - 1));
  for (int i = 0; i < each; i++)
    if (first + i * threads < count) out[first + i * threads] = values[i];
}

template <class Out, class Value> void for_each(int64_t count, Out *out, Value value) {
  elementwise<<<divide_up(count, threads * each), threads>>>(count, out, value);
}

__global__ void stencil(int l, int m, const double *__restrict__ x, double *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x + 1,
            j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  const int64_t plane = int64_t{l} * m, at = i + j * l + (blockIdx.z + 1) * plane;
  if (i < l - 1 && j < m - 1)
    out[at] =
        x[at - 1] + x[at + 1] + x[at - l] + x[at + l] + x[at - plane] + x[at + plane] - 6 * x[at];
}

__global__ void periodic_stencil(int l, int m, const double *__restrict__ x, double *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  const auto at = [&](int row, int column) { return x[row + int64_t{column} * l]; };
  if (i < l && j < m)
    out[i + int64_t{j} * l] = at(i + 1 < l ? i + 1 : 0, j) + at(i ? i - 1 : l - 1, j) +
                              at(i, j + 1 < m ? j + 1 : 0) + at(i, j ? j - 1 : m - 1) -
                              4 * at(i, j);
}

__global__ void scale_rows(int l, int m, const double *__restrict__ x, const double *__restrict__ y,
                           double *out) {
  const int i = blockIdx.x * threads + threadIdx.x;
  for (int k = 0; k < each; k++)
    if (const int64_t j = blockIdx.y * each + k; i < l && j < m)
      out[i + j * l] = x[i + j * l] * y[i];
}

__global__ void add_transpose(int l, int m, const double *__restrict__ x,
                              const double *__restrict__ y, double *out) {
  __shared__ double tile[32][33];
  const int64_t row = blockIdx.x * 32, column = blockIdx.y * 32;
  for (int k = threadIdx.y; k < 32; k += 8)
    if (column + threadIdx.x < m && row + k < l)
      tile[k][threadIdx.x] = y[column + threadIdx.x + (row + k) * m];
  __syncthreads();
  for (int k = threadIdx.y; k < 32; k += 8)
    if (const int64_t at = row + threadIdx.x + (column + k) * l;
        row + threadIdx.x < l && column + k < m)
      out[at] = x[at] + tile[threadIdx.x][k];
}

// ---- Reductions ----

struct plus {
  __device__ double operator()(double a, double b) const { return a + b; }
};

template <class Value, class Combine>
__global__ void reduce(int64_t count, double *out, bool takes_root, Value value, Combine combine) {
  using block_reduce = cub::BlockReduce<double, threads>;
  __shared__ typename block_reduce::TempStorage room;
  double total = 0;
#pragma unroll 4
  for (int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads)
    total = combine(total, value(i));
  total = block_reduce(room).Reduce(total, combine);
  if (threadIdx.x == 0) out[blockIdx.x] = takes_root ? sqrt(total) : total;
}

template <class Value, class Combine>
void reduce_all(const array_job &job, Value value, Combine combine) {
  const int64_t count = job.l * job.m * job.n, blocks = count > 8192 ? sum_blocks : 1;
  double *partials = job.partials;
  reduce<<<blocks, threads>>>(count, blocks > 1 ? partials : job.out, false, value, combine);
  if (blocks > 1)
    reduce<<<1, threads>>>(
        blocks, job.out, job.which == NORM, [=] __device__(int64_t i) { return partials[i]; },
        combine);
}

// A warp sums each column.
__global__ void sum_columns(int length, int64_t columns, const double *x, double *out) {
  const int64_t column = (int64_t{blockIdx.x} * threads + threadIdx.x) / 32;
  if (column >= columns) return;
  double sum = 0;
#pragma unroll 4
  for (int i = threadIdx.x % 32; i < length; i += 32) sum += x[column * length + i];
  for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
  if (threadIdx.x % 32 == 0) out[column] = sum;
}

// A thread sums each row of each matrix.
__global__ void sum_rows(int64_t rows, int length, int64_t outputs, const double *x, double *out) {
  const int64_t output = int64_t{blockIdx.x} * threads + threadIdx.x;
  if (output >= outputs) return;
  x += output % rows + output / rows * rows * length;
  double sum = 0;
#pragma unroll 8
  for (int j = 0; j < length; j++) sum += x[j * rows];
  out[output] = sum;
}

} // namespace

void array_statement_by_hand(array_job *job) {
  const int64_t l = job->l, m = job->m, n = job->n, count = l * m * n;
  const double *x = job->x, *y = job->y;
  const auto *singles = reinterpret_cast<const float *>(x),
             *more_singles = reinterpret_cast<const float *>(y);
  double *out = job->out;
  auto *psi = reinterpret_cast<double2 *>(out);
  switch (job->which) {
  case EXPONENTIAL:
    return for_each(count, out, [=] __device__(int64_t i) { return (1 + x[i]) * exp(x[i]); });
  case SQUARED_DISTANCE:
    return reduce_all(
        *job, [=] __device__(int64_t i) { return (x[i] - y[i]) * (x[i] - y[i]); }, plus{});
  case STENCIL:
    return stencil<<<dim3(divide_up(l - 2, 64), divide_up(m - 2, 4), n - 2), dim3(64, 4)>>>(l, m, x,
                                                                                            out);
  case PERIODIC_STENCIL:
    return periodic_stencil<<<dim3(divide_up(l, 64), divide_up(m, 4)), dim3(64, 4)>>>(l, m, x, out);
  case SPREAD:
    return scale_rows<<<dim3(divide_up(l, threads), divide_up(m, each)), threads>>>(l, m, x, y,
                                                                                    out);
  case TRANSPOSE:
    return add_transpose<<<dim3(divide_up(l, 32), divide_up(m, 32)), dim3(32, 8)>>>(l, m, x, y,
                                                                                    out);
  case SUM_ALONG_1:
    return sum_columns<<<divide_up(m * n * 32, threads), threads>>>(l, m * n, x, out);
  case SUM_ALONG_2: return sum_rows<<<divide_up(l * n, threads), threads>>>(l, m, l * n, x, out);
  case SUM_ALONG_3:
    return sum_rows<<<divide_up(l * m, threads), threads>>>(l * m, n, l * m, x, out);
  case PHASE:
    return for_each(count, psi, [=] __device__(int64_t i) {
      const double2 z = psi[i];
      double sine, cosine;
      sincos(-0.125 * (x[i] + 2 * (z.x * z.x + z.y * z.y)), &sine, &cosine);
      return double2{z.x * cosine - z.y * sine, z.x * sine + z.y * cosine};
    });
  case MIXED_TYPES:
    return for_each(count, out, [=] __device__(int64_t i) {
      return x[i] > 0 ? x[i] * more_singles[i] : double(i + 1);
    });
  case SINGLE_PRECISION:
    return for_each(count, reinterpret_cast<float *>(out), [=] __device__(int64_t i) {
      return 2 * singles[i] + sqrtf(fabsf(more_singles[i]));
    });
  case POLYNOMIAL:
    return for_each(count, out, [=] __device__(int64_t i) {
      const double t = x[i];
      return 1 + t * (2 + t * (3 + t * (4 + t * (5 + t * (6 + t * (7 + t * 8))))));
    });
  case LARGEST_SIZE:
    return reduce_all(
        *job, [=] __device__(int64_t i) { return fabs(x[i]); },
        [] __device__(double a, double b) { return fmax(a, b); });
  case NORM:
    return reduce_all(
        *job, [=] __device__(int64_t i) { return x[i] * x[i]; }, plus{});
  case SUM_ON_HOST:
    reduce_all(
        *job, [=] __device__(int64_t i) { return x[i] * x[i]; }, plus{});
    cudaMemcpy(&job->on_host, out, sizeof *out, cudaMemcpyDeviceToHost);
    return;
  default:
    return for_each(count, out, [=] __device__(int64_t i) { return 2 * x[i] + y[i] * out[i] / 4; });
  }
}
