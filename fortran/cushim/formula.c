/* Builds device expressions from Fortran's data. formula_use.c evaluates them. */
#include "cushim/formula.h"

#include "cushim/formula_tree.h"
#include "cushim/objects.h"
#include "cushim/sized.h"
#include "front_end.h"

static cushim_expr *start(formula *made) {
  made->integer = NULL;
  made->tree = no_formula;
  made->hold_count = 0;
  made->is_whole_number = false;
  return &made->core;
}

static void hold_block(formula *made, const void *base) {
  if (base && block_hold_begin(&made->holds[made->hold_count], base)) made->hold_count++;
}

CUSHIM_API void cushim_f_set_integer(formula *made, const int *value) {
  cushim_core_set_constant(start(made), TYPE_R4, wide_of(*value, 0));
  made->is_whole_number = true;
}

void cushim_f_set_tree(formula *made, const cushim_formula *tree) {
  cushim_core_set_fault(start(made), "is an array formula, and not a variable");
  made->tree = *tree;
}

CUSHIM_API void cushim_f_set_logical(formula *made, const bool *value) {
  cushim_f_set_tree(
      made,
      &(cushim_formula){cushim_core_formula_constant(TYPE_LOGICAL, wide_of(*value, 0))->position});
}

CUSHIM_API void cushim_f_set_object(formula *made, const object *whole) {
  cushim_f_set_tree(made, &(cushim_formula){object_tree(whole)->position});
}

static void set_in_memory(formula *made, const array *number) {
  if (number->type != TYPE_INTEGER) {
    cushim_core_set_value(start(made), number->type, number->data);
    return;
  }
  cushim_core_set_fault(start(made), "has an integer in device memory where a real or complex "
                                     "number belongs, or one that is not of 4 bytes");
  if (number->element_bytes == sizeof *made->integer) made->integer = number->data;
}

typedef enum reading { READ_AT_USE, READ_HOST_AT_ONCE } reading;

/* A number of any kind, wherever it lies. An integer on the host is always read at once. Returns
 * its address if it is left in memory. */
static const void *set_number(formula *made, descriptor x, reading when) {
  lattice section;
  const array number = decode_array(x, &section);
  const bool is_integer = number.type == TYPE_INTEGER;
  if (!number.data) {
    cushim_core_set_fault(start(made), "has an operand that is not allocated");
  } else if (x->rank > 0) {
    cushim_core_set_fault(start(made), "has an array where one number belongs; pass an element");
  } else if ((!is_integer && (when == READ_AT_USE || !type_is_standard(number.type))) ||
             !cushim_core_await_value(number.data, number.element_bytes)) {
    set_in_memory(made, &number);
    return number.data;
  } else if (is_integer) {
    cushim_core_set_constant(start(made), TYPE_R4,
                             wide_of((double)integer_at(number.data, number.element_bytes), 0));
    made->is_whole_number = true;
  } else {
    cushim_core_set_constant(start(made), number.type, wide_read(number.type, number.data));
  }
  return NULL;
}

/* The call's own argument outlives the expression, so it is read only when it is used. */
CUSHIM_API void cushim_f_set_variable(formula *made, descriptor x) {
  set_number(made, x, READ_AT_USE);
}

/* A host operand of an operator may be a temporary, so it is read at once. */
CUSHIM_API void cushim_f_set_operand(formula *made, descriptor x) {
  const void *address = set_number(made, x, READ_HOST_AT_ONCE);
  if (address) hold_block(made, cushim_core_pointer_info(address).base);
}

void cushim_f_value(formula *made, descriptor x) {
  const pointer_info where = cushim_core_pointer_info(x->base_addr);
  if (x->attribute == OUTDATED_COPY)
    cushim_core_set_fault(start(made), "has a device object that " OUTDATED_COPY_TEXT);
  else if (set_number(made, x, where.kind == MEMORY_PAGEABLE ? READ_HOST_AT_ONCE : READ_AT_USE))
    hold_block(made, where.base);
}

CUSHIM_API void cushim_f_set_scalar(formula *made, const object *scalar, const bool *writes) {
  object_record seen;
  const record_state state = object_use(scalar, *writes, &seen, made->holds);
  if (state == RECORD_OUTDATED) {
    cushim_core_set_fault(start(made), "has a device scalar that " OUTDATED_COPY_TEXT);
  } else if (state == RECORD_EMPTY) {
    cushim_core_set_fault(start(made),
                          "has a device scalar that was never set; assign to it first");
  } else {
    const array number = array_of_record(&seen);
    set_in_memory(made, &number);
    made->hold_count = 1;
  }
}

