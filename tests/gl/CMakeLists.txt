pkg_check_modules(GL_TEST_EPOXY REQUIRED IMPORTED_TARGET epoxy)

add_library(scaphe_gl_host STATIC host.c ${PROJECT_SOURCE_DIR}/src/render/context.c)
target_link_libraries(scaphe_gl_host PUBLIC scaphe_gl scaphe scaphe_support
                      PkgConfig::GL_TEST_EPOXY PkgConfig::CMOCKA ${CMAKE_DL_LIBS})

foreach(name module volumes overlays)
  scaphe_test(gl_${name} SOURCES test_${name}.c LIBRARIES scaphe_gl_host)
endforeach()
foreach(name frustum frustum_cases soft embedding)
  scaphe_test(gl_${name} SOURCES test_${name}.c tracing.c LIBRARIES scaphe_gl_host)
endforeach()
target_sources(test_gl_embedding PRIVATE odd_state.c)
