#include "common/copy.h"

#include "common/codes.h"
#include "front_end.h"

/* A descriptor does not tell c_devptr from other types of its size. */
static bool holds_addresses(descriptor data) {
  return data && data->type == CFI_type_struct && data->elem_len == sizeof(void *) &&
         data->base_addr;
}

static bool is_table(descriptor data) {
  return holds_addresses(data) &&
         (data->rank > 0 || !cushim_core_address_is_readable(data->base_addr));
}

/* A lone c_devptr stands for the memory that it points to, unless the other end is a table of them:
 * then it is an entry. */
static bool decode_end(given_end end, bool beside_table, array *decoded, lattice *section) {
  const bool by_address =
      !end.data || (holds_addresses(end.data) && !is_table(end.data) && !beside_table);
  *decoded = !by_address ? decode_array(end.data, section)
                         : array_at(end.data ? *(void **)end.data->base_addr : end.address);
  return by_address;
}

bool decode_lone_end(given_end end, array *decoded, lattice *section) {
  return decode_end(end, false, decoded, section);
}

void decode_ends(decoded_ends *ends, given_end from, given_end to) {
  ends->by_address = decode_end(from, is_table(to.data), &ends->from, &ends->from_section);
  ends->by_address |= decode_end(to, is_table(from.data), &ends->to, &ends->to_section);
}

void refuse_c_ptr(descriptor data) {
  if (data->type == CFI_type_cptr && data->rank == 0)
    cushim_core_fail(CUSHIM_INVALID_VALUE,
                     "an argument is a c_ptr; pass the array, or c_devptr(address)");
}

/* Returns the unit of cudaMemcpy's count in bytes: that of an element, or 1. */
static int64_t counted_bytes(const decoded_ends *both) {
  const int from = both->from.element_bytes, to = both->to.element_bytes;
  if (both->by_address || !from || !to) return 1;
  if (from != to && real_type(both->from.type) == real_type(both->to.type))
    cushim_core_fail(CUSHIM_INVALID_VALUE,
                     "src has elements of %d bytes and dst of %d, but a transfer does not convert; "
                     "give both the same type and kind",
                     from, to);
  return larger(from, to);
}

static cushim_memcpy_kind decode_direction(descriptor kdir) {
  return kdir ? decode_int("kdir", kdir) : CUSHIM_MEMCPY_DEFAULT;
}

static int run(const char *name, given_end dst, given_end src, descriptor count, descriptor kdir,
               const cushim_stream *stream) {
  decoded_ends both;
  decode_ends(&both, src, dst);
  const cushim_memcpy_kind kind = decode_direction(kdir);
  return runtime_code(cushim_core_transfer_run(name, both.to, both.from,
                                               decode_integer("count", count), counted_bytes(&both),
                                               kind, stream));
}

int copy(given_end dst, given_end src, descriptor count, descriptor kdir) {
  cushim_core_open_call("cudaMemcpy", FAILURE_IS_KEPT);
  return run("cudaMemcpy", dst, src, count, kdir, NULL);
}

/* A lone last argument is a direction or a stream. With 8-byte default integers 1 and 2 could be
 * either; they count as streams, which is safe, since the direction is found from the addresses. */
static bool is_direction(descriptor last) {
  const int64_t value = decode_integer("kdir", last);
  const int lowest = last->elem_len == sizeof(cushim_stream) ? CUSHIM_MEMCPY_DEVICE_TO_DEVICE : 1;
  return value >= lowest && value <= CUSHIM_MEMCPY_DEFAULT;
}

/* Clears *kdir if it was the stream. */
static cushim_stream decode_last_two(descriptor *kdir, descriptor stream) {
  if (*kdir && !stream && !is_direction(*kdir)) {
    stream = *kdir;
    *kdir = NULL;
  }
  return decode_stream(stream);
}

int copy_async(given_end dst, given_end src, descriptor count, descriptor kdir, descriptor stream) {
  cushim_core_open_call("cudaMemcpyAsync", FAILURE_IS_KEPT);
  cushim_stream queue = decode_last_two(&kdir, stream);
  return run("cudaMemcpyAsync", dst, src, count, kdir, &queue);
}

static int run_2d(const char *name, given_end dst, descriptor dpitch, given_end src,
                  descriptor spitch, descriptor width, descriptor height, descriptor kdir,
                  const cushim_stream *stream) {
  decoded_ends both;
  decode_ends(&both, src, dst);
  return runtime_code(cushim_core_transfer_2d(
      name, both.to, decode_integer("dpitch", dpitch), both.from, decode_integer("spitch", spitch),
      decode_integer("width", width), decode_integer("height", height), counted_bytes(&both),
      decode_direction(kdir), stream));
}

int copy_2d(given_end dst, descriptor dpitch, given_end src, descriptor spitch, descriptor width,
            descriptor height, descriptor kdir) {
  cushim_core_open_call("cudaMemcpy2D", FAILURE_IS_KEPT);
  return run_2d("cudaMemcpy2D", dst, dpitch, src, spitch, width, height, kdir, NULL);
}

int copy_2d_async(given_end dst, descriptor dpitch, given_end src, descriptor spitch,
                  descriptor width, descriptor height, descriptor kdir, descriptor stream) {
  cushim_core_open_call("cudaMemcpy2DAsync", FAILURE_IS_KEPT);
  cushim_stream queue = decode_last_two(&kdir, stream);
  return run_2d("cudaMemcpy2DAsync", dst, dpitch, src, spitch, width, height, kdir, &queue);
}

static int run_peer(given_end dst, descriptor dst_device, given_end src, descriptor src_device,
                    descriptor count, const cushim_stream *stream) {
  decoded_ends both;
  decode_ends(&both, src, dst);
  return runtime_code(cushim_core_transfer_peer(
      both.to, decode_int("dstDevice", dst_device), both.from, decode_int("srcDevice", src_device),
      decode_integer("count", count), counted_bytes(&both), stream));
}

int copy_peer(given_end dst, descriptor dst_device, given_end src, descriptor src_device,
              descriptor count) {
  cushim_core_open_call("cudaMemcpyPeer", FAILURE_IS_KEPT);
  return run_peer(dst, dst_device, src, src_device, count, NULL);
}

int copy_peer_async(given_end dst, descriptor dst_device, given_end src, descriptor src_device,
                    descriptor count, descriptor stream) {
  cushim_core_open_call("cudaMemcpyPeerAsync", FAILURE_IS_KEPT);
  cushim_stream queue = decode_stream(stream);
  return run_peer(dst, dst_device, src, src_device, count, &queue);
}