CUSHIM_API void cushim_f_set_unknown(formula *made) {
  cushim_core_set_fault(start(made),
                        "is not a number, a device scalar or an expression; pass one of those");
}

static const char *decode_vector(descriptor data, blas_vector *vector, element_type *type) {
  shaped decoded;
  if (data->attribute == OUTDATED_COPY) return "has a device object that " OUTDATED_COPY_TEXT;
  if (data->attribute == DOUBTFUL_STRIDES) return "has " DOUBTFUL_STRIDES_TEXT;
  if (decode_shaped(&decoded, "", data) || as_blas_vector(&decoded, vector))
    return "has a device_dot or device_nrm2 of an array that is not allocated, has an assumed "
           "size, or is not evenly spaced; pass a one-dimensional section such as x(1:n)";
  *type = decoded.data.type;
  return NULL;
}

/* A pageable array may be a temporary too, so a GPU that can address one reduces it at once. */
static void reduce_at_once(formula *made, bool is_norm) {
  scalar_value value = {0};
  array result = array_at(&value);
  result.type = expression_in(&made->core)->type;
  cushim_core_open_call(is_norm ? "device_nrm2" : "device_dot", FAILURE_RETURNS);
  if (cushim_core_store(NULL, result, &made->core) == CUSHIM_SUCCESS)
    cushim_core_set_constant(&made->core, result.type, wide_read(result.type, &value));
}

static void reduce(formula *made, descriptor x, descriptor y, bool is_norm) {
  reduction vectors = {.is_norm = is_norm};
  element_type y_type = TYPE_OTHER;
  const char *fault = decode_vector(x, &vectors.x, &vectors.type);
  if (!fault) fault = decode_vector(y, &vectors.y, &y_type);
  if (!fault && vectors.type != y_type)
    fault = "has a device_dot of two types or kinds; give both vectors the same";
  if (fault) {
    cushim_core_set_fault(start(made), fault);
    return;
  }
  cushim_core_set_reduction(start(made), &vectors);
  if (vectors.x.n == 0 || cushim_core_fault_of(expression_in(&made->core))) return;
  const pointer_info first = cushim_core_pointer_info(vectors.x.data);
  const pointer_info second = is_norm ? first : cushim_core_pointer_info(vectors.y.data);
  if (first.kind != MEMORY_PAGEABLE && second.kind != MEMORY_PAGEABLE) {
    hold_block(made, first.base);
    if (second.base != first.base) hold_block(made, second.base);
  } else if (cushim_core_addresses_pageable_memory()) {
    reduce_at_once(made, is_norm);
  }
}

void cushim_f_dot(formula *made, descriptor x, descriptor y) { reduce(made, x, y, false); }
void cushim_f_nrm2(formula *made, descriptor x) { reduce(made, x, x, true); }

/* A variable that was never set holds garbage. */
static int64_t hold_count_of(const formula *given) {
  return cushim_core_was_built(expression_in(&given->core)) ? given->hold_count : 0;
}

bool formula_release(const formula *used) {
  if (formula_is_tree(used)) return tree_release(cushim_core_formula_node(used->tree));
  bool valid = true;
  for (int64_t i = 0; i < hold_count_of(used); i++) valid &= block_hold_release(&used->holds[i]);
  return valid;
}

static void take_holds(formula *made, const formula *operand) {
  if (cushim_core_fault_of(expression_in(&made->core)))
    formula_release(operand);
  else
    for (int64_t i = 0; i < operand->hold_count; i++)
      made->holds[made->hold_count++] = operand->holds[i];
}

/* The core's scalar expressions have no integers. */
static bool needs_tree(const formula *operand) {
  return formula_is_tree(operand) || formula_is_lone_integer(operand);
}

/* `second` is NULL for a step with one operand. */
CUSHIM_API void cushim_f_combine(formula *made, const int *step, const formula *first,
                                 const formula *second) {
  if (needs_tree(first) || (second && needs_tree(second))) {
    const node *a = expression_tree(first), *b = second ? expression_tree(second) : a;
    cushim_f_set_tree(made, &(cushim_formula){cushim_core_formula_step(*step, a, b)->position});
    return;
  }
  cushim_core_combine(start(made), *step, &first->core, second ? &second->core : NULL);
  take_holds(made, first);
  if (second) take_holds(made, second);
}

CUSHIM_API void cushim_f_pass_on(formula *made, const formula *given) { *made = *given; }

/* A saved expression outlives its statement, so it keeps no operand alive. */
CUSHIM_API void cushim_f_save(formula *saved, const formula *given) {
  formula_release(given);
  *saved = *given;
  for (int64_t i = 0; i < hold_count_of(saved); i++) saved->holds[i].released = true;
}
