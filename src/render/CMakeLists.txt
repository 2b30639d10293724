pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)

file(GLOB render_sources CONFIGURE_DEPENDS *.c)
add_library(scaphe_render STATIC ${render_sources})
target_link_libraries(scaphe_render PUBLIC PkgConfig::EPOXY Threads::Threads m ${CMAKE_DL_LIBS})
foreach(part scaphe_scene scaphe_gl scaphe)
  target_link_libraries(scaphe_render PUBLIC $<TARGET_NAME_IF_EXISTS:${part}>)
endforeach()
