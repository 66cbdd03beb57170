# Runs PROGRAM with ARGUMENT. It must fail, with output that matches EXPECT and not FORBID.
execute_process(COMMAND ${PROGRAM} ${ARGUMENT} RESULT_VARIABLE failed
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT failed OR NOT "${output}${failed}" MATCHES "${EXPECT}" OR output MATCHES "${FORBID}")
  message(FATAL_ERROR "Expected a failure with '${EXPECT}', but got '${failed}':\n${output}")
endif()
