// Masks from the CPU tracer. The picture is cut into blocks of 4x4 pixels. A block in which any
// pixel could be lit gives a run of 16 receivers, its other pixels repeating that one.
#include "render/light_samples.h"
#include "render/state.h"

#include <string.h>

enum {
    BLOCK_SIDE = 4,
    BLOCK_SIZE = BLOCK_SIDE * BLOCK_SIDE,

    // A picture is traced a band at a time. Small bands stay in the cache and touch little fresh
    // memory, but each goes through the triangles again.
    LEAST_BAND_PIXELS = 1 << 18,
    MOST_BAND_PIXELS = 1 << 22,
    BAND_PIXELS_PER_TRIANGLE = 8,
};

// A block's row of pixels.
typedef float floats __attribute__((vector_size(4 * BLOCK_SIDE)));
typedef int32_t ints __attribute__((vector_size(4 * BLOCK_SIDE)));

typedef struct vector_row {
    floats x, y, z;
} vector_row;

typedef struct surface_row {
    floats depth;
    vector_row normal;
} surface_row;

typedef struct block_row {
    size_t first_block, block_count; // among the blocks that are traced
} block_row;

// Rows of the picture, padded to whole blocks.
typedef struct band {
    const view *seen;
    size_t pitch; // in pixels
    floats *surfaces;
    uint8_t *mask;

    float light[4];     // from the eye; w is 0 for a sun
    float least_cosine; // of the angle from normal to light
    float light_radius; // 0 for a sun

    size_t first_row;     // in blocks
    block_row *rows;      // the band's
    uint16_t *candidates; // for each of the band's blocks, a bit for each pixel that could be lit
    float *receivers, *receiver_normals; // the normals only for a soft light
    const uint8_t *shadows;
    const double *shares;
} band;

static size_t whole_blocks(int pixels) {
    return ((size_t)pixels + BLOCK_SIDE - 1) / BLOCK_SIDE;
}

// Rows of pixels, as GL counts them.
static int band_bottom(const band *work) {
    return (int)work->first_row * BLOCK_SIDE;
}

static int band_height(const band *work, size_t row_count) {
    int left = work->seen->height - band_bottom(work);
    return left < (int)row_count * BLOCK_SIDE ? left : (int)row_count * BLOCK_SIDE;
}

static scaphe_status read_band(const band *work, size_t row_count, scaphe_error *error) {
    int height = band_height(work, row_count);
    for (size_t y = 0; y < row_count * BLOCK_SIDE; y++) {
        size_t filled = y < (size_t)height ? (size_t)work->seen->width : 0;
        memset(work->surfaces + y * work->pitch + filled, 0,
               (work->pitch - filled) * sizeof(floats));
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, (GLint)work->pitch);
    glReadPixels(0, band_bottom(work), work->seen->width, height, GL_RGBA, GL_FLOAT,
                 work->surfaces);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    return check_gl("reading depths", error);
}

static void send_band(const band *work, size_t row_count) {
    glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)work->pitch);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, band_bottom(work), work->seen->width,
                    band_height(work, row_count), GL_RED, GL_UNSIGNED_BYTE, work->mask);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

// What is the same along a row of pixels: a pixel's ray is at + x * per_pixel.
typedef struct ray_row {
    float at[3], per_pixel[3], forward[3];
    float centre, near, far;
    bool perspective;
} ray_row;

static ray_row ray_row_at(const view *seen, size_t y) {
    ray_row rays = {.centre = (float)(seen->width / 2.0 - seen->jitter[0] - 0.5),
                    .near = (float)seen->near,
                    .far = (float)seen->far,
                    .perspective = seen->perspective};
    vec3d middle = view_sideways(seen, seen->width / 2.0 - seen->jitter[0], (double)y + 0.5);
    vec3d_store_floats(rays.at, vec3d_along(middle, seen->forward, seen->perspective));
    vec3d_store_floats(rays.per_pixel, vec3d_scale(seen->right, seen->pixel));
    vec3d_store_floats(rays.forward, seen->forward);
    return rays;
}

static inline vector_row offsets_from_eye(const ray_row *rays, size_t x, floats depth) {
    floats side = (floats){0, 1, 2, 3} + ((float)(int)x - rays->centre);
    vector_row ray = {rays->at[0] + side * rays->per_pixel[0],
                      rays->at[1] + side * rays->per_pixel[1],
                      rays->at[2] + side * rays->per_pixel[2]};
    if (rays->perspective) {
        floats distance = rays->near / depth;
        return (vector_row){ray.x * distance, ray.y * distance, ray.z * distance};
    }
    floats distance = (1 - depth) * rays->far;
    return (vector_row){ray.x + distance * rays->forward[0], ray.y + distance * rays->forward[1],
                        ray.z + distance * rays->forward[2]};
}

