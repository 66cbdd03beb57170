#include "sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH_ARGUMENT(i, call) for (int(i) = 0; (i) < (call)->routine->count; (i)++)

const routine_entry *find_routine(const char *name) {
  EACH_ROUTINE(routine) if (strcmp(routine->name, name) == 0) return routine;
  check_failed(__FILE__, __LINE__, name);
}

bool is_supported(const routine_entry *routine) {
  return backend_is("cuda") || (routine->type != TYPE_HALF && routine->type != TYPE_BFLOAT);
}

int sample_index(const sample *call, const char *name) {
  EACH_ARGUMENT(i, call) if (strcmp(call->routine->parameters[i].name, name) == 0) return i;
  return -1;
}

bool sample_has(const sample *call, const char *name) {
  const int index = sample_index(call, name);
  return index >= 0 &&
         (!is_data(&call->routine->parameters[index]) || call->arguments[index].pointer);
}

int64_t sample_integer(const sample *call, const char *name) {
  const int index = sample_index(call, name);
  CHECK(index >= 0);
  return call->arguments[index].integer;
}

int64_t sample_count(const sample *call) {
  return sample_has(call, "count") ? sample_integer(call, "count") : 1;
}

static const buffer *locate(const sample *call, const char *name, int64_t *offset) {
  const int index = sample_index(call, name);
  CHECK(index >= 0 && *offset >= 0 && *offset < call->buffers[index].span);
  *offset += call->entry * call->buffers[index].stride;
  return &call->buffers[index];
}

number sample_get(const sample *call, const char *name, int64_t offset) {
  const buffer *data = locate(call, name, &offset);
  return number_load(data->type, data->expected, offset);
}

void sample_set(sample *call, const char *name, int64_t offset, number value) {
  const buffer *data = locate(call, name, &offset);
  number_store(data->type, data->expected, offset, value);
}

void sample_plant(sample *call, const char *name, int64_t offset, number value) {
  const buffer *data = locate(call, name, &offset);
  number_store(data->type, data->before, offset, value);
}

static int64_t choose_option(const parameter *item, element_type type, const sample_rules *rules) {
  static const int data_types[] = {
      [TYPE_R4] = CUSHIM_R_32F, CUSHIM_R_64F, CUSHIM_C_32F, CUSHIM_C_64F};
  const bool single =
      strcmp(item->name, "alphatype") == 0 || strcmp(item->name, "executiontype") == 0;
  switch (item->option) {
  case OPTION_DATA_TYPE:
    return rules->half && !single ? CUSHIM_R_16F : data_types[item->real ? real_type(type) : type];
  case OPTION_COMPUTE_TYPE:
    return real_type(type) == TYPE_R4 ? CUSHIM_COMPUTE_32F : CUSHIM_COMPUTE_64F;
  case OPTION_ALGORITHM: return CUSHIM_GEMM_DEFAULT;
  case OPTION_OPERATION: return random_between(0, rules->plain ? 0 : 2);
  case OPTION_HERMITIAN_OPERATION: return 2 * random_between(0, !rules->plain);
  default: return random_between(0, !rules->plain);
  }
}

static int64_t choose_increment(const sample *call, const parameter *item,
                                const sample_rules *rules) {
  static const int64_t increments[] = {1, 1, 2, 3, -1, -2, 0};
  const bool level1 = call->routine->parameters[0].role == ROLE_LENGTH;
  const bool takes_zero = level1 || (!item->writes && !sample_has(call, "count"));
  if (rules->plain) return larger(rules->increment, 1);
  return increments[random_between(0, rules->any_increment ? 5 + takes_zero : 3)];
}

static bool choose_host(scalar_home home) {
  return home == SCALARS_MIXED ? random_between(0, 1) : home == SCALARS_ON_HOST;
}

static void lay_out(sample *call, int index, const sample_rules *rules) {
  const parameter *item = &call->routine->parameters[index];
  const shape size = call->routine->shape_of(call->arguments, index, call->routine->type);
  buffer *data = &call->buffers[index];
  const int64_t step = item->role == ROLE_VECTOR
                           ? choose_increment(call, item, rules)
                           : larger(size.rows, 1) + (rules->plain ? 0 : random_between(0, 3));
  if (item->step) call->arguments[item->step].integer = step;
  data->type = size.type;
  data->elements = data->span = span_of(item, size, step);
  if (item->table || item->stride) {
    /* cuBLAS needs the entries of a table of 16-bit numbers aligned to 16 bytes. */
    data->stride = type_bytes(size.type) == 2
                       ? (data->span + 7) / 8 * 8
                       : data->span + (rules->plain ? 0 : random_between(0, 3));
    data->elements =
        sample_count(call) && data->span ? (sample_count(call) - 1) * data->stride + data->span : 0;
  }
  if (item->stride) call->arguments[item->stride].integer = data->stride;
  data->bytes = data->elements * type_bytes(size.type);
  data->on_host = is_operand(item)
                      ? rules->arrays_on_host
                      : item->role == ROLE_INFO ||
                            choose_host(item->role == ROLE_RESULT ? rules->result : rules->scalars);
}

static void *make_table(const sample *call, buffer *data, const sample_rules *rules) {
  const int64_t count = sample_count(call);
  void **entries = host_bytes(count * 8);
  for (int64_t i = 0; i < count && data->memory; i++)
    entries[i] = (char *)data->memory + i * data->stride * type_bytes(data->type);
  if ((data->table_on_host = choose_host(rules->tables))) return (void *)entries;
  void *table = device_copy((void *)entries, count * 8);
  free((void *)entries);
  return table;
}

