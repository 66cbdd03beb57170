/* The value of a device expression: stored, compared, or fetched for Fortran to print. */
#include "cushim/formula.h"
#include "cushim/formula_tree.h"
#include "cushim/objects.h"
#include "front_end.h"

static const cushim_expr *formula_use(const formula *used, cushim_expr *room) {
  if (formula_release(used)) return &used->core;
  cushim_core_set_fault(room, "has an operand whose device object has since been freed or given "
                              "new memory; to keep a value, assign it to a device scalar");
  return room;
}

static const node *scalar_at(void *address, element_type type) {
  return cushim_core_formula_array(address, type, 0, NULL, NULL);
}

/* BLAS takes no array formula, so its value waits on the device. */
cushim_status scalar_argument_begin(scalar_argument *made, const formula *used,
                                    const cushim_handle *handle) {
  made->temporary = NULL;
  if (!formula_is_tree(used) && !formula_is_lone_integer(used)) {
    made->value = formula_use(used, &made->room);
    return CUSHIM_SUCCESS;
  }
  const node *value = tree_use(expression_tree(used));
  const element_type type = type_is_standard(value->type) ? value->type : TYPE_R8;
  TRY(cushim_core_pool_allocate(sizeof(wide_number), &(int){CURRENT_DEVICE}, made,
                                &made->temporary));
  TRY(cushim_core_formula_store(handle, scalar_at(made->temporary, type), value));
  cushim_core_resume_call();
  cushim_core_set_value(&made->room, type, made->temporary);
  made->value = &made->room;
  return CUSHIM_SUCCESS;
}

void scalar_argument_end(const scalar_argument *used) {
  if (used->temporary) cushim_core_pool_free(used->temporary, used);
}

bool formula_is_constant(const formula *given) {
  const expression *built = expression_in(&given->core);
  return !cushim_core_fault_of(built) && built->program.step_count == 1 &&
         built->program.leaf_codes[0].kind == LEAF_CONSTANT;
}

static element_type type_of_formula(const formula *given) {
  const expression *built = expression_in(&given->core);
  if (formula_is_tree(given))
    return expression_tree(given)->kind == NODE_FAULT ? TYPE_R8 : expression_tree(given)->type;
  return formula_is_lone_integer(given) ? TYPE_INTEGER
         : cushim_core_fault_of(built)  ? TYPE_R8
                                        : built->type;
}

static array integer_at_address(const void *address) {
  return (array){(void *)address, NULL, sizeof(int32_t), sizeof(int32_t), TYPE_INTEGER, true};
}

/* Finishes the call that its caller opened. It waits, unless the host knows the value. */
static cushim_status fetch(const cushim_handle *handle, const formula *given, wide_number *value) {
  if (formula_is_tree(given)) {
    scalar_value number = {0};
    const element_type type = type_of_formula(given);
    TRY(cushim_core_formula_store(handle, scalar_at(&number, type),
                                  tree_use(expression_tree(given))));
    *value = load_value(type, &number);
    return CUSHIM_SUCCESS;
  }
  cushim_expr room;
  const cushim_expr *core = formula_use(given, &room);
  if (formula_is_constant(given)) {
    *value = expression_in(core)->program.leaves[0].constant;
    cushim_core_close_call();
    return CUSHIM_SUCCESS;
  }
  if (core == &given->core && formula_is_lone_integer(given)) {
    int32_t integer = 0;
    TRY(cushim_core_transfer_whole(integer_at_address(&integer), integer_at_address(given->integer),
                                   cushim_core_stream_of(handle)));
    *value = wide_of(integer, 0);
    return CUSHIM_SUCCESS;
  }
  array result = array_at(value);
  result.type = TYPE_C8;
  return cushim_core_store(handle, result, core);
}

cushim_status formula_fetch_as(const cushim_handle *handle, array to, const formula *given) {
  wide_number value = {0};
  TRY(fetch(handle, given, &value));
  if (to.type != TYPE_INTEGER) {
    wide_write(to.type, to.data, value);
    return CUSHIM_SUCCESS;
  }
  const double bound = ldexp(1, 8 * to.element_bytes - 1);
  cushim_core_resume_call();
  REQUIRE(isgreaterequal(trunc(value.re), -bound) && isless(value.re, bound),
          "the value is %g, which does not fit an integer of %d bytes", value.re, to.element_bytes);
  cushim_core_close_call();
  store_integer(&(CFI_cdesc_t){.base_addr = to.data, .elem_len = to.element_bytes},
                (int64_t)value.re);
  return CUSHIM_SUCCESS;
}

