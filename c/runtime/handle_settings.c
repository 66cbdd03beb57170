#include "runtime/handle_settings.h"

#include "backend/api_call.h"
#include "backend/context.h"
#include "memory/memory.h"
#include "memory/operand.h"
#include "runtime/handle.h"

enum { WORKSPACE_ALIGNMENT = 256 };

void handle_settings_reset(handle_settings *state, void *vendor_handle) {
  if (!state->changed) return;
  spinlock_lock(&state->lock);
  state->settings = (vendor_settings){0};
  state->exported = state->changed = false;
  backend->reset_vendor_handle(vendor_handle);
  spinlock_unlock(&state->lock);
}

/* Locks the settings until commit. */
static vendor_settings begin_change(const handle_view *view) {
  spinlock_lock(&view->shared_settings->lock);
  return view->shared_settings->settings;
}

static cushim_status commit(const handle_view *view, const vendor_settings *wanted) {
  view->shared_settings->changed = true;
  void *previous = context_enter(view->context);
  cushim_status status = context_require_alive(view->context);
  if (status == CUSHIM_SUCCESS)
    status = backend->configure_vendor_handle(view->vendor_handle, wanted);
  context_leave(view->context, previous);
  if (status == CUSHIM_SUCCESS) view->shared_settings->settings = *wanted;
  spinlock_unlock(&view->shared_settings->lock);
  return status;
}

static cushim_status read_settings(cushim_handle handle, vendor_settings *settings) {
  handle_view view;
  TRY(handle_view_of(&handle, &view));
  *settings = begin_change(&view);
  spinlock_unlock(&view.shared_settings->lock);
  return CUSHIM_SUCCESS;
}

static cushim_status set_math_mode(cushim_handle handle, int mode) {
  const unsigned additions =
      CUSHIM_FP64_EMULATED_FIXEDPOINT_MATH | CUSHIM_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  handle_view view;
  TRY(handle_view_of(&handle, &view));
  REQUIRE(((unsigned)mode & ~additions) <= CUSHIM_FP32_EMULATED_BF16X9_MATH,
          "mode = %d; pass CUBLAS_DEFAULT_MATH or another CUBLAS_..._MATH constant", mode);
  vendor_settings settings = begin_change(&view);
  settings.math_mode = mode;
  return commit(&view, &settings);
}

static cushim_status set_atomics_mode(cushim_handle handle, int mode) {
  handle_view view;
  TRY(handle_view_of(&handle, &view));
  REQUIRE((unsigned)mode <= CUSHIM_ATOMICS_ALLOWED,
          "mode = %d; pass CUBLAS_ATOMICS_NOT_ALLOWED or CUBLAS_ATOMICS_ALLOWED", mode);
  vendor_settings settings = begin_change(&view);
  settings.atomics_mode = mode;
  return commit(&view, &settings);
}

static cushim_status get_math_mode(cushim_handle handle, int *mode) {
  vendor_settings settings;
  TRY(read_settings(handle, &settings));
  REQUIRE_OUTPUT(mode);
  *mode = settings.math_mode;
  return CUSHIM_SUCCESS;
}

static cushim_status get_atomics_mode(cushim_handle handle, int *mode) {
  vendor_settings settings;
  TRY(read_settings(handle, &settings));
  REQUIRE_OUTPUT(mode);
  *mode = settings.atomics_mode;
  return CUSHIM_SUCCESS;
}

static cushim_status check_workspace(const array *workspace, int64_t bytes, const context *home,
                                     memory_access *access) {
  const extent asked = {EXTENT_RUN, "workspace", NULL, 1, bytes, 1, 0};
  operand checked;
  REQUIRE(!workspace->section, "the section workspace has gaps; pass a whole array");
  TRY(operand_check(&checked, workspace, &asked, true, ASK_ALWAYS));
  REQUIRE((uintptr_t)workspace->data % WORKSPACE_ALIGNMENT == 0 ||
              checked.pointer.kind == MEMORY_PAGEABLE,
          "workspace = %p is not aligned to %d bytes; pass the start of an allocation",
          workspace->data, WORKSPACE_ALIGNMENT);
  REQUIRE(checked.pointer.kind != MEMORY_PAGEABLE,
          "workspace = %p is ordinary host memory; allocate it with cudaMalloc", workspace->data);
  *access = checked.access;
  return operand_check_reach(&checked, home);
}

/* A NULL allocation stands for any. */
static cushim_status drop_workspace(const handle_view *view, const void *allocation) {
  vendor_settings settings = begin_change(view);
  const bool drops = settings.has_workspace &&
                     (!allocation || view->shared_settings->workspace.allocation == allocation);
  settings.has_workspace = false;
  if (drops) return commit(view, &settings);
  spinlock_unlock(&view->shared_settings->lock);
  return CUSHIM_SUCCESS;
}