static void make_buffer(sample *call, int index, const sample_rules *rules) {
  const parameter *item = &call->routine->parameters[index];
  buffer *data = &call->buffers[index];
  if (item->optional && rules->special_values && random_between(0, 1)) return;
  lay_out(call, index, rules);
  data->before = host_bytes(data->bytes);
  data->expected = host_bytes(data->bytes);
  const element_type part = real_type(data->type);
  /* The benchmark's large arrays repeat, with a period that is no multiple of a column. */
  const int64_t period = smaller(data->bytes, 100003 * type_bytes(part));
  for (int64_t i = 0; i < period / type_bytes(part); i++)
    number_store(part, data->expected, i, epsilon_of(part) ? random_signed() : 123456789);
  for (int64_t at = period; at < data->bytes; at += period)
    memcpy((char *)data->expected + at, data->expected, smaller(period, data->bytes - at));
  if (item->role == ROLE_SCALAR && rules->special_values && random_between(0, 3) == 0)
    number_store(data->type, data->expected, 0, random_between(0, 1));
  if (data->on_host)
    data->memory = host_bytes(data->bytes);
  else
    OK(cushim_malloc(&data->memory, data->bytes));
  call->arguments[index].pointer = item->table ? make_table(call, data, rules) : data->memory;
}

void sample_make(sample *call, const routine_entry *routine, const sample_rules *rules) {
  *call = (sample){.routine = routine};
  element_type type = rules->half ? TYPE_R4 : rules->plain ? TYPE_R8 : TYPE_OTHER;
  while (!rules->half && !(routine->types >> type & 1)) type = random_between(TYPE_R4, TYPE_BFLOAT);
  EACH_ARGUMENT(i, call) {
    const parameter *item = &routine->parameters[i];
    if (is_size(item)) call->arguments[i].integer = random_between(rules->smallest, rules->largest);
    if (rules->count && strcmp(item->name, "count") == 0) call->arguments[i].integer = rules->count;
    if (item->role == ROLE_OPTION) call->arguments[i].integer = choose_option(item, type, rules);
  }
  oracle_adjust_sizes(call);
  EACH_ARGUMENT(i, call) if (is_data(&routine->parameters[i])) make_buffer(call, i, rules);
  oracle_prepare(call);
  EACH_ARGUMENT(i, call) {
    const buffer *data = &call->buffers[i];
    if (data->before) memcpy(data->before, data->expected, data->bytes);
  }
  sample_reset(call);
}

static void release(void *memory, bool on_host) {
  if (on_host)
    free(memory);
  else
    OK(cushim_free(memory));
}

void sample_free(sample *call) {
  EACH_ARGUMENT(i, call) {
    const buffer *data = &call->buffers[i];
    free(data->before);
    free(data->expected);
    release(data->memory, data->on_host);
    if (call->routine->parameters[i].table)
      release(call->arguments[i].pointer, data->table_on_host);
  }
}

void sample_reset(sample *call) {
  EACH_ARGUMENT(i, call) {
    const buffer *data = &call->buffers[i];
    if (!data->before) continue;
    memcpy(data->expected, data->before, data->bytes);
    OK(cushim_memcpy(data->memory, data->before, data->bytes, CUSHIM_MEMCPY_DEFAULT));
  }
}

int sample_run(const sample *call, form how, cushim_handle handle) {
  return call->routine->forms[how]((const void *)&handle, call->arguments, 1);
}

void sample_accept(sample *call) {
  EACH_ARGUMENT(i, call) {
    const buffer *data = &call->buffers[i];
    OK(cushim_memcpy(data->expected, data->memory, data->bytes, CUSHIM_MEMCPY_DEFAULT));
  }
}

/* Rounding errors of sums of numbers near 1 grow with the longest size. */
static double tolerance(const sample *call, element_type type) {
  int64_t longest = 1;
  EACH_ARGUMENT(i, call)
  if (is_size(&call->routine->parameters[i])) longest = larger(longest, call->arguments[i].integer);
  return 16 * epsilon_of(type) * sqrt((double)longest);
}

void sample_print(const sample *call) {
  EACH_ARGUMENT(i, call) {
    if (!is_data(&call->routine->parameters[i]))
      fprintf(stderr, " %s=%ld", call->routine->parameters[i].name,
              (long)call->arguments[i].integer);
  }
  fputc('\n', stderr);
}

static bool is_nan(number x) { return isnan(creall(x)) || isnan(cimagl(x)); }

static bool buffer_matches(const sample *call, int index, const void *actual) {
  const parameter *item = &call->routine->parameters[index];
  const buffer *data = &call->buffers[index];
  if (memcmp(actual, data->expected, data->bytes) == 0) return true;
  const double allowed = item->writes ? tolerance(call, data->type) : 0;
  for (int64_t i = 0; i < data->elements; i++) {
    const number got = number_load(data->type, actual, i),
                 expected = number_load(data->type, data->expected, i);
    if (got == expected || (is_nan(got) && is_nan(expected)) || expected == UNSPECIFIED) continue;
    if (cabsl(got - expected) <= allowed * (4 + cabsl(expected))) continue;
    fprintf(stderr, "%s: %s[%ld] is (%Lg, %Lg), not (%Lg, %Lg), with", call->routine->name,
            item->name, (long)i, creall(got), cimagl(got), creall(expected), cimagl(expected));
    sample_print(call);
    return false;
  }
  return true;
}

bool sample_matches(const sample *call) {
  bool matches = true;
  EACH_ARGUMENT(i, call) {
    const buffer *data = &call->buffers[i];
    if (!data->before || !matches) continue;
    void *actual = host_bytes(data->bytes);
    OK(cushim_memcpy(actual, data->memory, data->bytes, CUSHIM_MEMCPY_DEFAULT));
    matches = buffer_matches(call, i, actual);
    free(actual);
  }
  return matches;
}
