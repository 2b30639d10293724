#include "gl/volumes/silhouettes.h"

#include "gl/matrix.h"
#include "gl/volumes/topology.h"

#include "list_edges.comp.h"
#include "list_triangles.comp.h"
#include "polygons.vert.h"
#include "receiver_depth.frag.h"
#include "show_volumes.frag.h"

// Copies are listed together up to about this many triangles.
enum { CHUNK_SIZE = 1 << 20 };

// The Chunk block of lists.glsl.
typedef struct chunk_block {
    uint32_t first_copy, copy_count, vertex_count, edge_count;
    uint32_t zero_to_one, padding[3];
} chunk_block;

static void release_lists(scaphe_gl *gl, void *state) {
    volume_lists *lists = state;
    gl_release_buffer(gl, &lists->tally);
    gl_release_buffer(gl, &lists->block);
    gl_release_buffer(gl, &lists->facings);
    gl_release_buffer(gl, &lists->sides);
    gl_release_buffer(gl, &lists->caps);
    gl_release_buffer(gl, &lists->spans);
}

volume_lists *gl_begin_volumes(const gl_call *call, bool doubtful) {
    static const gl_state_kind kind = {sizeof(volume_lists), release_lists};
    scaphe_gl *gl = call->gl;
    volume_lists *lists = gl_kept_state(gl, &kind);
    list_tally tally = {.if_doubtful = {3, doubtful}};
    if (!lists || !gl_upload_buffer(gl, &lists->tally, &tally, sizeof tally, 0)) {
        return NULL;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, lists->tally.name);
    gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, lists->tally.name);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, lists->tally.name);
    gl->BindVertexArray(gl->empty_vertex_array);

    matrix clip_from_local = gl_matrix_from_floats(call->block.clip_from_local);
    gl->FrontFace(gl_matrix_determinant(&clip_from_local) > 0 ? GL_CCW : GL_CW);
    if (gl->has.clip_control) {
        gl->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    }
    return lists;
}

// A sun's volumes all end in one point. An orthographic view cannot show that point.
static bool meet_at_apex(const gl_call *call) {
    return call->block.light[3] == 0 && call->block.eye[3] != 0;
}

// A triangle adds 1 to the count of each of its edges, so it makes at most three sides.
static bool reserve_lists(scaphe_gl *gl, volume_lists *lists, size_t triangles, size_t vertices) {
    if (!gl_reserve_buffer(gl, &lists->facings, triangles, GL_R8I) ||
        !gl_reserve_buffer(gl, &lists->sides, 3 * triangles * 8, GL_RG32UI) ||
        !gl_reserve_buffer(gl, &lists->caps, triangles * 4, GL_R32UI) ||
        !gl_reserve_buffer(gl, &lists->spans, vertices * 8, GL_R32UI)) {
        return false;
    }
    gl_bind_image(gl, FACING_IMAGE, lists->facings.texture, GL_R8I);
    gl_bind_image(gl, CAP_IMAGE, lists->caps.texture, GL_R32UI);
    gl_bind_image(gl, SPAN_IMAGE, lists->spans.texture, GL_R32UI);
    gl_bind_texture(gl, SPAN_UNIT, GL_TEXTURE_BUFFER, lists->spans.texture);
    return true;
}

// Empties the lists. A dispatch runs if its third count is 1, which the GPU's own verdict can set.
static void start_tally(const volume_chunk *chunk, bool only_if_doubtful) {
    scaphe_gl *gl = chunk->call->gl;
    list_tally tally = {{0, 1}, {0, 1}, {0, 1}, {0, 1, 1}, {0, 0, 1}, {0, 0, 1}};
    gl_count_groups(chunk->batch->triangle_count * chunk->copy_count, LIST_GROUP_SIZE,
                    tally.triangle_groups);
    gl_count_groups(chunk->batch->topology.edge_count * chunk->copy_count, LIST_GROUP_SIZE,
                    tally.edge_groups);
    gl->BufferSubData(GL_DRAW_INDIRECT_BUFFER, 0, offsetof(list_tally, if_doubtful), &tally);
    const GLintptr switches[] = {offsetof(list_tally, triangle_groups[2]),
                                 offsetof(list_tally, edge_groups[2])};
    for (int i = 0; only_if_doubtful && i < 2; i++) {
        gl->CopyBufferSubData(GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER,
                              offsetof(list_tally, if_doubtful.instance_count), switches[i], 4);
    }
}

