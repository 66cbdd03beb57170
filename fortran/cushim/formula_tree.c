#include "cushim/formula_tree.h"

#include "cushim/objects.h"

static const char freed_operand[] =
    "an operand's device object has been freed, or given new memory, since its formula was built; "
    "assign the formula to an array first";

_Static_assert(sizeof(block_hold) == sizeof((node *)0)->hold, "a node has room for a hold");

static block_hold hold_of(const node *leaf) {
  block_hold hold = {0};
  if (leaf->kind == NODE_ARRAY) memcpy(&hold, leaf->hold, sizeof hold);
  return hold;
}

/* The core never looks at this part of a node. */
static void set_hold(const node *leaf, const block_hold *hold) {
  memcpy((void *)leaf->hold, hold, sizeof *hold);
}

const node *record_tree(const object_record *record) {
  return cushim_core_formula_array(record->memory, record->type, record->rank, record->extents,
                                   NULL);
}

const node *object_tree(const object *whole) {
  object_record seen;
  block_hold hold;
  const record_state state = object_use(whole, false, &seen, &hold);
  if (state == RECORD_OUTDATED) return FAULT("an operand " OUTDATED_COPY_TEXT);
  if (state == RECORD_EMPTY)
    return FAULT("an operand is not allocated; assign to it or allocate it first");
  const node *leaf = record_tree(&seen);
  if (leaf->kind == NODE_ARRAY) set_hold(leaf, &hold);
  return leaf;
}

element_type declared_type(descriptor x) {
  lattice section;
  const array data = decode_array(x, &section);
  if (data.type == TYPE_OTHER) return TYPE_LOGICAL;
  return data.type == TYPE_INTEGER && data.element_bytes == sizeof(int32_t) ? TYPE_INT32
                                                                            : data.type;
}

const node *array_tree(const char *name, descriptor x, element_type declared) {
  if (x->attribute == OUTDATED_COPY) return FAULT("%s " OUTDATED_COPY_TEXT, name);
  if (x->attribute == DOUBTFUL_STRIDES) return FAULT("%s is %s", name, DOUBTFUL_STRIDES_TEXT);
  if (!x->base_addr) return FAULT("%s is not allocated; allocate it first", name);
  if (x->rank > 0 && x->dim[x->rank - 1].extent == -1)
    return FAULT("%s has an assumed size; pass a section that has one, such as x(1:n)", name);
  /* gfortran 12 and 13 pass the whole of a complex component when they are given one of its parts.
   */
  if ((int64_t)x->elem_len != type_bytes(declared))
    return FAULT("%s is a part of a complex array, which this compiler does not pass rightly; use "
                 "real, aimag or cmplx",
                 name);
  int64_t extents[MAX_AXES], steps[MAX_AXES];
  for (int axis = 0; axis < x->rank; axis++) {
    extents[axis] = larger(x->dim[axis].extent, 0);
    steps[axis] = x->dim[axis].sm;
  }
  return cushim_core_formula_array(x->base_addr, declared, x->rank, extents, steps);
}

static void hold_leaves(const node *value) {
  block_hold hold;
  if (value->kind == NODE_ARRAY &&
      block_hold_begin(&hold, cushim_core_pointer_info(value->data).base))
    set_hold(value, &hold);
  for (int i = 0; i < value->operand_count; i++) hold_leaves(value->operands[i]);
}

const node *expression_tree(const formula *given) {
  if (formula_is_tree(given)) return cushim_core_formula_node(given->tree);
  const bool was_built = cushim_core_was_built(expression_in(&given->core));
  if (was_built && given->is_whole_number)
    return cushim_core_formula_constant(TYPE_INT32,
                                        expression_in(&given->core)->program.leaves[0].constant);
  const node *value = formula_is_lone_integer(given)
                          ? cushim_core_formula_array(given->integer, TYPE_INT32, 0, NULL, NULL)
                          : cushim_core_formula_scalar(&given->core);
  if (was_built && given->hold_count > 0) hold_leaves(value);
  return formula_release(given) ? value : FAULT("%s", freed_operand);
}

/* The holds that were released before are looked at first, since a tree may reach a node twice. */
static bool release_holds(const node *value, bool were_released) {
  block_hold hold = hold_of(value);
  bool valid = true;
  if (hold.memory && hold.released == were_released) {
    valid = block_hold_release(&hold);
    hold.released = true;
    set_hold(value, &hold);
  }
  for (int i = 0; i < value->operand_count; i++)
    valid &= release_holds(value->operands[i], were_released);
  return valid;
}

bool tree_release(const node *value) {
  const bool were_valid = release_holds(value, true);
  return release_holds(value, false) && were_valid;
}

const node *tree_use(const node *value) {
  return tree_release(value) ? value : FAULT("%s", freed_operand);
}
