/* The answer of each function counts only where its route fits. They look only at shapes, so a call
 * gives the same bits every time. The figures come from `./run bench limits` with CUSHIM_ROUTE set,
 * and leave to cuBLAS whatever was in doubt. A floor on the size is where a route's launches, and
 * its scratch, stop costing more than it saves. */
#include "cuda/routes/thresholds.h"

static const double megabyte = 1e6;

static double bytes_of(const matrix_product *job, int64_t rows, int64_t cols) {
  return (double)rows * (double)cols * (double)job->count * (double)type_bytes(job->type);
}

static double out_bytes(const matrix_product *job) { return bytes_of(job, job->rows, job->cols); }
static int64_t short_side(const matrix_product *job) { return smaller(job->rows, job->cols); }
static int64_t long_side(const matrix_product *job) { return larger(job->rows, job->cols); }
static bool is_single_precision(const matrix_product *job) {
  return real_type(job->type) == TYPE_R4;
}

/* With many columns, a triangle or a mirrored matrix is the small operand. */
static bool has_many_columns(const matrix_product *job) { return job->cols >= 8 * job->rows; }

/* cuBLAS writes an output more quickly if its columns start on sectors. */
static bool has_ragged_columns(const matrix_product *job) { return job->out.col_step % 8 != 0; }

bool update_pays(const matrix_product *job) {
  const product_term *term = job->terms;
  if (term->left.packing || job->out.packing) return job->rows >= (term->right.data ? 400 : 1200);
  if (out_bytes(job) < 4 * megabyte) return false;
  /* cuBLAS gives each column whole warps, and its tiles of a transposed operand are square. */
  if (job->rows * type_bytes(job->type) <= 96) return true;
  if (!multiplies(job)) {
    const bool transposes = !runs_down_columns(&term[0].left) || !runs_down_columns(&term[1].left);
    return transposes && job->cols <= (job->type == TYPE_R4 ? 12 : 5);
  }
  if (is_diagonal(&term->left) || is_diagonal(&term->right) || job->term_count == 2) return false;
  return out_bytes(job) >= 64 * megabyte && (job->type == TYPE_R4 || job->cols <= 6 ||
                                             (job->type != TYPE_C8 && has_ragged_columns(job)));
}

bool band_pays(const matrix_product *job) { return job->rows >= (is_in_place(job) ? 6000 : 1000); }
bool band_solve_pays(const matrix_product *job) { return job->rows >= 64; }

bool substitution_pays(const matrix_product *job) {
  if (job->count > 1)
    return out_bytes(job) >= 6 * megabyte && (job->type != TYPE_C8 || job->rows <= 72);
  const int64_t most = job->solves || is_in_place(job) ? 64 : is_single_precision(job) ? 96 : 48;
  return job->rows <= most && out_bytes(job) >= 2.5 * megabyte;
}

bool strip_solve_pays(const matrix_product *job) {
  const matrix_view *left = &job->terms->left;
  if (left->packing || left->is_band) return job->rows >= 128;
  /* trsv is quick already. */
  return job->rows >= 512 && job->cols > 1 && job->cols <= 96;
}

static int64_t leading_dimension(const matrix_view *view) {
  return larger(view->row_step, view->col_step);
}

/* Out of place and in double precision, cuBLAS's trmm is quick, but for very few columns. */
static bool trmm_is_slow(const matrix_product *job) {
  if (is_in_place(job) || is_single_precision(job)) return true;
  if (job->type == TYPE_C8) return job->cols <= 8;
  return job->cols <= 32 &&
         (leading_dimension(&job->terms->left) | leading_dimension(&job->out)) % 4 != 0;
}

bool triangle_pays(const matrix_product *job) {
  const matrix_view *left = &job->terms->left;
  if (left->packing || !left->mirror)
    return job->rows >= 500 && (left->packing || trmm_is_slow(job));
  if (job->cols > 1 || (type_is_complex(job->type) && !left->hermitian)) return job->rows >= 1000;
  /* The real symv, and hemv, are quick until their square passes 1 GiB. */
  return bytes_of(job, job->rows, job->rows) >= 1080 * megabyte;
}

bool deep_pays(const matrix_product *job) {
  /* Two terms are quicker as one whole product. */
  if (!is_general(&job->out)) return job->inner >= 1000 && job->term_count == 1;
  const int64_t most = is_single_precision(job) ? 16 : job->type == TYPE_R8 ? 10 : 8;
  return job->inner >= 20000 && short_side(job) > 1 && long_side(job) <= most;
}

