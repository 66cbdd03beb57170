file(GLOB sweep CONFIGURE_DEPENDS limits/*.c)
add_executable(sweep_limits ${sweep})
target_link_libraries(sweep_limits PRIVATE large_samples)

file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cu */*.f90)
list(REMOVE_ITEM sources ${sweep})
add_executable(benchmark ${sources})
target_link_libraries(benchmark PRIVATE cublas_table test_support)
target_include_directories(benchmark PRIVATE harness)
