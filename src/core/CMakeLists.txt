add_library(scaphe STATIC exact.c float_mode.c jobs.c memory.c points.c select.c)
target_include_directories(scaphe PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(scaphe PUBLIC Threads::Threads m)

# The answers depend on each operation being rounded as written, whatever flags a host builds with.
target_compile_options(scaphe PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
