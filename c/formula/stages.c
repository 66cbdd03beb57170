/* Splits a statement into launches: one for each stage, and one for the rest. */
#include "formula/statement.h"

cushim_status temporary_array(statement *running, element_type type, int rank,
                              const int64_t *extents, const node **made) {
  int64_t bytes = type_bytes(type);
  for (int axis = 0; axis < rank; axis++) bytes *= extents[axis];
  void *memory = NULL;
  if (bytes <= SCRATCH_BYTES - running->call.scratch_used) {
    TRY(device_temporary(&running->call, bytes, &memory));
  } else {
    REQUIRE(running->temporary_count < MOST_TEMPORARIES,
            "the formula needs too many temporaries; assign a part of it to an array first");
    TRY(backend->allocate_temporary(&running->call.target, bytes, &memory));
    running->room->temporaries[running->temporary_count++] = memory;
  }
  *made = cushim_core_formula_array(memory, type, rank, extents, NULL);
  REQUIRE((*made)->kind != NODE_FAULT, "%s", fault_text(*made));
  return CUSHIM_SUCCESS;
}

const node *result_of(const statement *running, const node *value) {
  for (int i = 0; is_stage(value) && i < running->stage_count; i++)
    if (running->room->stages[i].stage == value) return running->room->stages[i].result;
  return value;
}

static cushim_status run_stage(statement *running, const node *stage, const node **result) {
  const node *shaped = stage->kind == NODE_COPY ? stage->operands[0] : stage;
  TRY(temporary_array(running, stage->type, shaped->rank, shaped->extents, result));
  if (stage->kind == NODE_MATMUL)
    return run_matmul(running, *result, stage, wide_of(1, 0), wide_of(0, 0));
  TRY(run_stages(running, stage->operands[0]));
  if (stage->kind == NODE_REDUCTION) return launch_reduction(running, *result, stage);
  TRY(launch_formula(running, *result, shaped));
  *result =
      cushim_core_formula_array((*result)->data, stage->type, stage->rank, stage->extents, NULL);
  return CUSHIM_SUCCESS;
}

cushim_status run_stages(statement *running, const node *value) {
  value = result_of(running, value);
  if (!is_stage(value)) {
    for (int i = 0; i < value->operand_count; i++) TRY(run_stages(running, value->operands[i]));
    return CUSHIM_SUCCESS;
  }
  const node *result = NULL;
  TRY(run_stage(running, value, &result));
  running->room->stages[running->stage_count].stage = value;
  running->room->stages[running->stage_count++].result = result;
  return CUSHIM_SUCCESS;
}

/* Whether one launch could overwrite an element of `to` that it has yet to read. `is_in_step` says
 * that each point of the value is stored at the same point of `to`. */
static bool reads_too_late(const node *to, const node *value, bool is_in_step) {
  if (is_stage(value)) return false;
  if (value->kind == NODE_ARRAY)
    return !(is_in_step && is_same_array(value, to)) && arrays_may_overlap(to, value);
  for (int i = 0; i < value->operand_count; i++)
    if (reads_too_late(to, value->operands[i], is_in_step && value->kind == NODE_OPERATION))
      return true;
  return false;
}

static bool has_stage(const node *value) {
  for (int i = 0; i < value->operand_count; i++)
    if (has_stage(value->operands[i])) return true;
  return is_stage(value);
}

bool is_one_map(const node *to, const node *value) {
  return !has_stage(value) && !reads_too_late(to, value, true);
}

cushim_status run_assignment(statement *running, const node *to, const node *value) {
  bool done = false;
  if (to->rank > 0) TRY(try_folded_matmul(running, to, value, &done));
  if (done) return CUSHIM_SUCCESS;
  if (value->kind == NODE_REDUCTION && value->type == to->type && value->rank == to->rank &&
      !reads_too_late(to, value->operands[0], false)) {
    TRY(run_stages(running, value->operands[0]));
    return launch_reduction(running, to, value);
  }
  TRY(run_stages(running, value));
  if (!reads_too_late(to, value, true)) return launch_formula(running, to, value);
  const node *whole = NULL;
  TRY(temporary_array(running, to->type, value->rank, value->extents, &whole));
  TRY(launch_formula(running, whole, value));
  return launch_formula(running, to, whole);
}
