pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

add_library(trace_harness STATIC fixture.c harness.c oracle.c trial_query.c trial_scene.c)
# The oracle rounds placed vertices one operation at a time, and trials are the same everywhere.
target_compile_options(trace_harness PUBLIC -ffp-contract=off)
target_link_libraries(trace_harness PUBLIC scaphe scaphe_support PkgConfig::CMOCKA PkgConfig::GMP
                                           Threads::Threads)

foreach(name rule cases exactness changes cutouts batch arguments memory threads hosts)
  scaphe_test(trace_${name} SOURCES test_${name}.c LIBRARIES trace_harness)
endforeach()
