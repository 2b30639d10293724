add_library(render_studio STATIC studio.c)
target_link_libraries(render_studio PUBLIC scaphe_render scaphe_support)

foreach(name visibility mirror pictures)
  scaphe_test(render_${name} SOURCES test_${name}.c LIBRARIES render_studio)
endforeach()
