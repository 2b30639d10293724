# Only the types and constants in this header are used: the host supplies the functions.
find_path(SCAPHE_GL_INCLUDE_DIR GL/glcorearb.h REQUIRED)

file(GLOB_RECURSE gl_sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE gl_shaders CONFIGURE_DEPENDS *.vert *.geom *.frag *.comp)

add_library(scaphe_gl STATIC ${gl_sources})
target_include_directories(scaphe_gl SYSTEM PRIVATE ${SCAPHE_GL_INCLUDE_DIR})
target_link_libraries(scaphe_gl PRIVATE m)
scaphe_embed(scaphe_gl ${gl_shaders})
