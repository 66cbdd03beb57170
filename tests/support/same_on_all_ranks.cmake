# Runs PROGRAM on 1, 2 and 4 ranks, with two devices on the CPU back end. All must print one result.
set(ENV{CUSHIM_CPU_DEVICES} 2)
set(ENV{OPENBLAS_NUM_THREADS} 1)
# Open MPI in a container: as root, on few cores, and on this machine alone.
set(ENV{OMPI_ALLOW_RUN_AS_ROOT} 1)
set(ENV{OMPI_ALLOW_RUN_AS_ROOT_CONFIRM} 1)
set(ENV{OMPI_MCA_rmaps_base_oversubscribe} 1)
set(ENV{PRTE_MCA_rmaps_default_mapping_policy} :oversubscribe)
set(ENV{OMPI_MCA_btl} ^tcp,openib,ofi)
set(ENV{OMPI_MCA_btl_vader_single_copy_mechanism} none)
foreach(ranks 1 2 4)
  execute_process(COMMAND ${MPIEXEC} -n ${ranks} ${PROGRAM} ${ARGUMENTS}
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "result:[^\n]+" result_${ranks} "${output}")
  if(NOT result_${ranks} OR NOT result_${ranks} STREQUAL result_1)
    message(FATAL_ERROR "One rank gave '${result_1}', but ${ranks} gave:\n${output}")
  endif()
endforeach()
