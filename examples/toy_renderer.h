// A small renderer that knows nothing of Scaphe: a depth pass, then shading that reads a mask.
#ifndef TOY_RENDERER_H
#define TOY_RENDERER_H

#include <cglm/cglm.h>
#include <epoxy/gl.h>

// A floor, and a ribbon whose vertices are rewritten at each frame, as skinning would.
enum {
    RIBBON_STEPS = 240,
    VERTEX_COUNT = 4 + 2 * (RIBBON_STEPS + 1),
    TRIANGLE_COUNT = 2 + 2 * RIBBON_STEPS,
};

typedef struct toy_renderer {
    GLuint program, vertex_array, vertex_buffer, index_buffer; // packed floats; 16-bit indices
    GLuint framebuffer, depth_texture, mask_texture;
    int width, height;
    mat4 view, projection;
    vec3 sun;
} toy_renderer;

void toy_create(toy_renderer *toy);

// Moves the ribbon to a time in seconds, and draws depth at the window's size.
void toy_draw_depth(toy_renderer *toy, int width, int height, float time);

// Draws into the window, lit as far as mask_texture says.
void toy_shade(const toy_renderer *toy);

#endif
