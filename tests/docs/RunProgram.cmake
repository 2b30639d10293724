# Runs PROGRAM, and compares what it prints with the file EXPECTED unless that is empty.
execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
string(STRIP "${printed}" printed)
string(STRIP "${expected}" expected)
if(NOT expected STREQUAL "" AND NOT printed STREQUAL expected)
  message(FATAL_ERROR "The program printed\n${printed}\nbut its page says\n${expected}")
endif()
