/* Turns a tree of nodes into a plan, and launches it. Spreads, transposes and shifts vanish here,
 * into the walks of the arrays beneath them. */
#include "base/thread.h"
#include "formula/statement.h"

#include <stdlib.h>

/* Each operation takes at most three operands, so at most two nodes in three are leaves. */
enum {
  MOST_WALKS = 2 * MOST_NODES / 3 + 2,
  MOST_WORDS = 2 * MAX_AXES * (MOST_WALKS + 1) + 4 * MOST_NODES
};
static const int64_t never = INT64_MAX;

typedef struct walk {
  int64_t steps[MAX_AXES], wraps[MAX_AXES];
} walk;

typedef struct planner {
  const statement *running;
  int rank, walk_count, step_count, leaf_words;
  int64_t extents[MAX_AXES];
  walk walks[MOST_WALKS];
  plan_step steps[MOST_NODES]; /* a leaf's word and walk are numbers here, and not yet places */
  int64_t leaves[3 * MOST_NODES];
  formula_plan plan;
  int64_t words[MOST_WORDS];
} planner;

/* For each axis of a node: the axis of the index space that runs along it, and how far it is
 * shifted. */
typedef struct axis_map {
  int8_t axes[MAX_AXES];
  int64_t shifts[MAX_AXES];
} axis_map;

/* Adds the walk unless there is one like it, and moves `start` to the element at the first point.
 */
static int add_walk(planner *making, const node *leaf, const int64_t *steps, const axis_map *map,
                    int64_t *start) {
  walk *added = &making->walks[making->walk_count];
  for (int axis = 0; axis < making->rank; axis++)
    added->steps[axis] = 0, added->wraps[axis] = never;
  for (int axis = 0; axis < leaf->rank; axis++) {
    added->steps[map->axes[axis]] += steps[axis];
    *start += map->shifts[axis] * steps[axis];
    if (map->shifts[axis]) added->wraps[map->axes[axis]] = leaf->extents[axis] - map->shifts[axis];
  }
  const size_t bytes = making->rank * sizeof(int64_t);
  for (int i = 0; i < making->walk_count; i++)
    if (!memcmp(making->walks[i].steps, added->steps, bytes) &&
        !memcmp(making->walks[i].wraps, added->wraps, bytes))
      return i;
  return making->walk_count++;
}

static void add_leaf(planner *making, const node *leaf, const axis_map *map, int slot) {
  plan_step *step = &making->steps[making->step_count++];
  int64_t *words = &making->leaves[making->leaf_words];
  *step = (plan_step){STEP_CONSTANT, leaf->type, leaf->type, (uint8_t)slot,
                      .leaf = {(uint16_t)making->leaf_words++, 0}};
  if (leaf->kind == NODE_CONSTANT) {
    memcpy(words, &leaf->value, sizeof leaf->value);
    making->leaf_words++;
    return;
  }
  const bool is_array = leaf->kind == NODE_ARRAY;
  step->operation = is_array ? STEP_LOAD : STEP_INDEX;
  *words = is_array ? (intptr_t)leaf->data : 1;
  step->leaf.walk =
      (uint16_t)add_walk(making, leaf, is_array ? steps_in(leaf) : &(int64_t){1}, map, words);
  /* A compiler loads an array once only if it sees the same address. */
  for (const plan_step *earlier = making->steps; earlier < step; earlier++) {
    if (earlier->operation != step->operation || making->leaves[earlier->leaf.word] != *words)
      continue;
    step->leaf.word = earlier->leaf.word;
    making->leaf_words--;
    return;
  }
}

static void add_tree(planner *making, const node *value, const axis_map *map, int slot);

static void add_operation(planner *making, const node *value, const axis_map *map, int slot) {
  plan_step step = {value->operation, value->operand_type, value->type, (uint8_t)slot,
                    .sources = {slot, slot, slot}};
  bool is_added[3] = {false};
  for (int done = 0; done < value->operand_count; done++) {
    int next = -1;
    for (int i = 0; i < value->operand_count; i++)
      if (!is_added[i] && (next < 0 || value->operands[i]->slots > value->operands[next]->slots))
        next = i;
    is_added[next] = true;
    step.sources[next] = (uint8_t)(slot + done);
    add_tree(making, value->operands[next], map, slot + done);
  }
  making->steps[making->step_count++] = step;
}

static __attribute__((noinline)) void add_rearranged(planner *making, const node *value,
                                                     const axis_map *map, int slot) {
  const node *operand = value->operands[0];
  axis_map inner = {0};
  for (int axis = 0; axis < operand->rank; axis++) {
    const int outer = value->kind == NODE_SPREAD      ? axis + (axis >= value->axis)
                      : value->kind == NODE_TRANSPOSE ? 1 - axis
                      : value->kind == NODE_DIAGONAL  ? 0
                                                      : axis;
    inner.axes[axis] = map->axes[outer];
    inner.shifts[axis] = map->shifts[outer];
  }
  if (value->kind == NODE_SHIFT)
    inner.shifts[value->axis] =
        (inner.shifts[value->axis] + value->shift) % larger(value->extents[value->axis], 1);
  add_tree(making, operand, &inner, slot);
}

