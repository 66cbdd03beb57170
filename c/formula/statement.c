#include "formula/statement.h"

#include "base/thread.h"

cushim_status statement_open(statement *running, const char *name, const cushim_handle *handle) {
  static const thread_slot room_slot = {sizeof(struct statement_room)};
  running->stage_count = running->temporary_count = 0;
  running->host_scalar = NULL;
  TRY(blas_open(&running->call, &(blas_routine){name, TYPE_R8}, handle));
  running->room = thread_state(&room_slot);
  REQUIRE_MEMORY(running->room);
  return CUSHIM_SUCCESS;
}

cushim_status statement_order(statement *running, bool may_be_deferred) {
  TRY(may_be_deferred ? blas_order_commands(&running->call, 0) : blas_order(&running->call));
  running->call.scratch_used =
      0; /* a formula's reductions take their room as its other stages do */
  return CUSHIM_SUCCESS;
}

cushim_status statement_close(statement *running, cushim_status status) {
  for (int i = 0; i < running->temporary_count; i++)
    backend->free_temporary(running->call.target.stream, running->room->temporaries[i]);
  return blas_close(&running->call, status);
}
