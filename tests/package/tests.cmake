set(ways archive symbols pkg_config fpm)
if(CUSHIM_CPU)
  list(APPEND ways fetch_content add_subdirectory)
endif()
foreach(way IN LISTS ways)
  add_test(NAME package.${way} COMMAND ${python} ${CMAKE_CURRENT_LIST_DIR}/test_package.py ${way}
    ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER} ${CMAKE_Fortran_COMPILER})
  set_tests_properties(package.${way} PROPERTIES SKIP_REGULAR_EXPRESSION skipped: RESOURCE_LOCK install)
endforeach()
