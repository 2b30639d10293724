# Each ```c block in the docs is a whole program, which is built and run, or an excerpt from an
# example or a public header. A ```text block straight after a program is what it prints.
include(Blocks.cmake)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})

foreach(page IN LISTS pages)
  cmake_path(GET page STEM stem)
  file(READ ${page} text)
  set(number 0)
  take_block(text code output)
  while(NOT code STREQUAL "")
    if(code MATCHES "int main\\(")
      math(EXPR number "${number} + 1")
      string(MAKE_C_IDENTIFIER docs_${stem}_${number} name)
      file(CONFIGURE OUTPUT ${name}.c CONTENT "@code@" @ONLY)
      file(CONFIGURE OUTPUT ${name}.txt CONTENT "@output@" @ONLY)
      add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
      set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
      target_link_libraries(${name} PRIVATE scaphe::scaphe)
      add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${name}>
               -DEXPECTED=${name}.txt -P ${CMAKE_CURRENT_SOURCE_DIR}/RunProgram.cmake)
    endif()
    take_block(text code output)
  endwhile()
endforeach()

add_test(NAME docs_excerpts_and_links COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
         -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckPages.cmake)
if(SCAPHE_BUILD_COMMAND)
  add_test(NAME docs_commands COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
           -DPROGRAM=$<TARGET_FILE:scaphe_command> -P ${CMAKE_CURRENT_SOURCE_DIR}/RunCommands.cmake)
endif()
