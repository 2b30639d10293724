#include "gl/host_state.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define GL_DEPTH_BOUNDS_TEST_EXT 0x8890

typedef struct binding_point {
    GLenum target, query;
} binding_point;

static const binding_point texture_targets[TEXTURE_TARGET_COUNT] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
};

static const binding_point buffer_targets[BUFFER_TARGET_COUNT] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
};

// Each list of queries is in the order of the arguments that set the values.
static const GLenum uniform_queries[] = {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                         GL_UNIFORM_BUFFER_SIZE};
static const GLenum storage_queries[] = {GL_SHADER_STORAGE_BUFFER_BINDING,
                                         GL_SHADER_STORAGE_BUFFER_START,
                                         GL_SHADER_STORAGE_BUFFER_SIZE};
static const GLenum image_queries[] = {GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                                       GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                       GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};
static const GLenum blend_queries[] = {GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                       GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                       GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
static const GLenum stencil_queries[2][7] = {
    {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK, GL_STENCIL_FAIL,
     GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_WRITEMASK},
    {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_FAIL,
     GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS, GL_STENCIL_BACK_WRITEMASK},
};

// What glEnable turns on that could change the module's drawing.
static size_t list_switches(const scaphe_gl *gl, GLenum switches[MAX_SWITCHES]) {
    static const GLenum core[] = {
        GL_CULL_FACE,
        GL_DEPTH_TEST,
        GL_DEPTH_CLAMP,
        GL_STENCIL_TEST,
        GL_RASTERIZER_DISCARD,
        GL_POLYGON_OFFSET_FILL,
        GL_COLOR_LOGIC_OP,
        GL_DITHER,
        GL_FRAMEBUFFER_SRGB,
        GL_MULTISAMPLE,
        GL_PRIMITIVE_RESTART,
        GL_PRIMITIVE_RESTART_FIXED_INDEX,
        GL_LINE_SMOOTH,
        GL_POLYGON_SMOOTH,
        GL_TEXTURE_CUBE_MAP_SEAMLESS,
        GL_CLIP_DISTANCE0,
        GL_CLIP_DISTANCE1,
        GL_CLIP_DISTANCE2,
        GL_CLIP_DISTANCE3,
        GL_CLIP_DISTANCE4,
        GL_CLIP_DISTANCE5,
        GL_CLIP_DISTANCE6,
        GL_CLIP_DISTANCE7,
    };
    size_t count = 0;
    for (; count < COUNT(core); count++) {
        switches[count] = core[count];
    }
    if (gl->has.depth_bounds) {
        switches[count++] = GL_DEPTH_BOUNDS_TEST_EXT;
    }
    if (gl->has.conservative_nv) {
        switches[count++] = GL_CONSERVATIVE_RASTERIZATION_NV;
    }
    if (gl->has.conservative_intel) {
        switches[count++] = GL_CONSERVATIVE_RASTERIZATION_INTEL;
    }
    return count;
}

static void save_ranges(scaphe_gl *gl, const GLenum queries[3], bound_range *ranges, GLuint count) {
    for (GLuint i = 0; i < count; i++) {
        gl->GetIntegeri_v(queries[0], i, &ranges[i].buffer);
        gl->GetInteger64i_v(queries[1], i, &ranges[i].start);
        gl->GetInteger64i_v(queries[2], i, &ranges[i].size);
    }
}

static void restore_ranges(scaphe_gl *gl, GLenum target, const bound_range *ranges, GLuint count) {
    for (GLuint i = 0; i < count; i++) {
        if (ranges[i].buffer && ranges[i].size > 0) {
            gl->BindBufferRange(target, i, ranges[i].buffer, ranges[i].start, ranges[i].size);
        } else {
            gl->BindBufferBase(target, i, ranges[i].buffer);
        }
    }
}

static void take_bindings(scaphe_gl *gl, host_state *host) {
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &host->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &host->vertex_array);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &host->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &host->read_framebuffer);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &host->active_texture);
    for (size_t i = 0; i < BUFFER_TARGET_COUNT; i++) {
        gl->GetIntegerv(buffer_targets[i].query, &host->buffers[i]);
    }
    save_ranges(gl, uniform_queries, host->uniform_blocks, UNIFORM_BLOCK_COUNT);
    save_ranges(gl, storage_queries, host->storage_blocks, STORAGE_BLOCK_COUNT);
    for (GLuint unit = 0; unit < TEXTURE_UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++) {
            gl->GetIntegerv(texture_targets[i].query, &host->units[unit].textures[i]);
        }
        gl->GetIntegerv(GL_SAMPLER_BINDING, &host->units[unit].sampler);
        gl->BindSampler(unit, gl->nearest_sampler);
    }
    for (GLuint unit = 0; unit < IMAGE_UNIT_COUNT; unit++) {
        for (size_t i = 0; i < COUNT(image_queries); i++) {
            gl->GetIntegeri_v(image_queries[i], unit, &host->images[unit][i]);
        }
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, gl->framebuffer);
    gl->BindVertexArray(gl->empty_vertex_array);
}

