/* cushim_copy, cushim_store, cushim_axpy, cushim_scal and cushim_dot_accumulate. */
#include "blas_families.h"
#include "common/outcome.h"
#include "cushim/formula_tree.h"
#include "cushim/sized.h"
#include "front_end.h"

static cushim_status copy(descriptor x, descriptor y, const cushim_handle *handle) {
  shaped from, to;
  TRY(require_shaped(&from, "x", x));
  TRY(require_shaped(&to, "y", y));
  TRY(require_same_shape(&from, &to));
  REQUIRE(from.data.type == to.data.type && from.data.element_bytes == to.data.element_bytes,
          "x is %s of %d bytes and y is %s of %d bytes, but a transfer does not convert; give both "
          "the same type and kind",
          element_type_name(from.data.type), from.data.element_bytes,
          element_type_name(to.data.type), to.data.element_bytes);
  return cushim_core_transfer_whole(to.data, from.data, cushim_core_stream_of(handle));
}

void cushim_f_copy(descriptor x, descriptor y, HANDLE_AND_STATUS) {
  outcome_open("cushim_copy", stat);
  outcome_store(copy(x, y, handle), stat, errmsg);
}

static cushim_status store(descriptor x, const formula *value, const cushim_handle *handle) {
  shaped to;
  TRY(require_shaped(&to, "x", x));
  if (to.shape.rank == 0 && to.data.type != TYPE_OTHER)
    return formula_store(handle, to.data, value);
  return cushim_core_formula_store(handle, array_tree("x", x, declared_type(x)),
                                   tree_use(expression_tree(value)));
}

void cushim_f_store(descriptor x, const formula *value, HANDLE_AND_STATUS) {
  outcome_open("cushim_store", stat);
  outcome_store(store(x, value, handle), stat, errmsg);
}

static cushim_status axpy(const cushim_expr *alpha, descriptor x, descriptor y,
                          const cushim_handle *handle) {
  shaped from, to;
  blas_vector in, out;
  TRY(require_shaped(&from, "x", x));
  TRY(require_shaped(&to, "y", y));
  TRY(require_computable(&to));
  TRY(require_type(&from, to.data.type, &to));
  TRY(require_same_shape(&from, &to));
  TRY(require_vector(&from, &in));
  TRY(require_vector(&to, &out));
  return cushim_core_axpy(&(blas_routine){"cushim_axpy", to.data.type}, handle,
                          &(axpy_args){in.n, array_of_expression(alpha), array_at(in.data), in.inc,
                                       array_at(out.data), out.inc});
}

void cushim_f_axpy(const formula *alpha, descriptor x, descriptor y, HANDLE_AND_STATUS) {
  scalar_argument factor;
  outcome_open("cushim_axpy", stat);
  cushim_status status = scalar_argument_begin(&factor, alpha, handle);
  if (status == CUSHIM_SUCCESS) status = axpy(factor.value, x, y, handle);
  scalar_argument_end(&factor);
  outcome_store(status, stat, errmsg);
}

static cushim_status scal(const cushim_expr *alpha, descriptor x, const cushim_handle *handle) {
  shaped scaled;
  blas_vector vector;
  TRY(require_shaped(&scaled, "x", x));
  TRY(require_computable(&scaled));
  TRY(require_vector(&scaled, &vector));
  /* The order does not matter, and with a negative increment BLAS would do nothing. */
  if (vector.inc < 0) vector.inc = -vector.inc;
  return cushim_core_scale(&(blas_routine){"cushim_scal", scaled.data.type}, handle, alpha, vector);
}

void cushim_f_scal(const formula *alpha, descriptor x, HANDLE_AND_STATUS) {
  scalar_argument factor;
  outcome_open("cushim_scal", stat);
  cushim_status status = scalar_argument_begin(&factor, alpha, handle);
  if (status == CUSHIM_SUCCESS) status = scal(factor.value, x, handle);
  scalar_argument_end(&factor);
  outcome_store(status, stat, errmsg);
}

static cushim_status decode_each(shaped *kept, descriptor each, const shaped *xs) {
  kept->data = array_at(NULL);
  if (!each) return CUSHIM_SUCCESS;
  TRY(require_shaped(kept, "each", each));
  TRY(require_type(kept, xs->data.type, xs));
  return require_shapes(kept->shape.rank == 1 && extent_of(kept, 0) == extent_of(xs, 1), xs, kept,
                        "each needs one element for each column of xs");
}

static cushim_status decode_dots(descriptor xs, descriptor ys, descriptor each, shaped *x,
                                 shaped *y, shaped *kept) {
  TRY(require_shaped(x, "xs", xs));
  TRY(require_shaped(y, "ys", ys));
  TRY(require_rank(x, 1, 2));
  TRY(require_computable(x));
  TRY(require_type(y, x->data.type, x));
  TRY(y->shape.rank == 1 ? require_shapes(extent_of(x, 0) == extent_of(y, 0), x, y,
                                          "a vector ys must be as long as the columns of xs")
                         : require_same_shape(x, y));
  return decode_each(kept, each, x);
}

static cushim_status decode_total(const formula *total, array *variable) {
  const expression *sum = expression_in(&total->core);
  REQUIRE(!cushim_core_fault_of(sum), "total %s", cushim_core_fault_of(sum));
  *variable = array_at(expression_as_address(sum, sum->type));
  variable->type = sum->type;
  REQUIRE(variable->data, "total is not a real or complex variable; pass one, or a device scalar");
  return CUSHIM_SUCCESS;
}

/* The core is called even after a mistake in the arrays, since it makes a host total NaN. */
static cushim_status dot_accumulate(descriptor xs, descriptor ys, const formula *total,
                                    descriptor each, const cushim_handle *handle) {
  shaped x = {0}, y, kept, sum = {"total"};
  REQUIRE(total || each, "there is neither total nor each; pass one or both");
  if (total) TRY(decode_total(total, &sum.data));
  dot_accumulate_args args = {.total = array_at(sum.data.data)};
  if (decode_dots(xs, ys, each, &x, &y, &kept) == CUSHIM_SUCCESS &&
      (!total || require_type(&sum, x.data.type, &x) == CUSHIM_SUCCESS)) {
    const int64_t n = extent_of(&x, 0);
    args = (dot_accumulate_args){
        n,         x.data, 1,         n, y.data, 1, y.shape.rank == 1 ? 0 : n, extent_of(&x, 1),
        kept.data, 1,      args.total};
  }
  return cushim_core_dot_accumulate(total ? sum.data.type : x.data.type, handle, &args);
}

void cushim_f_dot_accumulate(descriptor xs, descriptor ys, const formula *total, descriptor each,
                             HANDLE_AND_STATUS) {
  outcome_open("cushim_dot_accumulate", stat);
  outcome_store(dot_accumulate(xs, ys, total, each, handle), stat, errmsg);
  if (total) formula_release(total);
}
