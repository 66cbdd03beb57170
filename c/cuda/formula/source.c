#include "cuda/formula/source.h"

#include "formula_operations.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* In a form, a step of a walk is 0, a small number of bytes that the kernel may rely on, or this.
 */
enum { ANY_STEP = -1, LONGEST_FIXED_STEP = 16 };
/* A form's `outputs` says only whether it has more points than this, and so counts in 64 bits. */
enum { MOST_POINTS_OF_INT = 1 << 30 };

static void keep_walk(int64_t *form, const formula_plan *plan, int walk) {
  const int64_t *words = words_of(plan);
  for (int axis = 0; axis < plan->rank; axis++) {
    const int64_t step = words[walk + axis];
    form[walk + axis] = step >= 0 && step <= LONGEST_FIXED_STEP ? step : ANY_STEP;
    form[walk + plan->rank + axis] = words[walk + plan->rank + axis] < words[axis];
  }
}

int64_t plan_form(formula_plan *form, const formula_plan *plan) {
  memset(form, 0, plan_bytes(plan));
  form->outputs = plan->outputs * larger(plan->length, 1) > MOST_POINTS_OF_INT;
  form->word_count = plan->word_count;
  form->first_step = plan->first_step;
  form->step_count = plan->step_count;
  form->out_walk = plan->out_walk;
  form->rank = plan->rank;
  form->reduced_rank = plan->reduced_rank;
  form->out_type = plan->out_type;
  form->combine = plan->combine;
  form->combined_type = plan->combined_type;
  form->reduces = plan->reduces;
  form->suits_tiles = plan->suits_tiles;
  int64_t *words = (int64_t *)(form + 1);
  const plan_step *steps = steps_of(plan);
  memcpy(words + plan->first_step, steps, plan->step_count * sizeof *steps);
  keep_walk(words, plan, plan->out_walk);
  for (int i = 0; i < plan->step_count; i++)
    if (steps[i].operation == STEP_LOAD || steps[i].operation == STEP_INDEX)
      keep_walk(words, plan, steps[i].leaf.walk);
  return plan_bytes(plan);
}

/* Short formulas need several loads under way in each thread, and long ones need their registers.
 */
int points_at_once(const formula_plan *plan) {
  return plan->step_count <= 40 ? 4 : plan->step_count <= 100 ? 2 : 1;
}

static const char *spelling_of(int type) {
  return kind_of(type) == KIND_COMPLEX ? "wide_number" : type == TYPE_R4 ? "float" : "double";
}

static void write_offset(FILE *text, const formula_plan *form, int walk, int first_axis) {
  const int64_t *words = words_of(form);
  fputs("int64_t{0}", text);
  for (int axis = first_axis; axis < form->rank; axis++) {
    if (words[walk + axis] == 0) continue;
    if (words[walk + form->rank + axis])
      fprintf(text, " + walk_offset(words, %d, %d, %d, at[%d])", walk, form->rank, axis, axis);
    else if (words[walk + axis] == ANY_STEP)
      fprintf(text, " + words[%d] * at[%d]", walk + axis, axis);
    else
      fprintf(text, " + int64_t{%" PRId64 "} * at[%d]", words[walk + axis], axis);
  }
}

static void write_leaf(FILE *text, const formula_plan *form, const plan_step *step) {
  const int word = step->leaf.word;
  if (step->operation == STEP_CONSTANT) {
    fprintf(text, "wide_of(__longlong_as_double(words[%d]), __longlong_as_double(words[%d]))", word,
            word + 1);
    return;
  }
  if (step->operation == STEP_INDEX)
    fprintf(text, "as_wide(double(words[%d] + ", word);
  else
    fprintf(text, "load_element(%d, (words[%d] + ", step->type, word);
  write_offset(text, form, step->leaf.walk, 0);
  fputs("))", text);
}

