if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/gl/CMakeLists.txt)
  add_subdirectory(gl)
endif()

find_package(embree 4.3 QUIET)
if(NOT embree_FOUND)
  message(STATUS "Embree 4.3 or later was not found, so scaphe-bench is left out")
  return()
endif()

pkg_check_modules(BENCH_PACKAGES REQUIRED IMPORTED_TARGET jansson libpng)

# The command's option parser and output files, without its renderer.
set(borrowed command.c help.c output.c values.c)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/src/app/)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(scaphe-bench ${sources} ${borrowed})
target_compile_definitions(scaphe-bench PRIVATE _GNU_SOURCE)
target_compile_options(scaphe-bench PRIVATE -fopenmp-simd)
target_link_libraries(scaphe-bench PRIVATE scaphe_scene scaphe scaphe_support embree
                                           PkgConfig::BENCH_PACKAGES)
