#include "large_sample.h"

#include "device_arrays.h"
#include "numbers.h"

#include <cublas_v2.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH_ARGUMENT(i, call) for (int(i) = 0; (i) < (call)->routine->count; (i)++)

static cublasHandle_t plain;
static cushim_handle own;
static struct {
  char *memory;
  int64_t bytes, used;
} arena;

void large_samples_start(int64_t bytes) {
  OK(cublasCreate(&plain));
  OK(cushim_thread_handle(&own));
  OK(cushim_malloc((void **)&arena.memory, arena.bytes = bytes));
}

static void *take(int64_t bytes) {
  void *taken = arena.memory + arena.used;
  arena.used += (bytes + 511) / 512 * 512;
  CHECK(arena.used <= arena.bytes);
  return taken;
}

static const char *find_word(const char *list, const char *word, const char *followers) {
  for (const char *at = list; (at = strstr(at, word)); at++)
    if ((at == list || at[-1] == ' ') && strchr(followers, at[strlen(word)])) return at;
  return NULL;
}

bool is_among(const routine_entry *routine, const char *families) {
  return find_word(families, routine->family, " ");
}

bool takes_large_samples(const routine_entry *routine) {
  const role first = routine->parameters[0].role;
  return type_is_standard(routine->type) && !strstr(routine->name, "Ex") &&
         (first == ROLE_OPTION || first == ROLE_SIZE);
}

static int64_t given(const char *shape, const char *name, int64_t absent) {
  const char *found = find_word(shape, name, "=");
  return found ? atoll(found + strlen(name) + 1) : absent;
}

int64_t large_integer(const large_sample *call, const char *name, int64_t absent) {
  EACH_ARGUMENT(i, call)
  if (strcmp(call->routine->parameters[i].name, name) == 0) return call->arguments[i].integer;
  return absent;
}

static int64_t choose_size(const parameter *item, const char *shape) {
  const int64_t size = given(shape, item->name, 1);
  const int64_t unit = !given(shape, "round", 0) || size < 16 ? 1 : size < 64 ? 8 : 32;
  return size / unit * unit;
}

static int64_t choose_option(const large_sample *call, const parameter *item, const char *shape) {
  if (is_among(call->routine, "gels_batched")) return CUSHIM_OP_N;
  const int64_t chosen =
      given(shape, item->name, random_between(0, item->option == OPTION_OPERATION ? 2 : 1));
  return item->option == OPTION_HERMITIAN_OPERATION && chosen ? CUSHIM_OP_C : chosen;
}

static bool is_solved(const large_sample *call, const parameter *item) {
  return item->name[0] == 'a' && (is_among(call->routine, "trsv tbsv tpsv trsm") ||
                                  strstr(call->routine->family, "_batched"));
}

/* A large diagonal makes a solve well conditioned, and leaves no doubt about a pivot or a sign. */
static void dominate(const large_sample *call, const large_buffer *data, shape size, int64_t ld,
                     int64_t stride) {
  const bool upper = large_integer(call, "uplo", 0) == CUSHIM_FILL_MODE_UPPER;
  diagonal_place place = {smaller(size.rows, size.cols), 0, ld + 1, .stride = stride,
                          .count = large_integer(call, "count", 1)};
  if (is_among(call->routine, "tbsv"))
    place = (diagonal_place){size.cols, upper ? size.rows - 1 : 0, ld, .count = 1};
  if (is_among(call->routine, "tpsv")) {
    size.rows = large_integer(call, "n", 0);
    place = (diagonal_place){size.rows, 0, upper ? 1 : size.rows + 1, upper ? 1 : -1, .count = 1};
  }
  place.shift = is_among(call->routine, "getrf_batched matinv_batched") ? random_between(1, 5) : 0;
  fill_random(data->memory, data->type, data->elements, 0.5 / (double)size.rows, 1);
  add_to_diagonal(data->memory, data->type, place, 1.25);
}

static void make_operand(large_sample *call, int index, bool padded) {
  static const int64_t increments[] = {1, 2, -1, -3};
  const parameter *item = &call->routine->parameters[index];
  const shape size = call->routine->shape_of(call->arguments, index, call->routine->type);
  const int64_t count = item->table || item->stride ? large_integer(call, "count", 1) : 1;
  const int64_t step = item->role != ROLE_VECTOR ? size.rows + padded * random_between(0, 3)
                       : padded                  ? RANDOM_OF(increments)
                                                 : 1;
  const int64_t stride = span_of(item, size, step) + padded * random_between(0, 3);
  const int64_t element_bytes = type_bytes(size.type), bytes = count * stride * element_bytes;
  large_buffer *data = &call->buffers[index];
  *data = (large_buffer){size.type, count * stride, take(bytes)};
  if (item->step) call->arguments[item->step].integer = step;
  if (item->stride) call->arguments[item->stride].integer = stride;

  if (size.type == TYPE_INT32)
    fill_pivots(data->memory, size.rows, size.cols);
  else if (is_solved(call, item))
    dominate(call, data, size, step, stride);
  else
    fill_random(data->memory, size.type, data->elements, 1, index + 2);
  call->arguments[index].pointer = item->table ? take(count * 8) : data->memory;
  if (item->table)
    fill_table((void **)call->arguments[index].pointer, data->memory, stride * element_bytes,
               count);
  if (!item->writes) return;
  data->before = take(bytes);
  data->expected = take(bytes);
  OK(cudaMemcpyAsync(data->before, data->memory, bytes, cudaMemcpyDefault, NULL));
}

