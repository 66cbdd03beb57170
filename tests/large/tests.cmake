# Calls too large for an oracle on the host. The sweep in benchmarks/limits shares their samples.
if(NOT CUSHIM_CUDA)
  return()
endif()
add_library(large_samples STATIC large/large_sample.c large/large_shapes.c large/device_arrays.cu)
target_include_directories(large_samples PUBLIC large)
target_compile_options(large_samples PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
target_link_libraries(large_samples PUBLIC cublas_table)

cushim_test(large/test_forced_routes.c LINK large_samples)
cushim_test(large/test_chosen_routes.c LINK large_samples)
cushim_test(large/test_hard_cases.c LINK cushim CUDA::cudart)
cushim_test(large/test_huge_operands.c LINK large_samples)

# Between them, these lists force every route on each routine that it can run.
set(forced_lists
  update,band_product,band_solve,substitution,triangle_product,deep_product,register_lu,staged_qr
  strip_solve,staged_product,full_gemm,expansion,staged_lu
  tile_product,halving)
foreach(list IN LISTS forced_lists)
  string(REGEX MATCH "^[a-z_]+" first ${list})
  set(names)
  foreach(program edges capture)
    add_test(NAME soak.routes.${first}.${program} CONFIGURATIONS Soak COMMAND table.${program})
    list(APPEND names soak.routes.${first}.${program})
  endforeach()
  foreach(tester s2 d2 c2 z2 s3 d3 c3 z3)
    string(REGEX REPLACE "(.)(.)" "-DPRECISION=\\1;-DLEVEL=\\2" options ${tester})
    add_test(NAME soak.routes.${first}.netlib.${tester} CONFIGURATIONS Soak COMMAND ${CMAKE_COMMAND} ${options}
      -DADAPTER=$<TARGET_FILE:netlib_adapter> -P ${CMAKE_CURRENT_SOURCE_DIR}/netlib/run_tester.cmake
      WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/routes_${first})
    list(APPEND names soak.routes.${first}.netlib.${tester})
  endforeach()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/routes_${first})
  set_tests_properties(${names} PROPERTIES ENVIRONMENT CUSHIM_ROUTE=${list} SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION skipped:)
endforeach()
