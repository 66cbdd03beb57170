/* The options and small types of the BLAS routines. Include <cushim.h>, not this. Each constant
 * has the value of its NVIDIA namesake. */
#ifndef CUSHIM_OPTIONS_H
#define CUSHIM_OPTIONS_H

#include <stdint.h>

typedef enum cushim_fill_mode {
  CUSHIM_FILL_MODE_LOWER = 0,
  CUSHIM_FILL_MODE_UPPER = 1
} cushim_fill_mode;
typedef enum cushim_diag_type { CUSHIM_DIAG_NON_UNIT = 0, CUSHIM_DIAG_UNIT = 1 } cushim_diag_type;
typedef enum cushim_side_mode { CUSHIM_SIDE_LEFT = 0, CUSHIM_SIDE_RIGHT = 1 } cushim_side_mode;

typedef enum cushim_data_type {
  CUSHIM_R_32F = 0,
  CUSHIM_R_64F = 1,
  CUSHIM_R_16F = 2,
  CUSHIM_R_8I = 3,
  CUSHIM_C_32F = 4,
  CUSHIM_C_64F = 5,
  CUSHIM_C_16F = 6,
  CUSHIM_C_8I = 7,
  CUSHIM_R_32I = 10,
  CUSHIM_R_16BF = 14,
  CUSHIM_C_16BF = 15
} cushim_data_type;

typedef enum cushim_compute_type {
  CUSHIM_COMPUTE_16F = 64,
  CUSHIM_COMPUTE_16F_PEDANTIC = 65,
  CUSHIM_COMPUTE_32F = 68,
  CUSHIM_COMPUTE_32F_PEDANTIC = 69,
  CUSHIM_COMPUTE_64F = 70,
  CUSHIM_COMPUTE_64F_PEDANTIC = 71,
  CUSHIM_COMPUTE_32I = 72,
  CUSHIM_COMPUTE_32I_PEDANTIC = 73,
  CUSHIM_COMPUTE_32F_FAST_16F = 74,
  CUSHIM_COMPUTE_32F_FAST_16BF = 75,
  CUSHIM_COMPUTE_32F_FAST_TF32 = 77,
  CUSHIM_COMPUTE_32F_EMULATED_16BFX9 = 78,
  CUSHIM_COMPUTE_64F_EMULATED_FIXEDPOINT = 79
} cushim_compute_type;

/* cuBLAS's numbered algorithms are accepted too. */
typedef enum cushim_gemm_algo {
  CUSHIM_GEMM_DEFAULT = -1,
  CUSHIM_GEMM_DEFAULT_TENSOR_OP = 99,
  CUSHIM_GEMM_AUTOTUNE = 999
} cushim_gemm_algo;

/* The bits of CUDA's __half and __nv_bfloat16. */
typedef struct cushim_half {
  uint16_t bits;
} cushim_half;

typedef struct cushim_bfloat16 {
  uint16_t bits;
} cushim_bfloat16;

#endif
