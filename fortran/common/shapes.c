#include "common/shapes.h"

const char *decode_shaped(shaped *decoded, const char *name, descriptor data) {
  decoded->name = name;
  decoded->data = decode_array(data, &decoded->section);
  decoded->shape.rank = data->rank;
  if (!decoded->data.data) return "is not allocated; allocate it first";
  if (data->rank > 0 && !decoded->data.sized)
    return "has an assumed size; pass a section that has one, such as x(1:n)";
  for (int i = 0; i < data->rank; i++) decoded->shape.extents[i] = larger(data->dim[i].extent, 0);
  return NULL;
}

const char *as_blas_vector(const shaped *given, blas_vector *vector) {
  const array *data = &given->data;
  const int64_t size = larger(data->element_bytes, 1);
  *vector = (blas_vector){data->data, data->bytes / size, 1};
  if (!data->section) return NULL;
  const int64_t step = data->section->axis[0].step;
  if (data->section->rank > 1 || data->section->width != size || step % size != 0)
    return "has elements that are not evenly spaced by a whole number of elements, so BLAS cannot "
           "step through them; pass a one-dimensional section of a plain array";
  vector->inc = step / size;
  if (step < 0) vector->data = (char *)data->data + (vector->n - 1) * step;
  return NULL;
}

cushim_status require_shaped(shaped *decoded, const char *name, descriptor data) {
  const char *fault = decode_shaped(decoded, name, data);
  REQUIRE(!fault, "%s %s", name, fault);
  return CUSHIM_SUCCESS;
}

cushim_status require_vector(const shaped *given, blas_vector *vector) {
  const char *fault = as_blas_vector(given, vector);
  REQUIRE(!fault, "%s %s", given->name, fault);
  return CUSHIM_SUCCESS;
}

cushim_status require_rank(const shaped *given, int lowest, int highest) {
  const int rank = given->shape.rank;
  REQUIRE(rank == lowest || lowest < highest, "%s has rank %d; it must have rank %d", given->name,
          rank, lowest);
  REQUIRE(rank >= lowest && rank <= highest, "%s has rank %d; it must have rank %d or %d",
          given->name, rank, lowest, highest);
  return CUSHIM_SUCCESS;
}

cushim_status require_computable(const shaped *given) {
  REQUIRE(type_is_standard(given->data.type),
          "%s is %s; pass real or complex data, in single or double precision", given->name,
          element_type_name(given->data.type));
  return CUSHIM_SUCCESS;
}

cushim_status require_type(const shaped *given, element_type type, const shaped *other) {
  REQUIRE(given->data.type == type, "%s is %s, but %s is %s; declare %s %s", given->name,
          element_type_name(given->data.type), other->name, element_type_name(other->data.type),
          given->name, element_type_name(type));
  return CUSHIM_SUCCESS;
}

cushim_status require_shapes(bool agree, const shaped *a, const shaped *b, const char *rule) {
  REQUIRE(agree, "%s has shape (%s) and %s has shape (%s); %s", a->name,
          text_of_shape(a->shape.rank, a->shape.extents).text, b->name,
          text_of_shape(b->shape.rank, b->shape.extents).text, rule);
  return CUSHIM_SUCCESS;
}

cushim_status require_same_shape(const shaped *a, const shaped *b) {
  bool same = a->shape.rank == b->shape.rank;
  for (int i = 0; same && i < a->shape.rank; i++) same = a->shape.extents[i] == b->shape.extents[i];
  return require_shapes(same, a, b, "they must agree");
}
