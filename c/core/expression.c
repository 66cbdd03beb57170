/* Builds expressions. Nothing here touches the device, or fails a call. */
#include "core/expression.h"

#include "core/blas_option.h"

static const uint32_t seal = 0xC5E8A1B7;

const char *cushim_core_fault_of(const expression *built) {
  return built->seal == seal ? built->fault : "holds an expression variable that was never set";
}

static cushim_expr faulty_as(expression_storage *made, const char *fault) {
  made->inside.seal = seal;
  made->inside.type = TYPE_R4;
  made->inside.fault = fault;
  return made->outside;
}

cushim_expr cushim_core_faulty(const char *fault) {
  expression_storage made = {0};
  return faulty_as(&made, fault);
}

static cushim_expr leaf_as(expression_storage *made, leaf_kind kind, element_type type,
                           union leaf content) {
  if (!type_is_standard(type))
    return faulty_as(made, "has an operand that is not real or complex in single or double "
                           "precision; pass one that is");
  expression *built = &made->inside;
  built->seal = seal;
  built->type = type;
  built->fault = NULL;
  built->reduction_count = kind == LEAF_REDUCTION;
  built->program.step_count = built->program.leaf_count = 1;
  built->program.steps[0] = (typed_code){STEP_LEAF, type};
  built->program.leaf_codes[0] = (typed_code){kind, type};
  built->program.leaves[0] = content;
  return made->outside;
}

cushim_expr cushim_core_constant(element_type type, wide_number value) {
  expression_storage made;
  return leaf_as(&made, LEAF_CONSTANT, type, (union leaf){.constant = value});
}

cushim_expr cushim_core_value(element_type type, const void *address) {
  expression_storage made;
  return leaf_as(&made, LEAF_ADDRESS, type, (union leaf){.address = address});
}

cushim_expr cushim_core_reduction(const reduction *vectors) {
  expression_storage made;
  made.inside.reductions[0] = *vectors;
  return leaf_as(&made, LEAF_REDUCTION, vectors->is_norm ? real_type(vectors->type) : vectors->type,
                 (union leaf){.address = NULL});
}

static const char too_long[] =
    "is too long: an expression holds 16 operands, 4 of them reductions, and 44 operands and "
    "operations together; assign a part of it to a device scalar first";

static cushim_expr with_step(expression_storage *made, step_kind kind, element_type type) {
  program *code = &made->inside.program;
  if (code->step_count == MAX_STEPS) return faulty_as(made, too_long);
  code->steps[code->step_count++] = (typed_code){kind, type};
  made->inside.type = type;
  return made->outside;
}

static cushim_expr unary(step_kind kind, cushim_expr *operand) {
  expression_storage *made = (expression_storage *)operand;
  const char *fault = cushim_core_fault_of(&made->inside);
  if (fault) return faulty_as(made, fault);
  const element_type type = made->inside.type;
  const bool makes_real = kind == STEP_ABS || kind == STEP_REAL || kind == STEP_IMAG;
  return with_step(made, kind, makes_real ? real_type(type) : type);
}

/* As in Fortran: complex if either is, and double if either is. */
static element_type common_type(element_type a, element_type b) {
  const bool wide = real_type(a) == TYPE_R8 || real_type(b) == TYPE_R8;
  if (type_is_complex(a) || type_is_complex(b)) return wide ? TYPE_C8 : TYPE_C4;
  return wide ? TYPE_R8 : TYPE_R4;
}

static cushim_expr binary(step_kind kind, cushim_expr *first, const cushim_expr *second) {
  expression_storage *made = (expression_storage *)first;
  expression *a = &made->inside;
  const expression *b = expression_in(second);
  const char *fault = cushim_core_fault_of(a) ? cushim_core_fault_of(a) : cushim_core_fault_of(b);
  if (fault) return faulty_as(made, fault);
  program *code = &a->program;
  const program *more = &b->program;
  if (code->step_count + more->step_count > MAX_STEPS ||
      code->leaf_count + more->leaf_count > MAX_LEAVES ||
      a->reduction_count + b->reduction_count > MAX_REDUCTIONS)
    return faulty_as(made, too_long);
  for (int i = 0; i < more->step_count; i++) code->steps[code->step_count++] = more->steps[i];
  for (int i = 0; i < more->leaf_count; i++) {
    code->leaf_codes[code->leaf_count] = more->leaf_codes[i];
    code->leaves[code->leaf_count++] = more->leaves[i];
  }
  for (int i = 0; i < b->reduction_count; i++)
    a->reductions[a->reduction_count++] = b->reductions[i];
  return with_step(made, kind, common_type(a->type, b->type));
}

cushim_expr cushim_expr_constant(double value) {
  return cushim_core_constant(TYPE_R8, wide_of(value, 0));
}

cushim_expr cushim_expr_complex_constant(double re, double im) {
  return cushim_core_constant(TYPE_C8, wide_of(re, im));
}

cushim_expr cushim_expr_value(const void *x, cushim_data_type type) {
  return cushim_core_value(named_type(type), x);
}

cushim_expr cushim_expr_dot(int64_t n, const void *x, int64_t incx, const void *y, int64_t incy,
                            cushim_data_type type) {
  return cushim_core_reduction(&(reduction){{x, n, incx}, {y, n, incy}, named_type(type), false});
}

cushim_expr cushim_expr_nrm2(int64_t n, const void *x, int64_t incx, cushim_data_type type) {
  return cushim_core_reduction(&(reduction){{x, n, incx}, {x, n, incx}, named_type(type), true});
}

cushim_expr cushim_expr_power(cushim_expr a, int64_t exponent) {
  const cushim_expr whole = cushim_core_constant(TYPE_R4, wide_of((double)exponent, 0));
  return binary(STEP_POWER, &a, &whole);
}

cushim_expr cushim_expr_add(cushim_expr a, cushim_expr b) { return binary(STEP_ADD, &a, &b); }
cushim_expr cushim_expr_subtract(cushim_expr a, cushim_expr b) {
  return binary(STEP_SUBTRACT, &a, &b);
}
cushim_expr cushim_expr_multiply(cushim_expr a, cushim_expr b) {
  return binary(STEP_MULTIPLY, &a, &b);
}
cushim_expr cushim_expr_divide(cushim_expr a, cushim_expr b) { return binary(STEP_DIVIDE, &a, &b); }
cushim_expr cushim_expr_negate(cushim_expr a) { return unary(STEP_NEGATE, &a); }
cushim_expr cushim_expr_sqrt(cushim_expr a) { return unary(STEP_SQRT, &a); }
cushim_expr cushim_expr_abs(cushim_expr a) { return unary(STEP_ABS, &a); }
cushim_expr cushim_expr_real(cushim_expr a) { return unary(STEP_REAL, &a); }
cushim_expr cushim_expr_imag(cushim_expr a) { return unary(STEP_IMAG, &a); }
cushim_expr cushim_expr_conj(cushim_expr a) { return unary(STEP_CONJ, &a); }
