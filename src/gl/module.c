#include "gl/module.h"

#include <stdlib.h>
#include <string.h>

typedef struct kept_state {
    struct kept_state *next;
    const gl_state_kind *kind;
    max_align_t data[];
} kept_state;

bool gl_check(scaphe_gl *gl) {
    // GL has a flag for each kind of error, and a lost context may never run out of them.
    GLenum code;
    for (int i = 0; i < 8 && (code = gl->GetError()) != GL_NO_ERROR; i++) {
        if (code == GL_OUT_OF_MEMORY) {
            (void)gl_fail(gl, SCAPHE_OUT_OF_MEMORY, "OpenGL ran out of memory");
        } else {
            (void)gl_fail(gl, SCAPHE_SYSTEM_ERROR, "OpenGL gave error 0x%04x", code);
        }
    }
    return gl->failure.status == SCAPHE_OK;
}

void *gl_allocate(scaphe_gl *gl, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        (void)gl_fail(gl, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    return memory;
}

void *gl_kept_state(scaphe_gl *gl, const gl_state_kind *kind) {
    for (kept_state *state = gl->states; state; state = state->next) {
        if (state->kind == kind) {
            return state->data;
        }
    }
    kept_state *state = gl_allocate(gl, 1, sizeof *state + kind->size);
    if (!state) {
        return NULL;
    }
    state->next = gl->states;
    state->kind = kind;
    gl->states = state;
    return state->data;
}

static GLint get_integer(scaphe_gl *gl, GLenum name) {
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static bool has_extension(scaphe_gl *gl, const char *name) {
    for (GLint i = get_integer(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
        if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, i), name) == 0) {
            return true;
        }
    }
    return false;
}

static bool load_functions(scaphe_gl *gl, scaphe_gl_loader load) {
#define X(Name, NAME) gl->Name = (PFNGL##NAME##PROC)load("gl" #Name);
    GL_FUNCTIONS(X)
    GL_OPTIONAL_FUNCTIONS(X)
#undef X
    const char *version = gl->GetString ? (const char *)gl->GetString(GL_VERSION) : NULL;
    if (!version || !gl->GetIntegerv) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "no OpenGL context is current on this thread");
    }
    if (get_integer(gl, GL_MAJOR_VERSION) * 10 + get_integer(gl, GL_MINOR_VERSION) < 43) {
        return gl_fail(gl, SCAPHE_UNSUPPORTED,
                       "OpenGL 4.3 is needed, and this context has %s: ask for a 4.3 core context, "
                       "or update the driver",
                       version);
    }
    const char *missing = NULL;
#define X(Name, NAME) missing = gl->Name ? missing : "gl" #Name;
    GL_FUNCTIONS(X)
#undef X
    return !missing || gl_fail(gl, SCAPHE_UNSUPPORTED, "the OpenGL loader lacks %s", missing);
}

static void find_abilities(scaphe_gl *gl) {
    gl->has.clip_control = has_extension(gl, "GL_ARB_clip_control");
    gl->has.polygon_offset_clamp = has_extension(gl, "GL_ARB_polygon_offset_clamp");
    gl->has.depth_bounds = has_extension(gl, "GL_EXT_depth_bounds_test");
    gl->has.conservative_nv = has_extension(gl, "GL_NV_conservative_raster");
    gl->has.conservative_nv_pre_snap =
        has_extension(gl, "GL_NV_conservative_raster_pre_snap_triangles");
    gl->has.conservative_intel = has_extension(gl, "GL_INTEL_conservative_rasterization");
    gl->max_buffer_texels = (size_t)get_integer(gl, GL_MAX_TEXTURE_BUFFER_SIZE);
    gl->max_storage_bytes = (GLuint)get_integer(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
}

// Binds nothing, so the host's state needs no saving.
static void make_objects(scaphe_gl *gl) {
    gl->GenFramebuffers(1, &gl->framebuffer);
    gl->GenVertexArrays(1, &gl->empty_vertex_array);
    gl->GenBuffers(1, &gl->frame_block);
    gl->GenSamplers(1, &gl->nearest_sampler);
    gl->SamplerParameteri(gl->nearest_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->SamplerParameteri(gl->nearest_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->SamplerParameteri(gl->nearest_sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->SamplerParameteri(gl->nearest_sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

scaphe_status scaphe_gl_create(scaphe_gl_loader load, scaphe_gl **shadows, scaphe_error *error) {
    if (!load || !shadows) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the loader or the result's address is NULL");
    }
    *shadows = NULL;
    scaphe_gl *gl = calloc(1, sizeof *gl);
    if (!gl) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    if (!load_functions(gl, load)) {
        scaphe_status status = failure(error, gl->failure.status, "%s", gl->failure.message);
        free(gl);
        return status;
    }
    find_abilities(gl);
    make_objects(gl);
    *shadows = gl;
    return SCAPHE_OK;
}

void scaphe_gl_destroy(scaphe_gl *shadows) {
    scaphe_gl *gl = shadows;
    if (!gl) {
        return;
    }
    while (gl->states) {
        kept_state *state = gl->states;
        gl->states = state->next;
        state->kind->release(gl, state->data);
        free(state);
    }
    gl_delete_programs(gl);
    gl->DeleteFramebuffers(1, &gl->framebuffer);
    gl->DeleteVertexArrays(1, &gl->empty_vertex_array);
    gl->DeleteBuffers(1, &gl->frame_block);
    gl->DeleteSamplers(1, &gl->nearest_sampler);
    free(gl);
}
