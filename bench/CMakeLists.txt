add_subdirectory(readers)
pkg_check_modules(BENCH_PACKAGES REQUIRED IMPORTED_TARGET jansson libpng)

# The command's option parser and output files, without its renderer.
set(borrowed command.c help.c output.c values.c)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/src/app/)
add_library(scaphe_bench_common STATIC common/give_up.c common/report.c common/view_table.c
                                       ${borrowed})
target_compile_definitions(scaphe_bench_common PUBLIC _GNU_SOURCE)
target_include_directories(scaphe_bench_common PUBLIC .)
target_link_libraries(scaphe_bench_common PUBLIC scaphe_scene scaphe scaphe_support
                                                 PkgConfig::BENCH_PACKAGES)

add_subdirectory(gl)

find_package(embree 4.3 QUIET)
if(NOT embree_FOUND)
  message(STATUS "Embree 4.3 or later was not found, so scaphe-bench is left out")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(scaphe-bench ${sources})
target_compile_options(scaphe-bench PRIVATE -fopenmp-simd)
target_link_libraries(scaphe-bench PRIVATE scaphe_bench_common embree)
