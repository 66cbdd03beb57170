// The loops around a formula, which the interpreter and every compiled kernel share. A `Formula`
// has the plan, its ranks, its types and a type of `index` that can count its points, and can give
// the value and the output's offset at a point.
#ifndef CUSHIM_CUDA_FORMULA_SKELETON_CUH
#define CUSHIM_CUDA_FORMULA_SKELETON_CUH

#include "backend/formula_math.h"
#include "backend/formula_plan.h"

// These divide by multiplying. The reciprocal is 2^64/extent, rounded up.
inline __device__ int64_t quotient(int64_t index, int64_t extent, uint64_t reciprocal) {
  const int64_t estimate = __umul64hi(index, reciprocal);
  return estimate - (estimate * extent > index);
}

inline __device__ int quotient(int index, int extent, uint64_t reciprocal) {
  const int estimate = __umulhi(index, reciprocal >> 32);
  return estimate + (index - estimate * extent >= extent);
}

// Sets the subscripts of axes [first, end) from their combined index.
template <class Formula, class Index>
__device__ void locate(const Formula &formula, Index *subscripts, int first, int end,
                       typename Formula::index index) {
#pragma unroll
  for (int axis = first; axis < end - 1; axis++) {
    const Index extent = formula.words[axis],
                rest = quotient(index, extent, formula.words[formula.rank() + axis]);
    subscripts[axis] = index - rest * extent;
    index = rest;
  }
  if (first < end) subscripts[end - 1] = index;
}

// A complex element is aligned to its size, so one instruction can move it.
inline __device__ wide_number load_element(int type, int64_t address) {
  if (type == TYPE_C8) {
    const double2 parts = *reinterpret_cast<const double2 *>(address);
    return wide_of(parts.x, parts.y);
  }
  if (type != TYPE_C4) return load_value(type, reinterpret_cast<const void *>(address));
  const float2 parts = *reinterpret_cast<const float2 *>(address);
  return wide_of(parts.x, parts.y);
}

inline __device__ void store_element(int type, char *address, wide_number value) {
  if (type == TYPE_C8)
    *reinterpret_cast<double2 *>(address) = double2{value.re, value.im};
  else if (type == TYPE_C4)
    *reinterpret_cast<float2 *>(address) = float2{float(value.re), float(value.im)};
  else
    store_value(type, address, value);
}

template <class Formula>
__device__ void store_output(const Formula &formula, int64_t offset, wide_number value) {
  if (formula.reduced_rank() == formula.rank() && formula.plan.for_host.mailbox)
    deliver_to_host(formula.plan.for_host, formula.out_type(), value);
  else
    store_element(formula.out_type(), formula.plan.out + offset, value);
}

// `place` sets the subscripts of each of the thread's points, and says whether it exists. If not,
// it repeats another, so that no load waits behind a branch.
template <class Formula, class Place>
__device__ void evaluate_and_store(const Formula &formula, Place place) {
  constexpr int each = Formula::points_at_once;
  typename Formula::index subscripts[Formula::most_axes];
  int64_t offsets[each];
  wide_number values[each];
  bool exists[each];
#pragma unroll
  for (int i = 0; i < each; i++) {
    exists[i] = place(i, subscripts);
    values[i] = formula.value(subscripts);
    offsets[i] = formula.out_offset(subscripts);
  }
#pragma unroll
  for (int i = 0; i < each; i++)
    if (exists[i]) store_output(formula, offsets[i], values[i]);
}

template <class Formula> __device__ void map_points(const Formula &formula, int64_t first) {
  using index = typename Formula::index;
  evaluate_and_store(formula, [&](int i, index *subscripts) {
    const index point = first + i * PLAN_THREADS, points = formula.plan.outputs;
    locate(formula, subscripts, 0, formula.rank(), min(point, points - 1));
    return point < points;
  });
}

template <class Formula> __device__ void map_points(const Formula &formula) {
  map_points(formula, int64_t{blockIdx.x} * (Formula::points_at_once * PLAN_THREADS) + threadIdx.x);
}

// For a formula with a transpose. A warp takes 8 by 4 points of the first two axes, so that it uses
// whole sectors of memory along both.
template <class Formula> __device__ void map_tiles(const Formula &formula) {
  using index = typename Formula::index;
  constexpr int width = Formula::points_at_once * TILE_COLUMNS;
  const index rows = formula.words[0], columns = formula.words[1];
  const unsigned down = (rows + TILE_ROWS - 1) / TILE_ROWS, across = (columns + width - 1) / width;
  const index row =
      index(blockIdx.x % down) * TILE_ROWS + threadIdx.x / 32 % 4 * 8 + threadIdx.x % 8;
  const index column =
      index(blockIdx.x / down % across) * width + threadIdx.x / 128 * 4 + threadIdx.x / 8 % 4;
  evaluate_and_store(formula, [&](int i, index *subscripts) {
    subscripts[0] = min(row, rows - 1);
    subscripts[1] = min(column + i * TILE_COLUMNS, columns - 1);
    locate(formula, subscripts, 2, formula.rank(), blockIdx.x / down / across);
    return row < rows && column + i * TILE_COLUMNS < columns;
  });
}

