/* Batches of small LU and QR factorisations, and the solves that go with them. */
#ifndef CUSHIM_CUDA_ROUTES_FACTORIZATION_H
#define CUSHIM_CUDA_ROUTES_FACTORIZATION_H

#include "cuda/routes/route.h"

typedef struct factorization {
  int64_t rows, cols, right_sides, count;
  matrix_view a;
  matrix_view b;       /* the right sides and then the solutions, or an inverse */
  matrix_view tau;     /* of QR */
  int *pivots, *infos; /* either may be NULL */
  bool factors, keeps_factors;
  bool inverts;    /* b is not read, and stands for the identity */
  bool transposes; /* `a` is the transpose of LU factors */
  bool is_qr;
  element_type type;
} factorization;

/* Each leaves `done` false if the job is not of its kind, or an entry is too large. */
cushim_status register_lu(const blas_target *target, const factorization *job, bool *done);
cushim_status staged_lu(const blas_target *target, const factorization *job, bool *done);
cushim_status staged_qr(const blas_target *target, const factorization *job, bool *done);

#endif
