# Built where the Fortran compiler can read this MPI's mpi_f08, and the MPI can say if it takes CUDA memory.
find_package(MPI QUIET COMPONENTS Fortran)
if(NOT MPI_Fortran_HAVE_F08_MODULE)
  return()
endif()
include(CheckFunctionExists)
set(CMAKE_REQUIRED_LIBRARIES ${MPI_Fortran_LIBRARIES})
check_function_exists(MPIX_Query_cuda_support CUSHIM_MPI_CAN_QUERY_CUDA)

function(on_ranks test program)
  add_test(NAME example.${test} COMMAND ${CMAKE_COMMAND} -DMPIEXEC=${MPIEXEC_EXECUTABLE}
    -DPROGRAM=$<TARGET_FILE:${program}> "-DARGUMENTS=${ARGN}"
    -P ${PROJECT_SOURCE_DIR}/tests/support/same_on_all_ranks.cmake)
endfunction()

foreach(name dot_accumulate conjugate_gradients)
  if(name STREQUAL dot_accumulate OR CUSHIM_MPI_CAN_QUERY_CUDA)
    add_executable(mpi_${name} ${name}.f90)
    target_link_libraries(mpi_${name} PRIVATE example_support MPI::MPI_Fortran)
    on_ranks(mpi_${name} mpi_${name})
  endif()
endforeach()
if(CUSHIM_MPI_CAN_QUERY_CUDA)
  on_ranks(mpi_conjugate_gradients.through_host mpi_conjugate_gradients 403 host)
endif()
