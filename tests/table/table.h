/* The routine table as data, with a uniform way to call each routine through each interface. */
#ifndef CUSHIM_TESTS_TABLE_H
#define CUSHIM_TESTS_TABLE_H

#include "core/array.h"

#include <cushim.h>

enum { MAX_ARGUMENTS = 24 };

typedef enum role {
  ROLE_LENGTH,
  ROLE_SIZE,
  ROLE_STEP,
  ROLE_OPERATION,
  ROLE_SCALAR,
  ROLE_RESULT,
  ROLE_VECTOR,
  ROLE_MATRIX
} role;

typedef struct parameter {
  const char *name;
  role role;
  element_type type;
  bool reads, writes, may_coincide;
} parameter;

typedef union argument {
  int64_t integer;
  void *pointer;
} argument;

typedef struct shape {
  int64_t rows, cols;
} shape;

/* The legacy form ignores the handle, needs a host result, and stops the program on a mistake. */
typedef enum form { FORM_C, FORM_V2, FORM_LEGACY, FORMS } form;
typedef int thunk(const void *handle, const argument *arguments, int64_t repeats);

typedef struct routine_entry {
  const char *name, *family;
  element_type type;
  int count;
  parameter parameters[MAX_ARGUMENTS];
  shape (*shape_of)(const argument *arguments, int index);
  thunk *forms[FORMS];
} routine_entry;

extern const routine_entry routine_table[];
extern const int routine_count;
/* The same routines in plain cuBLAS. */
extern thunk *const plain_table[];

static inline bool is_data(const parameter *item) { return item->role >= ROLE_SCALAR; }
static inline bool is_operand(const parameter *item) { return item->role >= ROLE_VECTOR; }

#endif
