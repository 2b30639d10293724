// Finding and drawing the polygons of shadow volumes, all on the GPU.
//
// Each triangle that casts has a closed volume: the triangle, turned to face the light, a side
// under each edge, and a far cap. A point's count is how many of these hold it. Where triangles
// share an edge their sides cancel or add up, so an edge gets a signed count and is drawn only if
// that is not zero. This holds for any triangle soup.
#ifndef SCAPHE_GL_VOLUMES_SILHOUETTES_H
#define SCAPHE_GL_VOLUMES_SILHOUETTES_H

#include "gl/method.h"
#include "gl/volumes/lists.h"

typedef struct volume_rules {
    int faces, caps; // from lists.h. A chunk that may be seen through lists all its caps
    bool weighted;   // a side that counts 2 is listed once, not twice
    bool quads;      // even where one triangle would do for a side
    bool count_at_eye;
    bool only_if_doubtful; // does nothing unless counting at the eye was too close to call
} volume_rules;

// The Tally block of lists.glsl. Its commands are as GL's indirect calls take them.
typedef struct draw_command {
    uint32_t vertex_count, instance_count, first_vertex, first_instance;
} draw_command;

typedef struct list_tally {
    draw_command sides, trimmed_sides, caps;
    uint32_t side_groups[4], triangle_groups[4], edge_groups[4];

    // These last for the whole frame.
    draw_command if_doubtful; // one triangle, or none
    int32_t count_at_eye, padding[3];
} list_tally;

typedef struct volume_lists {
    gl_buffer tally, block, facings, sides, caps, spans;
} volume_lists;

// Some copies of one batch: as many as the lists are sure to hold.
typedef struct volume_chunk {
    const gl_call *call;
    const caster_batch *batch;
    size_t copy_count;
    volume_lists *lists;
    char defines[64]; // for programs that read the lists
} volume_chunk;

// Zeroes the tally and binds it as GL_DRAW_INDIRECT_BUFFER. Sets clipping and winding so that
// depth is nearness, and a polygon's front is its volume's outside. NULL after gl_fail.
volume_lists *gl_begin_volumes(const gl_call *call, bool doubtful);

// Lists each chunk's polygons in turn, and calls `draw` on it.
bool gl_for_each_chunk(const gl_call *call, volume_lists *lists, const volume_rules *rules,
                       bool (*draw)(const volume_chunk *chunk));

typedef enum volume_polygons {
    POLYGONS_SIDES,
    POLYGONS_TRIMMED_SIDES,
    POLYGONS_SILHOUETTES, // a line along the top of each side
    POLYGONS_NEAR_CAPS,
    POLYGONS_FAR_CAPS,
    POLYGONS_CAPS_FROM_LIGHT, // as the light throws them onto the near plane
} volume_polygons;

// `program` has polygons.vert as its vertex stage. `list` is NULL for the chunk's own.
bool gl_draw_polygons(const volume_chunk *chunk, const gl_program *program,
                      volume_polygons polygons, const gl_buffer *list);

// Whether a line of sight may pass through the chunk's triangles, and so enter a volume by its near
// cap. Where a cut-out has holes, depth shows what lies behind it.
static inline bool gl_may_see_through(const volume_chunk *chunk) {
    return !chunk->call->frame.casters_in_depth || chunk->batch->cutout.texture;
}

// Both kinds of cap, and the sides.
bool gl_draw_closed_volumes(const volume_chunk *chunk, const gl_program *program);

// Fills `depth` with the nearness of each receiver that may be lit, and 1 elsewhere. If there is a
// `mask`, fills it as if nothing blocked. Leaves a depth test that passes in front of receivers.
bool gl_draw_receivers(const gl_call *call, const gl_texture *mask, const gl_texture *depth);

// The silhouette and polygon overlays, over the current framebuffer.
bool gl_show_volumes(const gl_call *call, bool silhouettes);

#endif