bool staged_pays(const matrix_product *job) {
  /* The longest side of the small matrices, for gemv and for gemm. */
  static const int most_alone[][2] = {
      [TYPE_R4] = {12, 14}, [TYPE_R8] = {6, 13}, [TYPE_C4] = {0, 14}, [TYPE_C8] = {0, 10}};
  static const int most_in_batch[][2] = {
      [TYPE_R4] = {48, 21}, [TYPE_R8] = {28, 19}, [TYPE_C4] = {20, 19}, [TYPE_C8] = {8, 10}};
  if (job->count == 1) {
    const bool is_gemm = short_side(job) > 1;
    if (!is_gemm && runs_down_columns(&job->terms->left)) return false;
    return job->inner > 1 &&
           larger(short_side(job), job->inner) <= most_alone[job->type][is_gemm] &&
           bytes_of(job, long_side(job), job->inner) >= (is_gemm ? 20 : 64) * megabyte;
  }
  const int64_t side = larger(long_side(job), job->inner);
  const bool is_gemm = job->cols > 1;
  /* cuBLAS's double-complex tiles are 16 wide, so just beyond that they are mostly empty. */
  const bool spills_over = job->type == TYPE_C8 && is_gemm && side > 16 && side < 20;
  return (side <= most_in_batch[job->type][is_gemm] || spills_over) &&
         bytes_of(job, job->rows, job->inner) >= (side <= 8 ? 1
                                                  : is_gemm ? 8
                                                            : 40) *
                                                     megabyte;
}

static bool is_deep_update(const matrix_product *job) {
  return !is_general(&job->out) && job->inner >= larger(1500, 16 * job->rows);
}

static bool low_rank_pays(const matrix_product *job) {
  if (job->inner == 1)
    return job->term_count == 2 && !type_is_complex(job->type) && has_ragged_columns(job);
  if (job->term_count == 2) return job->inner <= 32 && !is_single_precision(job);
  return job->inner <= (!has_ragged_columns(job) ? 48 : job->type == TYPE_C8 ? 80 : 128);
}

static bool is_deep_and_ragged(const matrix_product *job) {
  return job->inner >= 200000 && job->type != TYPE_C8 && short_side(job) > 32 &&
         long_side(job) < 48;
}

bool tile_pays(const matrix_product *job) {
  const matrix_view *left = &job->terms->left;
  if (job->count > 1) return false;
  if (is_deep_update(job))
    return job->term_count == 1 && job->rows <= (is_single_precision(job) ? 400 : 200);
  if (!is_general(&job->out)) return low_rank_pays(job) && out_bytes(job) >= 64 * megabyte;
  if (is_general(left)) return is_deep_and_ragged(job);
  if (job->rows < 1000 || has_many_columns(job)) return false;
  if (left->mirror) return job->cols > 1 && job->cols <= 128 && is_single_precision(job);
  return job->cols <= 128 && trmm_is_slow(job);
}

bool full_gemm_pays(const matrix_product *job) {
  return is_deep_update(job) &&
         (job->rows <= 300 ||
          job->inner >= (job->type == TYPE_C8 && job->term_count == 1 ? 48 : 28) * job->rows);
}

bool expansion_pays(const matrix_product *job) {
  if (job->type == TYPE_C8 && job->rows > 8 && job->rows <= 16) return false;
  if (has_many_columns(job)) return out_bytes(job) >= 24 * megabyte;
  return job->type != TYPE_C8 && job->rows >= 1400 && job->cols > 128;
}

bool halving_pays(const matrix_product *job) {
  if (!job->solves && !is_in_place(job)) return false;
  if (has_many_columns(job)) return out_bytes(job) >= 32 * megabyte && job->rows <= 1024;
  return !job->solves && job->rows >= 1000 && job->cols > 8;
}

/* ---- Factorisations ---- */

static double batch_bytes(const factorization *job) {
  return (double)job->rows * (double)job->cols * (double)job->count * (double)type_bytes(job->type);
}

/* These orders leave almost half of a team's lanes idle. */
static bool wastes_lanes(const factorization *job) {
  const bool is_just_above = job->rows == 5 || job->rows == 6 || job->rows == 9 || job->rows == 10;
  return is_just_above && type_is_complex(job->type) && batch_bytes(job) >= 16 * megabyte;
}

bool register_lu_pays(const factorization *job) {
  if (job->inverts) return true;
  return job->rows > 4 ? !wastes_lanes(job) : job->rows > 2 && batch_bytes(job) >= 4 * megabyte;
}

bool staged_lu_pays(const factorization *job) {
  if (job->factors) return job->rows > 4 && job->rows <= 56 && batch_bytes(job) >= 8 * megabyte;
  if (job->inverts)
    return job->rows > 5 || (job->rows > 2 && batch_bytes(job) >= 4 * megabyte &&
                             (job->type == TYPE_R4 || job->type == TYPE_C8));
  return job->rows <= 64 || (job->right_sides > 8 && job->type != TYPE_C8);
}

bool staged_qr_pays(const factorization *job) {
  return job->right_sides > 0 || job->cols > 2 || batch_bytes(job) >= 4 * megabyte;
}
