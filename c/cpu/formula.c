#include "cpu/formula.h"

#include "cpu/arena.h"
#include "formula_operations.h"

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

static inline __attribute__((always_inline)) void
move(const stretch *points, int walk, int type, bool loads, char *base, value_block *values) {
  for (int done = 0; done < points->count;) {
    const run next = run_from(points, walk, done);
    char *memory = base + next.offset;
    double *re = values->re + done, *im = values->im + done;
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

static void gather(int type, const int64_t *words, int count, value_block *values) {
  gathered_vector x;
  memcpy(&x, words, sizeof x);
  x.first = (intptr_t)host_view((void *)x.first);
  for (int i = 0; i < count; i++) {
    const wide_number value = gather_value(type, &x, values->re[i]);
    values->re[i] = value.re;
    values->im[i] = value.im;
  }
}

typedef struct slots {
  value_block values[MAX_SLOTS];
  bool is_complex[MAX_SLOTS]; /* otherwise `im` is not set */
} slots;

static value_block *as_kind(slots *held, int slot, value_kind kind) {
  if (kind == KIND_COMPLEX && !held->is_complex[slot])
    memset(held->values[slot].im, 0, sizeof held->values->im);
  return &held->values[slot];
}

static void round_to_single(double *values, int count) {
  for (int i = 0; i < count; i++) values[i] = (float)values[i];
}

/* It leaves the formula's values in slot 0. */
static void evaluate(const stretch *points, slots *held) {
  const int64_t *words = words_of(points->plan);
  const plan_step *steps = steps_of(points->plan);
  const int count = points->count;
  for (const plan_step *step = steps; step < steps + points->plan->step_count; step++) {
    value_block *to = &held->values[step->slot];
    const bool is_complex = kind_of(step->type) == KIND_COMPLEX;
    if (step->operation == STEP_LOAD) {
      move(points, step->leaf.walk, step->type, true, host_view((void *)words[step->leaf.word]),
           to);
    } else if (step->operation == STEP_INDEX) {
      count_along(points, step->leaf.walk, words[step->leaf.word], to);
    } else if (step->operation == STEP_GATHER) {
      gather(step->type, words + step->leaf.word, count, to);
    } else if (step->operation == STEP_CONSTANT) {
      wide_number value;
      memcpy(&value, words + step->leaf.word, sizeof value);
      for (int i = 0; i < count; i++) to->re[i] = value.re;
      for (int i = 0; i < count && is_complex; i++) to->im[i] = value.im;
    } else {
      const value_kind kind = kind_of(step->operand_type);
      operate_on_block(step->operation, kind, count, to, as_kind(held, step->sources[0], kind),
                       as_kind(held, step->sources[1], kind),
                       as_kind(held, step->sources[2], kind));
      if (real_type(step->type) == TYPE_R4) round_to_single(to->re, count);
      if (step->type == TYPE_C4) round_to_single(to->im, count);
    }
    held->is_complex[step->slot] = is_complex;
  }
}

/* Combines values [first, first + count) of a block in pairs, which keeps the error of a sum small.
 */
static wide_number combine_in_pairs(const formula_plan *plan, const value_block *values, int first,
                                    int count) {
  const value_kind kind = kind_of(plan->combined_type);
  value_block left, right;
  for (const double *re = values->re + first, *im = values->im + first; count > 1;
       re = left.re, im = left.im) {
    const int pairs = count / 2, kept = count - pairs;
    memcpy(right.re, re + kept, pairs * sizeof *re);
    memmove(left.re, re, kept * sizeof *re);
    if (kind == KIND_COMPLEX) memcpy(right.im, im + kept, pairs * sizeof *im);
    if (kind == KIND_COMPLEX) memmove(left.im, im, kept * sizeof *im);
    operate_on_block(plan->combine, kind, pairs, &left, &left, &right, &right);
    count = kept;
    values = &left;
    first = 0;
  }
  return wide_of(values->re[first], kind == KIND_COMPLEX ? values->im[first] : 0);
}

static void store_output(const formula_plan *plan, int64_t output, wide_number value) {
  const run place = run_from(&(stretch){plan, plan->reduced_rank, output, 1}, plan->out_walk, 0);
  if (plan->for_host.mailbox)
    deliver_to_host(plan->for_host, plan->out_type, value);
  else
    store_value(plan->out_type, (char *)host_view(plan->out) + place.offset, value);
}

static void reduce(const formula_plan *plan, slots *held) {
  const value_kind kind = kind_of(plan->combined_type);
  const int64_t points = plan->outputs * plan->length;
  wide_number total = plan->identity;
  int64_t output = 0, left = plan->length;
  for (int64_t first = 0; first < points; first += BLOCK_POINTS) {
    const stretch block = {plan, 0, first, (int)smaller(BLOCK_POINTS, points - first)};
    evaluate(&block, held);
    const value_block *values = as_kind(held, 0, kind);
    for (int done = 0, count = 0; done < block.count; done += count) {
      count = (int)smaller(block.count - done, left);
      total = operation_result(plan->combine, kind, total,
                               combine_in_pairs(plan, values, done, count), total);
      if ((left -= count) > 0) continue;
      store_output(plan, output++, finished_reduction(plan, total));
      total = plan->identity;
      left = plan->length;
    }
  }
  for (; output < plan->outputs; output++)
    store_output(plan, output, finished_reduction(plan, plan->identity));
}

cushim_status cpu_run_formula(const blas_target *target, const formula_plan *plan) {
  slots held;
  memset(held.is_complex, 0, sizeof held.is_complex);
  if (plan->reduces) reduce(plan, &held);
  for (int64_t first = 0; first < plan->outputs && !plan->reduces; first += BLOCK_POINTS) {
    const stretch block = {plan, 0, first, (int)smaller(BLOCK_POINTS, plan->outputs - first)};
    evaluate(&block, &held);
    value_block *values = as_kind(&held, 0, kind_of(plan->out_type));
    if (plan->for_host.mailbox)
      store_output(plan, 0,
                   wide_of(values->re[0], type_is_complex(plan->out_type) ? values->im[0] : 0));
    else
      move(&block, plan->out_walk, plan->out_type, false, host_view(plan->out), values);
  }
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
