// The shadow methods. Each fills a mask for one light; the GL module's come from its own table.
#include "render/state.h"

typedef struct mask_request {
    const frame_light *light;
    casters *blockers;
    size_t layer;
} mask_request;

typedef struct method_row {
    scaphe_gl_method_info info;
    scaphe_status (*draw)(frame_job *job, const mask_request *request);
} method_row;

static scaphe_status trace_on_cpu(frame_job *job, const mask_request *request) {
    renderer *painter = job->painter;
    const render_light *given = &request->light->given;
    double radius = job->method == RENDER_REFERENCE ? given->radius : 0;
    bool often = radius > 0 || job->mask_total > 2 || painter->frames_drawn > 1;
    scaphe_status status =
        casters_for_tracer(request->blockers, painter->desc.tracer, often, job->error);
    end_pass(job, PASS_PREPARE);
    return status ? status
                  : trace_mask(job, request->blockers->traceable, &given->light, radius,
                               painter->drawn.masks[request->layer]);
}

static scaphe_status leave_lit(frame_job *job, const mask_request *request) {
    const targets *drawn = &job->painter->drawn;
    if (job->mask_only) {
        return trace_mask(job, NULL, &request->light->given.light, 0, drawn->masks[request->layer]);
    }
    bind_mask(drawn, request->layer);
    glClearBufferfv(GL_COLOR, 0, (float[]){1, 1, 1, 1});
    return SCAPHE_OK;
}

static scaphe_status prepare_module(frame_job *job, casters *blockers) {
    renderer *painter = job->painter;
    if (blockers->on_gpu) {
        return SCAPHE_OK;
    }
    scaphe_status status = SCAPHE_OK;
    if (!painter->module) {
        status = scaphe_gl_create(painter->desc.loader, &painter->module, job->error);
    }
    if (!status) {
        status = casters_for_gl(blockers, painter->module, &painter->textures, job->error);
    }
    end_pass(job, PASS_PREPARE);
    return status;
}

static scaphe_gl_frame module_frame(const frame_job *job, const frame_light *light) {
    const targets *drawn = &job->painter->drawn;
    return (scaphe_gl_frame){
        .depth_texture = drawn->textures[TEXTURE_SURFACES],
        .normal_texture = drawn->textures[TEXTURE_NORMALS],
        .normal_error = (float)view_normal_error(&job->seen),
        .camera = view_gl_camera(&job->seen),
        .light = light->given.light,
        .light_radius = light->given.radius,
        .method = job->method < RENDER_REFERENCE ? (scaphe_gl_method)job->method : SCAPHE_GL_BEST,
        .raster = job->frame->raster,
        .casters_in_depth = !job->in_mirror && !light->bounced,
        .off_surface = true,
    };
}

static scaphe_status draw_with_module(frame_job *job, const mask_request *request) {
    renderer *painter = job->painter;
    casters *blockers = request->blockers;
    const frame_light *light = request->light;

    // The reflected eye stands in the mirror's own shadow, which would upset the methods that count
    // from the eye. With the light in front, nothing that is reflected lies in that shadow.
    bool hide_mirror =
        job->in_mirror && !light->bounced && mirror_faces_light(&job->mirror, &light->given.light);
    scaphe_status status = prepare_module(job, blockers);
    if (status || (hide_mirror && (status = casters_show_last(blockers, false, job->error)))) {
        return status;
    }
    scaphe_gl_frame frame = module_frame(job, light);
    status = scaphe_gl_draw_mask(painter->module, blockers->on_gpu, &frame,
                                 painter->drawn.masks[request->layer], job->error);
    scaphe_status restored = hide_mirror ? casters_show_last(blockers, true, job->error) : status;
    return status ? status : restored;
}

// In the order of render_method, from RENDER_REFERENCE.
static const method_row own_methods[] = {
    {{"reference", true, true}, trace_on_cpu},
    {{"none", false, true}, leave_lit},
};

const scaphe_gl_method_info *render_describe(render_method method) {
    if (method < RENDER_REFERENCE) {
        return scaphe_gl_describe((scaphe_gl_method)method);
    }
    return method < RENDER_METHOD_COUNT ? &own_methods[method - RENDER_REFERENCE].info : NULL;
}

render_method render_frame_method(const render_frame *frame) {
    if (frame->method != RENDER_DEFAULT_METHOD) {
        return frame->method;
    }
    for (size_t i = 0; i < frame->light_count; i++) {
        if (frame->lights[i].radius > 0) {
            return scaphe_gl_describe(SCAPHE_GL_HYBRID) ? (render_method)SCAPHE_GL_HYBRID
                                                        : RENDER_REFERENCE;
        }
    }
    return (render_method)SCAPHE_GL_FRUSTUM;
}

static scaphe_status draw_mask(frame_job *job, size_t layer) {
    renderer *painter = job->painter;
    const frame_light *light = &job->lights[layer];
    mask_request request = {light, light->bounced ? &painter->bounced : &painter->direct, layer};
    scaphe_status status = light->bounced ? prepare_bounced_casters(job) : SCAPHE_OK;
    if (status) {
        return status;
    }
    if (job->method >= RENDER_REFERENCE) {
        return own_methods[job->method - RENDER_REFERENCE].draw(job, &request);
    }
    return job->on_cpu ? trace_on_cpu(job, &request) : draw_with_module(job, &request);
}

scaphe_status draw_masks(frame_job *job) {
    scaphe_status status = SCAPHE_OK;
    for (size_t layer = 0; layer < job->light_count && !status; layer++) {
        status = draw_mask(job, layer);
        end_pass(job, PASS_SHADOWS);
        if (!status && !report_progress(job, 1)) {
            status = failure(job->error, SCAPHE_CANCELLED, "cancelled");
        }
        job->masks_done++;
    }
    return status;
}

scaphe_status draw_method_overlays(frame_job *job) {
    // Heat first, since it hides what lies under it.
    static const scaphe_gl_overlay order[] = {SCAPHE_GL_STENCIL_COUNTS, SCAPHE_GL_LIST_LENGTHS,
                                              SCAPHE_GL_POLYGONS, SCAPHE_GL_SILHOUETTES};
    renderer *painter = job->painter;
    scaphe_status status = SCAPHE_OK;
    for (size_t i = 0; i < sizeof order / sizeof order[0] && !status; i++) {
        if (job->light_count > 0 && job->frame->overlays & 1U << order[i] &&
            !(status = prepare_module(job, &painter->direct))) {
            scaphe_gl_frame frame = module_frame(job, &job->lights[0]);
            status =
                scaphe_gl_draw_overlay(painter->module, painter->direct.on_gpu, &frame, order[i],
                                       painter->drawn.textures[TEXTURE_COLOUR], job->error);
        }
    }
    return status;
}
