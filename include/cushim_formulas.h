/* Array formulas: Fortran's array syntax, from C. cushim.h includes this file. */
#ifndef CUSHIM_FORMULAS_H
#define CUSHIM_FORMULAS_H

/* A formula belongs to the thread that built it. Building launches nothing and cannot fail: a
 * mistake is reported when the formula is stored. Axes count from 0, and axis 0 is Fortran's first.
 */
typedef struct cushim_formula {
  uint64_t opaque;
} cushim_formula;

/* The type of an array of 4-byte logicals. Formulas also take CUSHIM_R_32I and the four floating
 * types. */
#define CUSHIM_LOGICAL ((cushim_data_type)32)

/* `steps` are in elements, and may be NULL for a contiguous column-major array. Rank 0 is a scalar.
 */
CUSHIM_API cushim_formula cushim_formula_array(const void *x, cushim_data_type type, int rank,
                                               const int64_t *extents, const int64_t *steps);
CUSHIM_API cushim_formula cushim_formula_constant(double re, double im, cushim_data_type type);
CUSHIM_API cushim_formula cushim_formula_scalar(cushim_expr value);
/* The integers from 1 to n. */
CUSHIM_API cushim_formula cushim_formula_indices(int64_t n);

#include "cushim_formula_builders.h"

/* As Fortran's int, real and cmplx. */
CUSHIM_API cushim_formula cushim_formula_convert(cushim_formula a, cushim_data_type type);
CUSHIM_API cushim_formula cushim_formula_complex(cushim_formula re, cushim_formula im,
                                                 cushim_data_type type);

CUSHIM_API cushim_formula cushim_formula_spread(cushim_formula a, int axis, int64_t copies);
CUSHIM_API cushim_formula cushim_formula_transpose(cushim_formula a);
CUSHIM_API cushim_formula cushim_formula_reshape(cushim_formula a, int rank,
                                                 const int64_t *extents);
CUSHIM_API cushim_formula cushim_formula_cshift(cushim_formula a, int64_t shift, int axis);
/* A zeroed `boundary` stands for 0, or false. */
CUSHIM_API cushim_formula cushim_formula_eoshift(cushim_formula a, int64_t shift,
                                                 cushim_formula boundary, int axis);
CUSHIM_API cushim_formula cushim_formula_diagonal(cushim_formula a);
/* x(index), where the positions count from 1. */
CUSHIM_API cushim_formula cushim_formula_gather(cushim_formula x, cushim_formula index);

typedef enum cushim_reduction {
  CUSHIM_SUM,
  CUSHIM_PRODUCT,
  CUSHIM_MAXVAL,
  CUSHIM_MINVAL,
  CUSHIM_COUNT,
  CUSHIM_ANY,
  CUSHIM_ALL,
  CUSHIM_NORM2,
  CUSHIM_MAXLOC, /* positions count from 1, and are 0 where there is no element */
  CUSHIM_MINLOC
} cushim_reduction;
enum { CUSHIM_ALL_AXES = -1 };

/* A zeroed `mask` lets every element take part. */
CUSHIM_API cushim_formula cushim_formula_reduce(cushim_reduction how, cushim_formula a, int axis,
                                                cushim_formula mask);
CUSHIM_API cushim_formula cushim_formula_dot_product(cushim_formula a, cushim_formula b);
CUSHIM_API cushim_formula cushim_formula_matmul(cushim_formula a, cushim_formula b);

/* to = value, where `to` comes from cushim_formula_array. It waits only if that is on the host. */
CUSHIM_API cushim_status cushim_formula_store(cushim_handle handle, cushim_formula to,
                                              cushim_formula value);
/* to(index(i)) = values(i), or with `add` to(index(i)) += values(i), for each i in turn. */
CUSHIM_API cushim_status cushim_formula_scatter(cushim_handle handle, cushim_formula to,
                                                cushim_formula index, cushim_formula values,
                                                int add);

#endif
