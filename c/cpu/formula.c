#include "cpu/formula.h"

#include "base/error.h"
#include "base/thread.h"
#include "cpu/arena.h"
#include "formula_operations.h"

enum { KEPT_CONSTANTS = 32 };

/* `count` points of some axes, from `first` on. */
typedef struct stretch {
  const formula_plan *plan;
  int first_axis;
  int64_t first;
  int count;
} stretch;

/* The points from `done` on that are evenly spaced along a walk. */
typedef struct run {
  int64_t offset, step;
  int count;
} run;

static run run_from(const stretch *points, int walk, int done) {
  const int64_t *words = words_of(points->plan);
  const int rank = points->plan->rank;
  run found = {0, 0, points->count - done};
  int64_t rest = points->first + done;
  for (int axis = points->first_axis; axis < rank; axis++) {
    const int64_t subscript = axis + 1 < rank ? rest % words[axis] : rest,
                  wrap = words[walk + rank + axis];
    if (axis + 1 < rank) rest /= words[axis];
    found.offset += walk_offset(words, walk, rank, axis, subscript);
    if (axis > points->first_axis) continue;
    found.step = words[walk + axis];
    found.count = (int)smaller(
        found.count, (subscript < wrap ? smaller(wrap, words[axis]) : words[axis]) - subscript);
  }
  return found;
}

/* With a constant type and step, the loops below become vector code. */
static inline __attribute__((always_inline)) void
move_run(int type, bool loads, char *memory, int64_t step, int count, double *re, double *im) {
  const bool has_imaginary = kind_of(type) == KIND_COMPLEX;
  for (int i = 0; i < count && loads; i++) {
    const wide_number value = load_value(type, memory + i * step);
    re[i] = value.re;
    if (has_imaginary) im[i] = value.im;
  }
  for (int i = 0; i < count && !loads; i++)
    store_value(type, memory + i * step, wide_of(re[i], has_imaginary ? im[i] : 0));
}

static inline __attribute__((always_inline)) void move(const stretch *points, int walk, int type,
                                                       bool loads, char *base, double *all_re,
                                                       double *all_im) {
  for (int done = 0; done < points->count;) {
    const run next = run_from(points, walk, done);
    char *memory = base + next.offset;
    double *re = all_re + done, *im = all_im + done;
    if (type == TYPE_R8 && next.step == sizeof(double))
      move_run(TYPE_R8, loads, memory, sizeof(double), next.count, re, im);
    else if (type == TYPE_R4 && next.step == sizeof(float))
      move_run(TYPE_R4, loads, memory, sizeof(float), next.count, re, im);
    else if (type == TYPE_C8)
      move_run(TYPE_C8, loads, memory, next.step, next.count, re, im);
    else
      move_run(type, loads, memory, next.step, next.count, re, im);
    done += next.count;
  }
}

static void count_along(const stretch *points, int walk, int64_t first, value_block *values) {
  for (int done = 0; done < points->count;) {
    const run next = run_from(points, walk, done);
    for (int i = 0; i < next.count; i++)
      values->re[done++] = (double)(first + next.offset + i * next.step);
  }
}

static void gather(int type, const int64_t *words, int count, const double *positions,
                   value_block *values) {
  gathered_vector x;
  memcpy(&x, words, sizeof x);
  x.first = (intptr_t)host_view((void *)x.first);
  for (int i = 0; i < count; i++) {
    const wide_number value = gather_value(type, &x, positions[i]);
    values->re[i] = value.re;
    values->im[i] = value.im;
  }
}

/* The values of each slot lie in its own block, or wherever they already were. */
typedef struct slots {
  value_block own[MAX_SLOTS], constants[KEPT_CONSTANTS];
  block_view values[MAX_SLOTS];
  int constants_set;
} slots;

static const double zeros[BLOCK_POINTS];

static block_view view_of(const value_block *values, bool is_complex) {
  return (block_view){values->re, is_complex ? values->im : zeros};
}

