!> NVIDIA's module with the handle forms under both spellings.
module cublas_v2
  use cushim_types, only: cublasHandle, cuda_stream_kind
  use cushim_cublas_constants
  use cushim_cublas_helpers
  use cushim_handle_forms
  use cushim_short_forms
  implicit none
  public
end module cublas_v2