// Combines the values at first, first + step and so on, in that order. Several loads are under way
// at once, so one beyond the end repeats the last.
template <int each, class Formula, class Value>
__device__ wide_number combine_in_order(const Formula &formula, typename Formula::index first,
                                        typename Formula::index end, int step, Value value_at) {
  wide_number total = formula.plan.identity;
#pragma unroll 1
  for (; first < end; first += each * step) {
    wide_number values[each];
#pragma unroll
    for (int i = 0; i < each; i++) values[i] = value_at(min(first + i * step, end - 1));
#pragma unroll
    for (int i = 0; i < each; i++)
      total = formula.combine(total, first + i * step < end ? values[i] : formula.plan.identity);
  }
  return total;
}

// Lane 0 gets the result. The threads of neighbouring lanes are `lane_step` apart.
template <class Formula>
__device__ wide_number combine_lanes(const Formula &formula, wide_number total, int lane,
                                     int lane_step) {
  __shared__ wide_number totals[PLAN_THREADS];
  int half = (1 << formula.plan.lane_bits) / 2;
#pragma unroll 1
  for (; half * lane_step >= 32; half /= 2) {
    if (lane >= half && lane < 2 * half) totals[threadIdx.x] = total;
    __syncthreads();
    if (lane < half) total = formula.combine(total, totals[threadIdx.x + half * lane_step]);
  }
#pragma unroll 1
  for (; half > 0; half /= 2)
    total = formula.combine(total, wide_of(__shfl_down_sync(~0U, total.re, half * lane_step),
                                           __shfl_down_sync(~0U, total.im, half * lane_step)));
  return total;
}

// The count comes back to 0 with the last block, ready for the stream's next reduction.
inline __device__ bool is_last_to_finish(unsigned *finished, unsigned blocks) {
  __threadfence();
  __syncthreads();
  const bool is_last =
      __syncthreads_or(threadIdx.x == 0 && atomicInc(finished, blocks - 1) == blocks - 1);
  __threadfence();
  return is_last;
}

// Each lane combines its own points in order, and then the lanes combine in a tree. Where blocks
// split an output's points, the last to finish combines their results in the same way.
template <class Formula> __device__ void reduce_points(const Formula &formula) {
  const formula_plan &plan = formula.plan;
  const int lanes = 1 << plan.lane_bits, outputs = PLAN_THREADS >> plan.lane_bits;
  const int lane = plan.lanes_are_adjacent ? threadIdx.x & (lanes - 1) : threadIdx.x / outputs;
  const int lane_step = plan.lanes_are_adjacent ? 1 : outputs;
  const unsigned groups = gridDim.x / unsigned(plan.splits), split = blockIdx.x / groups,
                 group = blockIdx.x % groups;
  const int64_t output =
      int64_t{group} * outputs +
      (plan.lanes_are_adjacent ? threadIdx.x >> plan.lane_bits : threadIdx.x & (outputs - 1));
  const bool has_output = output < plan.outputs;
  const int64_t first = split * plan.split_length,
                end = has_output ? min(first + plan.split_length, plan.length) : 0;
  typename Formula::index subscripts[Formula::most_axes];
  locate(formula, subscripts, formula.reduced_rank(), formula.rank(), output);

  wide_number total =
      combine_in_order<Formula::points_at_once>(formula, first + lane, end, lanes, [&](int64_t at) {
        locate(formula, subscripts, 0, formula.reduced_rank(), at);
        return formula.value(subscripts);
      });
  total = combine_lanes(formula, total, lane, lane_step);
  if (plan.splits > 1) {
    if (lane == 0 && has_output) plan.partials[split * plan.outputs + output] = total;
    if (!is_last_to_finish(plan.finished_splits + group, plan.splits)) return;
    total =
        combine_in_order<4>(formula, lane, has_output ? plan.splits : 0, lanes, [&](int64_t at) {
          const double2 parts =
              __ldcg(reinterpret_cast<const double2 *>(plan.partials + at * plan.outputs + output));
          return wide_of(parts.x, parts.y);
        });
    total = combine_lanes(formula, total, lane, lane_step);
  }
  if (lane == 0 && has_output)
    store_output(formula, formula.out_offset(subscripts), finished_reduction(&plan, total));
}

#endif
