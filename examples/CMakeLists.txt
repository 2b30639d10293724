add_executable(example_cpu cpu.c)
target_link_libraries(example_cpu PRIVATE scaphe::scaphe)
add_test(NAME example_cpu COMMAND example_cpu)
set_tests_properties(example_cpu PROPERTIES PASS_REGULAR_EXPRESSION
                                            "^\\.\\.\\.\\.\\.####\\.\\.\\.\n\\.\\.\\.####\\.\\.\\.\\.\\.\n$")

pkg_check_modules(EXAMPLE_PACKAGES IMPORTED_TARGET sdl2 epoxy cglm)
if(NOT EXAMPLE_PACKAGES_FOUND)
  message(STATUS "SDL2 was not found, so its example is left out")
  return()
endif()
add_executable(example_sdl sdl_host.c toy_renderer.c)
target_link_libraries(example_sdl PRIVATE scaphe::gl PkgConfig::EXAMPLE_PACKAGES m)
add_test(NAME example_sdl COMMAND example_sdl ${CMAKE_CURRENT_BINARY_DIR}/example_sdl.bmp)
set_tests_properties(example_sdl PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=offscreen
                     PASS_REGULAR_EXPRESSION "^[678]% of the picture is in shadow\n$")
