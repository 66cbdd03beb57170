/* What the CPU routines, generated and hand-written, need to call CBLAS. */
#ifndef CUSHIM_CPU_CBLAS_SUPPORT_H
#define CUSHIM_CPU_CBLAS_SUPPORT_H

#include "core/error.h"
#include "cpu/arena.h"
#include "cpu_blas.h"

#include <cblas.h>
#include <limits.h>

/* CBLAS counts in int, and some routines count the two parts of a complex number apart. */
enum { CPU_LONGEST_VECTOR = INT_MAX / 2 };

static inline cushim_status check_fits_cblas(const char *name, int64_t value) {
  REQUIRE_OR(CUSHIM_NOT_SUPPORTED, value >= -INT_MAX && value <= INT_MAX,
             "%s = %" PRId64 " is more than the host's BLAS can count; split the call, or use the "
             "cuda back end",
             name, value);
  return CUSHIM_SUCCESS;
}

static inline enum CBLAS_TRANSPOSE cblas_operation(cushim_operation operation) {
  return operation == CUSHIM_OP_N   ? CblasNoTrans
         : operation == CUSHIM_OP_T ? CblasTrans
                                    : CblasConjTrans;
}

#endif
