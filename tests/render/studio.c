#include "studio.h"

#include "render/context.h"
#include "render/framing.h"

#define MOST_WRONG_SHARE 0.0015

static headless_context *context;
static scaphe_tracer *tracer;

const shadow_way exact_ways[EXACT_WAY_COUNT] = {
    {"frustum on the CPU", SCAPHE_GL_FRUSTUM, DEVICE_CPU},
    {"frustum by compute", SCAPHE_GL_FRUSTUM, DEVICE_GL, SCAPHE_GL_RASTER_COMPUTE},
    {"frustum by shader", SCAPHE_GL_FRUSTUM, DEVICE_GL, SCAPHE_GL_RASTER_SHADER},
    {"volume", SCAPHE_GL_VOLUME},
    {"zfail", SCAPHE_GL_ZFAIL},
};

int open_studio(void **state) {
    (void)state;
    assert_ok(headless_context_create(&context, &error));
    assert_ok(scaphe_tracer_create(NULL, &tracer, &error));
    return 0;
}

int close_studio(void **state) {
    (void)state;
    scaphe_tracer_destroy(tracer);
    headless_context_destroy(context);
    return 0;
}

void use_way(render_frame *frame, const shadow_way *way) {
    frame->method = (render_method)way->method;
    frame->device = way->device;
    frame->raster = way->raster;
}

scene_mesh mesh_of(const soup *shapes) {
    return (scene_mesh){"shapes",
                        {.base_colour = {0.6F, 0.6F, 0.6F}, .roughness = 1},
                        .vertex_count = shapes->vertex_count,
                        .positions = &shapes->vertices->x,
                        .triangle_count = shapes->triangle_count,
                        .indices = shapes->indices};
}

void add_mesh(set_up *set, scene_mesh mesh) {
    assert_ok(scene_add_mesh(&set->scene, &mesh, &error));
}

void add_soup(set_up *set, const soup *shapes) {
    add_mesh(set, mesh_of(shapes));
}

void strike(set_up *set) {
    renderer_destroy(set->painter);
    scene_free(&set->scene);
    *set = (set_up){0};
}

render_frame frame_of(vec3d eye, vec3d target, double fov, int width, int height,
                      scaphe_light light) {
    return (render_frame){width,
                          height,
                          {{eye.x, eye.y, eye.z}, {target.x, target.y, target.z}, .fov = fov},
                          .lights = {{light}},
                          .light_count = 1,
                          .device = DEVICE_CPU,
                          .antialiasing = AA_NONE};
}

static renderer *painter_of(set_up *set) {
    if (!set->painter) {
        renderer_desc desc = {tracer, &set->scene, .up = SCAPHE_UP_Z,
                              .floor_under = set->floor ? &set->scene.bounds : NULL,
                              .all_opaque = set->all_opaque};
        assert_ok(renderer_create(&desc, &set->painter, &error));
    }
    return set->painter;
}

picture shoot(set_up *set, const render_frame *frame) {
    picture image;
    assert_ok(render_picture(painter_of(set), frame, &image, NULL, &error));
    return image;
}

picture shoot_mask(set_up *set, const render_frame *frame) {
    picture mask;
    assert_ok(render_mask(painter_of(set), frame, &mask, NULL, &error));
    return mask;
}

const uint8_t *pixel_at(const picture *image, const render_frame *frame, vec3d point) {
    double at[2];
    assert_true(project_point(frame, SCAPHE_UP_Z, (double[]){point.x, point.y, point.z}, at));
    assert_true(at[0] >= 0 && at[0] < image->width && at[1] >= 0 && at[1] < image->height);
    return picture_pixel(image, (int)at[0], (int)at[1]);
}

// The nearest triangle that start + t * step meets with t between 0 and `*reach`.
static bool first_hit(const soup *shapes, vec3d start, vec3d step, double *reach, size_t *hit) {
    bool found = false;
    for (size_t t = 0; t < shapes->triangle_count; t++) {
        vec3d corners[3];
        soup_corners(shapes, t, corners);
        vec3d normal = vec3d_triangle_normal(corners);
        double distance = vec3d_dot(normal, vec3d_sub(corners[0], start)) / vec3d_dot(normal, step);
        bool inside = distance > 0 && distance < *reach;
        for (int i = 0; i < 3 && inside; i++) {
            vec3d from_corner = vec3d_along(vec3d_sub(start, corners[i]), step, distance);
            vec3d edge = vec3d_sub(corners[(i + 1) % 3], corners[i]);
            inside = vec3d_dot(vec3d_cross(edge, from_corner), normal) >= 0;
        }
        if (inside) {
            found = true;
            *reach = distance;
            *hit = t;
        }
    }
    return found;
}

