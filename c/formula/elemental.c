/* The types and shapes of elemental operations. */
#include "formula/builders.h"

element_type promoted(element_type a, element_type b) {
  if (a == TYPE_LOGICAL || b == TYPE_LOGICAL) return a == b ? a : TYPE_OTHER;
  if (a == TYPE_INT32 || b == TYPE_INT32) return a == TYPE_INT32 ? b : a;
  const bool is_double = real_type(a) == TYPE_R8 || real_type(b) == TYPE_R8;
  if (type_is_complex(a) || type_is_complex(b)) return is_double ? TYPE_C8 : TYPE_C4;
  return is_double ? TYPE_R8 : TYPE_R4;
}

static element_type result_type(result_rule rule, element_type operands, element_type chosen) {
  switch (rule) {
  case RESULT_SAME: return operands;
  case RESULT_REAL: return real_type(operands);
  case RESULT_LOGICAL: return TYPE_LOGICAL;
  case RESULT_INTEGER: return TYPE_INT32;
  default: return chosen;
  }
}

static const node *operation_node(operation_code operation, element_type chosen, const node *a,
                                  const node *b, const node *c) {
  const operation_entry *entry = &operation_table[operation];
  node made = {.kind = NODE_OPERATION, .operation = operation, .operands = {a, b, c}};
  made.operand_count = c ? 3 : b ? 2 : 1;
  const node *shaped = a;
  for (int i = 0; i < made.operand_count; i++) {
    const node *operand = made.operands[i];
    PASS_ON_FAULT(operand);
    if (operand->rank > 0 && shaped->rank > 0 && !same_shape(operand, shaped))
      return FAULT("the operands of %s have shapes (%s) and (%s); they must agree", entry->name,
                   shape_of(shaped).text, shape_of(operand).text);
    if (operand->rank > 0) shaped = operand;
  }
  if (c && c->type != TYPE_LOGICAL)
    return FAULT("the mask of %s is %s; pass a logical one", entry->name,
                 element_type_name(c->type));
  made.operand_type = b ? promoted(a->type, b->type) : a->type;
  if (b && made.operand_type == TYPE_OTHER)
    return FAULT("the operands of %s are %s and %s, which do not combine", entry->name,
                 element_type_name(a->type), element_type_name(b->type));
  if (!entry->texts[kind_of(made.operand_type)])
    return FAULT("%s takes no operand that is %s", entry->name,
                 element_type_name(made.operand_type));
  made.type = result_type(entry->result, made.operand_type, chosen);
  made.rank = shaped->rank;
  return add_node(made, shaped->extents, NULL);
}

/* An integer power is a repeated product, so a negative base is allowed. */
static const node *integer_power(const node *base, const node *exponent) {
  if (exponent->kind != NODE_CONSTANT || exponent->value.re != 2)
    return operation_node(base->type == TYPE_INT32 ? OPERATION_POWER : OPERATION_REPEATED_PRODUCT,
                          TYPE_OTHER, base, exponent, NULL);
  if (base->kind == NODE_OPERATION && base->operation == OPERATION_ABS &&
      type_is_complex(base->operand_type))
    return operation_node(OPERATION_SQUARED_SIZE, TYPE_OTHER, base->operands[0], NULL, NULL);
  return operation_node(OPERATION_SQUARE, TYPE_OTHER, base, NULL, NULL);
}

const node *operate(operation_code operation, const node *a, const node *b, const node *c) {
  if (operation == OPERATION_POWER && b && b->type == TYPE_INT32 && a->type != TYPE_LOGICAL)
    return integer_power(a, b);
  return operation_node(operation, TYPE_OTHER, a, b, c);
}

const node *operate_to(element_type type, operation_code operation, const node *a, const node *b) {
  return operation_node(operation, type, a, b, NULL);
}

const node *converted(const node *a, element_type type) {
  PASS_ON_FAULT(a);
  if (a->type == type) return a;
  if (a->type == TYPE_LOGICAL || !(type_is_standard(type) || type == TYPE_INT32))
    return FAULT("a value that is %s cannot become %s; use merge, or a comparison",
                 element_type_name(a->type), element_type_name(type));
  if (type == TYPE_INT32) return operate(OPERATION_INT, a, NULL, NULL);
  return operate_to(type, type_is_complex(type) ? OPERATION_AS_COMPLEX : OPERATION_REAL_PART, a,
                    NULL);
}

cushim_formula cushim_core_formula_apply(int operation, cushim_formula a, cushim_formula b,
                                         cushim_formula c) {
  const int count = operation_table[operation].operands;
  return formula_of(operate(operation, required_node(a), count > 1 ? required_node(b) : NULL,
                            count > 2 ? required_node(c) : NULL));
}

cushim_formula cushim_formula_convert(cushim_formula a, cushim_data_type type) {
  return formula_of(converted(required_node(a), formula_type(type)));
}

/* Each part keeps its own precision until the two are joined. */
cushim_formula cushim_formula_complex(cushim_formula re, cushim_formula im, cushim_data_type type) {
  const node *parts[] = {required_node(re), required_node(im)};
  if (!type_is_complex(formula_type(type)) || type_is_complex(parts[0]->type) ||
      type_is_complex(parts[1]->type))
    return formula_of(
        FAULT("cmplx joins two real or integer parts into a complex(4) or a complex(8)"));
  return formula_of(operate_to(formula_type(type), OPERATION_FROM_PARTS,
                               converted(parts[0], TYPE_R8), converted(parts[1], TYPE_R8)));
}
