file(GLOB sources CONFIGURE_DEPENDS *.c *.f90)
add_executable(benchmark ${sources})
target_link_libraries(benchmark PRIVATE cublas_table test_support)
