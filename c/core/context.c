#include "core/context.h"

#include "core/error.h"
#include "core/order.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct known_context {
  context context;
  struct known_context *next;
} known_context;

static _Atomic(known_context *) known;
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static const context *find_known(const void *native) {
  const known_context *entry = atomic_load(&known);
  while (entry && entry->context.native != native) entry = entry->next;
  return entry ? &entry->context : NULL;
}

static cushim_status add_known(void *native, const context **found) {
  if ((*found = find_known(native))) return CUSHIM_SUCCESS;
  context described = {.native = native};
  void *previous = context_enter(&described);
  const cushim_status status = backend->describe_context(&described);
  context_leave(&described, previous);
  TRY(status);
  known_context *entry = malloc(sizeof *entry);
  REQUIRE_MEMORY(entry);
  *entry = (known_context){described, atomic_load(&known)};
  atomic_store(&known, entry);
  *found = &entry->context;
  return CUSHIM_SUCCESS;
}

cushim_status context_of_native(void *native, const context **found) {
  if ((*found = find_known(native))) return CUSHIM_SUCCESS;
  pthread_mutex_lock(&adding);
  const cushim_status status = add_known(native, found);
  pthread_mutex_unlock(&adding);
  return status;
}

cushim_status context_current(const context **current) {
  if (!backend->current_context()) TRY(backend->select_device(0));
  return context_of_native(backend->current_context(), current);
}

cushim_status context_of_device(int device, const context **found) {
  const context *current = NULL;
  if (backend->current_context()) TRY(context_current(&current));
  *found = current;
  if (current && current->device == device) return CUSHIM_SUCCESS;
  TRY(backend->select_device(device));
  void *native = backend->current_context();
  backend->switch_context(current ? current->native : NULL);
  return context_of_native(native, found);
}

static cushim_status get_device_count(int *count) {
  REQUIRE_OUTPUT(count);
  *count = device_count;
  return CUSHIM_SUCCESS;
}

static cushim_status get_device(int *device) {
  REQUIRE_OUTPUT(device);
  const context *current = NULL;
  if (backend->current_context()) TRY(context_current(&current));
  *device = current ? current->device : 0;
  return CUSHIM_SUCCESS;
}

static cushim_status set_device(int device) {
  REQUIRE_OR(CUSHIM_INVALID_DEVICE, device >= 0 && device < device_count,
             "device = %d, but the devices are numbered 0 to %d", device, device_count - 1);
  const context *wanted = NULL;
  TRY(context_of_device(device, &wanted));
  context_enter(wanted);
  return CUSHIM_SUCCESS;
}

static cushim_status synchronize_device(void) {
  const context *current = NULL;
  TRY(context_current(&current));
  return order_finish_context(current);
}

cushim_status cushim_get_device_count(int *count) {
  return API_CALL("cudaGetDeviceCount", get_device_count(count));
}

cushim_status cushim_get_device(int *device) {
  return API_CALL("cudaGetDevice", get_device(device));
}

cushim_status cushim_set_device(int device) {
  return API_CALL("cudaSetDevice", set_device(device));
}

cushim_status cushim_device_synchronize(void) {
  return API_CALL("cudaDeviceSynchronize", synchronize_device());
}
