/* Turns checked calls into commands. */
#include "backend/command.h"

#include "backend/givens.h"
#include "backend/startup.h"

#include <string.h>

static cushim_status submit(const blas_target *target, const command *job) {
  return target->deferred ? target->defer(target->deferred, job, target->program)
                          : backend->run_command(target, job);
}

static command_vector vector_of(const blas_target *target, const array *x, int64_t inc, int64_t n) {
  const int64_t skipped = vector_start(n, inc) * type_bytes(target->type);
  return (command_vector){(void *)((uintptr_t)x->data + skipped), inc};
}

cushim_status command_on_vectors(const blas_target *target, command_kind kind, int64_t n,
                                 const array *x, int64_t incx, const array *y, int64_t incy,
                                 const array *first, const array *second) {
  command job = {.kind = kind,
                 .type = target->type,
                 .scalars_on_device = target->scalars_on_device,
                 .n = n,
                 .x = vector_of(target, x, incx, n),
                 .y = vector_of(target, y, incy, n)};
  if (!first) {
    job.result = target->result;
  } else if (job.scalars_on_device) {
    job.addresses[0] = first->data;
    job.addresses[1] = second ? second->data : NULL;
  } else {
    /* A host scalar is in a scalar_value, so more than its own bytes may be read. */
    job.values = *(const scalar_value *)first->data;
    if (second) memcpy(job.values.bytes + SCALAR_BYTES, second->data, SCALAR_BYTES);
  }
  return submit(target, &job);
}

cushim_status command_evaluate(const blas_target *target) {
  return submit(target, &(command){.kind = COMMAND_EVALUATE, .result = target->result});
}

cushim_status command_givens(const blas_target *target, void *const scalars[MAX_SCALARS]) {
  if (!target->scalars_on_device) {
    givens rotation = {target->type};
    memcpy(rotation.scalars, scalars, sizeof rotation.scalars);
    givens_construct(&rotation);
    return CUSHIM_SUCCESS;
  }
  command job = {.kind = COMMAND_GIVENS, .type = target->type};
  memcpy(job.addresses, scalars, sizeof job.addresses);
  return submit(target, &job);
}

/* Elements are only moved, so any type of their width will do. */
static bool set_width(command *job, int64_t width) {
  job->type = width == 4 ? TYPE_R4 : width == 8 ? TYPE_R8 : TYPE_C8;
  return type_bytes(job->type) == width;
}

static bool as_vector(const layout *shape, int64_t width, command_vector *vector) {
  const bool contiguous = layout_is_contiguous(shape);
  if (!contiguous &&
      (shape->section.rank > 0 || shape->walk.rank > 1 || shape->walk.width != width))
    return false;
  const int64_t step = contiguous ? width : shape->walk.axis[0].step;
  *vector = (command_vector){shape->base, contiguous ? 1 : step / width};
  return (((intptr_t)shape->base | step) & (width - 1)) == 0;
}

bool describe_copy(command *copy, const layout *to, const layout *from, int64_t bytes) {
  const int64_t bits = (intptr_t)to->base | (intptr_t)from->base | bytes | SCALAR_BYTES;
  const int64_t width = to->walk.rank     ? to->walk.width
                        : from->walk.rank ? from->walk.width
                                          : bits & -bits;
  *copy = (command){.kind = COMMAND_COPY};
  if (!set_width(copy, width)) return false;
  copy->n = bytes >> __builtin_ctzll(width);
  return as_vector(from, width, &copy->x) && as_vector(to, width, &copy->y);
}

bool describe_fill(command *fill, const layout *to, const void *value, int64_t width,
                   int64_t count) {
  *fill = (command){.kind = COMMAND_FILL, .n = count};
  /* Narrow values are repeated up to a word. */
  const int64_t repeats = width < 4 && layout_is_contiguous(to) ? 4 / width : 1;
  if (count % repeats || !set_width(fill, repeats * width)) return false;
  for (int64_t i = 0; i < repeats; i++) memcpy(fill->values.bytes + i * width, value, width);
  fill->n /= repeats;
  return as_vector(to, repeats * width, &fill->x);
}
