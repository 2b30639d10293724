# Only the types and constants in this header are used: the host supplies the functions.
find_path(SCAPHE_GL_INCLUDE_DIR GL/glcorearb.h REQUIRED)

file(GLOB_RECURSE gl_sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE gl_shaders CONFIGURE_DEPENDS *.vert *.geom *.frag *.comp)

option(SCAPHE_HYBRID "Build the hybrid soft shadows (see docs/soft-shadows.md on patents)" ON)
if(SCAPHE_HYBRID)
  list(APPEND gl_shaders hybrid/gaps.glsl)
  set_property(SOURCE methods.c PROPERTY COMPILE_DEFINITIONS SCAPHE_HYBRID)
else()
  list(FILTER gl_sources EXCLUDE REGEX "/hybrid/[^/]*$")
  list(FILTER gl_shaders EXCLUDE REGEX "/hybrid/[^/]*$")
endif()

add_library(scaphe_gl STATIC ${gl_sources})
target_include_directories(scaphe_gl SYSTEM PRIVATE ${SCAPHE_GL_INCLUDE_DIR})
target_link_libraries(scaphe_gl PRIVATE m)
scaphe_embed(scaphe_gl ${gl_shaders})