static inline surface_row load_surfaces(const floats from[BLOCK_SIDE]) {
    floats low[2];
    floats high[2];
    for (size_t i = 0; i < 2; i++) {
        low[i] = __builtin_shufflevector(from[2 * i], from[2 * i + 1], 0, 4, 1, 5);
        high[i] = __builtin_shufflevector(from[2 * i], from[2 * i + 1], 2, 6, 3, 7);
    }
    return (surface_row){__builtin_shufflevector(low[0], low[1], 0, 1, 4, 5),
                         {__builtin_shufflevector(low[0], low[1], 2, 3, 6, 7),
                          __builtin_shufflevector(high[0], high[1], 0, 1, 4, 5),
                          __builtin_shufflevector(high[0], high[1], 2, 3, 6, 7)}};
}

static inline ints could_be_lit(const band *work, const ray_row *rays, size_t x, size_t pixel) {
    surface_row seen = load_surfaces(work->surfaces + pixel);
    floats depth = seen.depth;
    vector_row normal = seen.normal;
    const float *light = work->light;
    if (light[3] == 0) {
        floats cosine = normal.x * light[0] + normal.y * light[1] + normal.z * light[2];
        return (depth > 0) & (cosine > work->least_cosine);
    }
    vector_row path = offsets_from_eye(rays, x, depth);
    path = (vector_row){light[0] - path.x, light[1] - path.y, light[2] - path.z};
    floats height =
        (normal.x * path.x + normal.y * path.y + normal.z * path.z) + work->light_radius;
    floats least = (path.x * path.x + path.y * path.y + path.z * path.z) *
                   (work->least_cosine * work->least_cosine);
    return (depth > 0) & (height > 0) & (height * height > least);
}

static void prepare_ray_rows(const band *work, size_t row, ray_row rays[BLOCK_SIDE]) {
    for (size_t y = 0; y < BLOCK_SIDE; y++) {
        rays[y] = ray_row_at(work->seen, (work->first_row + row) * BLOCK_SIDE + y);
    }
}

static size_t first_pixel(const band *work, size_t row) {
    return row * BLOCK_SIDE * work->pitch;
}

static void find_candidates(void *user, size_t row, int worker) {
    (void)worker;
    const band work = *(band *)user;
    ray_row rays[BLOCK_SIDE];
    prepare_ray_rows(&work, row, rays);
    uint16_t *candidates = work.candidates + row * work.pitch / BLOCK_SIDE;
    size_t count = 0;
    for (size_t x = 0; x < work.pitch; x += BLOCK_SIDE) {
        ints bits = {0};
        for (int y = 0; y < BLOCK_SIDE; y++) {
            size_t pixel = first_pixel(&work, row) + y * work.pitch + x;
            bits |= could_be_lit(&work, &rays[y], x, pixel) & (ints){1, 2, 4, 8} << BLOCK_SIDE * y;
        }
        *candidates = (uint16_t)(bits[0] | bits[1] | bits[2] | bits[3]);
        count += *candidates++ != 0;
    }
    work.rows[row].block_count = count;
}

static inline void store_vectors(float *to, vector_row row) {
    floats low = __builtin_shufflevector(row.x, row.y, 0, 4, 1, 5);
    floats high = __builtin_shufflevector(row.x, row.y, 2, 6, 3, 7);
    floats middle = __builtin_shufflevector(low, row.z, 3, 3, 5, 5);
    const floats packed[3] = {__builtin_shufflevector(low, row.z, 0, 1, 4, 2),
                              __builtin_shufflevector(middle, high, 0, 2, 4, 5),
                              __builtin_shufflevector(row.z, high, 2, 6, 7, 3)};
    memcpy(to, packed, sizeof packed);
}

static void fill_gaps(float *run, unsigned candidates) {
    const float *kept = run + 3 * __builtin_ctz(candidates);
    for (unsigned gaps = ~candidates & 0xffff; gaps; gaps &= gaps - 1) {
        memcpy(run + 3 * __builtin_ctz(gaps), kept, 3 * sizeof(float));
    }
}

