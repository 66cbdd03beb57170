/* The arrays of a statement are checked as those of any call. */
#include "base/overlap.h"
#include "formula/statement.h"
#include "order/bad_index.h"
#include "order/write_log.h"

array as_array(const node *leaf, lattice *section) {
  const int64_t size = type_bytes(leaf->type);
  section->width = size;
  section->rank = leaf->rank;
  for (int axis = 0; axis < leaf->rank; axis++)
    section->axis[axis] = (struct axis){leaf->extents[axis], steps_in(leaf)[axis]};
  cushim_core_simplify_lattice(section);
  return (array){leaf->data,
                 section->rank ? section : NULL,
                 element_count(leaf) * size,
                 (int32_t)size,
                 TYPE_OTHER,
                 true};
}

bool is_same_array(const node *a, const node *b) {
  return a->kind == NODE_ARRAY && a->data == b->data && a->type == b->type && same_shape(a, b) &&
         memcmp(steps_in(a), steps_in(b), a->rank * sizeof(int64_t)) == 0;
}

static bool ends_before(const node *a, const node *b) {
  int64_t gap = (intptr_t)b->data - (intptr_t)a->data - type_bytes(a->type);
  for (int axis = 0; axis < a->rank; axis++)
    gap -= larger(0, (a->extents[axis] - 1) * steps_in(a)[axis]);
  for (int axis = 0; axis < b->rank; axis++)
    gap += smaller(0, (b->extents[axis] - 1) * steps_in(b)[axis]);
  return gap >= 0;
}

bool arrays_may_overlap(const node *a, const node *b) {
  if (ends_before(a, b) || ends_before(b, a) || element_count(a) == 0 || element_count(b) == 0)
    return false;
  lattice ours, theirs;
  as_array(a, &ours);
  as_array(b, &theirs);
  const int64_t most_tries = 256;
  return lattices_overlap((intptr_t)a->data, &ours, (intptr_t)b->data, &theirs, most_tries) !=
         DISJOINT;
}

/* A formula may have more arrays than a call has accesses, so those of one allocation are joined.
 */
static void note_joined(blas_call *call, const operand *checked) {
  for (memory_access *noted = call->accesses; noted < call->accesses + call->access_count;
       noted++) {
    if (!noted->allocation || noted->allocation != checked->access.allocation ||
        noted->writes != checked->access.writes)
      continue;
    noted->region = region_around(&noted->region, &checked->access.region);
    return;
  }
  /* The last is for the handle's workspace. */
  if (call->access_count < MAX_ACCESSES - 1 || checked->pointer.kind == MEMORY_PAGEABLE)
    note_operand(call, checked);
  else
    call->touches_anything = true;
}

static cushim_status check_leaf(blas_call *call, const char *name, const node *leaf, bool writes) {
  const int64_t size = type_bytes(leaf->type), count = element_count(leaf);
  if (count == 0) return CUSHIM_SUCCESS;
  lattice section;
  const array data = as_array(leaf, &section);
  operand checked;
  TRY(operand_check(&checked, &data, &(extent){EXTENT_RUN, name, NULL, size, count, 1, 0}, writes,
                    TRUST_OWN));
  TRY(operand_check_reach(&checked, call->target.context));
  uint64_t places = (uintptr_t)leaf->data;
  for (int axis = 0; axis < leaf->rank; axis++) {
    places |= steps_in(leaf)[axis];
    REQUIRE(!writes || leaf->extents[axis] == 1 || steps_in(leaf)[axis] != 0,
            "%s has a step of 0, so its elements coincide; pass another", name);
  }
  REQUIRE(places % size == 0,
          "%s = %p is not aligned to its %" PRId64 "-byte elements, which the GPU requires", name,
          (void *)leaf->data, size);
  REQUIRE(
      writes || !write_log_may_meet(leaf->writes_before, &checked.access.region),
      "%s may have been written since its formula was built; assign the formula to an array first",
      name);
  note_joined(call, &checked);
  return CUSHIM_SUCCESS;
}

cushim_status check_left_side(statement *running, const char *name, const node *to) {
  return check_leaf(&running->call, name, to, true);
}

cushim_status check_operands(statement *running, const node *value) {
  if (value->kind == NODE_ARRAY)
    return check_leaf(&running->call, "an array in the formula", value, false);
  if (value->kind == NODE_GATHER)
    TRY(bad_index_flag(running->call.target.context, &running->bad_index));
  for (int i = 0; i < value->operand_count; i++) TRY(check_operands(running, value->operands[i]));
  return CUSHIM_SUCCESS;
}

gathered_vector as_gathered_vector(const statement *running, const node *leaf) {
  return (gathered_vector){(intptr_t)leaf->data, steps_in(leaf)[0], leaf->extents[0],
                           running->bad_index};
}
