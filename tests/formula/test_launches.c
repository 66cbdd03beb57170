/* How many launches a statement takes. Where NVRTC is present, each of them must compile. */
#include "backend/backend.h"
#include "cuda/formula/compiler.h"
#include "cuda/formula/source.h"
#include "formula/builders.h"
#include "formulas.h"

#include <stdlib.h>

extern const backend_table cpu_backend;

static cushim_handle handle;
static int launches, products;

static bool compiles(const char *source) {
  void *code = compile_kernel(source, 90);
  free(code);
  return code != NULL;
}

static cushim_status run_formula(const blas_target *target, const formula_plan *plan) {
  formula_plan *form = host_bytes(plan_bytes(plan));
  plan_form(form, plan);
  char *source = kernel_source(form);
  CHECK(compiles(source) || !compiles(""));
  free(source);
  free(form);
  launches++;
  return cpu_backend.run_formula(target, plan);
}

static cushim_status gemm(const blas_target *target, const gemm_args *args) {
  return products++, cpu_backend.blas->gemm(target, args);
}
static cushim_status gemv(const blas_target *target, const gemv_args *args) {
  return products++, cpu_backend.blas->gemv(target, args);
}

cushim_status choose_backend(const backend_table **chosen, int *devices) {
  static backend_table table;
  static blas_table blas;
  table = cpu_backend;
  blas = *cpu_backend.blas;
  blas.gemm = gemm;
  blas.gemv = gemv;
  table.blas = &blas;
  table.run_formula = run_formula;
  *chosen = &table;
  return table.start(devices);
}

static bool takes(int wanted_launches, int wanted_products, cushim_formula to,
                  cushim_formula value) {
  launches = products = 0;
  OK(cushim_formula_store(handle, to, value));
  return launches == wanted_launches && products == wanted_products;
}

/* One long formula has every operation that takes the type. */
static void test_every_operation(cushim_data_type type, void *x, double *y) {
  cushim_formula all = number(0);
  for (int operation = 0; operation < OPERATION_COUNT; operation++) {
    const cushim_formula a = typed_vector(x, type, 4);
    const cushim_formula one =
        cushim_core_formula_apply(operation, a, a, typed_vector(x, CUSHIM_LOGICAL, 4));
    const node *built = cushim_core_formula_node(one);
    if (built->kind == NODE_FAULT || built->type == TYPE_OTHER) continue;
    all = cushim_formula_add(
        all, built->type == TYPE_LOGICAL ? cushim_formula_merge(whole(1), whole(0), one) : one);
  }
  CHECK(takes(1, 0, vector(y, 4), all));
}

int main(void) {
  OK(cushim_create(&handle));
  double *x = device_filled(1600, 1), *y = device_filled(1600, 1), on_host = 0;
#define A matrix(x, 40, 40)
#define C matrix(y, 40, 40)
  CHECK(takes(1, 0, C,
              cushim_formula_add(cushim_formula_exp(C),
                                 cushim_formula_transpose(cushim_formula_cshift(A, 1, 0)))));
  CHECK(takes(0, 0, C, number(1)));
  CHECK(takes(2, 0, C, cushim_formula_transpose(C)));
  CHECK(takes(2, 0, C, cushim_formula_divide(C, sum_of(C))));
  CHECK(takes(1, 0, vector(y, 40), reduced(CUSHIM_MAXVAL, cushim_formula_abs(A), 1)));
  CHECK(takes(1, 0, scalar(&on_host), sum_of(cushim_formula_multiply(A, A))));
  CHECK(takes(1, 0, vector(y, 40), reduced(CUSHIM_NORM2, A, 0)));
  CHECK(takes(2, 0, vector(y, 40), reduced(CUSHIM_MAXLOC, A, 0)));
  CHECK(
      takes(1, 0, vector(y, 40), cushim_formula_gather(vector(x, 40), cushim_formula_indices(40))));
  CHECK(takes(0, 1, C,
              cushim_formula_subtract(
                  C, cushim_formula_multiply(
                         number(2), cushim_formula_matmul(cushim_formula_transpose(A), A)))));
  CHECK(takes(0, 1, vector(y, 40), cushim_formula_matmul(vector(x, 40), A)));
  CHECK(takes(1, 1, C, cushim_formula_matmul(C, A)));
  const cushim_data_type types[] = {CUSHIM_R_32F, CUSHIM_R_64F, CUSHIM_C_32F,
                                    CUSHIM_C_64F, CUSHIM_R_32I, CUSHIM_LOGICAL};
  for (int i = 0; i < COUNT(types); i++) test_every_operation(types[i], x, y);
  return 0;
}
