/* One assignment of an array formula, while it runs. */
#ifndef CUSHIM_FORMULA_STATEMENT_H
#define CUSHIM_FORMULA_STATEMENT_H

#include "call/call.h"
#include "formula/builders.h"

/* Each stage may need its result, its partial results and copies of its operands. */
enum { MOST_TEMPORARIES = 2 * MOST_NODES };

typedef struct statement {
  blas_call call;
  /* These are the thread's own, since they are too large for its stack. */
  struct statement_room *room;
  int stage_count, temporary_count;
  const node *host_scalar; /* the left side, if its value travels by the mailbox */
  volatile int *bad_index; /* set if the statement has indices */
} statement;

struct statement_room {
  struct {
    const node *stage, *result;
  } stages[MOST_NODES];
  void *temporaries[MOST_TEMPORARIES];
};

/* ---- The whole call (statement.c) ---- */

/* These go around a statement as blas_open, blas_order and blas_close go around any call. */
cushim_status statement_open(statement *running, const char *name, const cushim_handle *handle);
cushim_status statement_order(statement *running, bool may_be_deferred);
cushim_status statement_close(statement *running, cushim_status status);

/* ---- Checks (operands.c) ---- */

/* Each checks its arrays, and notes what the call touches. */
cushim_status check_left_side(statement *running, const char *name, const node *to);
cushim_status check_operands(statement *running, const node *value);
gathered_vector as_gathered_vector(const statement *running, const node *leaf);
/* `section` is storage that the result may point to. */
array as_array(const node *leaf, lattice *section);
bool is_same_array(const node *a, const node *b);
/* False only if the two arrays certainly share no byte. */
bool arrays_may_overlap(const node *a, const node *b);

/* ---- Stages (stages.c) ---- */

/* Whether the assignment is one launch, with no reduction and no temporary. */
bool is_one_map(const node *to, const node *value);
cushim_status run_assignment(statement *running, const node *to, const node *value);
/* Runs the stages within a formula, each into a temporary. */
cushim_status run_stages(statement *running, const node *value);
/* The array that holds a stage that has run, or else the node itself. */
const node *result_of(const statement *running, const node *value);
/* A contiguous array that lasts until the statement ends. */
cushim_status temporary_array(statement *running, element_type type, int rank,
                              const int64_t *extents, const node **made);

/* ---- One launch (plan.c) ---- */

/* to = value, or to = the reduction that `value` is. Its stages have run, and `to` overlaps none of
 * its arrays but those that it reads at the same point. */
cushim_status launch_formula(statement *running, const node *to, const node *value);
cushim_status launch_reduction(statement *running, const node *to, const node *reduction);

/* ---- matmul (matmul.c) ---- */

/* to = alpha*product + beta*to, where `to` is contiguous in its columns. */
cushim_status run_matmul(statement *running, const node *to, const node *product, wide_number alpha,
                         wide_number beta);
/* Runs the assignment as one gemm or gemv, if it has that form. */
cushim_status try_folded_matmul(statement *running, const node *to, const node *value, bool *done);

#endif