bool cast_pixel(const soup *shapes, const render_frame *frame, int x, int y, vec3d *point,
                vec3d *normal) {
    const render_camera *camera = &frame->camera;
    vec3d start = vec3d_load(camera->eye);
    vec3d step = vec3d_unit(vec3d_sub(vec3d_load(camera->target), start));
    vec3d right = vec3d_unit(vec3d_cross(step, (vec3d){0, 0, 1}));
    vec3d side = vec3d_along(vec3d_scale(right, (x + 0.5 - frame->width / 2.0) / frame->height),
                             vec3d_cross(right, step), 0.5 - (y + 0.5) / frame->height);
    if (camera->fov > 0) {
        step = vec3d_along(step, side, 2 * tan(camera->fov * FULL_TURN / 720));
    } else {
        start = vec3d_along(start, side, camera->height);
    }
    double distance = INFINITY;
    size_t hit = 0;
    if (!first_hit(shapes, start, step, &distance, &hit)) {
        return false;
    }
    vec3d corners[3];
    soup_corners(shapes, hit, corners);
    *normal = vec3d_unit(vec3d_triangle_normal(corners));
    *normal = vec3d_scale(*normal, vec3d_dot(*normal, step) > 0 ? -1 : 1);
    *point = vec3d_along(start, step, distance * (1 - 1e-7));
    return true;
}

static picture cast_mask(const soup *shapes, const render_frame *frame) {
    const scaphe_light *light = &frame->lights[0].light;
    picture mask;
    assert_ok(picture_create(frame->width, frame->height, 2, &mask, &error));
    for (int i = 0; i < mask.width * mask.height; i++) {
        vec3d point;
        vec3d normal;
        if (cast_pixel(shapes, frame, i % mask.width, i / mask.width, &point, &normal)) {
            vec3d path = towards_light(light, point);
            double reach = light->kind == SCAPHE_SUN ? INFINITY : 1;
            bool in_cone = light->kind != SCAPHE_SPOT ||
                           -vec3d_dot(vec3d_unit(path), vec3d_unit(vec3d_load(light->direction))) >
                               cos(light->cone_angle * FULL_TURN / 360);
            bool lit = in_cone && vec3d_dot(normal, path) > 0 &&
                       !first_hit(shapes, point, path, &reach, &(size_t){0});
            mask.pixels[2 * i] = lit ? 255 : 0;
            mask.pixels[2 * i + 1] = 255;
        }
    }
    return mask;
}

static bool is_on_edge(const picture *mask, int x, int y) {
    bool differs = false;
    for (int i = 0; i < 9; i++) {
        int near_x = x + i % 3 - 1;
        int near_y = y + i / 3 - 1;
        differs |= near_x < 0 || near_y < 0 || near_x >= mask->width || near_y >= mask->height ||
                   memcmp(picture_pixel(mask, near_x, near_y), picture_pixel(mask, x, y), 2) != 0;
    }
    return differs;
}

static void assert_same_mask(const picture *mask, const picture *truth, const char *way,
                             size_t frame) {
    int wrong = 0;
    int off_edges = 0;
    for (int i = 0; i < mask->width * mask->height; i++) {
        if (memcmp(mask->pixels + 2 * i, truth->pixels + 2 * i, 2) != 0) {
            wrong++;
            off_edges += !is_on_edge(truth, i % mask->width, i / mask->width);
        }
    }
    if (off_edges > 0 || wrong > MOST_WRONG_SHARE * mask->width * mask->height) {
        fail_test("%s, frame %zu: %d pixels are wrong, %d of them away from any edge", way, frame,
                  wrong, off_edges);
    }
}

double assert_exact_everywhere(const soup *shapes, const render_frame *frames, size_t frame_count) {
    set_up set = {0};
    add_soup(&set, shapes);
    double sums[2] = {0};
    for (size_t f = 0; f < frame_count; f++) {
        render_frame frame = frames[f];
        picture truth = cast_mask(shapes, &frame);
        for (int i = 0; i < 2 * truth.width * truth.height; i++) {
            sums[i % 2] += truth.pixels[i];
        }
        for (const shadow_way *way = exact_ways; way < exact_ways + EXACT_WAY_COUNT; way++) {
            use_way(&frame, way);
            picture mask = shoot_mask(&set, &frame);
            assert_same_mask(&mask, &truth, way->name, f);
            free(mask.pixels);
        }
        free(truth.pixels);
    }
    strike(&set);
    assert_true(sums[1] > 0);
    return sums[0] / sums[1];
}
