#include "odd_state.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

enum { UNITS = 20, SLOTS = 8, VIEWPORTS = 16 };

static const GLenum switches[] = {
    GL_BLEND,           GL_CULL_FACE,        GL_DEPTH_TEST,         GL_DEPTH_CLAMP,
    GL_STENCIL_TEST,    GL_SCISSOR_TEST,     GL_RASTERIZER_DISCARD, GL_POLYGON_OFFSET_FILL,
    GL_COLOR_LOGIC_OP,  GL_FRAMEBUFFER_SRGB, GL_PRIMITIVE_RESTART,  GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,      GL_SAMPLE_SHADING,     GL_LINE_SMOOTH,
    GL_POLYGON_SMOOTH,  GL_CLIP_DISTANCE0,   GL_CLIP_DISTANCE3,     GL_CLIP_DISTANCE7};

static const GLenum plain_names[] = {GL_CLIP_DISTANCE1,
                                     GL_CLIP_DISTANCE2,
                                     GL_DITHER,
                                     GL_MULTISAMPLE,
                                     GL_CURRENT_PROGRAM,
                                     GL_VERTEX_ARRAY_BINDING,
                                     GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                     GL_DRAW_FRAMEBUFFER_BINDING,
                                     GL_READ_FRAMEBUFFER_BINDING,
                                     GL_DRAW_BUFFER0,
                                     GL_ACTIVE_TEXTURE,
                                     GL_DEPTH_FUNC,
                                     GL_DEPTH_WRITEMASK,
                                     GL_DEPTH_CLEAR_VALUE,
                                     GL_COLOR_CLEAR_VALUE,
                                     GL_STENCIL_CLEAR_VALUE,
                                     GL_STENCIL_FUNC,
                                     GL_STENCIL_REF,
                                     GL_STENCIL_VALUE_MASK,
                                     GL_STENCIL_FAIL,
                                     GL_STENCIL_PASS_DEPTH_FAIL,
                                     GL_STENCIL_PASS_DEPTH_PASS,
                                     GL_STENCIL_WRITEMASK,
                                     GL_STENCIL_BACK_FUNC,
                                     GL_STENCIL_BACK_REF,
                                     GL_STENCIL_BACK_VALUE_MASK,
                                     GL_STENCIL_BACK_FAIL,
                                     GL_STENCIL_BACK_PASS_DEPTH_FAIL,
                                     GL_STENCIL_BACK_PASS_DEPTH_PASS,
                                     GL_STENCIL_BACK_WRITEMASK,
                                     GL_CULL_FACE_MODE,
                                     GL_FRONT_FACE,
                                     GL_POLYGON_MODE,
                                     GL_PROVOKING_VERTEX,
                                     GL_LINE_WIDTH,
                                     GL_POLYGON_OFFSET_FACTOR,
                                     GL_POLYGON_OFFSET_UNITS,
                                     GL_CLIP_ORIGIN,
                                     GL_CLIP_DEPTH_MODE,
                                     GL_UNPACK_ROW_LENGTH,
                                     GL_PACK_SKIP_ROWS};

static const GLenum buffer_targets[][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
};

static const GLenum slot_names[] = {GL_UNIFORM_BUFFER_BINDING,
                                    GL_UNIFORM_BUFFER_START,
                                    GL_UNIFORM_BUFFER_SIZE,
                                    GL_SHADER_STORAGE_BUFFER_BINDING,
                                    GL_SHADER_STORAGE_BUFFER_START,
                                    GL_SHADER_STORAGE_BUFFER_SIZE,
                                    GL_IMAGE_BINDING_NAME,
                                    GL_IMAGE_BINDING_ACCESS,
                                    GL_IMAGE_BINDING_FORMAT,
                                    GL_COLOR_WRITEMASK,
                                    GL_BLEND_SRC_RGB,
                                    GL_BLEND_DST_ALPHA,
                                    GL_BLEND_EQUATION_RGB,
                                    GL_BLEND};
static const GLenum viewport_names[] = {GL_VIEWPORT, GL_DEPTH_RANGE, GL_SCISSOR_BOX};
static const GLenum unit_names[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_BUFFER,
                                    GL_SAMPLER_BINDING};

