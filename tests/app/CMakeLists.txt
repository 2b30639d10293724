add_library(app_harness STATIC harness.c)
target_compile_definitions(app_harness PUBLIC SCAPHE_PROGRAM="$<TARGET_FILE:scaphe_command>"
                                              SCAPHE_DOCS="${PROJECT_SOURCE_DIR}/docs")
target_link_libraries(app_harness PUBLIC scaphe_app scaphe_support)
add_dependencies(app_harness scaphe_command)

# Each test_NAME.c is the test app_NAME.
file(GLOB app_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source ${app_tests})
  string(REGEX REPLACE "^test_(.*)\\.c$" "app_\\1" name ${source})
  scaphe_test(${name} SOURCES ${source} LIBRARIES app_harness)
endforeach()

pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)
target_link_libraries(test_app_viewer_window PRIVATE PkgConfig::X11)