static void restore_bindings(scaphe_gl *gl, const host_state *host) {
    gl->UseProgram(host->program);
    gl->BindVertexArray(host->vertex_array);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, host->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, host->read_framebuffer);
    // Ranges first, since binding one also sets the target's general binding.
    restore_ranges(gl, GL_UNIFORM_BUFFER, host->uniform_blocks, UNIFORM_BLOCK_COUNT);
    restore_ranges(gl, GL_SHADER_STORAGE_BUFFER, host->storage_blocks, STORAGE_BLOCK_COUNT);
    for (size_t i = 0; i < BUFFER_TARGET_COUNT; i++) {
        gl->BindBuffer(buffer_targets[i].target, host->buffers[i]);
    }
    for (GLuint unit = 0; unit < TEXTURE_UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++) {
            gl->BindTexture(texture_targets[i].target, host->units[unit].textures[i]);
        }
        gl->BindSampler(unit, host->units[unit].sampler);
    }
    gl->ActiveTexture(host->active_texture);
    for (GLuint unit = 0; unit < IMAGE_UNIT_COUNT; unit++) {
        const GLint *image = host->images[unit];
        gl->BindImageTexture(unit, image[0], image[1], image[2] != 0, image[3], image[4], image[5]);
    }
}

static void take_outputs(scaphe_gl *gl, host_state *host) {
    for (GLuint output = 0; output < MAX_DRAW_BUFFERS; output++) {
        host->outputs[output].blend = gl->IsEnabledi(GL_BLEND, output);
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, output, host->outputs[output].mask);
        for (size_t i = 0; i < COUNT(blend_queries); i++) {
            gl->GetIntegeri_v(blend_queries[i], output, &host->outputs[output].blending[i]);
        }
    }
    for (size_t face = 0; face < 2; face++) {
        for (size_t i = 0; i < COUNT(stencil_queries[face]); i++) {
            gl->GetIntegerv(stencil_queries[face][i], &host->stencil[face][i]);
        }
    }
    gl->GetIntegerv(GL_DEPTH_FUNC, &host->depth_function);
    gl->GetIntegerv(GL_DEPTH_WRITEMASK, &host->depth_mask);

    gl->Disable(GL_BLEND);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->BlendFunc(GL_ONE, GL_ZERO);
    gl->BlendEquation(GL_FUNC_ADD);
    gl->StencilFunc(GL_ALWAYS, 0, ~0u);
    gl->StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    gl->StencilMask(~0u);
    gl->DepthFunc(GL_LESS);
    gl->DepthMask(GL_TRUE);
}

static void restore_outputs(scaphe_gl *gl, const host_state *host) {
    for (GLuint output = 0; output < MAX_DRAW_BUFFERS; output++) {
        const GLboolean *mask = host->outputs[output].mask;
        const GLint *blending = host->outputs[output].blending;
        (host->outputs[output].blend ? gl->Enablei : gl->Disablei)(GL_BLEND, output);
        gl->ColorMaski(output, mask[0], mask[1], mask[2], mask[3]);
        gl->BlendFuncSeparatei(output, blending[0], blending[1], blending[2], blending[3]);
        gl->BlendEquationSeparatei(output, blending[4], blending[5]);
    }
    for (size_t i = 0; i < 2; i++) {
        GLenum face = i == 0 ? GL_FRONT : GL_BACK;
        const GLint *stencil = host->stencil[i];
        gl->StencilFuncSeparate(face, stencil[0], stencil[1], stencil[2]);
        gl->StencilOpSeparate(face, stencil[3], stencil[4], stencil[5]);
        gl->StencilMaskSeparate(face, stencil[6]);
    }
    gl->DepthFunc(host->depth_function);
    gl->DepthMask(host->depth_mask != 0);
}

