// Builds the lists of lists.glsl by a counting sort.
#include "gl/frustum/frustum.h"

#include "count_lists.comp.h"
#include "fill_lists.comp.h"
#include "fit_grids.comp.h"
#include "start_lists.comp.h"
#include "sum_lists.comp.h"

enum { RECEIVER_BYTES = 16, MOST_PIXELS_IN_BAND = 1 << 23 };

typedef struct receiver_lists {
    gl_buffer plan, by_pixel, places, starts, by_cell, dark_bits, sums;
    size_t cell_count;
} receiver_lists;

static void release(scaphe_gl *gl, void *state) {
    receiver_lists *lists = state;
    gl_buffer *buffers[] = {&lists->plan,    &lists->by_pixel,  &lists->places, &lists->starts,
                            &lists->by_cell, &lists->dark_bits, &lists->sums};
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        gl_release_buffer(gl, buffers[i]);
    }
}

static const gl_state_kind lists_kind = {sizeof(receiver_lists), release};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

bool gl_next_band(const gl_call *call, row_range *band) {
    const scaphe_gl *gl = call->gl;
    size_t pixels = smaller(smaller(gl->max_storage_bytes / RECEIVER_BYTES, gl->max_buffer_texels),
                            MOST_PIXELS_IN_BAND);
    band->first += band->count;
    band->count = (int)smaller(pixels / call->width, call->height - band->first);
    return band->count > 0;
}

static bool reserve(scaphe_gl *gl, receiver_lists *lists, size_t pixels) {
    // Each grid may round up to one cell, and has a row and a column to close its ranges.
    lists->cell_count = pixels / RECEIVERS_PER_CELL + MAX_GRIDS * 2 * (MAX_GRID_SIDE + 1);
    return gl_reserve_buffer(gl, &lists->plan, PLAN_BYTES, 0) &&
           gl_reserve_buffer(gl, &lists->by_pixel, pixels * RECEIVER_BYTES, GL_RGBA32F) &&
           gl_reserve_buffer(gl, &lists->by_cell, pixels * RECEIVER_BYTES, GL_RGBA32F) &&
           gl_reserve_buffer(gl, &lists->places, pixels * sizeof(GLint[2]), GL_RG32I) &&
           gl_reserve_zeroed(gl, &lists->starts, lists->cell_count * sizeof(GLint), GL_R32I) &&
           gl_reserve_zeroed(gl, &lists->dark_bits, (pixels / 32 + 2) * sizeof(GLuint), GL_R32UI);
}

static void bind(scaphe_gl *gl, const receiver_lists *lists) {
    gl->BindBufferBase(GL_UNIFORM_BUFFER, PLAN_BLOCK, lists->plan.name);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, PLAN_STORAGE, lists->plan.name);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, START_STORAGE, lists->starts.name);
    gl_bind_texture(gl, RECEIVER_UNIT, GL_TEXTURE_BUFFER, lists->by_pixel.texture);
    gl_bind_texture(gl, PLACE_UNIT, GL_TEXTURE_BUFFER, lists->places.texture);
    gl_bind_texture(gl, START_UNIT, GL_TEXTURE_BUFFER, lists->starts.texture);
    gl->BindImageTexture(DARK_IMAGE, lists->dark_bits.texture, 0, GL_FALSE, 0, GL_READ_WRITE,
                         GL_R32UI);
}

static bool run(scaphe_gl *gl, const gl_program *program, size_t columns, size_t rows) {
    if (!gl_use_program(gl, program, NULL)) {
        return false;
    }
    gl_run_pass(gl, columns, rows);
    return true;
}

static bool run_on_pixels(scaphe_gl *gl, const gl_program *program, size_t pixels,
                          const gl_buffer *output) {
    if (!gl_use_program(gl, program, NULL)) {
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, OUTPUT_STORAGE, output->name);
    gl->Uniform1i(0, (GLint)pixels);
    gl_run_pass(gl, groups_of(pixels, GROUP_SIZE * PIXELS_PER_INVOCATION), 1);
    return true;
}

const gl_buffer *gl_build_lists(const gl_call *call, row_range band) {
    static const gl_program fit = {"fit grids", .compute = fit_grids_comp};
    static const gl_program count = {"count lists", .compute = count_lists_comp};
    static const gl_program start = {"start lists", .compute = start_lists_comp};
    static const gl_program fill = {"fill lists", .compute = fill_lists_comp};
    scaphe_gl *gl = call->gl;
    size_t pixels = (size_t)call->width * band.count;
    receiver_lists *lists = gl_kept_state(gl, &lists_kind);
    if (!lists || !reserve(gl, lists, pixels) || !gl_survey(call, band, &lists->by_pixel)) {
        return NULL;
    }
    bind(gl, lists);
    if (!run(gl, &fit, 1, 1) || !run_on_pixels(gl, &count, pixels, &lists->places) ||
        !run(gl, &start, MAX_GRID_SIDE / GROUP_SIZE, MAX_GRIDS) ||
        !run_on_pixels(gl, &fill, pixels, &lists->by_cell)) {
        return NULL;
    }
    gl_bind_texture(gl, RECEIVER_UNIT, GL_TEXTURE_BUFFER, lists->by_cell.texture);
    return &lists->plan;
}

bool gl_sum_lists(scaphe_gl *gl) {
    static const gl_program sum = {"sum lists", .compute = sum_lists_comp};
    receiver_lists *lists = gl_kept_state(gl, &lists_kind);
    if (!lists ||
        !gl_reserve_buffer(gl, &lists->sums, lists->cell_count * sizeof(GLint), GL_R32I)) {
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, OUTPUT_STORAGE, lists->sums.name);
    gl_bind_texture(gl, SUM_UNIT, GL_TEXTURE_BUFFER, lists->sums.texture);
    return run(gl, &sum, MAX_GRID_SIDE / GROUP_SIZE + 1, MAX_GRIDS);
}