static void make_bindings_odd(void) {
    GLuint buffer = host_make_buffer(NULL, 1 << 16), sampler, framebuffers[2], vertex_array, texels;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenTextures(1, &texels);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        GLuint texture = host_make_texture(GL_RGBA8, 2, 2);
        glBindTexture(GL_TEXTURE_BUFFER, texels);
        glBindSampler(unit, sampler);
        if (unit < SLOTS) {
            glBindImageTexture(unit, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8UI);
            glBindBufferRange(GL_UNIFORM_BUFFER, unit, buffer, 256 * unit, 64);
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, unit, buffer, 512 * unit, 32);
        }
    }
    for (size_t i = 0; i < COUNT(buffer_targets); i++) {
        glBindBuffer(buffer_targets[i][0], host_make_buffer(NULL, 16));
    }
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glGenFramebuffers(2, framebuffers);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    glDrawBuffer(GL_COLOR_ATTACHMENT3);
}

void make_state_odd(void) {
    make_bindings_odd();
    for (size_t i = 0; i < COUNT(switches); i++) {
        glEnable(switches[i]);
    }
    for (GLuint i = 0; i < VIEWPORTS; i++) {
        glViewportIndexedf(i, (float)i, 3, 5, 7);
        glDepthRangeIndexed(i, 0.75, i / 32.0);
        glScissorIndexed(i, 1, 2, 3, (GLsizei)i);
    }
    glColorMaski(0, GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glBlendFuncSeparatei(0, GL_DST_COLOR, GL_ONE, GL_ZERO, GL_SRC_ALPHA);
    glBlendEquationi(0, GL_MIN);
    glDisablei(GL_BLEND, 2);
    glLogicOp(GL_INVERT);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glClearDepth(0.3);
    glClearColor(0.1F, 0.2F, 0.3F, 0.4F);
    glClearStencil(9);
    glStencilFuncSeparate(GL_FRONT, GL_NEVER, 3, 5);
    glStencilFuncSeparate(GL_BACK, GL_GREATER, 4, 6);
    glStencilOpSeparate(GL_BACK, GL_INVERT, GL_ZERO, GL_REPLACE);
    glStencilMask(2);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    glPolygonOffset(40, 9000);
    glPrimitiveRestartIndex(1);
    glSampleCoverage(0, GL_FALSE);
    glSampleMaski(0, 0);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 17);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static GLdouble *add_value(state_record *record, GLenum name, GLuint index) {
    assert_true(record->count < MAX_STATE_VALUES);
    record->values[record->count] = (state_value){name, index};
    return record->values[record->count++].values;
}

static void record_indexed(state_record *record, const GLenum *names, size_t count, GLuint end) {
    for (GLuint i = 0; i < count * end; i++) {
        glGetDoublei_v(names[i / end], i % end, add_value(record, names[i / end], i % end));
    }
}

void record_state(state_record *record) {
    record->count = 0;
    for (size_t i = 0; i < COUNT(switches); i++) {
        *add_value(record, switches[i], 0) = glIsEnabled(switches[i]);
    }
    for (size_t i = 0; i < COUNT(plain_names); i++) {
        glGetDoublev(plain_names[i], add_value(record, plain_names[i], 0));
    }
    for (size_t i = 0; i < COUNT(buffer_targets); i++) {
        glGetDoublev(buffer_targets[i][1], add_value(record, buffer_targets[i][1], 0));
    }
    record_indexed(record, slot_names, COUNT(slot_names), SLOTS);
    record_indexed(record, viewport_names, COUNT(viewport_names), VIEWPORTS);
    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < COUNT(unit_names); i++) {
            glGetDoublev(unit_names[i], add_value(record, unit_names[i], unit));
        }
    }
    glActiveTexture((GLenum)active);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void assert_state_is(const state_record *expected) {
    static state_record found;
    record_state(&found);
    for (size_t i = 0; i < 4 * found.count; i++) {
        const state_value *now = &found.values[i / 4], *before = &expected->values[i / 4];
        if (now->values[i % 4] != before->values[i % 4]) {
            fail_test("state 0x%x[%u] was %g and is %g", now->name, now->index,
                      before->values[i % 4], now->values[i % 4]);
        }
    }
}
