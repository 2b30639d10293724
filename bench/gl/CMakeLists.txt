file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(scaphe-bench-gl ${sources})
target_link_libraries(scaphe-bench-gl PRIVATE scaphe_bench_common scaphe_render)
