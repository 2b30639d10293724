// The renderer's insides, and the passes that make a frame.
#ifndef SCAPHE_RENDER_STATE_H
#define SCAPHE_RENDER_STATE_H

#include "render/casters.h"
#include "render/mirror.h"
#include "render/targets.h"

// Main memory that keeps its peak size.
typedef struct scratch {
    void *memory;
    size_t size;
} scratch;

typedef enum scratch_use {
    SCRATCH_PIXELS,
    SCRATCH_BLOCKS,
    SCRATCH_RECEIVERS,
    SCRATCH_RECEIVER_NORMALS,
    SCRATCH_ANSWERS,
    SCRATCH_MASK,
    SCRATCH_DRAW_ORDER,
    SCRATCH_COUNT,
} scratch_use;

struct renderer {
    renderer_desc desc;
    bool software, solids_found;
    double exposure;
    size_t triangle_count, frames_drawn;
    scene_bounds first_bounds; // so that lamps keep their brightness while the scene moves

    // The scene's meshes, then the floor if there is one, and last the mirror.
    casters direct;
    double floor_corners[12];
    vec3d floor_centre;
    double floor_radius;
    scaphe_placement mirror_placement;

    // What blocks the light that the mirror throws back. Empty until needed, and after a move.
    loaded_scene unfolded;
    casters bounced;

    scaphe_gl *module; // NULL until needed
    program_cache programs;
    texture_cache textures;
    targets drawn;
    GLuint uniforms, no_vertices;
    scratch scratches[SCRATCH_COUNT];
};

static inline const drawn_mesh *mirror_mesh(const renderer *painter) {
    return &painter->direct.shapes.meshes[painter->direct.shapes.mesh_count - 1];
}

// In local coordinates.
typedef struct frame_light {
    render_light given;
    double reach; // where it has fallen to its stated colour; 0 for a sun
    bool bounced; // the image of another, behind the mirror
} frame_light;

// One call's work.
typedef struct frame_job {
    renderer *painter;
    const render_frame *frame;
    render_method method;
    bool on_cpu;    // whether the masks are made there
    bool live;      // one of a stream of frames
    bool mask_only; // surfaces are flat and have no colour
    frame_light lights[MAX_MASKS];
    size_t light_count;
    mirror_plane mirror;

    view seen;
    bool in_mirror; // whether `seen` is the reflected view
    int sample, sample_count;

    size_t masks_done, mask_total; // for progress
    render_stats *stats;
    double pass_start_ms;
    scaphe_error *error;
} frame_job;

// Checks the frame, and fills in the rest of a job that has its renderer, frame, kind and outputs.
scaphe_status begin_job(frame_job *job);
mirror_plane mirror_of_job(const frame_job *job, vec3d origin);
bool sees_reflection(const frame_job *job);

// Returns NULL, and sets the error, if memory runs out. What it held may be lost.
void *reserve_scratch(frame_job *job, scratch_use use, size_t size);

// Each leaves the renderer's casters fit for the job.
void place_outlines(frame_job *job);
void place_floor(frame_job *job);
scaphe_status place_mirror(frame_job *job);
scaphe_status prepare_bounced_casters(frame_job *job);

// Marks the large meshes whose backs need not be drawn. That pays only over many frames.
void find_solids(renderer *painter);

// Books the time since the last pass ended.
void end_pass(frame_job *job, render_pass pass);

// Reports a share of the current mask as done, and returns false if the caller cancels.
bool report_progress(void *job, double done);

static inline const char *projection_define(const frame_job *job) {
    return job->seen.perspective ? "" : "#define ORTHOGRAPHIC\n";
}

void send_uniforms(const frame_job *job);

// These draw into the bound framebuffer, with the job's view.
scaphe_status draw_solid_meshes(frame_job *job);
scaphe_status draw_mirror_face(frame_job *job);
scaphe_status draw_glass_meshes(frame_job *job);
scaphe_status draw_blue_meshes(frame_job *job);

// Fills a mask for each light, from the surfaces.
scaphe_status draw_masks(frame_job *job);
scaphe_status draw_method_overlays(frame_job *job);

// On the CPU. With no casters, only what faces away is dark. A radius gives the true soft shadow.
scaphe_status trace_mask(frame_job *job, const scaphe_scene *blockers, const scaphe_light *light,
                         double radius, GLuint mask);

// The first reads the bound framebuffer.
scaphe_status read_picture(frame_job *job, picture *image);
scaphe_status read_mask(frame_job *job, picture *mask);

#endif
