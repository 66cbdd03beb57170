/* cushim_acquire, cushim_release and cushim_native_handle. */
#include "common/copy.h"
#include "common/outcome.h"
#include "cushim/sized.h"
#include "front_end.h"

static cushim_status external_access(bool begins, descriptor x, descriptor stream,
                                     const cushim_handle *handle) {
  array data;
  lattice section;
  refuse_c_ptr(x);
  if (decode_lone_end(described(x), &data, &section) || (data.data && x->rank > 0 && !data.sized))
    cushim_core_fail(CUSHIM_INVALID_VALUE,
                     "x has no size; pass an array or section that has, such as x(1:n)");
  cushim_stream queue = decode_stream(stream);
  /* An unallocated array has no bytes, but must not pass as an empty one. */
  return cushim_core_external_access(begins, data, data.data ? data.bytes : 1,
                                     stream ? &queue : NULL, handle);
}

void cushim_f_acquire(descriptor x, descriptor stream, const cushim_handle *handle, descriptor stat,
                      descriptor errmsg) {
  outcome_open(external_access_name(true), stat);
  outcome_store(external_access(true, x, stream, handle), stat, errmsg);
}

void cushim_f_release(descriptor x, descriptor stream, const cushim_handle *handle, descriptor stat,
                      descriptor errmsg) {
  outcome_open(external_access_name(false), stat);
  outcome_store(external_access(false, x, stream, handle), stat, errmsg);
}

static cushim_status lend(struct cublasContext **native, const cushim_handle *handle,
                          descriptor stat) {
  cushim_handle own = NULL;
  *native = NULL;
  if (!handle) {
    outcome_open("cushim_native_handle", stat);
    TRY(cushim_thread_handle(&own));
  }
  outcome_open("cushim_native_handle", stat);
  return cushim_native_handle(handle ? *handle : own, native);
}

CUSHIM_API void cushim_f_native_handle(struct cublasContext **native, const cushim_handle *handle,
                                       descriptor stat, descriptor errmsg) {
  outcome_store(lend(native, handle, stat), stat, errmsg);
}
