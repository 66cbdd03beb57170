# Device objects.
find_package(OpenMP REQUIRED COMPONENTS Fortran)
cushim_test(objects/test_assignment.f90 LINK fortran_checks OpenMP::OpenMP_Fortran
  ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(objects/test_calls.f90 LINK fortran_checks)
cushim_test(objects/test_results.f90 LINK fortran_checks)
# It watches the device's free memory, and the host's, which ASan's quarantine would fill.
cushim_test(objects/test_flat_memory.f90 LINK fortran_checks
  ENVIRONMENT ASAN_OPTIONS=quarantine_size_mb=0:thread_local_quarantine_size_kb=0:detect_leaks=0)
set_tests_properties(objects.flat_memory PROPERTIES RUN_SERIAL ON)

add_custom_command(
  OUTPUT copy_ways.f90
  COMMAND ${python} ${CMAKE_CURRENT_LIST_DIR}/ways.py copy_ways.f90
  DEPENDS objects/ways.py)
add_custom_target(copy_ways DEPENDS copy_ways.f90)

# copies_test(NAME LEVEL THREADS APPENDED LENGTH [WAY])
function(copies_test name level)
  add_test(NAME objects.${name} COMMAND ${python} ${CMAKE_CURRENT_LIST_DIR}/test_copies.py
    $<TARGET_FILE:copies_device_${level}> $<TARGET_FILE:copies_plain>
    ${CMAKE_Fortran_COMPILER_ID} ${ARGN})
  # The compilers leak some of their own temporaries, of plain allocatables too.
  set_tests_properties(objects.${name} PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endfunction()

function(copies_program name kind level)
  add_executable(${name} objects/${kind}_thing.f90 objects/copies.f90 copy_ways.f90 objects/run_cells.f90)
  add_dependencies(${name} copy_ways)
  target_link_libraries(${name} PRIVATE OpenMP::OpenMP_Fortran Threads::Threads ${ARGN})
  target_compile_options(${name} PRIVATE -${level} -w $<$<Fortran_COMPILER_ID:GNU>:-ffree-line-length-none>)
  set_target_properties(${name} PROPERTIES Fortran_MODULE_DIRECTORY ${name}_modules)
endfunction()

# The twin is not optimised, since an optimiser can hide the compiler's use of an unset variable.
copies_program(copies_plain plain O0)
foreach(level O0 O2)
  copies_program(copies_device_${level} device ${level} cushim_fortran)
  copies_test(copies.${level} ${level} 1 40 40)
endforeach()
copies_test(copies.threads O2 8 5 5)
copies_test(appending O2 1 2 5000 appending)
if(CUSHIM_CPU)
  add_test(NAME soak.objects.appending CONFIGURATIONS Soak COMMAND ${python}
    ${CMAKE_CURRENT_LIST_DIR}/test_copies.py $<TARGET_FILE:copies_device_O2> $<TARGET_FILE:copies_plain>
    ${CMAKE_Fortran_COMPILER_ID} 1 5000 5000 appending)
  set_tests_properties(soak.objects.appending PROPERTIES ENVIRONMENT CUSHIM_BACKEND=cpu)
endif()
