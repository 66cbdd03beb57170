/* Describes each batched factorisation in one form. */
#include "cuda/routes/choice.h"
#include "cuda/routes/factorization.h"

static matrix_view table_of(array table, int64_t ld) {
  return in_batch(matrix_of(table, ld), 0, true);
}

cushim_status route_getrf_batched(const blas_target *target, const getrf_batched_args *args,
                                  bool *done) {
  const factorization job = {args->n,
                             args->n,
                             0,
                             args->count,
                             table_of(args->a, args->lda),
                             .pivots = args->pivots.data,
                             .infos = args->infos.data,
                             .factors = true,
                             .keeps_factors = true,
                             .type = target->type};
  return route_factorization(target, &job, done);
}

cushim_status route_getrs_batched(const blas_target *target, const getrs_batched_args *args,
                                  bool *done) {
  const factorization job = {args->n,
                             args->n,
                             args->nrhs,
                             args->count,
                             after(args->trans, table_of(args->a, args->lda)),
                             table_of(args->b, args->ldb),
                             .pivots = args->pivots.data,
                             .transposes = args->trans != CUSHIM_OP_N,
                             .type = target->type};
  return route_factorization(target, &job, done);
}

cushim_status route_getri_batched(const blas_target *target, const getri_batched_args *args,
                                  bool *done) {
  const factorization job = {args->n,
                             args->n,
                             args->n,
                             args->count,
                             table_of(args->a, args->lda),
                             table_of(args->c, args->ldc),
                             .pivots = args->pivots.data,
                             .infos = args->infos.data,
                             .inverts = true,
                             .type = target->type};
  return route_factorization(target, &job, done);
}

cushim_status route_matinv_batched(const blas_target *target, const matinv_batched_args *args,
                                   bool *done) {
  const factorization job = {args->n,
                             args->n,
                             args->n,
                             args->count,
                             table_of(args->a, args->lda),
                             table_of(args->c, args->ldc),
                             .infos = args->infos.data,
                             .factors = true,
                             .inverts = true,
                             .type = target->type};
  return route_factorization(target, &job, done);
}

cushim_status route_geqrf_batched(const blas_target *target, const geqrf_batched_args *args,
                                  bool *done) {
  const factorization job = {args->m,
                             args->n,
                             0,
                             args->count,
                             table_of(args->a, args->lda),
                             .tau = table_of(args->tau, args->m),
                             .factors = true,
                             .is_qr = true,
                             .type = target->type};
  return route_factorization(target, &job, done);
}

cushim_status route_gels_batched(const blas_target *target, const gels_batched_args *args,
                                 bool *done) {
  const factorization job = {args->m,
                             args->n,
                             args->nrhs,
                             args->count,
                             table_of(args->a, args->lda),
                             table_of(args->c, args->ldc),
                             .infos = args->infos.data,
                             .factors = true,
                             .is_qr = true,
                             .type = target->type};
  return route_factorization(target, &job, done);
}
