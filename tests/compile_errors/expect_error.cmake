# Compiles SOURCE as it is, which must work, and then with RIGHT replaced by WRONG, which must fail
# with a message that matches EXPECT.
file(READ ${SOURCE} right_text)
string(REPLACE "${RIGHT}" "${WRONG}" wrong_text "${right_text}")
foreach(version right wrong)
  file(WRITE ${NAME}_${version}.f90 "${${version}_text}")
  execute_process(COMMAND ${COMPILER} -fsyntax-only -I${MODULES} ${NAME}_${version}.f90
                  RESULT_VARIABLE ${version}_failed ERROR_VARIABLE ${version}_errors)
endforeach()
string(TOLOWER "${wrong_errors}" wrong_errors)
if(right_failed OR NOT wrong_failed OR NOT wrong_errors MATCHES "${EXPECT}")
  message(FATAL_ERROR "Expected only '${WRONG}' to fail, with '${EXPECT}':\n${right_errors}${wrong_errors}")
endif()