/* The address of the points, if they are doubles that lie side by side. */
static double *as_doubles(const stretch *points, int walk, int type, char *base) {
  if (type != TYPE_R8) return NULL;
  const run first = run_from(points, walk, 0);
  return first.count == points->count && first.step == sizeof(double)
             ? (double *)(base + first.offset)
             : NULL;
}

static void round_to_single(double *values, int count) {
  for (int i = 0; i < count; i++) values[i] = (float)values[i];
}

/* The first block is the longest, so the constants that it sets serve the others. */
static block_view constant(slots *held, int which, const plan_step *step, const int64_t *words,
                           int count) {
  value_block *to = which < KEPT_CONSTANTS ? &held->constants[which] : &held->own[step->slot];
  if (which >= held->constants_set) {
    wide_number value;
    memcpy(&value, words + step->leaf.word, sizeof value);
    for (int i = 0; i < count; i++) to->re[i] = value.re, to->im[i] = value.im;
    held->constants_set += which < KEPT_CONSTANTS;
  }
  return view_of(to, true);
}

static block_view load(const stretch *points, const plan_step *step, value_block *to) {
  char *base = host_view((void *)words_of(points->plan)[step->leaf.word]);
  const double *in_place = as_doubles(points, step->leaf.walk, step->type, base);
  if (in_place) return (block_view){in_place, zeros};
  move(points, step->leaf.walk, step->type, true, base, to->re, to->im);
  return view_of(to, type_is_complex(step->type));
}

static block_view operate(const slots *held, const plan_step *step, int count, double *re,
                          double *im) {
  operate_on_block(step->operation, kind_of(step->operand_type), count, re, im,
                   held->values[step->sources[0]], held->values[step->sources[1]],
                   held->values[step->sources[2]]);
  if (real_type(step->type) == TYPE_R4) round_to_single(re, count);
  if (step->type == TYPE_C4) round_to_single(im, count);
  return (block_view){re, type_is_complex(step->type) ? im : zeros};
}

/* If the last step is an operation, its real parts go to `out`, unless that is NULL. */
static block_view evaluate(const stretch *points, slots *held, double *out) {
  const int64_t *words = words_of(points->plan);
  const plan_step *steps = steps_of(points->plan), *last = steps + points->plan->step_count - 1;
  int constants = 0;
  for (const plan_step *step = steps; step <= last; step++) {
    value_block *own = &held->own[step->slot];
    block_view made = view_of(own, type_is_complex(step->type));
    if (step->operation == STEP_LOAD)
      made = load(points, step, own);
    else if (step->operation == STEP_INDEX)
      count_along(points, step->leaf.walk, words[step->leaf.word], own);
    else if (step->operation == STEP_GATHER)
      gather(step->type, words + step->leaf.word, points->count, held->values[step->slot].re, own);
    else if (step->operation == STEP_CONSTANT)
      made = constant(held, constants++, step, words, points->count);
    else
      made = operate(held, step, points->count, out && step == last ? out : own->re, own->im);
    held->values[step->slot] = made;
  }
  return held->values[0];
}

static block_view rest_of(block_view values, int first) {
  return (block_view){values.re + first, values.im + first};
}

/* ---- Reductions. They combine in pairs, which keeps the error of a sum small. ---- */

static wide_number combine_in_pairs(const formula_plan *plan, block_view values, int count) {
  const value_kind kind = kind_of(plan->combined_type);
  value_block halves;
  for (; count > 1; count -= count / 2, values = view_of(&halves, kind == KIND_COMPLEX)) {
    const int pairs = count / 2;
    operate_on_block(plan->combine, kind, pairs, halves.re, halves.im, values,
                     rest_of(values, count - pairs), values);
    if (count % 2) halves.re[pairs] = values.re[pairs], halves.im[pairs] = values.im[pairs];
  }
  return wide_of(values.re[0], values.im[0]);
}

