/* Routes that hand most of their work to gemm, which cuBLAS tunes for far more shapes than its kin.
 */
#include "cuda/memory.h"
#include "cuda/routes/route.h"
#include "cuda_blas.h"

/* The parts of these routes may need the rest of the scratch. */
static const int64_t most_square_bytes = 32 << 20;

/* ---- A product as a call of gemm ---- */

typedef struct gemm_operand {
  int operation;
  array data;
  int64_t ld;
} gemm_operand;

static bool as_operand(gemm_operand *made, element_type type, const matrix_view *view, int64_t rows,
                       int64_t cols) {
  const array data = array_at((const char *)view->data + view->offset * type_bytes(type));
  if (!view->conjugated && (view->row_step == 1 || rows == 1) &&
      (view->col_step >= rows || cols == 1)) {
    *made = (gemm_operand){CUSHIM_OP_N, data, larger(view->col_step, rows)};
    return true;
  }
  *made = (gemm_operand){view->conjugated ? CUSHIM_OP_C : CUSHIM_OP_T, data,
                         larger(view->row_step, cols)};
  return (view->col_step == 1 || cols == 1) && (view->row_step >= cols || rows == 1);
}

static bool as_gemm(gemm_args *args, const matrix_product *job) {
  gemm_operand a, b, c;
  if (!as_operand(&a, job->type, &job->terms->left, job->rows, job->inner) ||
      !as_operand(&b, job->type, &job->terms->right, job->inner, job->cols) ||
      !as_operand(&c, job->type, &job->out, job->rows, job->cols) || c.operation != CUSHIM_OP_N)
    return false;
  *args = (gemm_args){a.operation, b.operation, job->rows, job->cols,   job->inner, .a = a.data,
                      a.ld,        b.data,      b.ld,      .c = c.data, c.ld};
  return true;
}

static array on_host(scalar_value *room, element_type type, const scalar_view *scalar) {
  wide_write(type, room, scalar->type == TYPE_OTHER ? wide_of(1, 0) : scalar->value);
  return array_at(room);
}

cushim_status run_as_gemm(const blas_target *target, const matrix_product *job, bool *done) {
  const matrix_product flipped = transposed_product(job);
  gemm_args args;
  *done = multiplies(job) && job->term_count == 1 && is_general(&job->terms->left) &&
          is_general(&job->out) && (as_gemm(&args, job) || as_gemm(&args, &flipped));
  if (!*done) return CUSHIM_SUCCESS;
  blas_target typed = *target;
  typed.type = job->type;
  typed.scalars_on_device = job->terms->factor.address || job->beta.address;
  if (!typed.scalars_on_device) {
    scalar_value alpha, beta;
    args.alpha = on_host(&alpha, job->type, &job->terms->factor);
    args.beta = on_host(&beta, job->type, &job->beta);
    return vendor_gemm(&typed, &args);
  }
  void *pair = NULL;
  TRY(cuda_allocate_temporary(target, 2 * type_bytes(job->type), &pair));
  args.alpha = array_at(pair);
  args.beta = array_at((char *)pair + type_bytes(job->type));
  cushim_status status = store_scalars(target, job, pair);
  if (status == CUSHIM_SUCCESS) status = vendor_gemm(&typed, &args);
  cuda_free_temporary(target->stream, pair);
  return status;
}

/* ---- A rank-k update as a whole product in scratch, of which one triangle is then added ---- */

/* Columns start on 128 bytes, so that gemm may use its widest loads. */
static int64_t square_ld(const matrix_product *job) { return (job->rows + 31) / 32 * 32; }

static int64_t square_bytes(const blas_target *target, const matrix_product *job) {
  return square_ld(job) * job->rows * type_bytes(job->type);
}

static bool has_small_square(const matrix_product *job) {
  return job->rows < 1 << 16 && square_bytes(NULL, job) <= most_square_bytes;
}

static bool full_gemm_fits(const matrix_product *job) {
  return multiplies(job) && is_triangle(&job->out) && !job->out.packing && has_small_square(job);
}

/* A wide square is formed in panels, which leave out most of its other triangle. The second term of
 * syr2k is the adjoint of the first, so there the whole square is needed, and serves both. */
static cushim_status run_full_gemm(const blas_target *target, const matrix_product *job,
                                   void *scratch) {
  const matrix_view square = matrix_of(array_at(scratch), square_ld(job));
  const int64_t order = job->rows, width = job->term_count == 2 || order < 224          ? order
                                           : order > 640 && !type_is_complex(job->type) ? 256
                                                                                        : 128;
  for (int64_t col = 0; col < order; col += width) {
    const int64_t cols = smaller(width, order - col), top = job->out.above == 0 ? col : 0;
    const product_term term = {constant(1), from_element(job->terms->left, top, 0),
                               from_element(job->terms->right, 0, col)};
    TRY(run_part(target, (matrix_product){job->out.above == 0 ? order - col : col + cols,
                                          cols,
                                          job->inner,
                                          1,
                                          from_element(square, top, col),
                                          constant(0),
                                          1,
                                          {term},
                                          job->type}));
  }
  matrix_product merge = *job;
  merge.inner = 1;
  merge.terms[0] = (product_term){job->terms[0].factor, square};
  merge.terms[1] = (product_term){job->terms[1].factor, adjoint(job->out.hermitian, square)};
  return run_part(target, merge);
}

