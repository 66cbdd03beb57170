/* Choosing, describing, waiting for and resetting devices. */
#include "backend/api_call.h"
#include "backend/context.h"
#include "base/launcher.h"
#include "memory/pool.h"
#include "order/capture.h"
#include "order/order.h"

enum { IDLE_VENDOR_HANDLES = 4 };

static cushim_status get_device_count(int *count) {
  REQUIRE_OUTPUT(count);
  *count = device_count;
  return CUSHIM_SUCCESS;
}

static cushim_status get_device(int *device) {
  REQUIRE_OUTPUT(device);
  return context_current_device(device);
}

static cushim_status get_properties(cushim_device_prop *prop, int device) {
  REQUIRE_OUTPUT(prop);
  TRY(check_device("device", device));
  cushim_device_prop described = {.name = ""};
  TRY(backend->describe_device(device, &described));
  *prop = described;
  return CUSHIM_SUCCESS;
}

/* These are the values of cudaDeviceAttr that every supported version of CUDA knows. */
static bool is_attribute(int attribute) {
  static const struct {
    int first, last;
  } ranges[] = {{1, 43}, {45, 91}, {95, 95}, {97, 101}, {106, 106}, {108, 109}, {111, 121}};
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
    if (attribute >= ranges[i].first && attribute <= ranges[i].last) return true;
  return false;
}

static cushim_status get_attribute(int *value, int attribute, int device) {
  REQUIRE_OUTPUT(value);
  REQUIRE(is_attribute(attribute), "attribute = %d; pass one of cushim's cudaDevAttr constants",
          attribute);
  TRY(check_device("device", device));
  return backend->get_attribute(value, attribute, device);
}

static cushim_status get_version(component part, int *version) {
  REQUIRE_OUTPUT(version);
  return backend->version_of(part, version);
}

static cushim_status set_device(int device) {
  TRY(check_device("device", device));
  return context_choose_device(device);
}

static cushim_status select_device(int local_rank) {
  REQUIRE(local_rank >= CUSHIM_RANK_FROM_LAUNCHER,
          "local_rank = %d; pass the rank among those of this node, from 0", local_rank);
  const int device = (local_rank < 0 ? launcher_local_rank() : local_rank) % device_count;
  TRY(set_device(device));
  context_set_default_device(device);
  return CUSHIM_SUCCESS;
}

static cushim_status synchronize_device(void) {
  const context *current = NULL;
  TRY(context_current(&current));
  TRY(capture_require_none(current));
  TRY(order_finish_context(current));
  /* Only here is it known that the device is idle and that nobody is capturing. */
  backend->trim_vendor_handles(IDLE_VENDOR_HANDLES);
  capture_free_unused();
  pool_free_surplus(true);
  return call_status();
}

static cushim_status reset_device(void) {
  const context *current = NULL;
  TRY(synchronize_device());
  TRY(context_current(&current));
  return context_reset(current);
}

cushim_status cushim_get_device_count(int *count) {
  return RUNTIME_CALL("cudaGetDeviceCount", get_device_count(count), count);
}

cushim_status cushim_get_device(int *device) {
  return RUNTIME_CALL("cudaGetDevice", get_device(device), device);
}

cushim_status cushim_set_device(int device) {
  return RUNTIME_CALL("cudaSetDevice", set_device(device), device);
}

cushim_status cushim_select_device(int local_rank) {
  return API_CALL("cushim_select_device", select_device(local_rank), local_rank);
}

cushim_status cushim_device_synchronize(void) {
  return RUNTIME_CALL("cudaDeviceSynchronize", synchronize_device());
}

cushim_status cushim_thread_synchronize(void) {
  return RUNTIME_CALL("cudaThreadSynchronize", synchronize_device());
}

cushim_status cushim_device_reset(void) { return RUNTIME_CALL("cudaDeviceReset", reset_device()); }

cushim_status cushim_device_get_attribute(int *value, int attribute, int device) {
  return RUNTIME_CALL("cudaDeviceGetAttribute", get_attribute(value, attribute, device), value,
                      attribute, device);
}

cushim_status cushim_get_device_properties(cushim_device_prop *prop, int device) {
  return RUNTIME_CALL("cudaGetDeviceProperties", get_properties(prop, device), prop, device);
}

cushim_status cushim_driver_get_version(int *version) {
  return RUNTIME_CALL("cudaDriverGetVersion", get_version(COMPONENT_DRIVER, version), version);
}

cushim_status cushim_runtime_get_version(int *version) {
  return RUNTIME_CALL("cudaRuntimeGetVersion", get_version(COMPONENT_RUNTIME, version), version);
}