static void write_receivers(void *user, size_t row, int worker) {
    (void)worker;
    const band work = *(band *)user;
    ray_row rays[BLOCK_SIDE];
    prepare_ray_rows(&work, row, rays);
    float eye[3];
    vec3d_store_floats(eye, work.seen->eye);
    const uint16_t *candidates = work.candidates + row * work.pitch / BLOCK_SIDE;
    size_t run = work.rows[row].first_block * BLOCK_SIZE * 3;
    for (size_t x = 0; x < work.pitch; x += BLOCK_SIDE, candidates++) {
        if (!*candidates) {
            continue;
        }
        for (size_t y = 0; y < BLOCK_SIDE; y++) {
            size_t pixel = first_pixel(&work, row) + y * work.pitch + x;
            surface_row seen = load_surfaces(work.surfaces + pixel);
            vector_row at = offsets_from_eye(&rays[y], x, seen.depth);
            store_vectors(work.receivers + run + y * BLOCK_SIDE * 3,
                          (vector_row){at.x + eye[0], at.y + eye[1], at.z + eye[2]});
            if (work.receiver_normals) {
                store_vectors(work.receiver_normals + run + y * BLOCK_SIDE * 3, seen.normal);
            }
        }
        fill_gaps(work.receivers + run, *candidates);
        run += BLOCK_SIZE * 3;
    }
}

typedef uint8_t block_bytes __attribute__((vector_size(BLOCK_SIZE)));

static inline block_bytes light_in_block(const band *work, size_t run, unsigned candidates) {
    block_bytes light = {0};
    if (work->shares) {
        for (int i = 0; i < BLOCK_SIZE; i++) {
            light[i] = (uint8_t)lrint(work->shares[run + i] * 255);
        }
    } else {
        if (work->shadows) {
            memcpy(&light, work->shadows + run, sizeof light);
        }
        light = (block_bytes)(light == SCAPHE_LIT);
    }
    for (unsigned gaps = ~candidates & 0xffff; gaps; gaps &= gaps - 1) {
        light[__builtin_ctz(gaps)] = 0;
    }
    return light;
}

static void write_mask(void *user, size_t row, int worker) {
    (void)worker;
    const band work = *(band *)user;
    uint8_t *mask = work.mask + first_pixel(&work, row);
    memset(mask, 0, work.pitch * BLOCK_SIDE);
    const uint16_t *candidates = work.candidates + row * work.pitch / BLOCK_SIDE;
    size_t run = work.rows[row].first_block * BLOCK_SIZE;
    for (size_t x = 0; x < work.pitch; x += BLOCK_SIDE, candidates++) {
        if (*candidates) {
            block_bytes light = light_in_block(&work, run, *candidates);
            for (size_t y = 0; y < BLOCK_SIDE; y++) {
                memcpy(mask + y * work.pitch + x, (uint8_t *)&light + y * BLOCK_SIDE, BLOCK_SIDE);
            }
            run += BLOCK_SIZE;
        }
    }
}

typedef struct band_trace {
    frame_job *job;
    const scaphe_scene *blockers;
    const scaphe_light *light;
    double radius;
    double done, share; // of the mask, before this band and in it
} band_trace;

static bool report_band(void *user, double done) {
    const band_trace *trace = user;
    return report_progress(trace->job, trace->done + done * trace->share);
}

static scaphe_status trace_soft(band_trace *trace, const scaphe_receivers *receivers,
                                double *shares) {
    const frame_job *job = trace->job;
    scaphe_light lights[MAX_LIGHT_SAMPLES];
    double weights[MAX_LIGHT_SAMPLES];
    size_t count =
        sample_light(trace->light, trace->radius, job->sample, job->sample_count, lights);
    for (size_t i = 0; i < count; i++) {
        weights[i] = 1 / (double)count;
    }
    scaphe_batch batch = {lights, count, weights, .sums = shares, .progress = {report_band, trace}};
    return scaphe_trace_batch(job->painter->desc.tracer, trace->blockers, &batch, receivers,
                              job->error);
}

