// Runs any plan with no compiling. It serves small arrays, and programs that have no NVRTC.
#include "cuda/kernels/launch.cuh"

#include <cooperative_groups.h>

extern "C" {
#include "cuda/formula/engine.h"
#include "cuda/memory.h"
#include "formula_operations.h"
}

#include "cuda/formula/skeleton.cuh"

namespace {

// There is one copy of this long function, whatever calls it.
__device__ __noinline__ wide_number operate(int operation, int type, wide_number a, wide_number b,
                                            wide_number c) {
  return operation_result(operation, kind_of(type), a, b, c);
}

struct interpreted {
  using index = int64_t;
  static constexpr int most_axes = MAX_AXES, points_at_once = 1;
  const formula_plan &plan;
  const int64_t *words;

  __device__ int rank() const { return plan.rank; }
  __device__ int reduced_rank() const { return plan.reduced_rank; }
  __device__ int out_type() const { return plan.out_type; }

  __device__ int64_t offset(int walk, int first_axis, const int64_t *subscripts) const {
    int64_t sum = 0;
#pragma unroll 1
    for (int axis = first_axis; axis < plan.rank; axis++)
      sum += walk_offset(words, walk, plan.rank, axis, subscripts[axis]);
    return sum;
  }
  __device__ int64_t out_offset(const int64_t *subscripts) const {
    return offset(plan.out_walk, plan.reduced_rank, subscripts);
  }

  __device__ wide_number combine(wide_number a, wide_number b) const {
    if (plan.combine == OPERATION_ADD) return wide_of(a.re + b.re, a.im + b.im);
    return operate(plan.combine, plan.combined_type, a, b, b);
  }

  __device__ wide_number value(const int64_t *subscripts) const {
    wide_number slots[MAX_SLOTS];
#pragma unroll 1
    for (int i = 0; i < plan.step_count; i++) {
      const plan_step step = steps_of(&plan)[i];
      wide_number value;
      if (step.operation == STEP_CONSTANT) {
        value = wide_of(__longlong_as_double(words[step.leaf.word]),
                        __longlong_as_double(words[step.leaf.word + 1]));
      } else if (step.operation == STEP_GATHER) {
        value = gather_value(step.type,
                             reinterpret_cast<const gathered_vector *>(words + step.leaf.word),
                             slots[step.slot].re);
      } else if (step.operation >= STEP_LOAD) {
        const int64_t address = words[step.leaf.word] + offset(step.leaf.walk, 0, subscripts);
        value = step.operation == STEP_INDEX ? wide_of(double(address), 0)
                                             : load_element(step.type, address);
      } else {
        value = operate(step.operation, step.operand_type, slots[step.sources[0]],
                        slots[step.sources[1]], slots[step.sources[2]]);
        if (step.type == TYPE_R4 || step.type == TYPE_C4)
          value = wide_of(in_single(value.re), in_single(value.im));
      }
      slots[step.slot] = value;
    }
    return slots[0];
  }
};

__device__ void interpret(const formula_plan &plan) {
  const interpreted formula = {plan, words_of(&plan)};
  if (plan.reduces)
    reduce_points(formula);
  else
    map_points(formula);
}

template <int bytes> struct carried_plan {
  formula_plan plan;
  char words[bytes - sizeof(formula_plan)];
};

template <int bytes>
__global__ void __launch_bounds__(PLAN_THREADS) run_carried(IN_PLACE carried_plan<bytes> carried) {
  wait_for_previous_kernel();
  interpret(carried.plan);
}

__global__ void __launch_bounds__(PLAN_THREADS) run_uploaded(const formula_plan *plan) {
  wait_for_previous_kernel();
  interpret(*plan);
}

// ---- The statements of a group ----

// They run in order on one cluster, whose blocks can wait for each other.
constexpr int list_blocks = 8, list_threads = 512;

__device__ __noinline__ void run_plans(const uint4 *source, int bytes) {
#if __CUDA_ARCH__ >= 900
  __shared__ uint4 staged[LIST_BYTES / sizeof(uint4)];
  for (int i = threadIdx.x; i < bytes / sizeof(uint4); i += list_threads) staged[i] = source[i];
  __syncthreads();
  for (int at = 0; at < bytes;) {
    if (at > 0) cooperative_groups::this_cluster().sync();
    const formula_plan &plan = *reinterpret_cast<const formula_plan *>(staged + at / sizeof(uint4));
    for (int point = blockIdx.x * list_threads + threadIdx.x; point < plan.outputs;
         point += list_blocks * list_threads)
      map_points(interpreted{plan, words_of(&plan)}, point);
    at += listed_plan_bytes(&plan);
  }
#endif
}

struct carried_list {
  uint4 words[CARRIED_LIST_BYTES / sizeof(uint4)];
};

__global__ void __launch_bounds__(list_threads)
    run_carried_list(IN_PLACE carried_list list, int bytes) {
  wait_for_previous_kernel();
  run_plans(list.words, bytes);
}

__global__ void __launch_bounds__(list_threads) run_uploaded_list(const uint4 *list, int bytes) {
  wait_for_previous_kernel();
  run_plans(list, bytes);
}

// A launch takes longer the more it carries.
template <int bytes> cushim_status launch_carried(launch_shape shape, const formula_plan *plan) {
  carried_plan<bytes> carried;
  memcpy(&carried, plan, plan_bytes(plan));
  return launch(run_carried<bytes>, shape, carried);
}

} // namespace

cushim_status interpret_formula(const blas_target *target, const formula_plan *plan) {
  const launch_shape shape =
      dependent_launch(target, plan_blocks(plan, interpreted::points_at_once), PLAN_THREADS);
  if (plan_bytes(plan) <= 512) return launch_carried<512>(shape, plan);
  if (plan_bytes(plan) <= MOST_CARRIED_BYTES)
    return launch_carried<MOST_CARRIED_BYTES>(shape, plan);
  void *uploaded = nullptr;
  TRY(cuda_allocate_temporary(target, plan_bytes(plan), &uploaded));
  cushim_status status = cuda_store(target->stream, uploaded, plan, plan_bytes(plan));
  if (status == CUSHIM_SUCCESS)
    status = launch(run_uploaded, shape, static_cast<const formula_plan *>(uploaded));
  cuda_free_temporary(target->stream, uploaded);
  return status;
}

cushim_status interpret_plan_list(const blas_target *target, const command_list *list) {
  launch_shape shape = dependent_launch(target, list_blocks, list_threads);
  shape.is_one_cluster = true;
  if (!list->on_host)
    return launch(run_uploaded_list, shape, reinterpret_cast<const uint4 *>(list->commands),
                  list->bytes);
  carried_list carried;
  memcpy(carried.words, list->commands, list->bytes);
  return launch(run_carried_list, shape, carried, list->bytes);
}
