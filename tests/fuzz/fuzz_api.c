/* libFuzzer target: random sequences of C API calls with hostile handles, streams, sizes and
 * offsets, on the CPU back end. Any status is fine. A crash, a hang, a failure with no message, or
 * a write outside an allocation is not. */
#include "check.h"
#include "cpu/arena.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

enum { SLOTS = 4, MOST_BYTES = 2048, GUARD = 64, HOST_BYTES = 1 << 16 };

static const uint8_t *input, *input_end;
static cushim_handle handles[SLOTS];
static cushim_stream streams[SLOTS];
static cushim_event events[SLOTS];
static struct block {
  char *base;
  int64_t bytes;
  bool pinned, alive;
} blocks[SLOTS];

static int next(void) { return input < input_end ? *input++ : 0; }

static int64_t hostile_integer(void) {
  static const int64_t odd[] = {-1,
                                -2,
                                100,
                                257,
                                INT32_MAX,
                                INT32_MIN,
                                INT64_C(1) << 32,
                                INT64_C(1) << 57,
                                INT64_C(1) << 61,
                                INT64_MAX,
                                INT64_MIN,
                                -INT64_MAX};
  const int choice = next();
  return choice < 208 ? choice % 8 : odd[choice % COUNT(odd)];
}

static void *hostile_token(void *real) {
  switch (next()) {
  case 255: return NULL;
  case 254: return (void *)(uintptr_t)(uint32_t)(uintptr_t)real;
  case 253: return (void *)((uintptr_t)real ^ (uintptr_t)1 << next() % 64);
  case 252: return (void *)(intptr_t)hostile_integer();
  case 251: return handles[0];
  case 250: return events[0];
  case 249: return blocks[0].base;
  default: return real;
  }
}

static cushim_handle any_handle(void) { return hostile_token(handles[next() % SLOTS]); }
static cushim_stream any_stream(void) { return hostile_token(streams[next() % SLOTS]); }
static cushim_event any_event(void) { return hostile_token(events[next() % SLOTS]); }

/* Live or freed, at any offset, or null. */
static void *any_address(void) {
  const struct block *block = &blocks[next() % SLOTS];
  const int offset = next();
  return block->base ? block->base + (offset < 224 ? offset % 16 * 16 : offset - 240) : NULL;
}

static void check_guard(const struct block *block) {
  static const char zeros[GUARD];
  if (block->alive) CHECK(memcmp((char *)host_view(block->base) + block->bytes, zeros, GUARD) == 0);
}

static cushim_status release(struct block *block, void *address, bool pinned) {
  check_guard(block);
  const cushim_status status = pinned ? cushim_free_host(address) : cushim_free(address);
  for (int i = 0; i < SLOTS && status == CUSHIM_SUCCESS; i++)
    blocks[i].alive &= blocks[i].base != address;
  return status;
}

static cushim_status allocate(struct block *block) {
  static char pattern[MOST_BYTES];
  if (block->alive) OK(release(block, block->base, block->pinned));
  block->pinned = next() % 4 == 0;
  block->bytes = 1 + next() * (MOST_BYTES / 256) + next() % 8;
  OK((block->pinned ? cushim_malloc_host : cushim_malloc)((void **)&block->base, block->bytes));
  block->alive = true;
  memset(pattern, 0x3F, sizeof pattern);
  return cushim_memcpy(block->base, pattern, block->bytes, CUSHIM_MEMCPY_DEFAULT);
}

/* With a zero step a huge n is valid, and takes as long as it asks for. */
static int64_t step_for(bool huge) {
  const int64_t step = hostile_integer();
  return huge && step == 0 ? 1 : step;
}

static cushim_status call_routine(void) {
  static double scalars[MAX_ARGUMENTS][5];
  const int low = next();
  const routine_entry *routine = &routine_table[(next() << 8 | low) % routine_count];
  static void *tables[MAX_ARGUMENTS][8];
  argument arguments[MAX_ARGUMENTS];
  bool huge = false;
  if (is_grouped(routine)) return CUSHIM_SUCCESS;
  for (int i = 0; i < routine->count; i++) {
    if (!is_size(&routine->parameters[i])) continue;
    arguments[i].integer = hostile_integer();
    huge |= arguments[i].integer > 7;
  }
  for (int i = 0; i < routine->count; i++) {
    const parameter *item = &routine->parameters[i];
    if (item->table) {
      /* Nobody can check a table on the device, or the length of one on the host. */
      for (int k = 0; k < 8; k++) tables[i][k] = any_address();
      arguments[i].pointer = !huge ? (void *)tables[i] : NULL;
    } else if (is_data(item)) {
      scalars[i][0] = next() % 3;
      arguments[i].pointer = !is_operand(item) && next() % 2 ? scalars[i] : any_address();
    } else if (!is_size(item)) {
      arguments[i].integer = item->role == ROLE_STEP ? step_for(huge)
                             : next() % 2            ? next() % 2
                                                     : hostile_integer();
    }
  }
  cushim_handle handle = any_handle();
  return routine->forms[FORM_C]((void *)&handle, arguments, 1);
}