static void make_scalar(large_sample *call, int index) {
  const parameter *item = &call->routine->parameters[index];
  void **address = &call->arguments[index].pointer;
  *address = call->host_scalars[index];
  if (item->role == ROLE_INFO) return;
  const element_type type =
      call->routine->shape_of(call->arguments, index, call->routine->type).type;
  const bool is_beta = strcmp(item->name, "beta") == 0;
  if (!is_beta || !call->beta_is_zero)
    number_store(type, *address, 0, is_beta ? -0.6 + 0.3 * I : 0.8 - 0.5 * I);
  if (!call->scalars_on_device) return;
  *address = take(sizeof *call->host_scalars);
  OK(cudaMemcpy(*address, call->host_scalars[index], type_bytes(type), cudaMemcpyDefault));
}

/* The last input that may coincide with the output becomes the output. */
static void work_in_place(large_sample *call) {
  int input = -1, output = -1;
  EACH_ARGUMENT(i, call) {
    const parameter *item = &call->routine->parameters[i];
    if (item->may_coincide) *(item->writes ? &output : &input) = i;
  }
  if (output < 0 || large_integer(call, "transb", CUSHIM_OP_N) != CUSHIM_OP_N ||
      is_among(call->routine, "matinv_batched"))
    return;
  const parameter *all = call->routine->parameters;
  call->arguments[input] = call->arguments[output];
  call->arguments[all[input].step] = call->arguments[all[output].step];
  strncat(call->name, " inplace=1", sizeof call->name - strlen(call->name) - 1);
}

void large_sample_make(large_sample *call, const routine_entry *routine, const char *shape) {
  *call = (large_sample){routine, .beta_is_zero = given(shape, "beta0", 0),
                         .scalars_on_device = given(shape, "device", 0)};
  /* In device pointer mode, cublasSgetrsBatched crashes on large entries. It has no scalars. */
  call->scalars_on_device &= large_integer(call, "alpha", -1) >= 0;
  arena.used = 0;
  char *name = stpcpy(call->name, routine->name + strlen("cublas"));
  EACH_ARGUMENT(i, call) {
    const parameter *item = &routine->parameters[i];
    if (item->role == ROLE_SIZE)
      call->arguments[i].integer = choose_size(item, shape);
    else if (item->role == ROLE_OPTION)
      call->arguments[i].integer = choose_option(call, item, shape);
    else
      continue;
    name += sprintf(name, " %s=%ld", item->name, (long)call->arguments[i].integer);
  }
  if (call->beta_is_zero && large_integer(call, "beta", -1) >= 0) stpcpy(name, " beta0=1");
  testing("%s", call->name);
  EACH_ARGUMENT(i, call) {
    if (is_operand(&routine->parameters[i]))
      make_operand(call, i, given(shape, "padded", 0));
    else if (is_data(&routine->parameters[i]))
      make_scalar(call, i);
  }
  if (given(shape, "inplace", 0)) work_in_place(call);
  OK(cublasSetPointerMode(plain, call->scalars_on_device ? CUBLAS_POINTER_MODE_DEVICE
                                                         : CUBLAS_POINTER_MODE_HOST));
}

void large_run_plain(const large_sample *call, int64_t repeats) {
  OK(cublas_table[call->routine - routine_table]((void *)&plain, call->arguments, repeats));
}

void large_run(const large_sample *call, form how, int64_t repeats) {
  OK(call->routine->forms[how]((void *)&own, call->arguments, repeats));
}

static void copy_buffer(const large_buffer *data, void *to, const void *from) {
  if (data->before)
    OK(cudaMemcpyAsync(to, from, data->elements * type_bytes(data->type), cudaMemcpyDefault, NULL));
}

void large_reset(const large_sample *call) {
  EACH_ARGUMENT(i, call)
  copy_buffer(&call->buffers[i], call->buffers[i].memory, call->buffers[i].before);
}

void large_accept(const large_sample *call) {
  EACH_ARGUMENT(i, call)
  copy_buffer(&call->buffers[i], call->buffers[i].expected, call->buffers[i].memory);
}

bool large_matches(const large_sample *call, bool exactly) {
  int64_t longest = 1;
  EACH_ARGUMENT(i, call) {
    const parameter *item = &call->routine->parameters[i];
    if (is_size(item) && strcmp(item->name, "count") != 0)
      longest = larger(longest, call->arguments[i].integer);
  }
  EACH_ARGUMENT(i, call) {
    const large_buffer *data = &call->buffers[i];
    if (!data->before) continue;
    /* cuBLAS's herk adds a long sum term by term, so its own error grows with the length. */
    const double allowed =
        exactly ? 0
                : epsilon_of(data->type) * (8 * sqrt((double)longest + 8) + (double)longest / 16);
    const double found =
        relative_difference(data->memory, data->expected, data->type, data->elements);
    if (found <= allowed) continue;
    fprintf(stderr, "%s: %s differs by %g\n", call->name, call->routine->parameters[i].name, found);
    return false;
  }
  return true;
}
