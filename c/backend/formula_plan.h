/* One launch of an array formula, in the form that both back ends run: a program that is evaluated
 * at every point of an index space, and where its values go. Axis 0 varies fastest. A reduction
 * combines the values along the first `reduced_rank` axes. */
#ifndef CUSHIM_BACKEND_FORMULA_PLAN_H
#define CUSHIM_BACKEND_FORMULA_PLAN_H

#include "backend/formula_math.h"
#include "backend/result_address.h"

enum {
  MAX_SLOTS = 16,
  PLAN_THREADS = 256,
  TILE_ROWS = 32,
  TILE_COLUMNS = PLAN_THREADS / TILE_ROWS
};

/* How an operation sees its operands, once they are promoted. */
typedef enum value_kind { KIND_REAL, KIND_COMPLEX, KIND_INTEGER, KIND_LOGICAL, KINDS } value_kind;

static inline HOST_AND_DEVICE value_kind kind_of(int type) {
  if (type == TYPE_INT32) return KIND_INTEGER;
  if (type == TYPE_LOGICAL) return KIND_LOGICAL;
  return type == TYPE_C4 || type == TYPE_C8 ? KIND_COMPLEX : KIND_REAL;
}

/* As Result in api/table/formulas.py. */
typedef enum result_rule {
  RESULT_SAME,
  RESULT_REAL,
  RESULT_LOGICAL,
  RESULT_INTEGER,
  RESULT_CHOSEN
} result_rule;

typedef struct operation_entry {
  const char *name;
  int operands;
  result_rule result;
  const char *texts[KINDS]; /* NULL for a kind that it does not take */
} operation_entry;

/* The steps that are not operations. An index is a load whose address is its value. A gather's
 * words are a gathered_vector, and its position is in its own slot. */
enum { STEP_GATHER = 252, STEP_LOAD, STEP_INDEX, STEP_CONSTANT };

/* It leaves its value in one of the slots. */
typedef struct plan_step {
  uint8_t operation, operand_type, type, slot;
  union {
    uint8_t sources[3]; /* the slots of an operation's operands */
    struct {
      uint16_t word, walk; /* where its address or value is among the words, and its walk */
    } leaf;
  };
} plan_step;

/* The words that follow it hold the extents, their reciprocals, the walks, the addresses and
 * constants, and the steps. A walk is each axis's step in bytes, and then the subscript at which
 * each axis wraps round to its start. */
typedef struct formula_plan {
  int64_t outputs, length;      /* the points of the kept axes, and of the reduced ones */
  int64_t splits, split_length; /* the blocks that share an output, and the points of each */
  wide_number identity;
  double instead_of_nan;     /* for the result of a reduction */
  wide_number *partials;     /* one for each split of each output */
  unsigned *finished_splits; /* for each group of outputs */
  char *out;
  result_address for_host; /* if it has a mailbox, the one output goes there */
  uint16_t word_count, first_step, step_count, out_walk;
  uint8_t rank, reduced_rank, out_type;
  uint8_t combine, combined_type; /* the operation of a reduction, and what it takes */
  uint8_t lane_bits;              /* 2 to this power of threads share an output */
  bool reduces, lanes_are_adjacent;
  bool takes_root;  /* of the sum of scaled squares that it has reduced to */
  bool suits_tiles; /* some array lies along axis 1, and not along axis 0 */
} formula_plan;

static inline HOST_AND_DEVICE const int64_t *words_of(const formula_plan *plan) {
  return (const int64_t *)(plan + 1);
}

static inline HOST_AND_DEVICE const plan_step *steps_of(const formula_plan *plan) {
  return (const plan_step *)(words_of(plan) + plan->first_step);
}

static inline HOST_AND_DEVICE int64_t plan_bytes(const formula_plan *plan) {
  return (int64_t)sizeof *plan + 8 * (int64_t)plan->word_count;
}

static inline HOST_AND_DEVICE int64_t walk_offset(const int64_t *words, int walk, int rank,
                                                  int axis, int64_t subscript) {
  return words[walk + axis] *
         (subscript < words[walk + rank + axis] ? subscript : subscript - words[axis]);
}

static inline HOST_AND_DEVICE wide_number load_value(int type, const void *address) {
  if (type == TYPE_INT32) return wide_of(*(const int32_t *)address, 0);
  return type == TYPE_LOGICAL ? wide_of(*(const int32_t *)address != 0, 0)
                              : wide_read(type, address);
}

/* A value beyond the integers' range has no meaning in Fortran, and none in a cast of C's. */
static inline HOST_AND_DEVICE void store_value(int type, void *address, wide_number value) {
  if (type == TYPE_INT32 || type == TYPE_LOGICAL)
    *(int32_t *)address = (int32_t)fmin(fmax(value.re, -0x1p31), 0x1p31 - 1);
  else
    wide_write(type, address, value);
}

typedef struct gathered_vector {
  int64_t first, step, length;
  volatile int *bad_index;
} gathered_vector;

/* Positions count from 1. A bad one is reported, and gives NaN, -huge or false. */
static inline HOST_AND_DEVICE wide_number gather_value(int type, const gathered_vector *x,
                                                       double position) {
  if (position >= 1 && position <= (double)x->length)
    return load_value(type, (const char *)x->first + ((int64_t)position - 1) * x->step);
  *x->bad_index = 1;
  if (type == TYPE_INT32 || type == TYPE_LOGICAL)
    return wide_of(type == TYPE_INT32 ? 1 - 0x1p31 : 0, 0);
  return wide_of(nan(""), kind_of(type) == KIND_COMPLEX ? nan("") : 0);
}

static inline HOST_AND_DEVICE void deliver_to_host(result_address to, int type, wide_number value) {
  if (type != TYPE_INT32 && type != TYPE_LOGICAL) {
    result_deliver_number(to, type, value);
    return;
  }
  uint32_t words[MAILBOX_WORDS] = {0};
  store_value(type, words, value);
  result_deliver(to, words);
}

static inline HOST_AND_DEVICE wide_number finished_reduction(const formula_plan *plan,
                                                             wide_number total) {
  if (plan->takes_root) return wide_of(root_of_squares(total), 0);
  return total.re != total.re ? wide_of(plan->instead_of_nan, total.im) : total;
}

/* y(index(i)) = values(i), or their sum. `index` and `values` are contiguous. */
typedef struct scatter_args {
  gathered_vector y;
  const int32_t *index;
  const char *values;
  int64_t count;
  bool adds;
} scatter_args;

static inline HOST_AND_DEVICE void scatter_value(int type, const scatter_args *args, char *y,
                                                 int32_t position, wide_number value) {
  if (position < 1 || position > args->y.length) {
    *args->y.bad_index = 1;
    return;
  }
  char *element = y + (position - 1) * args->y.step;
  const wide_number old = args->adds ? load_value(type, element) : value;
  store_value(type, element, args->adds ? wide_of(old.re + value.re, old.im + value.im) : value);
}

#endif
