add_subdirectory(readers)
pkg_check_modules(BENCH_PACKAGES REQUIRED IMPORTED_TARGET jansson libpng)

add_library(scaphe_bench_common STATIC common/give_up.c common/report.c common/view_table.c)
target_include_directories(scaphe_bench_common PUBLIC .)
target_link_libraries(scaphe_bench_common PUBLIC scaphe_app_frame scaphe_scene scaphe scaphe_support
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

if(SCAPHE_BUILD_TESTS)
  add_test(NAME bench COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:scaphe-bench>
           -P ${PROJECT_SOURCE_DIR}/tests/bench/CheckAnswers.cmake)
endif()