static bool list_chunk(const volume_chunk *chunk, size_t first_copy, const volume_rules *rules) {
    static const gl_program triangles = {"triangle list", .compute = list_triangles_comp};
    static const gl_program edges = {"edge list", .compute = list_edges_comp};
    scaphe_gl *gl = chunk->call->gl;
    const caster_batch *batch = chunk->batch;
    volume_lists *lists = chunk->lists;
    char defines[256];
    snprintf(defines, sizeof defines,
             "%s#define FACES %d\n#define CAPS %d\n#define WEIGHTED %d\n#define COUNT_AT_EYE %d\n"
             "#define MOVING %d\n",
             chunk->defines, rules->faces, gl_may_see_through(chunk) ? ALL_CAPS : rules->caps,
             rules->weighted, rules->count_at_eye, batch->moving);
    chunk_block block = {(uint32_t)first_copy, (uint32_t)chunk->copy_count,
                         (uint32_t)batch->vertex_count, (uint32_t)batch->topology.edge_count,
                         gl->has.clip_control};
    if (!gl_upload_buffer(gl, &lists->block, &block, sizeof block, 0) ||
        !gl_use_program(gl, &triangles, defines)) {
        return false;
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, METHOD_BLOCK, lists->block.name);
    gl_bind_image(gl, SIDE_IMAGE, lists->sides.texture, GL_RG32UI);
    start_tally(chunk, rules->only_if_doubtful);
    gl->DispatchComputeIndirect(offsetof(list_tally, triangle_groups));
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    if (!gl_use_program(gl, &edges, defines)) {
        return false;
    }
    gl_bind_texture(gl, LIST_UNIT, GL_TEXTURE_BUFFER, lists->facings.texture);
    gl->DispatchComputeIndirect(offsetof(list_tally, edge_groups));
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    return true;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

bool gl_for_each_chunk(const gl_call *call, volume_lists *lists, const volume_rules *rules,
                       bool (*draw)(const volume_chunk *chunk)) {
    scaphe_gl *gl = call->gl;
    for (size_t i = 0; i < call->scene->batch_count; i++) {
        caster_batch *batch = &call->scene->batches[i];
        size_t triangles = batch->triangle_count, vertices = batch->vertex_count;
        if (triangles == 0 || batch->copy_count == 0) {
            continue;
        }
        size_t most = smaller(batch->copy_count, CHUNK_SIZE / (triangles + vertices) + 1);
        if (!gl_need_topology(gl, batch) ||
            !reserve_lists(gl, lists, most * triangles, most * vertices)) {
            return false;
        }
        gl_bind_batch(gl, batch);
        gl_bind_texture(gl, TRIANGLE_UNIT, GL_TEXTURE_BUFFER, batch->topology.triangles.texture);
        gl_bind_texture(gl, EDGE_UNIT, GL_TEXTURE_BUFFER, batch->topology.edges.texture);
        gl_bind_texture(gl, SOLID_UNIT, GL_TEXTURE_BUFFER, batch->topology.solids.texture);
        for (size_t first = 0; first < batch->copy_count; first += most) {
            volume_chunk chunk = {call, batch, smaller(most, batch->copy_count - first), lists};
            snprintf(chunk.defines, sizeof chunk.defines, "%s#define SIDE_CORNERS %d\n",
                     batch->placed ? "" : "#define UNPLACED\n",
                     meet_at_apex(call) && !rules->quads ? 3 : 6);
            if (!list_chunk(&chunk, first, rules) || !draw(&chunk)) {
                return false;
            }
        }
    }
    return true;
}

bool gl_draw_polygons(const volume_chunk *chunk, const gl_program *program,
                      volume_polygons polygons, const gl_buffer *list) {
    static const struct {
        const char *macro;
        size_t command;
    } kinds[] = {
        [POLYGONS_SIDES] = {"SIDES", offsetof(list_tally, sides)},
        [POLYGONS_TRIMMED_SIDES] = {"TRIMMED_SIDES", offsetof(list_tally, trimmed_sides)},
        [POLYGONS_SILHOUETTES] = {"SILHOUETTES", offsetof(list_tally, sides)},
        [POLYGONS_NEAR_CAPS] = {"NEAR_CAPS", offsetof(list_tally, caps)},
        [POLYGONS_FAR_CAPS] = {"FAR_CAPS", offsetof(list_tally, caps)},
        [POLYGONS_CAPS_FROM_LIGHT] = {"CAPS_FROM_LIGHT", offsetof(list_tally, caps)},
    };
    scaphe_gl *gl = chunk->call->gl;
    char defines[128];
    snprintf(defines, sizeof defines, "%s#define %s\n", chunk->defines, kinds[polygons].macro);
    if (!gl_use_program(gl, program, defines)) {
        return false;
    }
    if (!list) {
        list = polygons >= POLYGONS_NEAR_CAPS ? &chunk->lists->caps : &chunk->lists->sides;
    }
    gl_bind_texture(gl, LIST_UNIT, GL_TEXTURE_BUFFER, list->texture);
    if (polygons == POLYGONS_NEAR_CAPS) {
        // A near cap often lies in the very surface that is seen, and must end up behind it.
        // Rasterisers interpolate a long sliver's depth far less exactly than they snap it.
        gl->Enable(GL_POLYGON_OFFSET_FILL);
        gl->PolygonOffset(-0.25f, 0);
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer.
    gl->DrawArraysIndirect(GL_TRIANGLES, (const void *)kinds[polygons].command);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    return true;
}

bool gl_draw_closed_volumes(const volume_chunk *chunk, const gl_program *program) {
    return gl_draw_polygons(chunk, program, POLYGONS_SIDES, NULL) &&
           gl_draw_polygons(chunk, program, POLYGONS_NEAR_CAPS, NULL) &&
           (meet_at_apex(chunk->call) || gl_draw_polygons(chunk, program, POLYGONS_FAR_CAPS, NULL));
}

bool gl_draw_receivers(const gl_call *call, const gl_texture *mask, const gl_texture *depth) {
    static const gl_program program = {"receiver depth", .fragment = receiver_depth_frag};
    scaphe_gl *gl = call->gl;
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_ALWAYS);
    if (!gl_draw_into(gl, mask, depth) || !gl_fill(gl, &program, gl_receiver_defines(call))) {
        return false;
    }
    gl->DepthFunc(GL_GREATER);
    gl->DepthMask(GL_FALSE);
    return true;
}

static const gl_program show_program = {"volume overlay", polygons_vert,
                                        .fragment = show_volumes_frag};

static bool show_silhouettes(const volume_chunk *chunk) {
    return gl_draw_polygons(chunk, &show_program, POLYGONS_SILHOUETTES, NULL);
}

static bool show_sides(const volume_chunk *chunk) {
    return gl_draw_polygons(chunk, &show_program, POLYGONS_SIDES, NULL);
}

bool gl_show_volumes(const gl_call *call, bool silhouettes) {
    volume_lists *lists = gl_begin_volumes(call, false);
    return lists &&
           gl_for_each_chunk(call, lists, &(volume_rules){.weighted = true, .quads = silhouettes},
                             silhouettes ? show_silhouettes : show_sides);
}
