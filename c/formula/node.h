/* The nodes of array formulas. They lie in a ring that belongs to the thread, so building allocates
 * nothing, and a cushim_formula is just a position. A node lasts until the ring comes round. */
#ifndef CUSHIM_FORMULA_NODE_H
#define CUSHIM_FORMULA_NODE_H

#include "formula/shape_text.h"
#include "formula_operations.h"

#include <cushim.h>

enum { MOST_NODES = 1000 }; /* of one formula */

typedef enum node_kind {
  NODE_FAULT,
  NODE_CONSTANT,
  NODE_ARRAY,
  NODE_INDICES,
  NODE_OPERATION,
  NODE_SPREAD,
  NODE_TRANSPOSE,
  NODE_DIAGONAL,
  NODE_SHIFT,
  NODE_GATHER, /* its first operand holds positions in its second, which is an array or a stage */
  /* Each of the rest is a stage, which runs before the formula that uses it. */
  NODE_COPY, /* of its operand, in array order, seen in its own shape */
  NODE_REDUCTION,
  NODE_MATMUL
} node_kind;

typedef struct node {
  uint64_t position, oldest; /* its own, and the lowest of the nodes that it uses */
  uint8_t kind, type, rank, operand_count;
  uint8_t operation, operand_type; /* of an operation, or of a reduction's combining */
  uint8_t slots;                   /* that evaluating it needs */
  bool shifts;                     /* it has a NODE_SHIFT that is not within a stage */
  int8_t axis;                     /* of a spread, a shift or a reduction; or CUSHIM_ALL_AXES */
  uint16_t size;                   /* the nodes of its tree */
  const struct node *operands[3];
  union {
    wide_number value; /* of a constant */
    int64_t shift;
    struct {
      char *data;
      uint64_t writes_before; /* the thread's count of writes when it was built */
      uint64_t hold[2];       /* for a front end that keeps the memory alive */
    };
    struct {
      wide_number identity;
      double instead_of_nan;
    };
  };
  int64_t extents[]; /* an array's steps follow, in bytes; a fault has its text here */
} node;

static const cushim_formula no_formula = {0};

static inline const int64_t *steps_in(const node *leaf) { return leaf->extents + leaf->rank; }
static inline const char *fault_text(const node *fault) {
  return fault->oldest ? (const char *)fault->extents : "the host is out of memory";
}
static inline cushim_formula formula_of(const node *built) {
  return (cushim_formula){built->position};
}
static inline bool is_stage(const node *built) { return built->kind >= NODE_COPY; }

/* It gives a fault for a formula that has expired or was never built, and NULL for no_formula. */
CUSHIM_API const node *cushim_core_formula_node(cushim_formula given);
/* The same, with a fault for no_formula too. */
const node *required_node(cushim_formula given);

/* The text is a sentence without its capital or its stop. */
CUSHIM_API __attribute__((format(printf, 1, 2), returns_nonnull)) const node *
cushim_core_formula_fault(const char *format, ...);
#define FAULT(...) cushim_core_formula_fault(__VA_ARGS__)
#define PASS_ON_FAULT(given)                                                                       \
  if ((given) && (given)->kind == NODE_FAULT) return given

/* Copies `wanted` into the ring, and works out what follows from its operands. `steps` is only for
 * an array. The result may be a fault. */
const node *add_node(node wanted, const int64_t *extents, const int64_t *steps);

int64_t element_count(const node *built);
bool is_contiguous_array(const node *a);
bool same_shape(const node *a, const node *b);

static inline shape_text shape_of(const node *built) {
  return text_of_shape(built->rank, built->extents);
}

#endif
