#include "backend/api_call.h"

#include "backend/report.h"
#include "backend/startup.h"

bool call_enter(const char *name, on_failure policy) {
  if (!call_is_open()) cushim_core_open_call(name, policy);
  const bool has_started = startup() == CUSHIM_SUCCESS;
  IF_REPORTING(report_call());
  return has_started && call_status() == CUSHIM_SUCCESS;
}

static cushim_status last_failure(bool forget) {
  const int foreign = backend_is_usable() ? backend->foreign_error(forget) : 0;
  return call_last_runtime_failure(forget, foreign);
}

cushim_status cushim_get_last_error(void) { return last_failure(true); }
cushim_status cushim_peek_at_last_error(void) { return last_failure(false); }

const char *cushim_core_runtime_error_text(int code, bool as_name) {
  return backend_is_usable() ? backend->error_text(code, as_name) : NULL;
}
