#include "cudafor/fill.h"

#include "common/codes.h"
#include "front_end.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Either sign is accepted for a byte, as in C. */
static cushim_status narrow_integer(descriptor value, int64_t bytes, char *pattern) {
  const int64_t wide = decode_integer("value", value);
  const int64_t bound = bytes < 8 ? INT64_C(1) << (8 * bytes - 1) : 0;
  REQUIRE(!bound || (wide >= -bound && wide < (bytes == 1 ? 2 * bound : bound)),
          "value = %" PRId64 " does not fit in %" PRId64 " bytes; pass a value of the array's kind",
          wide, bytes);
  store_integer(&(CFI_cdesc_t){.base_addr = pattern, .elem_len = bytes}, wide);
  return CUSHIM_SUCCESS;
}

/* Converts as assignment does, but refuses to lose an imaginary part or to overflow. */
static cushim_status convert_number(descriptor value, element_type type, char *pattern) {
  lattice unused;
  const array given = decode_array(value, &unused);
  if (given.type == type) { /* every bit is kept, also of a signalling NaN */
    memcpy(pattern, given.data, type_bytes(type));
    return CUSHIM_SUCCESS;
  }
  REQUIRE(given.type != TYPE_OTHER, "value is not a number of a kind that cushim has; pass a %s",
          element_type_name(type));
  REQUIRE(type_is_complex(type) || !type_is_complex(given.type),
          "value is complex, but the array is %s; pass a real", element_type_name(type));
  const bool single = real_type(type) == TYPE_R4;
  for (int part = 0; part < (type_is_complex(given.type) ? 2 : 1); part++) {
    const double number = given.type == TYPE_INTEGER
                              ? (double)integer_at(given.data, given.element_bytes)
                              : real_at(real_type(given.type) == TYPE_R4, given.data, part);
    REQUIRE(!single || !isfinite(number) || fabs(number) <= FLT_MAX,
            "value = %g does not fit in %s; pass a value of the array's kind", number,
            element_type_name(type));
    set_real_at(single, pattern, part, number);
  }
  return CUSHIM_SUCCESS;
}

static cushim_status decode_pattern(const array *data, descriptor value, int64_t bytes,
                                    char *pattern) {
  REQUIRE(value->rank == 0 && value->base_addr &&
              cushim_core_await_value(value->base_addr, (int64_t)value->elem_len),
          "value is an array, or is not on the host; pass one host value");
  if (data->type == TYPE_INTEGER) return narrow_integer(value, bytes, pattern);
  if (data->type == TYPE_OTHER) { /* addresses, or what lies at one: each byte gets the value */
    TRY(narrow_integer(value, 1, pattern));
    memset(pattern, pattern[0], bytes);
    return CUSHIM_SUCCESS;
  }
  return convert_number(value, data->type, pattern);
}

static int run(given_end target, descriptor value, descriptor count, const cushim_stream *stream) {
  array data;
  lattice section;
  _Alignas(WIDEST_FILL) char pattern[WIDEST_FILL] = {0};
  decode_lone_end(target, &data, &section);
  const int64_t bytes = larger(data.element_bytes, 1);
  if (data.data) decode_pattern(&data, value, bytes, pattern);
  return runtime_code(
      cushim_core_fill(data, pattern, bytes, decode_integer("count", count), stream));
}

int fill(given_end target, descriptor value, descriptor count) {
  cushim_core_open_call("cudaMemset", FAILURE_IS_KEPT);
  return run(target, value, count, NULL);
}

int fill_async(given_end target, descriptor value, descriptor count, descriptor stream) {
  cushim_core_open_call("cudaMemsetAsync", FAILURE_IS_KEPT);
  cushim_stream queue = decode_stream(stream);
  return run(target, value, count, &queue);
}