static scaphe_status trace_receivers(band_trace *trace, band *work, size_t row_count,
                                     size_t count) {
    frame_job *job = trace->job;
    scaphe_tracer *tracer = job->painter->desc.tracer;
    bool soft = trace->radius > 0;

    // Room for the whole band, so that a moving camera allocates nothing.
    size_t most = row_count * work->pitch * BLOCK_SIDE;
    void *answers = reserve_scratch(job, SCRATCH_ANSWERS, most * (soft ? sizeof(double) : 1));
    work->receivers = reserve_scratch(job, SCRATCH_RECEIVERS, most * 3 * sizeof(float));
    if (soft) {
        work->receiver_normals =
            reserve_scratch(job, SCRATCH_RECEIVER_NORMALS, most * 3 * sizeof(float));
    }
    if (!answers || !work->receivers || (soft && !work->receiver_normals)) {
        return SCAPHE_OUT_OF_MEMORY;
    }
    scaphe_parallel_for(tracer, row_count, write_receivers, work);
    scaphe_receivers receivers = {{work->receivers, count}, .off_surface = true};
    if (soft) {
        receivers.normals = (scaphe_points){work->receiver_normals, count};
        work->shares = answers;
        return trace_soft(trace, &receivers, answers);
    }
    work->shadows = answers;
    return scaphe_trace(tracer, trace->blockers, trace->light, &receivers, answers, job->error);
}

static scaphe_status trace_band(band_trace *trace, band *work, size_t row_count) {
    scaphe_tracer *tracer = trace->job->painter->desc.tracer;
    scaphe_status status = read_band(work, row_count, trace->job->error);
    if (status) {
        return status;
    }
    scaphe_parallel_for(tracer, row_count, find_candidates, work);
    size_t blocks = 0;
    for (size_t row = 0; row < row_count; row++) {
        work->rows[row].first_block = blocks;
        blocks += work->rows[row].block_count;
    }
    if (trace->blockers && blocks > 0) {
        status = trace_receivers(trace, work, row_count, blocks * BLOCK_SIZE);
    }
    if (!status) {
        scaphe_parallel_for(tracer, row_count, write_mask, work);
        send_band(work, row_count);
    }
    return status;
}

static void aim_at_light(band *work, const scaphe_light *light, double radius) {
    const view *seen = work->seen;
    double normal_error = view_normal_error(seen);
    if (light->kind == SCAPHE_SUN) {
        vec3d_store_floats(work->light, vec3d_load(light->direction));
        work->least_cosine = (float)(normal_error - sin(radians(radius)));
    } else {
        vec3d_store_floats(work->light, vec3d_sub(vec3d_load(light->position), seen->eye));
        work->light[3] = 1;
        work->least_cosine = (float)normal_error;
        work->light_radius = (float)radius;
    }
}

static size_t rows_in_band(const frame_job *job, size_t columns, size_t rows) {
    double pixels = (double)job->painter->triangle_count * BAND_PIXELS_PER_TRIANGLE;
    pixels = fmin(fmax(pixels, LEAST_BAND_PIXELS), MOST_BAND_PIXELS);
    size_t bands = (size_t)ceil((double)(columns * rows * BLOCK_SIZE) / pixels);
    return (rows + bands - 1) / bands;
}

scaphe_status trace_mask(frame_job *job, const scaphe_scene *blockers, const scaphe_light *light,
                         double radius, GLuint mask) {
    size_t columns = whole_blocks(job->seen.width);
    size_t rows = whole_blocks(job->seen.height);
    size_t band_rows = rows_in_band(job, columns, rows);
    size_t blocks = band_rows * columns;
    band work = {
        .seen = &job->seen,
        .pitch = columns * BLOCK_SIDE,
        .surfaces = reserve_scratch(job, SCRATCH_PIXELS, blocks * BLOCK_SIZE * sizeof(floats)),
        .mask = reserve_scratch(job, SCRATCH_MASK, blocks * BLOCK_SIZE),
        .rows = reserve_scratch(job, SCRATCH_BLOCKS,
                                band_rows * sizeof(block_row) + blocks * sizeof(uint16_t)),
    };
    if (!work.surfaces || !work.mask || !work.rows) {
        return SCAPHE_OUT_OF_MEMORY;
    }
    work.candidates = (uint16_t *)(work.rows + band_rows);
    aim_at_light(&work, light, radius);
    bind_target(&job->painter->drawn, FRAMEBUFFER_SURFACES);
    glBindTexture(GL_TEXTURE_2D, mask);
    band_trace trace = {job, blockers, light, radius};
    scaphe_status status = SCAPHE_OK;
    for (; work.first_row < rows && !status; work.first_row += band_rows) {
        size_t count = rows - work.first_row < band_rows ? rows - work.first_row : band_rows;
        trace.share = (double)count / (double)rows;
        status = trace_band(&trace, &work, count);
        trace.done += trace.share;
    }
    return status;
}