/* For an integer on either side, which the core's scalar expressions do not have. */
static cushim_status store_through_host(const cushim_handle *handle, array x,
                                        const formula *value) {
  scalar_value number;
  array to = {x.data, NULL, x.element_bytes, x.element_bytes, x.type, true}, from = to;
  if (cushim_core_pointer_info(x.data).kind == MEMORY_PAGEABLE)
    return formula_fetch_as(handle, to, value);
  from.data = &number;
  TRY(formula_fetch_as(handle, from, value));
  cushim_core_resume_call();
  return cushim_core_transfer_whole(to, from, cushim_core_stream_of(handle));
}

cushim_status formula_store(const cushim_handle *handle, array x, const formula *value) {
  const bool is_number = x.data && (type_is_standard(x.type) || x.type == TYPE_INTEGER);
  const bool is_default_integer = x.type == TYPE_INTEGER && x.element_bytes == sizeof(int32_t);
  if (is_number && formula_is_tree(value) &&
      (x.type != TYPE_INTEGER ||
       (is_default_integer && cushim_core_pointer_info(x.data).kind != MEMORY_PAGEABLE)))
    return cushim_core_formula_store(handle,
                                     scalar_at(x.data, is_default_integer ? TYPE_INT32 : x.type),
                                     tree_use(expression_tree(value)));
  if (is_number && (x.type == TYPE_INTEGER || formula_is_lone_integer(value)))
    return store_through_host(handle, x, value);
  cushim_expr room;
  return cushim_core_store(handle, x, formula_use(value, &room));
}

CUSHIM_API void cushim_f_fetch(descriptor left, const formula *right) {
  lattice section;
  cushim_core_open_call(assignment_name, FAILURE_STOPS);
  stop_unless(formula_store(NULL, decode_array(left, &section), right));
}

static wide_number fetch_or_stop(const char *name, const formula *given, element_type type) {
  scalar_value value = {0};
  array to = array_at(&value);
  to.type = type;
  cushim_core_open_call(name, FAILURE_STOPS);
  formula_fetch_as(NULL, to, given);
  return wide_read(type, &value);
}

/* Returns the type that the value has in Fortran. */
CUSHIM_API int cushim_f_evaluate(const formula *given, descriptor parts) {
  *(wide_number *)parts->base_addr = fetch_or_stop("write", given, TYPE_C8);
  return formula_is_lone_integer(given) ? TYPE_INT32 : (int)type_of_formula(given);
}

CUSHIM_API double cushim_f_real_value(const formula *given) {
  cushim_core_open_call("to_host", FAILURE_STOPS);
  if (type_is_complex(type_of_formula(given)))
    stop_unless(
        FAIL(CUSHIM_INVALID_VALUE, "the expression is complex; assign it to a complex variable"));
  return fetch_or_stop("to_host", given, TYPE_R8).re;
}

/* api/emit/operators.py passes sums of these values. */
typedef enum relation { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 } relation;

/* Whether the two stand in one of the `accepted` relations. */
CUSHIM_API int cushim_f_compare(const int *accepted, const formula *first, const formula *second) {
  const element_type a_type = type_of_formula(first), b_type = type_of_formula(second);
  const bool has_order = !(*accepted & LESS) != !(*accepted & GREATER);
  cushim_core_open_call("a comparison", FAILURE_STOPS);
  if (has_order && (type_is_complex(a_type) || type_is_complex(b_type)))
    stop_unless(FAIL(CUSHIM_INVALID_VALUE, "complex numbers have no order; compare their abs"));
  const wide_number a = fetch_or_stop("a comparison", first, TYPE_C8);
  const wide_number b = fetch_or_stop("a comparison", second, TYPE_C8);
  const relation found = a.re == b.re && a.im == b.im ? EQUAL
                         : isless(a.re, b.re)         ? LESS
                         : isgreater(a.re, b.re)      ? GREATER
                                                      : UNORDERED;
  return (found & *accepted) != 0;
}
