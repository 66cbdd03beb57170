#include "work.h"

#include <math.h>
#include <string.h>

static double size_of(const large_sample *call, const char *name) {
  return (double)large_integer(call, name, 1);
}

static double order_by_side(const large_sample *call) {
  return size_of(call, large_integer(call, "side", 0) == CUSHIM_SIDE_LEFT ? "m" : "n");
}

static double stored_elements(const large_sample *call, int index) {
  const shape size = call->routine->shape_of(call->arguments, index, call->routine->type);
  const double rows = (double)size.rows, cols = (double)size.cols;
  return call->routine->parameters[index].triangle ? rows * (rows + 1) / 2 : rows * cols;
}

double bytes_of(const large_sample *call) {
  const bool has_beta = large_integer(call, "beta", -1) >= 0;
  const bool is_geam = is_among(call->routine, "geam");
  double bytes = 0;
  for (int i = 0; i < call->routine->count; i++) {
    const parameter *item = &call->routine->parameters[i];
    if (!is_operand(item)) continue;
    const bool is_scaled = is_geam ? item->name[0] == 'b' : has_beta && item->writes;
    const int passes = item->writes + (item->reads && !(is_scaled && call->beta_is_zero));
    const double each = stored_elements(call, i) * (double)type_bytes(call->buffers[i].type);
    const double count = item->table || item->stride ? size_of(call, "count") : 1;
    bytes += count * (passes * each + (item->table ? sizeof(void *) : 0));
  }
  return bytes;
}

/* Level 2 is left out, since its bytes always take longer. */
static double multiply_adds(const large_sample *call) {
  const routine_entry *routine = call->routine;
  const double m = size_of(call, "m"), n = size_of(call, "n"), k = size_of(call, "k");
  const double nrhs = size_of(call, "nrhs"),
               qr = fmax(m, n) * pow(fmin(m, n), 2) - pow(fmin(m, n), 3) / 3;
  if (is_among(routine, "gemm")) return m * n * k * (strstr(routine->name, "3m") ? 0.75 : 1);
  if (is_among(routine, "symm hemm")) return m * n * order_by_side(call);
  if (is_among(routine, "trmm trsm")) return m * n * order_by_side(call) / 2;
  if (is_among(routine, "syrk herk syrkx herkx")) return n * n * k / 2;
  if (is_among(routine, "syr2k her2k")) return n * n * k;
  if (is_among(routine, "getrf_batched")) return n * n * n / 3;
  if (is_among(routine, "getrs_batched")) return n * n * nrhs;
  if (is_among(routine, "getri_batched")) return n * n * n * 2 / 3;
  if (is_among(routine, "matinv_batched")) return n * n * n;
  if (is_among(routine, "geqrf_batched")) return qr;
  return is_among(routine, "gels_batched") ? qr + 2 * m * n * nrhs : 0;
}

double flops_of(const large_sample *call) {
  return multiply_adds(call) * size_of(call, "count") *
         (type_is_complex(call->routine->type) ? 8 : 2);
}

bool is_sequential(const large_sample *call) {
  const double order = order_by_side(call), sides = size_of(call, "m") * size_of(call, "n") / order;
  return is_among(call->routine, "trsv tbsv tpsv") ||
         (is_among(call->routine, "trsm") && size_of(call, "count") * sides < order / 4);
}
