!> NVIDIA's module with the legacy forms under the short names, and the handle forms as `_v2`.
module cublas
  use cushim_types, only: cublasHandle, cuda_stream_kind
  use cushim_cublas_constants
  use cushim_cublas_helpers
  use cushim_handle_forms
  use cushim_legacy_forms
  implicit none
  public
end module cublas
