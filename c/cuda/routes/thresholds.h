/* Where each route is quicker than cuBLAS, and than the routes that follow it in choice.c. */
#ifndef CUSHIM_CUDA_ROUTES_THRESHOLDS_H
#define CUSHIM_CUDA_ROUTES_THRESHOLDS_H

#include "cuda/routes/factorization.h"

bool update_pays(const matrix_product *job);
bool band_pays(const matrix_product *job);
bool band_solve_pays(const matrix_product *job);
bool substitution_pays(const matrix_product *job);
bool strip_solve_pays(const matrix_product *job);
bool triangle_pays(const matrix_product *job);
bool deep_pays(const matrix_product *job);
bool staged_pays(const matrix_product *job);
bool tile_pays(const matrix_product *job);
bool full_gemm_pays(const matrix_product *job);
bool expansion_pays(const matrix_product *job);
bool halving_pays(const matrix_product *job);

bool register_lu_pays(const factorization *job);
bool staged_lu_pays(const factorization *job);
bool staged_qr_pays(const factorization *job);

#endif
