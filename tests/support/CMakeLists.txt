add_library(scaphe_support STATIC counting_allocator.c soup.c)
target_include_directories(scaphe_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(scaphe_support PUBLIC m)
