#include "memory/operand.h"

#include "backend/context.h"
#include "base/address.h"
#include "base/error.h"
#include "order/capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More than any address space holds, and far enough from overflow to add and compare freely. */
static const int64_t most_bytes = INT64_C(1) << 57;

cushim_status check_size(const char *name, int64_t size) {
  REQUIRE(size >= 0, "%s = %" PRId64 "; it must be at least 0", name, size);
  return CUSHIM_SUCCESS;
}

cushim_status check_leading_dimension(const char *name, int64_t ld, int64_t rows) {
  REQUIRE(ld >= rows,
          "%s = %" PRId64 "; it must be at least %" PRId64 ", the number of rows stored", name, ld,
          rows);
  return CUSHIM_SUCCESS;
}

typedef struct phrase {
  char text[200];
} phrase;

static phrase describe(const extent *asked) {
  phrase said;
  if (asked->kind == EXTENT_MATRIX && !asked->step_name)
    snprintf(said.text, sizeof said.text, "%" PRId64 " by %" PRId64, asked->rows, asked->cols);
  else if (asked->kind == EXTENT_MATRIX)
    snprintf(said.text, sizeof said.text, "%" PRId64 " by %" PRId64 ", %s = %" PRId64, asked->rows,
             asked->cols, asked->step_name, asked->step);
  else if (asked->kind == EXTENT_VECTOR)
    snprintf(said.text, sizeof said.text, "n = %" PRId64 ", %s = %" PRId64, asked->rows,
             asked->step_name, asked->step);
  else
    snprintf(said.text, sizeof said.text, "%" PRId64 " of size %" PRId64, asked->rows,
             asked->element_bytes);
  const size_t used = strlen(said.text);
  if (asked->stride_name)
    snprintf(said.text + used, sizeof said.text - used, ", %" PRId64 " times, %s = %" PRId64,
             asked->count, asked->stride_name, asked->stride);
  return said;
}

/* Any extent is `count` runs of `width` elements. A step that is never taken counts as 0. */
typedef struct runs {
  int64_t width, step, count;
} runs;

static runs runs_of(const extent *asked) {
  runs all = {asked->rows, asked->step, asked->cols};
  if (asked->kind == EXTENT_VECTOR) all = (runs){1, asked->step, asked->rows};
  if (all.count == 1) all.step = 0;
  return all;
}

/* The bytes from the first element to the last, were the array packed. */
static cushim_status measure(const extent *asked, const runs *all, int64_t *span) {
  int64_t elements = 0, earlier = 0;
  const bool overflows =
      all->step == INT64_MIN ||
      __builtin_mul_overflow(all->count - 1, llabs(all->step), &elements) ||
      __builtin_add_overflow(elements, all->width, &elements) ||
      (asked->stride_name && (__builtin_mul_overflow(asked->count - 1, asked->stride, &earlier) ||
                              __builtin_add_overflow(elements, earlier, &elements))) ||
      __builtin_mul_overflow(elements, asked->element_bytes, span);
  REQUIRE(!overflows && *span <= most_bytes,
          "the byte count of %s (%s) overflows; check for an undefined size", asked->name,
          describe(asked).text);
  return CUSHIM_SUCCESS;
}

void operand_gather(const array *data, const extent *asked, void *packed) {
  if (data->section) {
    layout shape;
    operand_layout(&shape, data, asked);
    layout_gather(&shape, 0, asked->rows * asked->element_bytes, packed);
  } else {
    memcpy(packed, data->data, asked->rows * asked->element_bytes);
  }
}

void operand_layout(layout *shape, const array *data, const extent *asked) {
  const runs all = runs_of(asked);
  lattice walk;
  walk.width = asked->element_bytes;
  walk.rank = 0;
  if (asked->kind != EXTENT_VECTOR) walk.axis[walk.rank++] = (struct axis){all.width, walk.width};
  walk.axis[walk.rank++] = (struct axis){all.count, all.step * walk.width};
  if (asked->stride_name)
    walk.axis[walk.rank++] = (struct axis){asked->count, asked->stride * walk.width};
  layout_over(shape, data, &walk);
}

/* The axis with the longest step gives the pitch. The others widen the runs. */
static void cover_layout(operand *checked, const array *data, const extent *asked) {
  layout shape;
  operand_layout(&shape, data, asked);
  lattice *covered = shape.section.rank == 0 ? &shape.walk : &shape.section;
  cushim_core_simplify_lattice(covered);
  int64_t start = (intptr_t)shape.base, width = covered->width, pitch = 0, count = 1;
  for (int i = 0; i < covered->rank; i++) {
    const struct axis *axis = &covered->axis[i];
    if (axis->step < 0) start += (axis->count - 1) * axis->step;
    if (llabs(axis->step) > pitch) {
      width += (count - 1) * pitch;
      pitch = llabs(axis->step);
      count = axis->count;
    } else {
      width += (axis->count - 1) * llabs(axis->step);
    }
  }
  checked->access.region = region_of(start, width, pitch, count);
}

