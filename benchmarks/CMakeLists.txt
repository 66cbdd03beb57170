file(GLOB sweep CONFIGURE_DEPENDS limits/*.c)
add_executable(sweep_limits ${sweep})
target_link_libraries(sweep_limits PRIVATE large_samples)

file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cu */*.f90)
list(REMOVE_ITEM sources ${sweep} ${CMAKE_CURRENT_SOURCE_DIR}/formula/on_cpu.f90)
add_executable(benchmark ${sources})
target_link_libraries(benchmark PRIVATE cublas_table test_support)
target_include_directories(benchmark PRIVATE harness)
target_compile_options(benchmark PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)

add_executable(formulas_on_cpu formula/on_cpu.f90)
target_link_libraries(formulas_on_cpu PRIVATE cushim_fortran)
target_compile_options(formulas_on_cpu PRIVATE -O2)