static void take_rasteriser(scaphe_gl *gl, host_state *host) {
    for (GLuint i = 0; i < MAX_VIEWPORTS; i++) {
        gl->GetFloati_v(GL_VIEWPORT, i, host->viewports[i].box);
        gl->GetDoublei_v(GL_DEPTH_RANGE, i, host->viewports[i].depth_range);
        host->viewports[i].scissor = gl->IsEnabledi(GL_SCISSOR_TEST, i);
        gl->GetIntegeri_v(GL_SCISSOR_BOX, i, host->viewports[i].scissor_box);
    }
    gl->GetIntegerv(GL_CULL_FACE_MODE, &host->cull_face);
    gl->GetIntegerv(GL_FRONT_FACE, &host->front_face);
    gl->GetIntegerv(GL_POLYGON_MODE, host->polygon_mode);
    gl->GetIntegerv(GL_PROVOKING_VERTEX, &host->provoking_vertex);
    gl->GetFloatv(GL_LINE_WIDTH, &host->line_width);
    gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &host->offset_factor);
    gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &host->offset_units);
    if (gl->has.polygon_offset_clamp) {
        gl->GetFloatv(GL_POLYGON_OFFSET_CLAMP, &host->offset_clamp);
    }
    if (gl->has.conservative_nv_pre_snap) {
        gl->GetIntegerv(GL_CONSERVATIVE_RASTER_MODE_NV, &host->conservative_mode);
    }
    if (gl->has.clip_control) {
        gl->GetIntegerv(GL_CLIP_ORIGIN, &host->clip_origin);
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &host->clip_depth_mode);
        gl->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }
    gl->DepthRange(0, 1);
    gl->Disable(GL_SCISSOR_TEST);
    gl->CullFace(GL_BACK);
    gl->FrontFace(GL_CCW);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl->ProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    gl->LineWidth(1);
    gl->PolygonOffset(0, 0);
}

static void restore_rasteriser(scaphe_gl *gl, const host_state *host) {
    for (GLuint i = 0; i < MAX_VIEWPORTS; i++) {
        const GLdouble *range = host->viewports[i].depth_range;
        gl->ViewportIndexedfv(i, host->viewports[i].box);
        gl->DepthRangeIndexed(i, range[0], range[1]);
        (host->viewports[i].scissor ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, i);
        gl->ScissorIndexedv(i, host->viewports[i].scissor_box);
    }
    gl->CullFace(host->cull_face);
    gl->FrontFace(host->front_face);
    gl->PolygonMode(GL_FRONT_AND_BACK, host->polygon_mode[0]);
    gl->ProvokingVertex(host->provoking_vertex);
    gl->LineWidth(host->line_width);
    if (gl->has.polygon_offset_clamp) {
        gl->PolygonOffsetClamp(host->offset_factor, host->offset_units, host->offset_clamp);
    } else {
        gl->PolygonOffset(host->offset_factor, host->offset_units);
    }
    if (gl->has.conservative_nv_pre_snap) {
        gl->ConservativeRasterParameteriNV(GL_CONSERVATIVE_RASTER_MODE_NV, host->conservative_mode);
    }
    if (gl->has.clip_control) {
        gl->ClipControl(host->clip_origin, host->clip_depth_mode);
    }
}

void gl_enter(scaphe_gl *gl, host_state *host) {
    // Errors that the host left are not this call's.
    gl_check(gl);
    gl->failure.status = SCAPHE_OK;

    GLenum switches[MAX_SWITCHES];
    for (size_t i = list_switches(gl, switches); i-- > 0;) {
        host->switches[i] = gl->IsEnabled(switches[i]);
        gl->Disable(switches[i]);
    }
    take_bindings(gl, host);
    take_outputs(gl, host);
    take_rasteriser(gl, host);
}

scaphe_status gl_leave(scaphe_gl *gl, const host_state *host, scaphe_error *error) {
    // An attachment would keep a texture's memory after the host deletes it.
    gl->BindFramebuffer(GL_FRAMEBUFFER, gl->framebuffer);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);

    GLenum switches[MAX_SWITCHES];
    for (size_t i = list_switches(gl, switches); i-- > 0;) {
        (host->switches[i] ? gl->Enable : gl->Disable)(switches[i]);
    }
    restore_bindings(gl, host);
    restore_outputs(gl, host);
    restore_rasteriser(gl, host);

    if (!gl_check(gl) && error) {
        *error = gl->failure;
    }
    return gl->failure.status;
}
