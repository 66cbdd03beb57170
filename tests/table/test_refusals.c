/* Each kind of mistake, in each argument of each routine, from C and from Fortran. A refusal names
 * its cause and changes nothing but a host result, and the next correct call is right. */
#include "sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cushim_handle handle;
static int devices;
static bool unified;

typedef struct trial {
  sample right, wrong; /* the same buffers, but `wrong` has a mistake among its arguments */
  form how;
  const char *name;
} trial;

static void expect(trial *t, cushim_handle used, cushim_status status, const char *words,
                   const char *more) {
  static const int cublas_codes[] = {[CUSHIM_INVALID_VALUE] = 7,
                                     [CUSHIM_INVALID_HANDLE] = 1,
                                     [CUSHIM_INVALID_STREAM] = 7,
                                     [CUSHIM_INVALID_DEVICE] = 7};
  sample *call = &t->right;
  testing("%s, form %d: %s, %s", t->name, t->how, words, more);
  sample_reset(call);
  const int result = sample_index(call, "result");
  if (result >= 0 && call->buffers[result].on_host &&
      t->wrong.arguments[result].pointer == call->arguments[result].pointer)
    sample_set(call, "result", 0, call->routine->parameters[result].type == TYPE_INTEGER ? 0 : NAN);
  REFUSED(t->how == FORM_C ? (int)status : cublas_codes[status],
          sample_run(&t->wrong, t->how, used), t->name, words, more);
  CHECK(sample_matches(call));

  sample_reset(call);
  oracle(call);
  OK(sample_run(call, t->how, handle));
  CHECK(sample_matches(call));
  t->wrong = *call;
}

static void refuse_value(trial *t, const char *words, const char *more) {
  expect(t, handle, CUSHIM_INVALID_VALUE, words, more);
}

static void bad_memory(trial *t, int index) {
  const parameter *item = &t->right.routine->parameters[index];
  const buffer *data = &t->right.buffers[index];
  const int64_t size = element_bytes(item->type);
  void **argument = &t->wrong.arguments[index].pointer;
  char words[2][80];
  snprintf(words[0], sizeof words[0], "%s needs %ld bytes", item->name, (long)data->bytes);
  snprintf(words[1], sizeof words[1], "its allocation has %ld ", (long)(data->bytes - size));

  *argument = NULL;
  refuse_value(t, item->name, "null pointer");

  char *other = NULL;
  OK(cushim_malloc((void **)&other, data->bytes + 16));
  if (data->elements > 1) {
    *argument = other + 16 + size;
    refuse_value(t, words[0], words[1]);
  }
  if (is_operand(item)) {
    *argument = other + size / 2;
    refuse_value(t, item->name, "not aligned");
  }
  OK(cushim_free(other));
  *argument = other;
  refuse_value(t, item->name, "has been freed");

  if (is_operand(item) && !unified) {
    *argument = data->before;
    refuse_value(t, item->name, "ordinary host memory");
  }
  if (devices > 1 && !backend_is("cuda")) {
    OK(cushim_set_device(1) || cushim_malloc((void **)&other, data->bytes) || cushim_set_device(0));
    *argument = other;
    expect(t, handle, CUSHIM_INVALID_DEVICE, item->name, "is on device 1");
    OK(cushim_free(other));
  }
}

static void bad_step(trial *t, int index) {
  const parameter *item = &t->right.routine->parameters[index];
  int64_t *step = &t->wrong.arguments[index + 1].integer;
  *step += 1;
  refuse_value(t, item[1].name, "its allocation has");
  *step = INT64_MAX / 2;
  refuse_value(t, item[1].name, "overflows");
  if (item->role != ROLE_MATRIX) return;
  char bound[40];
  *step = t->right.routine->shape_of(t->right.arguments, index).rows - 1;
  snprintf(bound, sizeof bound, "at least %ld", (long)*step + 1);
  refuse_value(t, item[1].name, bound);
}

/* The output starts at the first element of an input, in an allocation that holds either. */
static void overlap(trial *t, int output, int input) {
  const parameter *items = t->right.routine->parameters;
  char *shared = NULL;
  OK(cushim_malloc((void **)&shared,
                   t->right.buffers[output].bytes + t->right.buffers[input].bytes));
  t->wrong.arguments[output].pointer = t->wrong.arguments[input].pointer = shared;
  /* Where the two may be the same, only the reversed one is a mistake. */
  if (items[output].may_coincide && items[output].role == ROLE_VECTOR)
    t->wrong.arguments[output + 1].integer *= -1;
  if (items[output].may_coincide && items[output].role == ROLE_MATRIX)
    t->wrong.arguments[output].pointer = shared + element_bytes(items[output].type);
  refuse_value(t, "overlaps", items[input].name);
  OK(cushim_free(shared));
}

static void bad_arguments(trial *t) {
  const routine_entry *routine = t->right.routine;
  for (int i = 0; i < routine->count; i++) {
    const parameter *item = &routine->parameters[i];
    if (item->role == ROLE_SIZE) {
      t->wrong.arguments[i].integer = -1;
      refuse_value(t, item->name, "= -1; it must be at least 0");
    }
    if (item->role == ROLE_OPERATION) {
      t->wrong.arguments[i].integer = 'N';
      refuse_value(t, item->name, "= 78; pass CUBLAS_");
    }
    if (is_data(item)) bad_memory(t, i);
    if (is_operand(item)) bad_step(t, i);
    for (int k = 0; k < routine->count && is_operand(item) && item->writes; k++)
      if (k != i && is_operand(&routine->parameters[k])) overlap(t, i, k);
  }
}

static void bad_handles(trial *t) {
  cushim_handle other;
  cushim_stream stream;
  expect(t, NULL, CUSHIM_INVALID_HANDLE, "never created", "cublasCreate");
  expect(t, (cushim_handle)t, CUSHIM_INVALID_HANDLE, "never created", "cublasCreate");
  OK(cushim_create(&other) || cushim_stream_create(&stream) || cushim_set_stream(other, stream));
  OK(cushim_stream_destroy(stream));
  expect(t, other, CUSHIM_INVALID_STREAM, "stream", "has been destroyed");
  OK(cushim_destroy(other));
  expect(t, other, CUSHIM_INVALID_HANDLE, "handle", "has been destroyed");
}

int main(void) {
  silence_errors();
  unified = ordinary_memory_is_operand();
  OK(cushim_get_device_count(&devices) || cushim_create(&handle));
  for (int r = 0; r < routine_count; r++) {
    for (form how = FORM_C; how <= FORM_V2; how++) {
      trial t = {.how = how, .name = routine_table[r].name};
      sample_make(&t.right, &routine_table[r],
                  &(sample_rules){3, 7, .scalars = SCALARS_MIXED, .result = SCALARS_MIXED});
      t.wrong = t.right;
      bad_arguments(&t);
      bad_handles(&t);
      sample_free(&t.right);
    }
  }
}
