/* Finds a routine's definition, and does the dense algebra that the definitions share. */
#include "oracle.h"

#include <stdio.h>

dense dense_new(int64_t rows, int64_t cols) {
  return (dense){rows, cols, host_bytes(rows * cols * (int64_t)sizeof(number))};
}

dense dense_after(int64_t operation, dense a) {
  if (operation == CUSHIM_OP_N) return a;
  const dense flipped = dense_new(a.cols, a.rows);
  EACH(j, a.cols)
  EACH(i, a.rows) AT(flipped, j, i) = operation == CUSHIM_OP_C ? conjl(AT(a, i, j)) : AT(a, i, j);
  free(a.at);
  return flipped;
}

dense dense_product(dense a, dense b) {
  CHECK(a.cols == b.rows);
  const dense c = dense_new(a.rows, b.cols);
  EACH(j, b.cols) EACH(l, a.cols) EACH(i, a.rows) AT(c, i, j) += AT(a, i, l) * AT(b, l, j);
  free(a.at);
  free(b.at);
  return c;
}

/* Gauss-Jordan. The samples need no pivoting. */
dense dense_inverse(dense a) {
  EACH(k, a.rows) {
    const number pivot = AT(a, k, k);
    AT(a, k, k) = 1;
    EACH(j, a.cols) AT(a, k, j) /= pivot;
    EACH(i, a.rows) {
      const number factor = i == k ? 0 : AT(a, i, k);
      if (i != k) AT(a, i, k) = 0;
      EACH(j, a.cols) AT(a, i, j) -= factor * AT(a, k, j);
    }
  }
  return a;
}

static int64_t leading_dimension(const sample *call, const char *name) {
  return INTEGER(((char[]){'l', 'd', name[0], '\0'}));
}

dense dense_load(const sample *call, const char *name, int64_t rows, int64_t cols) {
  const dense a = dense_new(rows, cols);
  const int64_t ld = leading_dimension(call, name);
  EACH(j, cols) EACH(i, rows) AT(a, i, j) = sample_get(call, name, i + j * ld);
  return a;
}

void dense_store(sample *call, const char *name, dense a) {
  const int64_t ld = leading_dimension(call, name);
  EACH(j, a.cols) EACH(i, a.rows) sample_set(call, name, i + j * ld, AT(a, i, j));
  free(a.at);
}

static const definition *definition_of(const sample *call) {
  const definition *const lists[] = {vector_definitions, matrix_definitions, factor_definitions};
  char word[64], words[400];
  snprintf(word, sizeof word, " %s ", call->routine->family);
  for (int i = 0; i < COUNT(lists); i++) {
    for (const definition *entry = lists[i]; entry->families; entry++) {
      snprintf(words, sizeof words, " %s", entry->families);
      if (strstr(words, word)) return entry;
    }
  }
  check_failed(__FILE__, __LINE__, "the family has an oracle");
}

static void on_each_entry(sample *call, void (*work)(sample *)) {
  for (call->entry = 0; work && call->entry < sample_count(call); call->entry++) work(call);
  call->entry = 0;
}

void oracle_adjust_sizes(sample *call) {
  if (is(call, "matinv_batched")) call->arguments[0].integer = smaller(INTEGER("n"), 32);
  if (is(call, "gels_batched")) call->arguments[0].integer = CUSHIM_OP_N;
  if (is(call, "gels_batched") || is(call, "geqrf_batched"))
    call->arguments[sample_index(call, "m")].integer += INTEGER("n") + 1;
}

void oracle_prepare(sample *call) { on_each_entry(call, definition_of(call)->prepare); }

void oracle(sample *call) {
  on_each_entry(call, definition_of(call)->define);
  if (sample_has(call, "info")) SET("info", 0);
}
