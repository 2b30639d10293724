pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# scaphe_test(NAME SOURCES ... LIBRARIES ...) makes the program test_NAME and the CTest entry NAME.
function(scaphe_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} scaphe_support PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(part support trace solar gl scene render app)
  add_subdirectory(${part})
endforeach()
