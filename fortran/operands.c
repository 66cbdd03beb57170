#include "operands.h"

#include "fault.h"

cushim_expr cushim_f_value(descriptor x) {
  lattice section;
  const array number = decode_array(x, &section);
  if (!number.data) return cushim_core_faulty("has an operand that is not allocated");
  if (x->rank > 0)
    return cushim_core_faulty("has an array where one number belongs; pass an element");
  if (number.type != TYPE_INTEGER) return cushim_core_value(number.type, number.data);
  if (is_device_address(number.data))
    return cushim_core_faulty(
        "has an integer in device memory; only real and complex ones can be there");
  return cushim_core_constant(TYPE_R4,
                              wide_of((double)integer_at(number.data, number.element_bytes), 0));
}

/* A host operand of an operator may be a temporary, which does not outlive the operation. */
CUSHIM_API cushim_expr cushim_f_operand(descriptor x) {
  lattice section;
  const array number = decode_array(x, &section);
  if (!type_is_standard(number.type) || is_device_address(number.data)) return cushim_f_value(x);
  return cushim_core_constant(number.type, wide_read(number.type, number.data));
}

static bool decode_vector(descriptor data, blas_vector *vector, element_type *type) {
  shaped decoded;
  if (decode_shaped(&decoded, "", data) || as_blas_vector(&decoded, vector)) return false;
  *type = decoded.data.type;
  return true;
}

static cushim_expr reduce(descriptor x, descriptor y, bool is_norm) {
  reduction vectors = {.is_norm = is_norm};
  element_type y_type = TYPE_OTHER;
  if (!decode_vector(x, &vectors.x, &vectors.type) || !decode_vector(y, &vectors.y, &y_type))
    return cushim_core_faulty(
        "has a device_dot or device_nrm2 of an array that is not allocated, has an assumed size, "
        "or "
        "is not evenly spaced; pass a one-dimensional section such as x(1:n)");
  if (vectors.type != y_type)
    return cushim_core_faulty("has a device_dot of two types or kinds; give both vectors the same");
  return cushim_core_reduction(&vectors);
}

CUSHIM_API cushim_expr cushim_f_dot(descriptor x, descriptor y) { return reduce(x, y, false); }
CUSHIM_API cushim_expr cushim_f_nrm2(descriptor x) { return reduce(x, x, true); }

CUSHIM_API cushim_expr cushim_f_expression_at(const cushim_expr *x, int bytes) {
  if (bytes == sizeof *x) return *x;
  return cushim_core_faulty("is not a number, a device scalar or an expression; pass one of those");
}
