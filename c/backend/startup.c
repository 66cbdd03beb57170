#include "backend/startup.h"

#include "backend/api_call.h"
#include "backend/report.h"

#include <pthread.h>
#include <stdio.h>

const backend_table *backend;
int device_count;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool usable;
static char reason[400]; /* for the choice of back end, or for having none */

void startup_explain(const char *why) { snprintf(reason, sizeof reason, "%s", why); }

static void refuse_in_child(void) {
  usable = false;
  startup_explain(
      "this process was forked after its parent first used the GPU, which CUDA does not "
      "allow; fork before the first call, or exec a new program");
}

static void start(void) {
  const backend_table *chosen = NULL;
  trace_start();
  report_start();
  startup_explain("CUSHIM_BACKEND names it");
  usable = choose_backend(&chosen, &device_count) == CUSHIM_SUCCESS;
  if (usable) {
    backend = chosen;
    pthread_atfork(NULL, NULL, refuse_in_child);
  } else {
    startup_explain(call_reason());
    call_forget_failure();
  }
}

cushim_status startup(void) {
  pthread_once(&once, start);
  REQUIRE_OR(CUSHIM_UNAVAILABLE, usable, "%s", reason);
  return CUSHIM_SUCCESS;
}

bool backend_is_usable(void) { return usable; }

const char *cushim_backend_name(void) {
  API_CALL("cushim_backend_name", CUSHIM_SUCCESS);
  return backend ? backend->name : "none";
}

const char *cushim_backend_reason(void) {
  pthread_once(&once, start);
  return reason;
}

const char *cushim_version(void) { return CUSHIM_VERSION; }
