/* An array argument as a front end hands it over. C gives only the address. */
#ifndef CUSHIM_BASE_ARRAY_H
#define CUSHIM_BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define HOST_AND_DEVICE __host__ __device__
#else
#define HOST_AND_DEVICE
#endif

typedef enum element_type {
  TYPE_OTHER,
  TYPE_INTEGER, /* of any size */
  TYPE_R4,
  TYPE_R8,
  TYPE_C4,
  TYPE_C8,
  /* Only cuBLAS computes with the rest. */
  TYPE_HALF,
  TYPE_BFLOAT,
  TYPE_HALF_PAIR,
  TYPE_BFLOAT_PAIR,
  TYPE_INT8,
  TYPE_INT8_PAIR,
  TYPE_INT32,
  TYPE_EXPRESSION, /* a scalar argument that is a cushim_expr */
  TYPE_LOGICAL     /* of 4 bytes, in an array formula */
} element_type;

static inline bool type_is_standard(element_type type) {
  return type >= TYPE_R4 && type <= TYPE_C8;
}
static inline bool type_is_complex(element_type type) { return type == TYPE_C4 || type == TYPE_C8; }

static inline element_type real_type(element_type type) {
  return type == TYPE_C4 ? TYPE_R4 : type == TYPE_C8 ? TYPE_R8 : type;
}

static inline int64_t type_bytes(element_type type) {
  static const uint8_t bytes[] = {1, 8, 4, 8, 8, 16, 2, 2, 4, 4, 1, 2, 4, 1, 4};
  return bytes[type];
}

static inline const char *element_type_name(element_type type) {
  static const char *const names[] = {
      "another type", "integer",          "real(4)",    "real(8)",
      "complex(4)",   "complex(8)",       "half",       "bfloat16",
      "complex half", "complex bfloat16", "integer(1)", "complex integer(1)",
      "integer(4)",   "an expression",    "logical"};
  return names[type];
}

/* Real number i of an array in single or double precision. */
static inline HOST_AND_DEVICE double real_at(bool single, const void *values, int i) {
  return single ? ((const float *)values)[i] : ((const double *)values)[i];
}

static inline HOST_AND_DEVICE void set_real_at(bool single, void *values, int i, double value) {
  if (single)
    ((float *)values)[i] = (float)value;
  else
    ((double *)values)[i] = value;
}

static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

enum { MAX_AXES = 15 }; /* Fortran's highest rank */

/* Runs of `width` bytes, repeated along each axis in turn. Steps are in bytes. */
typedef struct lattice {
  int64_t width;
  int rank;
  struct axis {
    int64_t count, step;
  } axis[MAX_AXES];
} lattice;

typedef struct array {
  void *data;             /* the first element in array order */
  const lattice *section; /* NULL if contiguous */
  int64_t bytes;          /* of all its elements, if `sized` */
  int32_t element_bytes;  /* 0 if unknown */
  uint8_t type;           /* an element_type */
  bool sized;
} array;

static inline array array_at(const void *data) {
  array bare = {(void *)data, 0, 0, 0, TYPE_OTHER, false};
  return bare;
}

static inline array array_of_int(const void *data) {
  array integers = array_at(data);
  integers.element_bytes = sizeof(int);
  return integers;
}

static inline int64_t integer_at(const void *address, int64_t bytes) {
  switch (bytes) {
  case 1: return *(const int8_t *)address;
  case 2: return *(const int16_t *)address;
  case 4: return *(const int32_t *)address;
  default: return *(const int64_t *)address;
  }
}

/* Narrows a vector of n elements to `length` of them, from element `first`. */
static inline void take_piece(element_type type, array *x, int64_t *inc, int64_t n, int64_t first,
                              int64_t length) {
  const int64_t skipped = *inc < 0 ? n - first - length : first;
  x->data = (char *)x->data + skipped * (*inc < 0 ? -*inc : *inc) * type_bytes(type);
  if (length == 1) *inc = 1;
}

#endif