/* The table's text runs in a function whose parameters have the promoted type. */
static void write_operation(FILE *text, int operation, int type, const char *prefix,
                            const int *operands) {
  const operation_entry *entry = &operation_table[operation];
  fputs("[](", text);
  for (int i = 0; i < entry->operands; i++)
    fprintf(text, "%s%s %c", i ? ", " : "", spelling_of(type), 'a' + i);
  fprintf(text, ") { return as_wide(%s); }(", entry->texts[kind_of(type)]);
  for (int i = 0; i < entry->operands; i++)
    fprintf(text, "%s%s%d%s", i ? ", " : "", prefix, operands[i],
            kind_of(type) == KIND_COMPLEX ? "" : ".re");
  fputs(")", text);
}

/* Every value is a wide_number in the text. The compiler drops the zeros, and each float's trip
 * through double. */
static void write_value(FILE *text, const formula_plan *form) {
  int in_slot[MAX_SLOTS] = {0};
  for (int i = 0; i < form->step_count; i++) {
    const plan_step *step = &steps_of(form)[i];
    const bool is_single = real_type(step->type) == TYPE_R4;
    fprintf(text, "    const wide_number v%d = as_type<%d, %d>(", i, is_single,
            kind_of(step->type) == KIND_COMPLEX);
    if (step->operation == STEP_GATHER)
      fprintf(text, "gather_value(%d, (const gathered_vector *)(words + %d), v%d.re)", step->type,
              step->leaf.word, in_slot[step->slot]);
    else if (step->operation >= STEP_LOAD)
      write_leaf(text, form, step);
    else
      write_operation(
          text, step->operation, step->operand_type, "v",
          (int[]){in_slot[step->sources[0]], in_slot[step->sources[1]], in_slot[step->sources[2]]});
    fputs(");\n", text);
    in_slot[step->slot] = i;
  }
  fprintf(text, "    return v%d;\n", in_slot[0]);
}

static const char preamble[] =
    "#include \"cuda/formula/skeleton.cuh\"\n"
    "inline wide_number as_wide(double x) { return wide_of(x, 0); }\n"
    "inline wide_number as_wide(wide_number x) { return x; }\n"
    "template <bool is_single, bool is_complex> wide_number as_type(wide_number x) {\n"
    "  if (!is_complex) x.im = 0;\n"
    "  return is_single ? wide_of(float(x.re), float(x.im)) : x;\n"
    "}\n";

char *kernel_source(const formula_plan *form) {
  char *source = NULL;
  size_t bytes = 0;
  FILE *text = open_memstream(&source, &bytes);
  if (!text) return NULL;
  fprintf(text,
          "%sstruct compiled {\n"
          "  using index = %s;\n"
          "  static constexpr int most_axes = %d, points_at_once = %d;\n"
          "  const formula_plan &plan;\n  const int64_t *words;\n"
          "  static constexpr int rank() { return %d; }\n"
          "  static constexpr int reduced_rank() { return %d; }\n"
          "  static constexpr int out_type() { return %d; }\n"
          "  int64_t out_offset(const index *at) const { return ",
          preamble, form->outputs ? "int64_t" : "int", form->rank + 1, points_at_once(form),
          form->rank, form->reduced_rank, form->out_type);
  write_offset(text, form, form->out_walk, form->reduced_rank);
  fputs("; }\n  wide_number value(const index *at) const {\n", text);
  write_value(text, form);
  fputs("  }\n", text);
  if (form->reduces) {
    fputs("  wide_number combine(wide_number x0, wide_number x1) const { return ", text);
    write_operation(text, form->combine, form->combined_type, "x", (int[]){0, 1, 1});
    fputs("; }\n", text);
  }
  fprintf(text,
          "};\nstruct carried_plan { formula_plan plan; int64_t words[%d]; };\n"
          "extern \"C\" __global__ void __launch_bounds__(PLAN_THREADS) formula(const carried_plan "
          "carried) {\n"
          "  %s(compiled{carried.plan, carried.words});\n}\n",
          form->word_count,
          form->reduces       ? "reduce_points"
          : form->suits_tiles ? "map_tiles"
                              : "map_points");
  return fclose(text) == 0 ? source : NULL;
}
