# Calls too large for an oracle on the host. The sweep in benchmarks/limits shares their samples.
if(NOT CUSHIM_CUDA)
  return()
endif()
add_library(large_samples STATIC large/large_sample.c large/device_arrays.cu)
target_include_directories(large_samples PUBLIC large)
target_compile_options(large_samples PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
target_link_libraries(large_samples PUBLIC cublas_table)
