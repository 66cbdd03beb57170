#include "formula/node.h"

#include "base/thread.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* Positions count words, and only grow. Each thread starts far from the others. */
enum { RING_WORDS = 1 << 20, THREAD_SHIFT = 46, FAULT_WORDS = 48 };
/* A node that is this near to being overwritten has expired, so that it outlasts the statement that
 * uses it. */
enum { MARGIN_WORDS = 1 << 16 };

typedef struct ring {
  uint64_t next;
  int64_t words[RING_WORDS];
} ring;

static _Thread_local ring *own_ring;

/* The next thread to have this ring must not find these nodes. */
static void expire_all(void *ending) {
  ((ring *)ending)->next += RING_WORDS;
  own_ring = NULL;
}

static ring *thread_ring(void) {
  static const thread_slot slot = {sizeof(ring), expire_all};
  static _Atomic uint64_t rings;
  if (own_ring) return own_ring;
  own_ring = thread_state(&slot);
  if (own_ring && !own_ring->next) own_ring->next = ++rings << THREAD_SHIFT;
  return own_ring;
}

static const node *out_of_memory(void) {
  static const node fault = {.position = 1};
  return &fault;
}

static node *take_room(int extra_words) {
  ring *own = thread_ring();
  if (!own) return NULL;
  const uint64_t words = sizeof(node) / sizeof *own->words + extra_words;
  if (own->next % RING_WORDS + words > RING_WORDS) own->next += RING_WORDS - own->next % RING_WORDS;
  node *taken = (node *)&own->words[own->next % RING_WORDS];
  taken->position = own->next;
  own->next += words;
  /* The ring is larger than the caches near the core. */
  for (int line = 0; line < 2; line++)
    __builtin_prefetch(&own->words[(own->next + 256 + 8 * line) % RING_WORDS], 1);
  return taken;
}

const node *cushim_core_formula_fault(const char *format, ...) {
  node *fault = take_room(FAULT_WORDS);
  if (!fault) return out_of_memory();
  *fault = (node){fault->position, fault->position, NODE_FAULT};
  va_list values;
  va_start(values, format);
  vsnprintf((char *)fault->extents, FAULT_WORDS * sizeof(int64_t), format, values);
  va_end(values);
  return fault;
}

static bool is_recent(const ring *own, uint64_t position) {
  return position < own->next && own->next - position < RING_WORDS - MARGIN_WORDS;
}

const node *cushim_core_formula_node(cushim_formula given) {
  if (!given.opaque) return NULL;
  const ring *own = thread_ring();
  if (!own) return out_of_memory();
  const uint64_t place = given.opaque % RING_WORDS;
  const node *found = (const node *)&own->words[place];
  if (is_recent(own, given.opaque) &&
      place * sizeof *own->words + sizeof *found <= sizeof own->words &&
      found->position == given.opaque && is_recent(own, found->oldest))
    return found;
  return FAULT("an array formula was built by another thread, or so long ago that it has expired; "
               "assign it to an array when it is built");
}

const node *required_node(cushim_formula given) {
  const node *found = cushim_core_formula_node(given);
  return found ? found : FAULT("an array formula was never built");
}

/* The operand that needs the most slots is evaluated first, and each result then takes one. */
static int slots_for(const node *built) {
  int most = 1;
  for (int i = 0; i < built->operand_count && !is_stage(built); i++) {
    int earlier = 0;
    for (int j = 0; j < built->operand_count; j++)
      earlier += j != i && built->operands[j]->slots >= built->operands[i]->slots;
    most = (int)larger(most, built->operands[i]->slots + earlier);
  }
  return most;
}

const node *add_node(node wanted, const int64_t *extents, const int64_t *steps) {
  int64_t count = 1, size = 1;
  for (int axis = 0; axis < wanted.rank; axis++)
    if (__builtin_mul_overflow(count, larger(extents[axis], 1), &count) || count > INT64_C(1) << 48)
      return FAULT(
          "an array formula has more elements than any device; check for an undefined size");
  for (int i = 0; i < wanted.operand_count; i++) size += wanted.operands[i]->size;
  if (size > MOST_NODES)
    return FAULT("an array formula has more than %d operands and operations; assign a part of it "
                 "to an array first",
                 MOST_NODES);
  node *added = take_room(wanted.rank * (steps ? 2 : 1));
  if (!added) return out_of_memory();
  const uint64_t position = added->position;
  *added = wanted;
  added->position = added->oldest = position;
  added->size = (uint16_t)size;
  added->slots = (uint8_t)slots_for(&wanted);
  for (int i = 0; i < wanted.operand_count; i++) {
    const node *operand = wanted.operands[i];
    if (operand->oldest < added->oldest) added->oldest = operand->oldest;
    added->shifts |= operand->shifts && !is_stage(&wanted);
  }
  for (int axis = 0; axis < wanted.rank; axis++) {
    added->extents[axis] = extents[axis];
    if (steps) added->extents[wanted.rank + axis] = steps[axis];
  }
  return added;
}

int64_t element_count(const node *built) {
  int64_t count = 1;
  for (int axis = 0; axis < built->rank; axis++) count *= built->extents[axis];
  return count;
}

bool is_contiguous_array(const node *a) {
  int64_t packed = type_bytes(a->type);
  for (int axis = 0; a->kind == NODE_ARRAY && axis < a->rank; packed *= a->extents[axis++])
    if (a->extents[axis] > 1 && steps_in(a)[axis] != packed) return false;
  return a->kind == NODE_ARRAY;
}

bool same_shape(const node *a, const node *b) {
  return a->rank == b->rank && memcmp(a->extents, b->extents, a->rank * sizeof *a->extents) == 0;
}