static void drop_workspace_in(const handle_view *view, const void *allocation) {
  if (view->shared_settings->changed && !context_has_ended(view->context))
    drop_workspace(view, allocation);
}

/* No handle keeps a workspace in memory that is being freed. */
static void drop_workspaces(const void *allocation) {
  handle_for_each(drop_workspace_in, allocation);
}

static cushim_status set_workspace(cushim_handle handle, const array *workspace, int64_t bytes) {
  handle_view view;
  stream *queue = NULL;
  TRY(handle_view_of(&handle, &view));
  TRY(check_size("the size", bytes));
  memory_access access = {0};
  if (bytes > 0) TRY(check_workspace(workspace, bytes, view.context, &access));
  TRY(handle_find_stream(view.context, view.stream, &queue));
  vendor_settings settings = begin_change(&view);
  settings.has_workspace = true;
  settings.workspace = bytes > 0 ? workspace->data : NULL;
  settings.workspace_bytes = bytes;
  settings.workspace_stream = queue->identity;
  view.shared_settings->workspace = access;
  memory_set_free_listener(drop_workspaces);
  return commit(&view, &settings);
}

bool handle_settings_workspace(handle_settings *state, uint64_t stream_identity,
                               memory_access *access) {
  spinlock_lock(&state->lock);
  const vendor_settings *settings = &state->settings;
  const bool used = settings->has_workspace && settings->workspace &&
                    settings->workspace_stream == stream_identity;
  if (used) *access = state->workspace;
  spinlock_unlock(&state->lock);
  return used;
}

static cushim_status export_native(cushim_handle handle, struct cublasContext **native) {
  handle_view view;
  stream *queue = NULL;
  TRY(handle_view_of(&handle, &view));
  REQUIRE_OUTPUT(native);
  TRY(context_require_alive(view.context));
  TRY(handle_find_stream(view.context, view.stream, &queue));
  const blas_target target = {.context = view.context,
                              .vendor_handle = view.vendor_handle,
                              .stream = queue->native,
                              .stream_identity = queue->identity,
                              .scalars_on_device = view.mode == CUSHIM_POINTER_MODE_DEVICE};
  void *previous = context_enter(view.context);
  const cushim_status status = backend->export_vendor_handle(&target, native);
  context_leave(view.context, previous);
  if (status == CUSHIM_SUCCESS)
    view.shared_settings->exported = view.shared_settings->changed = true;
  return status;
}

cushim_status handle_settings_follow_pointer_mode(cushim_handle handle) {
  handle_view view;
  struct cublasContext *native = NULL;
  TRY(handle_view_of(&handle, &view));
  return view.shared_settings->exported ? export_native(handle, &native) : CUSHIM_SUCCESS;
}

cushim_status handle_settings_follow_stream(cushim_handle handle) {
  handle_view view;
  TRY(handle_view_of(&handle, &view));
  TRY(drop_workspace(&view, NULL));
  return handle_settings_follow_pointer_mode(handle);
}

static cushim_status get_version(cushim_handle handle, int *version) {
  handle_view view;
  TRY(handle_view_of(&handle, &view));
  REQUIRE_OUTPUT(version);
  return backend->version_of(COMPONENT_BLAS, version);
}

cushim_status cushim_set_math_mode(cushim_handle handle, int mode) {
  return API_CALL("cublasSetMathMode", set_math_mode(handle, mode), handle, mode);
}

cushim_status cushim_get_math_mode(cushim_handle handle, int *mode) {
  return API_CALL("cublasGetMathMode", get_math_mode(handle, mode), handle, mode);
}

cushim_status cushim_set_atomics_mode(cushim_handle handle, int mode) {
  return API_CALL("cublasSetAtomicsMode", set_atomics_mode(handle, mode), handle, mode);
}

cushim_status cushim_get_atomics_mode(cushim_handle handle, int *mode) {
  return API_CALL("cublasGetAtomicsMode", get_atomics_mode(handle, mode), handle, mode);
}

cushim_status cushim_core_set_workspace(cushim_handle handle, array workspace, int64_t bytes) {
  return API_CALL("cublasSetWorkspace", set_workspace(handle, &workspace, bytes), handle, workspace,
                  bytes);
}

cushim_status cushim_set_workspace(cushim_handle handle, void *workspace, int64_t bytes) {
  return cushim_core_set_workspace(handle, array_at(workspace), bytes);
}

cushim_status cushim_get_version(cushim_handle handle, int *version) {
  return API_CALL("cublasGetVersion", get_version(handle, version), handle, version);
}

cushim_status cushim_native_handle(cushim_handle handle, struct cublasContext **native) {
  return API_CALL("cushim_native_handle", export_native(handle, native), handle, native);
}