static void add_gather(planner *making, const node *value, const axis_map *map, int slot) {
  add_tree(making, value->operands[0], map, slot);
  const gathered_vector x =
      as_gathered_vector(making->running, result_of(making->running, value->operands[1]));
  making->steps[making->step_count++] =
      (plan_step){STEP_GATHER, TYPE_INT32, value->type, (uint8_t)slot,
                  .leaf = {(uint16_t)making->leaf_words, 0}};
  memcpy(&making->leaves[making->leaf_words], &x, sizeof x);
  making->leaf_words += sizeof x / sizeof *making->leaves;
}

static void add_tree(planner *making, const node *value, const axis_map *map, int slot) {
  value = result_of(making->running, value);
  if (value->kind == NODE_OPERATION)
    add_operation(making, value, map, slot);
  else if (value->kind < NODE_OPERATION)
    add_leaf(making, value, map, slot);
  else if (value->kind == NODE_GATHER)
    add_gather(making, value, map, slot);
  else
    add_rearranged(making, value, map, slot);
}

static bool continues(const planner *making, int earlier, int later) {
  for (const walk *each = making->walks; each < making->walks + making->walk_count; each++)
    if (each->steps[later] != each->steps[earlier] * making->extents[earlier] ||
        each->wraps[earlier] != never || each->wraps[later] != never)
      return false;
  return true;
}

/* Drops axes of one point, and joins those that every walk crosses evenly. Most formulas end with
 * one. */
static void merge_axes(planner *making) {
  const int reduced = making->plan.reduced_rank;
  int kept = 0, kept_reduced = 0;
  for (int axis = 0; axis < making->rank; axis++) {
    if (making->extents[axis] == 1) continue;
    if (kept > (axis < reduced ? 0 : kept_reduced) && continues(making, kept - 1, axis)) {
      making->extents[kept - 1] *= making->extents[axis];
      continue;
    }
    making->extents[kept] = making->extents[axis];
    for (walk *each = making->walks; each < making->walks + making->walk_count; each++)
      each->steps[kept] = each->steps[axis], each->wraps[kept] = each->wraps[axis];
    kept++;
    kept_reduced += axis < reduced;
  }
  making->rank = kept;
  making->plan.reduced_rank = (uint8_t)kept_reduced;
}

static void write_words(planner *making, int out_walk) {
  const int rank = making->rank, first_leaf = 2 * rank * (making->walk_count + 1);
  formula_plan *plan = &making->plan;
  int64_t *words = making->words;
  for (int axis = 0; axis < rank; axis++) {
    words[axis] = making->extents[axis];
    words[rank + axis] = (int64_t)(UINT64_MAX / larger(making->extents[axis], 2) + 1);
    for (int i = 0; i < making->walk_count; i++) {
      words[2 * rank * (i + 1) + axis] = making->walks[i].steps[axis];
      words[2 * rank * (i + 1) + rank + axis] = making->walks[i].wraps[axis];
    }
  }
  memcpy(words + first_leaf, making->leaves, making->leaf_words * sizeof *words);
  for (plan_step *step = making->steps; step < making->steps + making->step_count; step++) {
    if (step->operation < STEP_GATHER) continue;
    step->leaf.word += first_leaf;
    step->leaf.walk = (uint16_t)(2 * rank * (step->leaf.walk + 1));
  }
  plan->rank = (uint8_t)rank;
  plan->out_walk = (uint16_t)(2 * rank * (out_walk + 1));
  plan->first_step = (uint16_t)(first_leaf + making->leaf_words);
  plan->step_count = (uint16_t)making->step_count;
  plan->word_count = plan->first_step + plan->step_count;
  memcpy(words + plan->first_step, making->steps, making->step_count * sizeof *making->steps);
}

/* The index space has the shape of `space`, with its `reduced_axis`, if it has one, moved to the
 * front. `to` runs along the axes that follow the reduced ones. */
static cushim_status make_plan(const statement *running, const node *to, const node *value,
                               const node *space, int reduced_axis, int reduced_rank,
                               planner **made) {
  static const thread_slot planner_slot = {sizeof(planner)};
  planner *making = *made = thread_state(&planner_slot);
  REQUIRE_MEMORY(making);
  making->running = running;
  making->rank = space->rank;
  making->walk_count = making->step_count = making->leaf_words = 0;
  making->plan = (formula_plan){
      element_count(to),   1, 1, .out = to->data, .reduced_rank = (uint8_t)reduced_rank,
      .out_type = to->type};
  if (to == running->host_scalar) making->plan.for_host = running->call.target.result;
  axis_map map = {0}, out_map = {0};
  for (int axis = 0; axis < space->rank; axis++) {
    map.axes[axis] = (int8_t)(axis == reduced_axis ? 0 : axis + (axis < reduced_axis));
    out_map.axes[axis] = (int8_t)(axis + reduced_rank);
    making->extents[map.axes[axis]] = space->extents[axis];
  }
  for (int axis = 0; axis < reduced_rank; axis++) making->plan.length *= making->extents[axis];
  const int out_walk = add_walk(making, to, steps_in(to), &out_map, &(int64_t){0});
  add_tree(making, value, &map, 0);
  merge_axes(making);
  write_words(making, out_walk);
  return CUSHIM_SUCCESS;
}

