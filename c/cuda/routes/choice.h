/* Offers a call to cushim's routes. Each function leaves `done` false if cuBLAS should run it. */
#ifndef CUSHIM_CUDA_ROUTES_CHOICE_H
#define CUSHIM_CUDA_ROUTES_CHOICE_H

#include "blas_families.h"
#include "cuda/kernels/product.h"

cushim_status route_product(const blas_target *target, const matrix_product *product, bool *done);

struct factorization;
cushim_status route_factorization(const blas_target *target, const struct factorization *job,
                                  bool *done);

/* These describe their calls to route_factorization. */
cushim_status route_getrf_batched(const blas_target *target, const getrf_batched_args *args,
                                  bool *done);
cushim_status route_getrs_batched(const blas_target *target, const getrs_batched_args *args,
                                  bool *done);
cushim_status route_getri_batched(const blas_target *target, const getri_batched_args *args,
                                  bool *done);
cushim_status route_matinv_batched(const blas_target *target, const matinv_batched_args *args,
                                   bool *done);
cushim_status route_geqrf_batched(const blas_target *target, const geqrf_batched_args *args,
                                  bool *done);
cushim_status route_gels_batched(const blas_target *target, const gels_batched_args *args,
                                 bool *done);

#endif
