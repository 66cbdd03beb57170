#include "sample.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const routine_entry *find_routine(const char *name) {
  for (int i = 0; i < routine_count; i++)
    if (strcmp(routine_table[i].name, name) == 0) return &routine_table[i];
  check_failed(__FILE__, __LINE__, name);
}

int64_t element_bytes(element_type type) { return type == TYPE_INTEGER ? 8 : type_bytes(type); }

static number load(element_type type, const void *memory, int64_t i) {
  switch (type) {
  case TYPE_R4: return ((const float *)memory)[i];
  case TYPE_R8: return ((const double *)memory)[i];
  case TYPE_C4: return ((const float complex *)memory)[i];
  case TYPE_C8: return ((const double complex *)memory)[i];
  default: return ((const int64_t *)memory)[i];
  }
}

static void store(element_type type, void *memory, int64_t i, number value) {
  switch (type) {
  case TYPE_R4: ((float *)memory)[i] = (float)creall(value); break;
  case TYPE_R8: ((double *)memory)[i] = (double)creall(value); break;
  case TYPE_C4: ((float complex *)memory)[i] = (float complex)value; break;
  case TYPE_C8: ((double complex *)memory)[i] = (double complex)value; break;
  default: ((int64_t *)memory)[i] = (int64_t)creall(value);
  }
}

int sample_index(const sample *call, const char *name) {
  for (int i = 0; i < call->routine->count; i++)
    if (strcmp(call->routine->parameters[i].name, name) == 0) return i;
  return -1;
}

int64_t sample_integer(const sample *call, const char *name) {
  const int index = sample_index(call, name);
  CHECK(index >= 0);
  return call->arguments[index].integer;
}

static int checked_index(const sample *call, const char *name, int64_t offset) {
  const int index = sample_index(call, name);
  CHECK(index >= 0 && offset >= 0 && offset < call->buffers[index].elements);
  return index;
}

number sample_get(const sample *call, const char *name, int64_t offset) {
  const int i = checked_index(call, name, offset);
  return load(call->routine->parameters[i].type, call->buffers[i].expected, offset);
}

void sample_set(sample *call, const char *name, int64_t offset, number value) {
  const int i = checked_index(call, name, offset);
  store(call->routine->parameters[i].type, call->buffers[i].expected, offset, value);
}

void sample_plant(sample *call, const char *name, int64_t offset, number value) {
  const int i = checked_index(call, name, offset);
  store(call->routine->parameters[i].type, call->buffers[i].before, offset, value);
}

/* Chooses the step that follows an array, and returns the elements that the array then spans. */
static int64_t choose_step(sample *call, int index, const sample_rules *rules) {
  static const int64_t increments[] = {1, 1, 2, 3, -1, -2, 0};
  const shape size = call->routine->shape_of(call->arguments, index);
  const role what = call->routine->parameters[index].role;
  if (what == ROLE_VECTOR) {
    const int64_t inc = rules->plain ? larger(rules->increment, 1)
                                     : increments[random_between(0, rules->any_increment ? 6 : 3)];
    call->arguments[index + 1].integer = inc;
    return size.rows > 0 ? (size.rows - 1) * llabs(inc) + 1 : 0;
  }
  if (what != ROLE_MATRIX) return size.rows;
  const int64_t ld = larger(size.rows, 1) + (rules->plain ? 0 : random_between(0, 3));
  call->arguments[index + 1].integer = ld;
  return size.rows > 0 && size.cols > 0 ? (size.cols - 1) * ld + size.rows : 0;
}

static void make_buffer(sample *call, int index, const sample_rules *rules) {
  const parameter *item = &call->routine->parameters[index];
  const scalar_home home = item->role == ROLE_RESULT ? rules->result : rules->scalars;
  buffer *data = &call->buffers[index];
  data->elements = choose_step(call, index, rules);
  data->bytes = data->elements * element_bytes(item->type);
  data->on_host =
      !is_operand(item) && (home == SCALARS_MIXED ? random_between(0, 1) : home == SCALARS_ON_HOST);
  data->before = host_bytes(data->bytes);
  data->expected = host_bytes(data->bytes);
  const element_type part = real_type(item->type);
  for (int64_t i = 0; i < data->bytes / element_bytes(part); i++)
    store(part, data->before, i, part == TYPE_INTEGER ? 123456789 : random_signed());
  if (item->role == ROLE_SCALAR && rules->special_scalars && random_between(0, 3) == 0)
    store(item->type, data->before, 0, random_between(0, 1));
  if (data->on_host)
    call->arguments[index].pointer = host_bytes(data->bytes);
  else
    OK(cushim_malloc(&call->arguments[index].pointer, data->bytes));
}

