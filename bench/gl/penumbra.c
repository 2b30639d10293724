// The penumbra of a wall's upright edge, from its foot outwards, against the closed form.
#include "measures.h"

#include "support/penumbra.h"

typedef struct penumbra_case {
    const char *name;
    bool sun;
    double angle;  // the light's angular radius at the wall's foot
    double length; // of the shadow's edge that is in view
} penumbra_case;

static const penumbra_case cases[] = {
    {"sun-4m", true, 0.2665, 4}, {"sun-20cm", true, 0.2665, 0.2}, {"sun-1cm", true, 0.2665, 0.01},
    {"wide-sun-4m", true, 3, 4}, {"wide-sun-20cm", true, 3, 0.2}, {"wide-sun-1cm", true, 3, 0.01},
    {"lamp-4m", false, 2, 4},    {"lamp-20cm", false, 2, 0.2},    {"lamp-1cm", false, 2, 0.01},
};

static const column columns[] = {
    {"pixels", "pixels"},
    {"reference", "reference", 4},
    {"hybrid", "hybrid", 4},
    {"pcss", "pcss", 4},
    {NULL},
};

// From straight above, so that a pixel's place on the floor is known. The edge's shadow runs along
// the picture's width, a little askew.
static render_frame frame_for(const penumbra_case *shape, int width, int height) {
    double x = shape->length * 0.48, y = shape->length * 0.1;
    render_frame frame = {
        .width = width,
        .height = height,
        .camera = {{x, y, 20}, {x, y, 0}, {0, 1, 0}, .height = shape->length * height / width},
        .light_count = 1};
    frame.lights[0].light = edge_light(shape->sun, shape->angle, &frame.lights[0].radius);
    return frame;
}

static void add_error(const subject *seen, int method, json_t *row) {
    const render_frame *frame = &seen->frame;
    picture mask = draw_method(seen, method);
    double step = frame->camera.height / frame->height, sum = 0;
    size_t count = 0;
    for (int y = 0; y < mask.height; y++) {
        for (int x = 0; x < mask.width; x++) {
            vec3d at = {frame->camera.target[0] + (x + 0.5 - mask.width / 2.0) * step,
                        frame->camera.target[1] - (y + 0.5 - mask.height / 2.0) * step};
            double share = light_past_edge(at, &frame->lights[0].light, frame->lights[0].radius);
            if (at.x > 0 && share > 0 && share < 1) {
                sum += fabs(grey_at(&mask, x, y) / 255.0 - share);
                count++;
            }
        }
    }
    free(mask.pixels);
    put_count(row, "pixels", count);
    put_number(row, render_describe(method)->name, sum / (double)count);
}

void measure_penumbras(scaphe_tracer *tracer, int width, int height, json_t *rows) {
    soup wall = edge_scene();
    loaded_scene scene = {0};
    scene_mesh mesh = {.name = "wall",
                       .material = scene_default_material(),
                       .vertex_count = wall.vertex_count,
                       .positions = &wall.vertices->x,
                       .triangle_count = wall.triangle_count,
                       .indices = wall.indices};
    must(scene_add_mesh(&scene, &mesh, &error));
    subject seen = {0};
    must(renderer_create(&(renderer_desc){tracer, &scene, .up = SCAPHE_UP_Z}, &seen.painter,
                         &error));
    puts("Mean error against the closed form, over the pixels within a straight edge's penumbra.");
    report_heading(columns);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *row = report_start_row(cases[i].name);
        seen.frame = frame_for(&cases[i], width, height);
        add_error(&seen, RENDER_REFERENCE, row);
        add_error(&seen, SCAPHE_GL_PCSS, row);
        if (scaphe_gl_describe(SCAPHE_GL_HYBRID)) {
            add_error(&seen, SCAPHE_GL_HYBRID, row);
        }
        report_row(row, columns);
        json_array_append_new(rows, row);
    }
    renderer_destroy(seen.painter);
    scene_free(&scene);
    soup_free(&wall);
}