const route full_gemm_route = {"full_gemm", full_gemm_fits, square_bytes, run_full_gemm};

/* ---- symm and hemm, with the whole of A written out in scratch ---- */

static bool is_dense_mirror(const matrix_product *job) {
  const matrix_view *left = &job->terms->left;
  return multiplies(job) && left->mirror && !left->packing && !left->is_band;
}

/* The stored half of a mirrored matrix, or its reflection, as a general one. */
static matrix_view half_of(matrix_view whole, bool is_lower) {
  const bool is_reflected = whole.mirror && is_lower == (whole.mirror > 0),
             conjugates = whole.hermitian;
  whole.mirror = 0;
  whole.below = whole.above = ANY_DISTANCE;
  whole.hermitian = whole.unit = false;
  return is_reflected ? adjoint(conjugates, whole) : whole;
}

static bool expansion_fits(const matrix_product *job) {
  return is_dense_mirror(job) && has_small_square(job);
}

static cushim_status run_expansion(const blas_target *target, const matrix_product *job,
                                   void *scratch) {
  const matrix_view square = matrix_of(array_at(scratch), square_ld(job));
  for (int uplo = CUSHIM_FILL_MODE_LOWER; uplo <= CUSHIM_FILL_MODE_UPPER; uplo++) {
    matrix_view half = triangle(uplo, square);
    half.hermitian = job->terms->left.hermitian;
    TRY(run_part(target, copy_of(job->type, job->rows, job->rows, half,
                                 half_of(job->terms->left, uplo == CUSHIM_FILL_MODE_LOWER))));
  }
  matrix_product general = *job;
  general.terms->left = square;
  return run_part(target, general);
}

const route expansion_route = {"expansion", expansion_fits, square_bytes, run_expansion};

/* ---- trsm and trmm as two of half the order, and a general product between them ---- */

static bool halving_fits(const matrix_product *job) {
  const matrix_view *left = &job->terms->left;
  return multiplies(job) && is_single(job) && is_triangle(left) && !left->packing && job->rows > 1;
}

typedef struct span {
  int64_t first, length;
} span;

/* The part of the product that the block of the triangle at those rows and columns makes. */
static matrix_product block_of(const matrix_product *job, span rows, span cols) {
  matrix_product part = *job;
  part.rows = rows.length;
  part.inner = cols.length;
  part.out = from_element(job->out, rows.first, 0);
  part.terms->left = from_element(job->terms->left, rows.first, cols.first);
  part.terms->right = from_element(job->terms->right, cols.first, 0);
  if (rows.first == cols.first) return part;
  part.terms->left = half_of(part.terms->left, rows.first > cols.first);
  part.solves = false;
  return part;
}

/* A device alpha may turn out to be 0, and then the triangle must not matter. */
static cushim_status solve_then_scale(const blas_target *target, const matrix_product *job) {
  matrix_product solve = *job, scale = copy_of(job->type, job->rows, job->cols, job->out, job->out);
  solve.terms->factor = constant(1);
  scale.terms->factor = job->terms->factor;
  TRY(halving_route.run(target, &solve, NULL));
  return run_part(target, scale);
}

static cushim_status run_halving(const blas_target *target, const matrix_product *job,
                                 void *unused) {
  if (job->solves && job->terms->factor.address) return solve_then_scale(target, job);
  const int64_t unit = job->rows > 64   ? 32
                       : job->rows > 16 ? 8
                                        : 1,
                cut = (job->rows / 2 + unit / 2) / unit * unit;
  const span before = {0, cut}, after = {cut, job->rows - cut};
  /* The rows of the `free` half do not depend on the other half. */
  const span free = job->terms->left.above == 0 ? before : after,
             bound = job->terms->left.above == 0 ? after : before;
  matrix_product first = block_of(job, free, free), between = block_of(job, bound, free),
                 second = block_of(job, bound, bound);
  between.beta = job->solves ? job->terms->factor : constant(1);
  if (job->solves) {
    between.terms->factor = constant(-1);
    second.terms->factor = constant(1);
  }
  /* A product in place must use the free half of its input before it overwrites it. */
  TRY(run_part(target, job->solves ? first : second));
  TRY(run_part(target, between));
  return run_part(target, job->solves ? second : first);
}

const route halving_route = {"halving", halving_fits, NULL, run_halving};
