#include "core/copy.h"

#include "core/error.h"
#include "core/startup.h"

#include <stdlib.h>

static int64_t row_width(const copy_job *job) {
  return smaller(job->from.layout.walk.width, job->to.layout.walk.width);
}

/* The distance between rows of that width, or 0 if the driver cannot describe the layout. */
static int64_t row_pitch(const layout *shape, int64_t width) {
  if (layout_is_contiguous(shape)) return width;
  if (shape->section.rank > 0 || shape->walk.rank > 1 || shape->walk.width != width) return 0;
  const int64_t pitch = shape->walk.axis[0].step;
  return pitch >= width && pitch <= INT32_MAX ? pitch : 0;
}

bool copy_is_for_driver(const copy_job *job) {
  const int64_t width = row_width(job);
  return job->bytes % width == 0 && row_pitch(&job->from.layout, width) &&
         row_pitch(&job->to.layout, width);
}

static cushim_status copy_by_driver(const copy_job *job, const stream *queue) {
  const layout *from = &job->from.layout, *to = &job->to.layout;
  const int64_t width = row_width(job);
  if (width == job->bytes) return backend->copy(queue->native, to->base, from->base, width);
  return backend->copy_rows(queue->native, to->base, row_pitch(to, width), from->base,
                            row_pitch(from, width), width, job->bytes / width);
}

/* A piece passes through `host`, which the CPU packs or unpacks, and through the stream's scratch,
 * which a kernel does. */
static cushim_status bounce_piece(const copy_job *job, const stream *queue, const layout *scratch,
                                  char *host, int64_t at, int64_t bytes) {
  cushim_stream native = queue->native;
  if (job->from.kind == MEMORY_ORDINARY) {
    layout_gather(&job->from.layout, at, bytes, host);
  } else {
    TRY(backend->rearrange(native, scratch, 0, &job->from.layout, at, bytes));
    TRY(backend->copy(native, host, scratch->base, bytes));
    TRY(backend->finish_stream(native, true));
  }
  if (job->to.kind == MEMORY_ORDINARY) {
    layout_scatter(&job->to.layout, at, bytes, host);
    return CUSHIM_SUCCESS;
  }
  TRY(backend->copy(native, scratch->base, host, bytes));
  TRY(backend->rearrange(native, &job->to.layout, at, scratch, 0, bytes));
  const bool may_read_later = queue->context->addresses_ordinary_memory;
  return may_read_later ? backend->finish_stream(native, true) : CUSHIM_SUCCESS;
}

static cushim_status copy_by_bouncing(const copy_job *job, stream *queue) {
  REQUIRE_OR(
      CUSHIM_NOT_SUPPORTED, !queue->branch,
      "the host would have to pack this ordinary array, which a graph that is being captured "
      "cannot repeat; allocate it with cudaMallocHost");
  stream_scratch *scratch = NULL;
  TRY(stream_get_scratch(queue, &scratch));
  layout area;
  layout_set_contiguous(&area, scratch->area, SCRATCH_BYTES);
  char *host = malloc(smaller(job->bytes, SCRATCH_BYTES));
  REQUIRE_MEMORY(host);
  cushim_status status = CUSHIM_SUCCESS;
  for (int64_t at = 0; at < job->bytes && status == CUSHIM_SUCCESS; at += SCRATCH_BYTES)
    status = bounce_piece(job, queue, &area, host, at, smaller(job->bytes - at, SCRATCH_BYTES));
  free(host);
  return status;
}

cushim_status copy_run(const copy_job *job, stream *queue) {
  if (copy_is_for_driver(job)) return copy_by_driver(job, queue);
  if (job->from.kind == MEMORY_ORDINARY || job->to.kind == MEMORY_ORDINARY)
    return copy_by_bouncing(job, queue);
  return backend->rearrange(queue->native, &job->to.layout, 0, &job->from.layout, 0, job->bytes);
}