/* C cannot tell cushim the size of an ordinary array, so that one is used only where it fits. */
static cushim_status transfer(void) {
  static char host[HOST_BYTES];
  const int kind = next();
  const int64_t rows = hostile_integer(), cols = hostile_integer(), size = hostile_integer();
  const int64_t from_step = step_for(rows > 1000), to_step = step_for(rows > 1000);
  const int64_t values[] = {rows, cols, size, from_step, to_step};
  bool small = true;
  for (int i = 0; i < COUNT(values); i++) small &= values[i] > -8 && values[i] < 8;
  void *from = small && kind & 8 ? host : any_address();
  void *to = small && kind & 16 ? host + next() : any_address();
  switch (kind % 8) {
  case 0: return cushim_set_vector(rows, size, from, from_step, to, to_step);
  case 1: return cushim_get_vector_async(rows, size, from, from_step, to, to_step, any_stream());
  case 2: return cushim_get_matrix(rows, cols, size, from, from_step, to, to_step);
  case 3:
    return cushim_set_matrix_async(rows, cols, size, from, from_step, to, to_step, any_stream());
  case 4: return cushim_memcpy(to, from, rows, (cushim_memcpy_kind)cols);
  default: return cushim_memcpy_async(to, from, rows, (cushim_memcpy_kind)cols, any_stream());
  }
}

static cushim_data_type any_type(void) { return next() % 8; }

static cushim_expr any_expression(int depth) {
  const int choice = next() % (depth > 0 ? 9 : 4);
  const int64_t n = hostile_integer();
  switch (choice) {
  case 0: return cushim_expr_constant((double)n);
  case 1: return cushim_expr_value(any_address(), any_type());
  case 2: return cushim_expr_nrm2(n, any_address(), step_for(n > 1000), any_type());
  case 3:
    return cushim_expr_dot(n, any_address(), step_for(n > 1000), any_address(), step_for(n > 1000),
                           any_type());
  case 4: return cushim_expr_power(any_expression(depth - 1), n);
  case 5: return cushim_expr_sqrt(any_expression(depth - 1));
  default: return cushim_expr_divide(any_expression(depth - 1), any_expression(depth - 1));
  }
}

static cushim_status call_extra(void) {
  const int64_t m = hostile_integer(), n = hostile_integer(), k = hostile_integer(),
                count = hostile_integer();
  const bool huge = m > 7 || n > 7 || k > 7 || count > 7;
  switch (next() % 5) {
  case 0: return cushim_store(any_handle(), any_address(), any_type(), any_expression(5));
  case 1:
    return cushim_axpy_expr(any_handle(), n, any_expression(2), any_address(), step_for(huge),
                            any_address(), step_for(huge), any_type());
  case 2:
    return cushim_scal_expr(any_handle(), n, any_expression(2), any_address(), step_for(huge),
                            any_type());
  case 3:
    return cushim_cdot_accumulate(any_handle(), count > 1000 && n == 0 ? 1 : n, any_address(),
                                  step_for(huge), step_for(huge), any_address(), step_for(huge),
                                  step_for(huge), count, next() % 2 ? any_address() : NULL,
                                  any_address());
  default:
    return cushim_zgemm_abs2(any_handle(), next() % 4, next() % 4, m, n, k, any_address(),
                             hostile_integer(), step_for(huge), any_address(), hostile_integer(),
                             step_for(huge), any_address(), hostile_integer(), count);
  }
}

/* A size between these would be valid, and only slow. */
static int64_t any_extent(void) {
  const int64_t n = hostile_integer();
  return n >= 8 && n < INT64_C(1) << 57 ? 3 : n;
}

static cushim_formula any_array(void) {
  static const cushim_data_type whole[] = {CUSHIM_R_32I, CUSHIM_LOGICAL};
  const int64_t extents[] = {any_extent(), any_extent(), any_extent()};
  const int64_t steps[] = {hostile_integer(), hostile_integer(), hostile_integer()};
  return cushim_formula_array(any_address(), next() % 4 ? any_type() : whole[next() % 2],
                              next() % 5 - 1, extents, next() % 2 ? steps : NULL);
}