/* The usual cases, without a layout. False for the others. */
static bool cover_runs(operand *checked, const array *data, const extent *asked, const runs *all) {
  const int64_t size = asked->element_bytes;
  region *covered = &checked->access.region;
  *covered =
      region_of((intptr_t)data->data, all->width * size, llabs(all->step) * size, all->count);
  if (!asked->stride_name) return true;
  if (covered->count > 1) return false;
  *covered = region_of(covered->start, covered->width, asked->stride * size, asked->count);
  return true;
}

static cushim_status check_own_size(const array *data, const extent *asked, int64_t span,
                                    memory_kind kind) {
  if (!data->sized || span <= data->bytes) return CUSHIM_SUCCESS;
  REQUIRE(!data->section,
          "%s needs %" PRId64 " bytes (%s), but the section has %" PRId64 "; an increment or "
          "leading dimension indexes a section as if it were packed",
          asked->name, span, describe(asked).text, data->bytes);
  /* A contiguous piece of a device array may start a longer operand. */
  REQUIRE(kind == MEMORY_DEVICE || kind == MEMORY_MANAGED,
          "%s needs %" PRId64 " bytes (%s), but the array has %" PRId64, asked->name, span,
          describe(asked).text, data->bytes);
  return CUSHIM_SUCCESS;
}

static bool ends_are_readable(int64_t start, int64_t end) {
  return address_was_readable((void *)start) && address_was_readable((void *)(end - 1));
}

static cushim_status check_allocation(const operand *checked, const array *data,
                                      const extent *asked) {
  const int64_t start = checked->access.region.start, end = region_end(&checked->access.region);
  if (checked->pointer.kind == MEMORY_PAGEABLE) {
    REQUIRE((start ^ (end - 1)) < SMALLEST_PAGE || ends_are_readable(start, end),
            "%s needs %" PRId64 " bytes (%s), which run past the end of its host memory",
            asked->name, end - start, describe(asked).text);
    return CUSHIM_SUCCESS;
  }
  const int64_t base = (intptr_t)checked->pointer.base, first = (intptr_t)data->data;
  REQUIRE(start >= base, "%s (%s) starts %" PRId64 " bytes before its allocation", asked->name,
          describe(asked).text, base - start);
  REQUIRE(end <= base + checked->pointer.bytes,
          "%s needs %" PRId64 " bytes (%s), but its allocation has %" PRId64 " from that address",
          asked->name, end - first, describe(asked).text, base + checked->pointer.bytes - first);
  const char *hole =
      checked->pointer.may_have_holes ? first_unmapped_byte(&checked->access.region) : NULL;
  REQUIRE(!hole,
          "%s needs %" PRId64 " bytes (%s), but its reserved address range is not mapped at %p",
          asked->name, end - start, describe(asked).text, (void *)hole);
  return CUSHIM_SUCCESS;
}

static bool leaves_allocation(const operand *checked) {
  const int64_t base = (intptr_t)checked->pointer.base;
  const region *touched = &checked->access.region;
  return base && (touched->start < base || region_end(touched) > base + checked->pointer.bytes);
}

cushim_status operand_check(operand *checked, const array *data, const extent *asked, bool writes,
                            shortcut allowed) {
  const runs all = runs_of(asked);
  int64_t span = 0;
  TRY(measure(asked, &all, &span));
  REQUIRE(data->data, "%s is a null pointer, or an array that is not allocated; allocate it first",
          asked->name);
  checked->name = asked->name;
  /* A section can be laid out only once it is known to hold the span. */
  if (data->section) TRY(check_own_size(data, asked, span, MEMORY_NONE));
  if (data->section || !cover_runs(checked, data, asked, &all)) cover_layout(checked, data, asked);
  /* The driver has the last word before any refusal: other code may have reused the address. */
  if (!pointer_is_known(data->data, allowed, &checked->pointer) || leaves_allocation(checked))
    checked->pointer = pointer_info_of(data->data);
  if (checked->pointer.kind == MEMORY_NONE) checked->pointer = capture_locate(data->data);
  REQUIRE(checked->pointer.kind != MEMORY_NONE,
          "%s = %p is in no allocation: it has been freed, or was never allocated", asked->name,
          data->data);
  TRY(check_own_size(data, asked, span, checked->pointer.kind));
  checked->access.allocation = checked->pointer.base;
  checked->access.writes = writes;
  return check_allocation(checked, data, asked);
}

cushim_status operand_check_reach(const operand *checked, const context *home) {
  const pointer_info *where = &checked->pointer;
  REQUIRE(where->kind != MEMORY_PAGEABLE || home->addresses_pageable_memory,
          "%s = %p is ordinary host memory, which the GPU cannot address; allocate it with "
          "cudaMalloc and copy the data there",
          checked->name, (void *)checked->access.region.start);
  if (where->kind != MEMORY_DEVICE || where->device == home->device) return CUSHIM_SUCCESS;
  void *previous = context_enter(home);
  const bool is_reached = backend->reaches_peer(where->base);
  context_leave(home, previous);
  REQUIRE_OR(CUSHIM_INVALID_DEVICE, is_reached,
             "%s is on device %d, but the call runs on device %d, which has no peer access to it; "
             "use a handle and stream of device %d",
             checked->name, where->device, home->device, where->device);
  return CUSHIM_SUCCESS;
}
