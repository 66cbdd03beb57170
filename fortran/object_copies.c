/* Assigning one device object to another, around the duplicates that compilers make.
 *
 * The left side is intent(out), the one form that gfortran calls without a temporary in between
 * when it copies a containing type. So its claim has just ended. */
#include "objects.h"

#include <stddef.h>

/* The memory of the claim that ended last, if that was a duplicate. */
static _Thread_local const void *discarded;

CUSHIM_API void cushim_f_end_claim(claim *owner) {
  discarded = cushim_core_pool_give_back(owner->memory, owner) ? NULL : owner->memory;
}

/* For `s(1:2) = s(2:3)` of a containing type, gfortran shifts the bits and then assigns the
 * components from the shifted array, which would shift them twice. The duplicate that the left side
 * has just lost is the right one, and its original lay halfway to the given one's. */
static pool_lease undo_second_shift(const pool_lease *lease, pool_lease given) {
  pool_lease halfway = {0}, far = {0};
  const uintptr_t halfway_home = (uintptr_t)cushim_core_pool_latest_loan(discarded, &halfway);
  const uintptr_t far_home = (uintptr_t)cushim_core_pool_latest_loan(given.memory, &far);
  const bool shifted = halfway_home && halfway_home != far_home &&
                       halfway_home - (uintptr_t)lease == far_home - halfway_home &&
                       cushim_core_pool_state(&halfway, NULL) == LEASE_ENDED;
  return shifted ? halfway : given;
}

static void keep_for_duplicates(const pool_lease *lease) {
  pool_lease kept = {0};
  claim keeper = {0};
  object_assign(&kept, &keeper, (int)lease->type, lease);
  cushim_core_pool_keep_as(kept.memory, &keeper, lease->serial);
}

/* The right side is part of a temporary, as in `v = cshift(v, 1)`. Its original may have been
 * assigned to already, and a later part may be a duplicate of this left side. */
static void assign_duplicate(pool_lease *lease, claim *owner, int type, pool_lease source) {
  const claim reader = {0};
  if (cushim_core_pool_state(&source, NULL) == LEASE_ENDED)
    cushim_core_pool_recall(&source, &reader);
  if (lease_fits(lease, type, source.extents)) keep_for_duplicates(lease);
  object_assign(lease, owner, type, &source);
  cushim_core_pool_give_back(source.memory, &reader);
}

/* Renewing the lease keeps the address, which a graph may hold, and the values, if the object is
 * assigned to itself. */
CUSHIM_API void cushim_f_object_copy(pool_lease *lease, claim *owner, int type,
                                     const pool_lease *source, const claim *source_owner) {
  if (!source->memory && source != lease) return;
  if (cushim_core_pool_renew((pool_borrower){owner, lease}, lease)) owner->memory = lease->memory;
  if (lease->serial == source->serial) return;
  if (cushim_core_pool_latest_loan(source->memory, &(pool_lease){0}) != source)
    cushim_core_pool_begin_sparing(larger((int64_t)lease->serial, (int64_t)source->serial));
  /* A temporary with the original's own claim is how gfortran passes `s%a = s%b`. That is too
   * common to pay for keeping the old values. */
  if (cushim_core_pool_state(source, source_owner) == LEASE_OWNED)
    object_assign(lease, owner, type, source);
  else
    assign_duplicate(lease, owner, type, undo_second_shift(lease, *source));
  cushim_core_pool_end_sparing();
}
