# Runs the generator, and defines what every part of the library is compiled with.
set(Python3_FIND_UNVERSIONED_NAMES FIRST) # pyenv also lists versions that it will not run
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(generated_files
    include/cushim_blas.h blas_families.h blas_families.c cuda_blas.h cuda_blas.c cpu_blas.h
    cpu_blas.c fortran_blas.f90 fortran_blas_glue.c fortran_memory.f90
    fortran_memory_glue.c fortran_objects.f90 fortran_objects_glue.c routines.md fortran_base.f90
    fortran_runtime.f90 fortran_runtime_glue.c runtime.md transfers.c fortran_transfers_glue.c
    gfortran_base.c gfortran_blas.c gfortran_memory.c gfortran_objects.c gfortran_arrays.c fortran_arrays.f90
    formula_operations.h formula_operations.c include/cushim_formula_builders.h
    cpu_formula_operations.c embedded_headers.c operations.md
    host_blas_routines.h host_blas_module.c keep-blas.txt)
list(TRANSFORM generated_files PREPEND ${generated}/)
file(GLOB_RECURSE generator CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/api/*.py)
# Kernels that are compiled at run time include these, so the library holds their text.
set(embedded base/array.h base/floating_point.h backend/program.h backend/result_address.h
    backend/formula_math.h
    backend/formula_plan.h cuda/formula/skeleton.cuh)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/c/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT ${generated_files}
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/api/generate.py ${generated}
          --fortran-compiler=${CMAKE_Fortran_COMPILER_ID} --embed ${embedded}
  DEPENDS ${generator} ${embedded_paths}
  COMMENT "Generating from the routine table")
add_custom_target(cushim_generate DEPENDS ${generated_files})

add_library(cushim_internal INTERFACE)
add_dependencies(cushim_internal cushim_generate)
target_include_directories(cushim_internal INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/c ${generated} ${generated}/include)
target_compile_definitions(cushim_internal INTERFACE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
# Both spare a call some of its fixed cost. A parent project may have chosen no build type.
target_compile_options(cushim_internal INTERFACE
  "$<$<COMPILE_LANGUAGE:C>:-ftls-model=initial-exec;-fno-semantic-interposition>" $<$<CONFIG:>:-O2>)
target_link_libraries(cushim_internal INTERFACE Threads::Threads m ${CMAKE_DL_LIBS})
