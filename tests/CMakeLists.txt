# Tests run on the back end that CUSHIM_BACKEND selects, unless they name one.
add_library(test_support OBJECT support/check.c support/numbers.c)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC cushim_internal)

# cushim_test(folder/test_name.ext [SOURCES ...] [LINK ...] [ENVIRONMENT ...]) adds folder.name.
function(cushim_test source)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;ENVIRONMENT")
  string(REGEX REPLACE "(.*)/test_(.*)\\..*" "\\1.\\2" name ${source})
  add_executable(${name} ${source} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${arg_LINK})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

function(also_unified name)
  if(CUSHIM_CPU)
    add_test(NAME ${name}.unified COMMAND ${name})
    set_tests_properties(${name}.unified PROPERTIES ENVIRONMENT CUSHIM_BACKEND=cpu-unified)
  endif()
endfunction()

cushim_test(c/test_dot_accumulate.c LINK cushim)
cushim_test(c/test_random_programs.c LINK cushim)
cushim_test(c/test_transfers.c LINK cushim)
cushim_test(c/test_mistakes.c LINK cushim ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(c/test_ordinary_code.c LINK cushim ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(c/test_threads.c LINK cushim ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(c/test_copy_threads.c LINK cushim)
cushim_test(c/test_flat_memory.c LINK cushim)
cushim_test(c/test_expressions.c LINK cushim)
cushim_test(c/test_fused.c LINK cushim)
cushim_test(c/test_pool.c LINK cushim)
cushim_test(c/test_groups.c LINK cushim)
also_unified(c.expressions)
also_unified(c.transfers)
also_unified(c.mistakes)
# They read how much memory the whole device has free.
set_tests_properties(c.flat_memory c.pool PROPERTIES RUN_SERIAL ON)

function(dies name program argument expect forbid)
  add_test(NAME dies.${name} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}>
    -DARGUMENT=${argument} -DEXPECT=${expect} -DFORBID=${forbid}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/support/expect_death.cmake)
  set_tests_properties(dies.${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()
dies(unknown_backend dot_accumulate_c 1 "cublasCreate: CUSHIM_BACKEND is 'gpu'" total
     CUSHIM_BACKEND=gpu)
dies(missing_gpu dot_accumulate_c 1 "cublasCreate: .*no (CUDA|cuda)" total
     CUSHIM_BACKEND=CUDA CUDA_VISIBLE_DEVICES=-1)

if(CUSHIM_CPU)
  cushim_test(internal/test_regions.c SOURCES ../c/choose_backend.c LINK cushim_core)
  cushim_test(internal/test_ordering.c LINK cushim_core cushim_cpu)
  cushim_test(internal/test_holding.c SOURCES internal/list_backend.c LINK cushim_core cushim_cpu)
  # The random programs again, on a back end that holds calls back and needs no GPU.
  add_executable(internal.groups c/test_groups.c internal/list_backend.c)
  target_link_libraries(internal.groups PRIVATE test_support cushim_core cushim_cpu)
  add_test(NAME internal.groups COMMAND internal.groups)
  cushim_test(internal/test_staging_limits.c LINK cushim_core cushim_cpu)
  cushim_test(internal/test_out_of_memory.c LINK cushim_core cushim_cpu)
  target_link_options(internal.out_of_memory PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()

if(CUSHIM_CUDA)
  cushim_test(gpu/test_overlap.cu LINK cushim)
  cushim_test(gpu/test_foreign_code.cu LINK cushim)
  cushim_test(gpu/test_staged_transfers.cu LINK cushim)
  cushim_test(gpu/test_long_vectors.c LINK cushim)
endif()

if(NOT CUSHIM_FORTRAN)
  return()
endif()

set(table_files table.c cublas_table.c netlib_symbols.c v2_thunks.f90 legacy_thunks.f90)
set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/api ${Python3_EXECUTABLE} -B)
add_custom_command(
  OUTPUT ${table_files}
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/table/generate.py ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS table/generate.py ${generator})
add_library(test_table STATIC table.c v2_thunks.f90 legacy_thunks.f90 ../c/core/blas_option.c
  table/sample.c table/oracle.c table/oracle_vectors.c table/oracle_matrices.c
  table/oracle_factors.c)
target_include_directories(test_table PUBLIC table)
target_link_libraries(test_table PUBLIC cushim_fortran test_support)
# The legacy thunks have no use for their handle.
set_source_files_properties(v2_thunks.f90 legacy_thunks.f90 PROPERTIES COMPILE_OPTIONS -w)
if(CUSHIM_CUDA)
  add_library(cublas_table STATIC cublas_table.c)
  target_link_libraries(cublas_table PUBLIC test_table CUDA::cublas CUDA::cudart)
endif()

cushim_test(table/test_results.c LINK test_table)
cushim_test(table/test_edges.c LINK test_table)
cushim_test(table/test_capture.c LINK test_table)
cushim_test(table/test_grouped.c LINK test_table)
cushim_test(table/test_ordering.c LINK test_table)
cushim_test(table/test_refusals.c LINK test_table ENVIRONMENT CUSHIM_CPU_DEVICES=2)
also_unified(table.results)

add_library(netlib_adapter MODULE netlib/adapter.c netlib_symbols.c)
target_include_directories(netlib_adapter PRIVATE netlib)
target_link_libraries(netlib_adapter PRIVATE test_table test_support)
foreach(level 1 2 3)
  foreach(precision s d c z)
    add_test(NAME netlib.${precision}${level} COMMAND ${CMAKE_COMMAND} -DLEVEL=${level}
      -DPRECISION=${precision} -DADAPTER=$<TARGET_FILE:netlib_adapter>
      -P ${CMAKE_CURRENT_SOURCE_DIR}/netlib/run_tester.cmake)
    set_tests_properties(netlib.${precision}${level} PROPERTIES SKIP_REGULAR_EXPRESSION skipped:)
  endforeach()
endforeach()

add_test(NAME surface.coverage COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/surface/test_coverage.py)
if(CUSHIM_CUDA)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
  add_test(NAME surface.headers COMMAND ${python}
    ${CMAKE_CURRENT_SOURCE_DIR}/surface/test_headers.py ${cuda_include} ${CMAKE_C_COMPILER})
endif()

if(CUSHIM_CPU)
  # Without libFuzzer it is only compiled.
  add_library(fuzz_target OBJECT fuzz/fuzz_api.c)
  target_link_libraries(fuzz_target PUBLIC test_table)
endif()
if(CUSHIM_FUZZ)
  # It holds the library itself, to look behind the end of each allocation.
  add_executable(fuzz_api ../c/choose_backend.c)
  target_compile_definitions(fuzz_api PRIVATE CUSHIM_WITH_CPU)
  target_link_libraries(fuzz_api PRIVATE fuzz_target test_support cushim_core cushim_cpu)
  target_link_options(fuzz_api PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_api PROPERTIES LINKER_LANGUAGE C)
  add_test(NAME fuzz COMMAND fuzz_api -seed=1 -runs=100000 -timeout=10)
endif()

add_library(fortran_checks STATIC fortran/checks.f90)
target_link_libraries(fortran_checks PUBLIC cushim_fortran)
cushim_test(fortran/test_runtime.f90 LINK fortran_checks ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(fortran/test_sections.f90 LINK fortran_checks)
cushim_test(fortran/test_plain_names.f90 LINK fortran_checks)
cushim_test(fortran/test_mistakes.f90 LINK fortran_checks)
cushim_test(fortran/test_default_integer_8.f90 LINK cushim_fortran)
target_compile_options(fortran.default_integer_8 PRIVATE $<$<COMPILE_LANGUAGE:Fortran>:-fdefault-integer-8>)
cushim_test(fortran/test_objects.f90 LINK fortran_checks)
add_test(NAME fortran.objects.flat_memory COMMAND fortran.objects many)
set_tests_properties(fortran.objects.flat_memory PROPERTIES RUN_SERIAL ON)
cushim_test(fortran/test_expressions.f90 LINK fortran_checks)
cushim_test(fortran/test_sized.f90 LINK fortran_checks)
cushim_test(fortran/test_fixed_form.f LINK fortran_checks)
cushim_test(fortran/test_mixed.f90 SOURCES fortran/mixed_c_side.c LINK fortran_checks)

add_executable(fatal fortran/fatal.f90)
target_link_libraries(fatal PRIVATE fortran_checks)
set(touched "cushim: host code touched device memory at 0x[0-9a-f]+. Copy with cudaMemcpy")
set(chained "SIGSEGV|SEGV|Segmentation")
dies(letter fatal letter "cushim: cublasDgemm: transa = 'q'" survived)
dies(mix fatal mix "cushim: daxpy: argument 5 is on the device and argument 3 is a host" survived)
dies(kind fatal kind "cushim: sscal: x is real.8., but the call takes it as real.4." survived)
dies(function fatal function "cushim: cublasDnrm2: x needs 72 bytes" survived)
dies(abort fatal status "cublasDscal: x needs 72 bytes.*abort" survived CUSHIM_ON_ERROR=abort)
dies(assignment fatal assignment "${touched}.*(${chained})" survived)
dies(temporary fatal temporary "${touched}.*(${chained})" survived)
dies(shapes fatal shapes "assignment.=.: the left side has shape .3. and the right side has shape .8." survived)
dies(unallocated_host fatal unallocated "the left side is not allocated" survived)
dies(unsized_fill fatal fill "call its allocate first" survived)
dies(outlived fatal outlived "its original is gone" survived)
dies(no_stat fatal no_stat "cushim_copy: x has shape .8. and y has shape .3." survived)
dies(other_fault fatal other ${chained} "survived|touched")

function(compile_error name source right wrong expect)
  add_test(NAME compile_error.${name} COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DSOURCE=${source}
    -DRIGHT=${right} -DWRONG=${wrong} -DEXPECT=${expect} -DCOMPILER=${CMAKE_Fortran_COMPILER}
    -DMODULES=${PROJECT_BINARY_DIR}/modules
    -P ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/expect_error.cmake)
endfunction()
set(narrow_stream "argument [^ ]*stream.*integer\\(4\\)")
compile_error(main_job ${PROJECT_SOURCE_DIR}/examples/dot_accumulate.f90
  "integer(cuda_stream_kind)" integer ${narrow_stream})
set(calls ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/calls.f90)
compile_error(stream_create ${calls} "Create(stream)" "Create(narrow)" ${narrow_stream})
compile_error(get_stream ${calls} "(h, stream)" "(h, narrow)" ${narrow_stream})
foreach(transfer 1 2 3 4)
  compile_error(async_${transfer} ${calls} "${transfer}, stream)" "${transfer}, narrow)" ${narrow_stream})
endforeach()
compile_error(single_alpha ${calls} 2.0_real64 2.0 "argument [^ ]*alpha.*real\\(4\\)")
compile_error(single_array ${calls} "_real64, host" "_real64, single" "argument [^ ]*x.*real\\(4\\)")

include(runtime_tests.cmake)

add_test(NAME package COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
  -DWORK=${CMAKE_CURRENT_BINARY_DIR}/package -DEXAMPLES=${PROJECT_SOURCE_DIR}/examples
  -DGENERATOR=${CMAKE_GENERATOR} -DCC=${CMAKE_C_COMPILER} -DFC=${CMAKE_Fortran_COMPILER}
  -DLIBDIR=${CMAKE_INSTALL_LIBDIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/package/test_package.cmake)
