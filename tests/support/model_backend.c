/* The model's work. Each piece keeps what CUDA would copy at the call, and reads all else late. */
#include "model_backend.h"

#include "backend/graph_memory.h"
#include "backend/startup.h"
#include "check.h"

#include <stdlib.h>

static void *copy_of(const void *bytes, size_t count) {
  return memcpy(host_bytes((int64_t)count), bytes, count);
}

typedef struct queued_call {
  cushim_status (*run)(const blas_target *target, const void *args);
  blas_target target;
  program code;
  scalar_value scalars[MAX_SCALARS];
  alignas(16) char args[];
} queued_call;

static void run_call(void *data) {
  const queued_call *call = data;
  OK(call->run(&call->target, call->args));
}

cushim_status model_enqueue_call(const blas_target *target, const model_call *call) {
  queued_call *queued = host_bytes((int64_t)(sizeof *queued + call->args_bytes));
  queued->run = call->run;
  queued->target = *target;
  if (call->args) memcpy(queued->args, call->args, call->args_bytes);
  if (target->program) {
    const size_t bytes =
        offsetof(program, leaves) + target->program->leaf_count * sizeof(union leaf);
    queued->target.program = memcpy(&queued->code, target->program, bytes);
  }
  for (int i = 0; i < MAX_SCALARS && call->scalars[i].bytes && !target->scalars_on_device; i++) {
    array *scalar = (array *)(queued->args + call->scalars[i].offset);
    scalar->data = memcpy(&queued->scalars[i], scalar->data, call->scalars[i].bytes);
  }
  return model_enqueue(target->stream, (work_item){run_call, free, queued});
}

static cushim_status run_evaluate(const blas_target *target, const void *args) {
  return cpu_backend.evaluate(target);
}

static cushim_status evaluate(const blas_target *target) {
  return model_enqueue_call(target, &(model_call){run_evaluate});
}

static cushim_status run_dot_accumulate(const blas_target *target, const void *args) {
  return cpu_backend.dot_accumulate(target, args);
}

static cushim_status dot_accumulate(const blas_target *target, const dot_accumulate_args *args) {
  const model_scalar total = {offsetof(dot_accumulate_args, total), type_bytes(target->type)};
  return model_enqueue_call(target, &(model_call){run_dot_accumulate, args, sizeof *args, {total}});
}

static cushim_status run_add_squares(const blas_target *target, const void *args) {
  return cpu_backend.add_squares(target, args);
}

static cushim_status add_squares(const blas_target *target, const add_squares_args *args) {
  return model_enqueue_call(target, &(model_call){run_add_squares, args, sizeof *args});
}

static cushim_status run_queued_formula(const blas_target *target, const void *plan) {
  return cpu_backend.run_formula(target, plan);
}

static cushim_status run_formula(const blas_target *target, const formula_plan *plan) {
  return model_enqueue_call(target, &(model_call){run_queued_formula, plan, plan_bytes(plan)});
}

static cushim_status run_scatter(const blas_target *target, const void *args) {
  return cpu_backend.scatter(target, args);
}

static cushim_status scatter(const blas_target *target, const scatter_args *args) {
  return model_enqueue_call(target, &(model_call){run_scatter, args, sizeof *args});
}

typedef struct queued_rows {
  void *to;
  const void *from;
  int64_t to_pitch, from_pitch, width, rows;
  char staged[];
} queued_rows;

static void run_rows(void *data) {
  const queued_rows *job = data;
  OK(cpu_backend.copy_rows(NULL, job->to, job->to_pitch, job->from, job->from_pitch, job->width,
                           job->rows));
}

/* A staged copy reads its source now, and writes its destination in stream order. */
static cushim_status enqueue_rows(cushim_stream stream, const queued_rows *rows, bool is_staged) {
  queued_rows *job = host_bytes((int64_t)sizeof *job + (is_staged ? rows->width * rows->rows : 0));
  *job = *rows;
  if (is_staged) {
    OK(cpu_backend.copy_rows(NULL, job->staged, job->width, job->from, job->from_pitch, job->width,
                             job->rows));
    job->from = job->staged;
    job->from_pitch = job->width;
  }
  return model_enqueue(stream, (work_item){run_rows, free, job});
}