static cushim_formula any_formula(int depth) {
  if (depth == 0) return any_array();
  const cushim_formula a = any_formula(depth - 1), none = {0};
  const int axis = next() % 5 - 2;
  switch (next() % 17) {
  case 0:
    return cushim_formula_constant((double)hostile_integer(), 1,
                                   next() % 2 ? any_type() : CUSHIM_R_32I);
  case 1: return cushim_formula_indices(any_extent());
  case 2: return cushim_formula_scalar(any_expression(2));
  case 3: return cushim_formula_power(a, any_formula(depth - 1));
  case 4: return cushim_formula_merge(a, a, cushim_formula_less(a, any_formula(depth - 1)));
  case 5: return cushim_formula_convert(a, next() % 2 ? any_type() : CUSHIM_R_32I);
  case 6: return cushim_formula_spread(a, axis, any_extent());
  case 7: return cushim_formula_transpose(a);
  case 8: return cushim_formula_diagonal(a);
  case 9: return cushim_formula_reshape(a, next() % 3, (int64_t[]){any_extent(), any_extent()});
  case 10: return cushim_formula_cshift(a, hostile_integer(), axis);
  case 11:
    return cushim_formula_eoshift(a, hostile_integer(), next() % 2 ? none : any_array(), axis);
  case 12: return cushim_formula_gather(a, any_formula(depth - 1));
  case 13: return cushim_formula_reduce(next() % 11, a, axis, next() % 2 ? none : any_array());
  case 14: return cushim_formula_matmul(a, any_formula(depth - 1));
  case 15: return (cushim_formula){a.opaque + hostile_integer()};
  default: return a;
  }
}

static cushim_status run_formula(void) {
  const cushim_status status =
      next() % 4 ? cushim_formula_store(any_handle(), any_array(), any_formula(next() % 4))
                 : cushim_formula_scatter(any_handle(), any_array(), any_formula(1), any_formula(1),
                                          next() % 2);
  /* Otherwise a later call would report a bad index, though its own work succeeded. */
  cushim_stream_synchronize(NULL);
  return status;
}

static cushim_status one_call(void) {
  const int action = next() % 36, slot = next() % SLOTS;
  float time = 0;
  switch (action) {
  case 0: return cushim_destroy(handles[slot]), cushim_create(&handles[slot]);
  case 1: return cushim_destroy(any_handle());
  case 2:
    return cushim_stream_destroy(streams[slot]),
           cushim_stream_create_with_flags(&streams[slot], next() % 3);
  case 3: return cushim_stream_destroy(any_stream());
  case 4:
    return cushim_event_destroy(events[slot]),
           cushim_event_create_with_flags(&events[slot], next() % 5);
  case 5: return cushim_event_destroy(any_event());
  case 6: return cushim_set_stream(any_handle(), any_stream());
  case 7: return cushim_set_pointer_mode(any_handle(), next() % 3);
  case 8: return cushim_event_record(any_event(), any_stream());
  case 9: return cushim_stream_wait_event(any_stream(), any_event(), 0);
  case 10: return cushim_stream_synchronize(any_stream());
  case 11: return cushim_event_synchronize(any_event());
  case 12: return cushim_event_elapsed_time(&time, any_event(), any_event());
  case 13: return cushim_set_device(next() % 3);
  case 14: return allocate(&blocks[slot]);
  case 15: return release(&blocks[slot], any_address(), next() % 2);
  default:
    return action < 21   ? transfer()
           : action < 25 ? call_extra()
           : action < 32 ? call_routine()
                         : run_formula();
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  setenv("CUSHIM_CPU_DEVICES", "2", 0);
  silence_errors();
  OK(cushim_set_device(0));
  input = data;
  input_end = data + size;
  for (int i = 0; i < SLOTS; i++) {
    OK(cushim_create(&handles[i]));
    OK(cushim_stream_create(&streams[i]));
    OK(cushim_event_create(&events[i]));
    OK(allocate(&blocks[i]));
  }
  while (input < input_end) CHECK(one_call() == CUSHIM_SUCCESS || strlen(cushim_last_error()) > 20);
  for (int i = 0; i < SLOTS; i++) {
    cushim_destroy(handles[i]);
    cushim_stream_destroy(streams[i]);
    cushim_event_destroy(events[i]);
    if (blocks[i].alive) OK(release(&blocks[i], blocks[i].base, blocks[i].pinned));
  }
  return 0;
}