/* Where bit i of `parts` is set, level i holds the result of 2^i parts. */
typedef struct running_total {
  uint64_t parts;
  wide_number levels[64];
} running_total;

static wide_number combine(const formula_plan *plan, wide_number a, wide_number b) {
  return operation_result(plan->combine, kind_of(plan->combined_type), a, b, b);
}

static void add_part(const formula_plan *plan, running_total *total, wide_number part) {
  int level = 0;
  for (; total->parts >> level & 1; level++) part = combine(plan, total->levels[level], part);
  total->levels[level] = part;
  total->parts++;
}

static wide_number take_total(const formula_plan *plan, running_total *total) {
  wide_number all = plan->identity;
  for (int level = 0; total->parts; level++, total->parts /= 2)
    if (total->parts % 2) all = combine(plan, total->levels[level], all);
  return finished_reduction(plan, all);
}

static void store_output(const formula_plan *plan, int64_t output, wide_number value) {
  const run place = run_from(&(stretch){plan, plan->reduced_rank, output, 1}, plan->out_walk, 0);
  if (plan->for_host.mailbox)
    deliver_to_host(plan->for_host, plan->out_type, value);
  else
    store_value(plan->out_type, (char *)host_view(plan->out) + place.offset, value);
}

static void reduce(const formula_plan *plan, slots *held) {
  const int64_t points = plan->outputs * plan->length;
  running_total total = {0};
  int64_t output = 0, left = plan->length;
  for (int64_t first = 0; first < points; first += BLOCK_POINTS) {
    const stretch block = {plan, 0, first, (int)smaller(BLOCK_POINTS, points - first)};
    const block_view values = evaluate(&block, held, NULL);
    for (int done = 0, count = 0; done < block.count; done += count) {
      count = (int)smaller(block.count - done, left);
      add_part(plan, &total, combine_in_pairs(plan, rest_of(values, done), count));
      if ((left -= count) > 0) continue;
      store_output(plan, output++, take_total(plan, &total));
      left = plan->length;
    }
  }
  for (; output < plan->outputs; output++) store_output(plan, output, take_total(plan, &total));
}

/* A block within one column can use its elements where they lie. Short columns share a block. */
static void map(const formula_plan *plan, slots *held) {
  char *out = host_view(plan->out);
  const int64_t column =
      plan->rank > 1 && words_of(plan)[0] >= BLOCK_POINTS / 4 ? words_of(plan)[0] : plan->outputs;
  for (int64_t first = 0, count = 0; first < plan->outputs; first += count) {
    count = smaller(BLOCK_POINTS, column - first % column);
    const stretch block = {plan, 0, first, (int)count};
    double *in_place = as_doubles(&block, plan->out_walk, plan->out_type, out);
    const block_view values = evaluate(&block, held, in_place);
    if (plan->for_host.mailbox)
      store_output(plan, 0, wide_of(values.re[0], values.im[0]));
    else if (values.re != in_place)
      move(&block, plan->out_walk, plan->out_type, false, out, (double *)values.re,
           (double *)values.im);
  }
}

cushim_status cpu_run_formula(const blas_target *target, const formula_plan *plan) {
  static const thread_slot slots_slot = {sizeof(slots)};
  slots *held = thread_state(&slots_slot);
  REQUIRE_MEMORY(held);
  held->constants_set = 0;
  (plan->reduces ? reduce : map)(plan, held);
  return CUSHIM_SUCCESS;
}

cushim_status cpu_scatter(const blas_target *target, const scatter_args *args) {
  const int32_t *index = host_view(args->index);
  const char *values = host_view(args->values);
  for (int64_t i = 0; i < args->count; i++)
    scatter_value(target->type, args, host_view((void *)args->y.first), index[i],
                  load_value(target->type, values + i * type_bytes(target->type)));
  return CUSHIM_SUCCESS;
}