/* CUDA stages pageable memory before it returns, but a graph reads it at each launch. */
static cushim_status copy_rows(cushim_stream stream, void *to, int64_t to_pitch, const void *from,
                               int64_t from_pitch, int64_t width, int64_t rows) {
  const bool is_staged =
      cpu_backend.locate(from).kind == MEMORY_PAGEABLE && !model_is_capturing(stream);
  return enqueue_rows(stream, &(queued_rows){to, from, to_pitch, from_pitch, width, rows},
                      is_staged);
}

static cushim_status copy(cushim_stream stream, void *to, const void *from, int64_t bytes) {
  return copy_rows(stream, to, bytes, from, bytes, bytes, 1);
}

static cushim_status store(cushim_stream stream, void *to, const void *from, int64_t bytes) {
  return enqueue_rows(stream, &(queued_rows){to, from, bytes, bytes, bytes, 1}, true);
}

typedef struct queued_rearrange {
  layout to, from;
  int64_t to_at, from_at, bytes;
} queued_rearrange;

static void run_rearrange(void *data) {
  const queued_rearrange *job = data;
  OK(cpu_backend.rearrange(NULL, &job->to, job->to_at, &job->from, job->from_at, job->bytes));
}

static cushim_status rearrange(cushim_stream stream, const layout *to, int64_t to_at,
                               const layout *from, int64_t from_at, int64_t bytes) {
  const queued_rearrange job = {*to, *from, to_at, from_at, bytes};
  return model_enqueue(stream, (work_item){run_rearrange, free, copy_of(&job, sizeof job)});
}

typedef struct queued_fill {
  void *to;
  int byte;
  int64_t bytes;
} queued_fill;

static void run_fill(void *data) {
  const queued_fill *job = data;
  OK(cpu_backend.fill(NULL, job->to, job->byte, job->bytes));
}

static cushim_status fill(cushim_stream stream, void *to, int byte, int64_t bytes) {
  const queued_fill job = {to, byte, bytes};
  return model_enqueue(stream, (work_item){run_fill, free, copy_of(&job, sizeof job)});
}

static cushim_status allocate_temporary(const blas_target *target, int64_t bytes, void **pointer) {
  return captured_temporaries ? graph_temporary_allocate(captured_temporaries, bytes, pointer)
                              : cpu_backend.allocate_temporary(target, bytes, pointer);
}

static void run_free(void *pointer) { OK(cpu_backend.free_temporary(NULL, pointer)); }

static cushim_status free_temporary(cushim_stream stream, void *pointer) {
  if (!captured_temporaries) return model_enqueue(stream, (work_item){run_free, NULL, pointer});
  graph_temporary_free(*captured_temporaries, pointer);
  return CUSHIM_SUCCESS;
}

/* These two wait for the device, as cudaFree and cudaHostUnregister do. */
static cushim_status release(memory_kind kind, void *pointer) {
  OK(backend->synchronize_device());
  return cpu_backend.release(kind, pointer);
}

static cushim_status unpin(void *start) {
  OK(backend->synchronize_device());
  return cpu_backend.unpin(start);
}

cushim_status choose_backend(const backend_table **chosen, int *devices) {
  static backend_table table;
  const char *seed = getenv("CUSHIM_MODEL_SEED");
  schedule_seed(seed ? strtoul(seed, NULL, 10) : 1);
  table = cpu_backend;
  table.name = "model";
  model_install_streams(&table);
  table.release = release;
  table.unpin = unpin;
  table.allocate_temporary = allocate_temporary;
  table.free_temporary = free_temporary;
  table.copy = copy;
  table.copy_rows = copy_rows;
  table.rearrange = rearrange;
  table.store = store;
  table.fill = fill;
  table.blas = &model_blas;
  table.evaluate = evaluate;
  table.dot_accumulate = dot_accumulate;
  table.add_squares = add_squares;
  table.run_formula = run_formula;
  table.scatter = scatter;
  *chosen = &table;
  return table.start(devices);
}