static cushim_status launch(const statement *running, const formula_plan *plan) {
  TRACE_NOTE("a launch of %d steps at %" PRId64 " points", plan->step_count,
             plan->outputs * plan->length);
  if (running->call.target.deferred)
    return deferred_list_append_plan(running->call.target.deferred, plan);
  return backend->run_formula(&running->call.target, plan);
}

static bool suits_tiles(const planner *made) {
  if (made->rank < 2 || made->extents[0] < TILE_ROWS || made->extents[1] < TILE_ROWS) return false;
  for (const walk *each = made->walks; each < made->walks + made->walk_count; each++)
    if (each->steps[1] && llabs(each->steps[1]) < llabs(each->steps[0])) return true;
  return false;
}

cushim_status launch_formula(statement *running, const node *to, const node *value) {
  planner *made = NULL;
  if (element_count(to) == 0) return CUSHIM_SUCCESS;
  TRY(make_plan(running, to, value, to, CUSHIM_ALL_AXES, 0, &made));
  made->plan.suits_tiles = suits_tiles(made);
  return launch(running, &made->plan);
}

/* ---- Reductions ---- */

/* Whether the arrays' elements lie closer together along the reduced axes than along the kept ones.
 */
static bool reduces_along_memory(const planner *made) {
  const int reduced = made->plan.reduced_rank;
  if (reduced == 0 || reduced == made->rank) return true;
  for (const walk *each = made->walks; each < made->walks + made->walk_count; each++)
    if (each->steps[0] && each->steps[reduced])
      return llabs(each->steps[0]) < llabs(each->steps[reduced]);
  return true;
}

/* Gives a GPU enough threads, of which neighbours read neighbouring elements. */
static void share_among_threads(planner *made, int multiprocessors) {
  formula_plan *plan = &made->plan;
  plan->lanes_are_adjacent = reduces_along_memory(made);
  /* With few points, each has a thread, since all the time is latency. */
  const int64_t enough_blocks = 8 * (int64_t)multiprocessors,
                least_each = plan->outputs * plan->length < 1 << 15 ? 1 : 4;
  while (
      2 << plan->lane_bits <= PLAN_THREADS && least_each << plan->lane_bits < plan->length &&
      (plan->lanes_are_adjacent
           ? plan->lane_bits < 5 || plan->outputs << plan->lane_bits < enough_blocks * PLAN_THREADS
           : PLAN_THREADS >> plan->lane_bits > smaller(32, 2 * plan->outputs - 1)))
    plan->lane_bits++;
  const int64_t blocks = ((plan->outputs << plan->lane_bits) + PLAN_THREADS - 1) / PLAN_THREADS,
                unit = least_each << plan->lane_bits;
  const int64_t wanted = blocks > MOST_SPLIT_GROUPS ? 1 : larger(1, enough_blocks / blocks);
  plan->split_length = larger(1, (plan->length + wanted * unit - 1) / (wanted * unit)) * unit;
  plan->splits = larger(1, (plan->length + plan->split_length - 1) / plan->split_length);
}

static cushim_status make_room_for_splits(statement *running, formula_plan *plan) {
  stream_scratch *scratch = NULL;
  const node *partials = NULL;
  TRY(call_scratch(&running->call, &scratch));
  TRY(temporary_array(running, TYPE_C8, 1, &(int64_t){plan->splits * plan->outputs}, &partials));
  plan->partials = (wide_number *)partials->data;
  plan->finished_splits = scratch->finished_splits;
  return CUSHIM_SUCCESS;
}

cushim_status launch_reduction(statement *running, const node *to, const node *reduction) {
  const node *terms = reduction->operands[0];
  planner *made = NULL;
  if (element_count(to) == 0) return CUSHIM_SUCCESS;
  TRY(make_plan(running, to, terms, terms, reduction->axis, terms->rank - to->rank, &made));
  formula_plan *plan = &made->plan;
  plan->reduces = true;
  plan->combine = reduction->operation;
  plan->takes_root = plan->combine == OPERATION_SUM_OF_SQUARES;
  plan->combined_type = reduction->operand_type;
  plan->identity = reduction->identity;
  plan->instead_of_nan = reduction->instead_of_nan;
  plan->split_length = plan->length;
  if (backend->has_kernels)
    share_among_threads(made, running->call.target.context->multiprocessors);
  if (plan->splits > 1) TRY(make_room_for_splits(running, plan));
  return launch(running, plan);
}
