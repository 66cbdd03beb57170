# Tests run on the back end that CUSHIM_BACKEND selects, unless they name one.
add_library(test_support OBJECT support/check.c)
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
also_unified(c.transfers)

if(CUSHIM_CPU)
  cushim_test(internal/test_regions.c SOURCES ../c/choose_backend.c LINK cushim_core)
  cushim_test(internal/test_ordering.c LINK cushim_core cushim_cpu)
endif()

if(CUSHIM_CUDA)
  cushim_test(gpu/test_overlap.cu LINK cushim)
endif()

if(NOT CUSHIM_FORTRAN)
  return()
endif()

set(table_files table.c plain_table.c table_thunks.f90)
add_custom_command(
  OUTPUT ${table_files}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/api ${Python3_EXECUTABLE} -B
          ${CMAKE_CURRENT_SOURCE_DIR}/table/generate.py ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS table/generate.py ${generator})
add_library(test_table STATIC table.c table_thunks.f90 table/sample.c table/oracle.c)
target_include_directories(test_table PUBLIC table)
target_link_libraries(test_table PUBLIC cushim_fortran test_support)
# The legacy thunks have no use for their handle.
set_source_files_properties(table_thunks.f90 PROPERTIES COMPILE_OPTIONS -w)
if(CUSHIM_CUDA)
  add_library(plain_table STATIC plain_table.c)
  target_link_libraries(plain_table PUBLIC test_table CUDA::cublas CUDA::cudart)
endif()

cushim_test(table/test_results.c LINK test_table)
cushim_test(table/test_edges.c LINK test_table)
also_unified(table.results)

add_library(fortran_checks STATIC fortran/checks.f90)
target_link_libraries(fortran_checks PUBLIC cushim_fortran)
cushim_test(fortran/test_runtime.f90 LINK fortran_checks ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(fortran/test_sections.f90 LINK fortran_checks)
cushim_test(fortran/test_fixed_form.f LINK fortran_checks)
cushim_test(fortran/test_mixed.f90 SOURCES fortran/mixed_c_side.c LINK fortran_checks)

function(compile_error name source right wrong expect)
  add_test(NAME compile_error.${name} COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DSOURCE=${source}
    -DRIGHT=${right} -DWRONG=${wrong} -DEXPECT=${expect} -DCOMPILER=${CMAKE_Fortran_COMPILER}
    -DMODULES=${PROJECT_BINARY_DIR}/modules
    -P ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/expect_error.cmake)
endfunction()
compile_error(main_job ${PROJECT_SOURCE_DIR}/examples/dot_accumulate.f90
  "integer(cuda_stream_kind)" integer "argument [^ ]*stream.*integer\\(4\\)")

add_test(NAME package COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
  -DWORK=${CMAKE_CURRENT_BINARY_DIR}/package -DEXAMPLES=${PROJECT_SOURCE_DIR}/examples
  -DGENERATOR=${CMAKE_GENERATOR} -DCC=${CMAKE_C_COMPILER} -DFC=${CMAKE_Fortran_COMPILER}
  -DLIBDIR=${CMAKE_INSTALL_LIBDIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/package/test_package.cmake)
