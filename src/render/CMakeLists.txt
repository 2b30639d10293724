pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)

file(GLOB render_sources CONFIGURE_DEPENDS *.c)
add_library(scaphe_render STATIC ${render_sources})
target_link_libraries(scaphe_render PUBLIC PkgConfig::EPOXY Threads::Threads m ${CMAKE_DL_LIBS})
foreach(part scaphe_scene scaphe_gl scaphe)
  target_link_libraries(scaphe_render PUBLIC $<TARGET_NAME_IF_EXISTS:${part}>)
endforeach()
target_compile_options(scaphe_render PRIVATE -fno-math-errno)

include(${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
file(GLOB render_shaders CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag)
scaphe_embed(scaphe_render ${render_shaders} ../gl/shaders/fxaa.frag)
