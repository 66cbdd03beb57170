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
    set_tests_properties(${name}.unified PROPERTIES
      SKIP_RETURN_CODE 77 ENVIRONMENT CUSHIM_BACKEND=cpu-unified)
  endif()
endfunction()

function(dies name program argument expect forbid)
  add_test(NAME dies.${name} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}>
    -DARGUMENT=${argument} -DEXPECT=${expect} -DFORBID=${forbid}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/support/expect_death.cmake)
  set_tests_properties(dies.${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()

# prints(NAME PATTERN COMMAND...): the command's output matches the pattern.
function(prints name pattern)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E env ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/api ${Python3_EXECUTABLE} -B)

function(generate_from_table)
  add_custom_command(
    OUTPUT ${ARGN}
    COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/table/generate.py ${CMAKE_CURRENT_BINARY_DIR} ${ARGN}
    DEPENDS table/generate.py ${generator})
endfunction()

if(CUSHIM_CPU)
  generate_from_table(model_blas.c)
  add_library(test_model OBJECT
    support/model_backend.c support/model_streams.c support/work_graph.c model_blas.c)
  target_link_libraries(test_model PRIVATE test_support cushim_cpu)
endif()

# also_on_model(folder/test_name.c LIBRARIES...) adds folder.name.model. The program holds a copy of
# the library, whose back end is that of support/model_backend.h.
function(also_on_model source)
  if(CUSHIM_CPU)
    string(REGEX REPLACE "(.*)/test_(.*)\\..*" "\\1.\\2.model" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support test_model cushim_core cushim_cpu ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
  endif()
endfunction()

foreach(layer base backend order memory group runtime transfer expr call fused)
  include(${layer}/tests.cmake)
endforeach()
if(CUSHIM_FORTRAN)
  include(fortran/tests.cmake)
  include(compile_errors/tests.cmake)
  include(table/tests.cmake)
  include(large/tests.cmake)
  include(package/tests.cmake)
  include(docs/tests.cmake)
endif()
include(formula/tests.cmake)
include(gpu/tests.cmake)
include(host/tests.cmake)
include(soak/tests.cmake)

add_test(NAME surface.coverage COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/surface/test_coverage.py)
if(CUSHIM_CUDA)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
  add_test(NAME surface.headers COMMAND ${python}
    ${CMAKE_CURRENT_SOURCE_DIR}/surface/test_headers.py ${cuda_include} ${CMAKE_C_COMPILER})
endif()