/* What a routine asks of its data beyond its shape. */
static void meet_preconditions(sample *call) {
  const char *family = call->routine->family;
  if (strcmp(family, "rotm") == 0) sample_plant(call, "param", 0, random_between(-2, 1));
  if (strcmp(family, "rotmg") == 0) {
    sample_plant(call, "d1", 0, 1.5 + random_signed());
    sample_plant(call, "d2", 0, 1.5 + random_signed());
    sample_plant(call, "x1", 0, 1.5 + random_signed());
  }
}

void sample_make(sample *call, const routine_entry *routine, const sample_rules *rules) {
  *call = (sample){.routine = routine};
  for (int i = 0; i < routine->count; i++) {
    const role what = routine->parameters[i].role;
    if (what == ROLE_LENGTH || what == ROLE_SIZE)
      call->arguments[i].integer = random_between(rules->smallest, rules->largest);
    if (what == ROLE_OPERATION && !rules->plain) call->arguments[i].integer = random_between(0, 2);
  }
  for (int i = 0; i < routine->count; i++)
    if (is_data(&routine->parameters[i])) make_buffer(call, i, rules);
  meet_preconditions(call);
  sample_reset(call);
}

void sample_free(sample *call) {
  for (int i = 0; i < call->routine->count; i++) {
    if (!call->buffers[i].before) continue;
    free(call->buffers[i].before);
    free(call->buffers[i].expected);
    if (call->buffers[i].on_host)
      free(call->arguments[i].pointer);
    else
      OK(cushim_free(call->arguments[i].pointer));
  }
}

void sample_reset(sample *call) {
  for (int i = 0; i < call->routine->count; i++) {
    const buffer *data = &call->buffers[i];
    if (!data->before) continue;
    memcpy(data->expected, data->before, data->bytes);
    OK(cushim_memcpy(call->arguments[i].pointer, data->before, data->bytes, CUSHIM_MEMCPY_DEFAULT));
  }
}

int sample_run(const sample *call, form how, cushim_handle handle) {
  return call->routine->forms[how]((const void *)&handle, call->arguments, 1);
}

void sample_accept(sample *call) {
  for (int i = 0; i < call->routine->count; i++)
    OK(cushim_memcpy(call->buffers[i].expected, call->arguments[i].pointer, call->buffers[i].bytes,
                     CUSHIM_MEMCPY_DEFAULT));
}

/* Rounding errors of sums of numbers near 1 grow with the longest size. */
static long double tolerance(const sample *call, element_type type, number expected) {
  int64_t longest = 1;
  for (int i = 0; i < call->routine->count; i++) {
    const role what = call->routine->parameters[i].role;
    if (what == ROLE_LENGTH || what == ROLE_SIZE)
      longest = larger(longest, call->arguments[i].integer);
  }
  const long double epsilon = real_type(type) == TYPE_R4 ? FLT_EPSILON : DBL_EPSILON;
  return type == TYPE_INTEGER ? 0 : 16 * epsilon * sqrtl(longest) * (4 + cabsl(expected));
}

static bool is_nan(number x) { return isnan(creall(x)) || isnan(cimagl(x)); }

static bool buffer_matches(const sample *call, int index, const void *actual) {
  const parameter *item = &call->routine->parameters[index];
  const buffer *data = &call->buffers[index];
  if (memcmp(actual, data->expected, data->bytes) == 0) return true;
  for (int64_t i = 0; i < data->elements; i++) {
    const number got = load(item->type, actual, i), expected = load(item->type, data->expected, i);
    if (got == expected || (is_nan(got) && is_nan(expected))) continue;
    if (item->writes && cabsl(got - expected) <= tolerance(call, item->type, expected)) continue;
    fprintf(stderr, "%s[%ld] is (%Lg, %Lg), not (%Lg, %Lg)\n", item->name, (long)i, creall(got),
            cimagl(got), creall(expected), cimagl(expected));
    for (int k = 0; k < call->routine->count; k++)
      if (!is_data(&call->routine->parameters[k]))
        fprintf(stderr, "  %s = %ld\n", call->routine->parameters[k].name,
                (long)call->arguments[k].integer);
    return false;
  }
  return true;
}

bool sample_matches(const sample *call) {
  bool matches = true;
  for (int i = 0; i < call->routine->count && matches; i++) {
    const buffer *data = &call->buffers[i];
    if (!data->before) continue;
    void *actual = host_bytes(data->bytes);
    OK(cushim_memcpy(actual, call->arguments[i].pointer, data->bytes, CUSHIM_MEMCPY_DEFAULT));
    matches = buffer_matches(call, i, actual);
    free(actual);
  }
  return matches;
}
