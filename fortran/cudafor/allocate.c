#include "cudafor/allocate.h"

#include "common/codes.h"
#include "common/fault.h"
#include "front_end.h"

typedef struct shape {
  int64_t extents[MAX_AXES], lower_bounds[MAX_AXES], bytes;
} shape;

static cushim_status decode_shape(descriptor pointer, descriptor count, descriptor lbounds,
                                  shape *asked) {
  const int rank = pointer->rank;
  for (int i = 0; i < MAX_AXES; i++) asked->extents[i] = asked->lower_bounds[i] = 1;
  const int extents = count ? decode_integers("count", count, asked->extents) : 0;
  const int bounds = lbounds ? decode_integers("lbounds", lbounds, asked->lower_bounds) : rank;
  REQUIRE(rank > 0 || asked->extents[0] == 1, "count = %" PRId64 ", but the pointer is a scalar",
          asked->extents[0]);
  REQUIRE(rank == 0 || extents == rank,
          "the pointer has rank %d, but count has %d values; pass one extent for each dimension, "
          "such as [m, n]",
          rank, extents);
  REQUIRE(bounds == rank, "the pointer has rank %d, but lbounds has %d values", rank, bounds);
  asked->bytes = (int64_t)pointer->elem_len;
  for (int i = 0; i < rank; i++) {
    REQUIRE(asked->extents[i] >= 0,
            "count = %" PRId64 " is negative; if a product overflowed, compute it in integer(8)",
            asked->extents[i]);
    REQUIRE_OR(CUSHIM_OUT_OF_MEMORY,
               !__builtin_mul_overflow(asked->bytes, asked->extents[i], &asked->bytes),
               "the byte count overflows at count = %" PRId64 "; check for an undefined size",
               asked->extents[i]);
  }
  return CUSHIM_SUCCESS;
}

cushim_status allocate_device(void **pointer, int64_t bytes, descriptor flags) {
  TRY(cushim_malloc(pointer, bytes));
  if (bytes > 0) fault_watch(*pointer, bytes);
  return CUSHIM_SUCCESS;
}

cushim_status allocate_async(void **pointer, int64_t bytes, descriptor stream) {
  TRY(cushim_malloc_async(pointer, bytes, decode_stream(stream)));
  if (bytes > 0) fault_watch(*pointer, bytes);
  return CUSHIM_SUCCESS;
}

cushim_status allocate_pinned(void **pointer, int64_t bytes, descriptor flags) {
  return cushim_host_alloc(pointer, bytes, decode_int("flags", flags));
}

cushim_status allocate_managed(void **pointer, int64_t bytes, descriptor flags) {
  return cushim_malloc_managed(pointer, bytes,
                               flags ? decode_int("flags", flags) : CUSHIM_MEM_ATTACH_GLOBAL);
}

cushim_status release_device(void *pointer, descriptor option) { return cushim_free(pointer); }
cushim_status release_pinned(void *pointer, descriptor option) { return cushim_free_host(pointer); }

cushim_status release_async(void *pointer, descriptor stream) {
  return cushim_free_async(pointer, decode_stream(stream));
}

static cushim_status allocate_or_nullify(allocator *allocate, void **memory, int64_t bytes,
                                         descriptor option) {
  *memory = NULL; /* so that using it after a failure is refused as such */
  return allocate(memory, bytes, option);
}

static void point_at(CFI_cdesc_t *pointer, void *memory, const shape *asked) {
  CFI_CDESC_T(CFI_MAX_RANK) storage;
  CFI_cdesc_t *target = (CFI_cdesc_t *)&storage;
  CFI_establish(target, memory, CFI_attribute_other, pointer->type, pointer->elem_len,
                pointer->rank, asked->extents);
  CFI_setpointer(pointer, target, asked->lower_bounds);
}

int allocate_array(const char *name, allocator *allocate, CFI_cdesc_t *pointer, descriptor count,
                   descriptor lbounds, descriptor option) {
  cushim_core_open_call(name, FAILURE_IS_KEPT);
  shape asked = {.bytes = 0};
  decode_shape(pointer, count, lbounds, &asked);
  /* An empty array is still associated, so it needs an address. */
  const cushim_status status =
      allocate_or_nullify(allocate, &pointer->base_addr, larger(asked.bytes, 1), option);
  if (status == CUSHIM_SUCCESS) point_at(pointer, pointer->base_addr, &asked);
  return runtime_code(status);
}

int allocate_address(const char *name, allocator *allocate, void **address, descriptor count,
                     descriptor option) {
  cushim_core_open_call(name, FAILURE_IS_KEPT);
  if (!address) return runtime_code(allocate(NULL, 0, option));
  const cushim_status status =
      allocate_or_nullify(allocate, address, decode_integer("count", count), option);
  /* A hand-written binding may free it, unless it is a block of the pool. */
  if (allocate != allocate_async) cushim_core_forget_own(*address);
  return runtime_code(status);
}

int release_array(const char *name, releaser *release, CFI_cdesc_t *pointer, descriptor option) {
  return release_address(name, release, &pointer->base_addr, option);
}

int release_address(const char *name, releaser *release, void **address, descriptor option) {
  cushim_core_open_call(name, FAILURE_IS_KEPT);
  const cushim_status status = release(address ? *address : NULL, option);
  if (status == CUSHIM_SUCCESS && address) *address = NULL;
  return runtime_code(status);
}
