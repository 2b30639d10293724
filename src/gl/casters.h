// A scene's triangles, in buffers of the module's own. Meshes that can be drawn alike are joined
// into one batch, so that most scenes take one draw or dispatch. shaders/casters.glsl reads them.
#ifndef SCAPHE_GL_CASTERS_H
#define SCAPHE_GL_CASTERS_H

#include "gl/module.h"

typedef struct caster_box {
    float low[3], high[3]; // low is above high if it is empty
} caster_box;

// What volumes/topology.c works out when a stencil method first needs it.
typedef struct batch_topology {
    bool ready;
    size_t edge_count;
    gl_buffer triangles, edges, solids;
} batch_topology;

typedef struct caster_batch {
    size_t vertex_count, triangle_count;
    size_t copy_count; // 1 unless it is placed; may be 0
    bool placed, moving;
    scaphe_gl_cutout cutout; // only its texture, cutoff and wraps

    gl_buffer positions;  // RGBA32F; w is unused
    gl_buffer indices;    // RGB32UI, a texel per triangle
    gl_buffer uvs;        // RG32F, for a cut-out
    gl_buffer placements; // RGBA32F, three rows per copy
    gl_buffer block;      // the Batch block of casters.glsl
    GLuint vertex_array;

    // Of a moving mesh, these are as it was when the scene was made.
    caster_box own_box; // before placing
    caster_box world_box;

    batch_topology topology;
} caster_batch;

struct scaphe_gl_scene {
    scaphe_gl *gl;
    caster_batch *batches;
    size_t batch_count;
    struct scene_member *members;
    size_t member_count;
};

// Copies the vertices of moving meshes from the host's buffers.
bool gl_refresh_casters(scaphe_gl_scene *scene);

// Around all batches, in world coordinates.
caster_box gl_caster_box(const scaphe_gl_scene *scene);

// Binds what casters.glsl reads.
void gl_bind_batch(scaphe_gl *gl, const caster_batch *batch);

// Binds the batch and draws its triangles, with gl_InstanceID as the copy, and attributes at
// POSITION_ATTRIBUTE (before placing) and UV_ATTRIBUTE.
void gl_draw_batch(scaphe_gl *gl, const caster_batch *batch);

#endif
