#include "numbers.h"

#include <float.h>
#include <math.h>

static int fraction_bits(element_type type) { return type == TYPE_HALF ? 10 : 7; }
static int bias(element_type type) { return type == TYPE_HALF ? 15 : 127; }

static double from_16_bits(element_type type, int bits) {
  const int one = 1 << fraction_bits(type), exponent = (bits & 0x7FFF) / one, fraction = bits % one;
  if (exponent == 2 * bias(type) + 1) return fraction ? NAN : INFINITY;
  const double size = ldexp(exponent ? one + fraction : fraction,
                            (exponent ? exponent : 1) - bias(type) - fraction_bits(type));
  return bits & 0x8000 ? -size : size;
}

static uint16_t to_16_bits(element_type type, double value) {
  if (isnan(value)) return 0x7FFF;
  const int exponent = (int)larger(value ? ilogb(value) + bias(type) : 0, 1);
  const long scaled = lrint(ldexp(fabs(value), fraction_bits(type) + bias(type) - exponent));
  return (uint16_t)((value < 0 ? 0x8000 : 0) + ((exponent - 1) << fraction_bits(type)) + scaled);
}

number number_load(element_type type, const void *memory, int64_t i) {
  switch (type) {
  case TYPE_R4: return ((const float *)memory)[i];
  case TYPE_R8: return ((const double *)memory)[i];
  case TYPE_C4: return ((const float complex *)memory)[i];
  case TYPE_C8: return ((const double complex *)memory)[i];
  case TYPE_HALF:
  case TYPE_BFLOAT: return from_16_bits(type, ((const uint16_t *)memory)[i]);
  case TYPE_INT32: return ((const int32_t *)memory)[i];
  default: return ((const int64_t *)memory)[i];
  }
}

void number_store(element_type type, void *memory, int64_t i, number value) {
  switch (type) {
  case TYPE_R4: ((float *)memory)[i] = (float)creall(value); break;
  case TYPE_R8: ((double *)memory)[i] = (double)creall(value); break;
  case TYPE_C4: ((float complex *)memory)[i] = (float complex)value; break;
  case TYPE_C8: ((double complex *)memory)[i] = (double complex)value; break;
  case TYPE_HALF:
  case TYPE_BFLOAT: ((uint16_t *)memory)[i] = to_16_bits(type, (double)creall(value)); break;
  case TYPE_INT32: ((int32_t *)memory)[i] = (int32_t)creall(value); break;
  default: ((int64_t *)memory)[i] = (int64_t)creall(value);
  }
}

double epsilon_of(element_type type) {
  if (type == TYPE_HALF || type == TYPE_BFLOAT) return ldexp(1, -fraction_bits(type) - 3);
  return real_type(type) == TYPE_R4 ? FLT_EPSILON : real_type(type) == TYPE_R8 ? DBL_EPSILON : 0;
}
