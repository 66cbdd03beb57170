/* The calls that take an expression. */
#include "call/call.h"

static cushim_status check_type(element_type type) {
  REQUIRE(type_is_standard(type),
          "the type is %s; pass real or complex data, in single or double precision",
          element_type_name(type));
  return CUSHIM_SUCCESS;
}

static cushim_status run_store(blas_call *call, array *x, const cushim_expr *value) {
  expression *checked = NULL;
  TRY(check_type(x->type));
  TRY(use_expression(call, "the value", expression_in(value), x->type, &checked));
  TRY(use_result(call, "x", x, x->type));
  TRY(blas_order_commands(call, 0));
  return expression_run(call, checked, call->target.result);
}

cushim_status cushim_core_store(const cushim_handle *handle, array x, const cushim_expr *value) {
  const blas_routine routine = {"cushim_store", x.type};
  blas_call call;
  cushim_status status = blas_open(&call, &routine, handle);
  TRACE_CALL(x);
  if (status == CUSHIM_SUCCESS) status = run_store(&call, &x, value);
  status = blas_close(&call, status);
  if (status != CUSHIM_SUCCESS && type_is_standard(x.type)) result_set_nan(&x, x.type);
  return status;
}

cushim_status cushim_store(cushim_handle handle, void *x, cushim_data_type type,
                           cushim_expr value) {
  array typed = array_at(x);
  typed.type = named_type(type);
  return cushim_core_store(&handle, typed, &value);
}

static blas_routine open_typed(const char *name, cushim_data_type type) {
  cushim_core_open_call(name, FAILURE_RETURNS);
  check_type(named_type(type));
  return (blas_routine){name, named_type(type)};
}

cushim_status cushim_axpy_expr(cushim_handle handle, int64_t n, cushim_expr alpha, const void *x,
                               int64_t incx, void *y, int64_t incy, cushim_data_type type) {
  const blas_routine routine = open_typed("cushim_axpy_expr", type);
  return cushim_core_axpy(
      &routine, &handle,
      &(axpy_args){n, array_of_expression(&alpha), array_at(x), incx, array_at(y), incy});
}

cushim_status cushim_core_scale(const blas_routine *routine, const cushim_handle *handle,
                                const cushim_expr *alpha, blas_vector x) {
  const array factor = array_of_expression(alpha), data = array_at(x.data);
  /* A real factor has no imaginary zero to turn an infinite part into NaN. */
  if (type_is_complex(routine->type) && !type_is_complex(expression_in(alpha)->type))
    return cushim_core_real_scal(routine, handle, &(real_scal_args){x.n, factor, data, x.inc});
  return cushim_core_scal(routine, handle, &(scal_args){x.n, factor, data, x.inc});
}

cushim_status cushim_scal_expr(cushim_handle handle, int64_t n, cushim_expr alpha, void *x,
                               int64_t incx, cushim_data_type type) {
  const blas_routine routine = open_typed("cushim_scal_expr", type);
  return cushim_core_scale(&routine, &handle, &alpha, (blas_vector){x, n, incx});
}
