add_library(formula_support STATIC formula/support.f90)
target_link_libraries(formula_support PUBLIC fortran_checks)

# A program of random statements, each with a seed of its own.
function(random_statements name level first_seed count)
  add_custom_command(
    OUTPUT ${name}.f90
    COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/formula/generate.py ${name}.f90 ${first_seed} ${count}
    DEPENDS formula/generate.py formula/random_values.py)
  add_executable(${name} ${ARGN} ${name}.f90)
  target_link_libraries(${name} PRIVATE formula_support)
  target_compile_options(${name} PRIVATE -${level} -w "$<$<Fortran_COMPILER_ID:GNU>:-g0;-fno-sanitize=undefined>")
  set_target_properties(${name} PROPERTIES Fortran_MODULE_DIRECTORY ${name}_modules)
endfunction()

random_statements(formula.statements_O0 O0 1 300)
random_statements(formula.statements_O2 O2 1001 100)
random_statements(formula.many_statements O0 2001 3000 EXCLUDE_FROM_ALL)
foreach(name formula.statements_O0 formula.statements_O2)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
