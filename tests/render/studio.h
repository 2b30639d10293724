// Renders small scenes with Z up, and holds the masks against rays cast one by one:
//
//     cmocka_run_group_tests(tests, open_studio, close_studio);
#ifndef SCAPHE_TESTS_RENDER_STUDIO_H
#define SCAPHE_TESTS_RENDER_STUDIO_H

#include "render/render.h"
#include "support/assertions.h"
#include "support/soup.h"

int open_studio(void **state);
int close_studio(void **state);

typedef struct shadow_way {
    const char *name;
    int method;
    render_device device;
    scaphe_gl_raster raster;
} shadow_way;

// Every method and device that should be right wherever the camera is. The CPU tracer is first.
enum { EXACT_WAY_COUNT = 5 };
extern const shadow_way exact_ways[EXACT_WAY_COUNT];
void use_way(render_frame *frame, const shadow_way *way);

// Start from zero, add meshes, and then shoot: the first picture makes the renderer.
typedef struct set_up {
    loaded_scene scene;
    bool floor, all_opaque;
    renderer *painter;
} set_up;

scene_mesh mesh_of(const soup *shapes); // matt and light grey; borrows the arrays
void add_mesh(set_up *set, scene_mesh mesh);
void add_soup(set_up *set, const soup *shapes);
void strike(set_up *set);

// With one light, and no anti-aliasing.
render_frame frame_of(vec3d eye, vec3d target, double fov, int width, int height,
                      scaphe_light light);

picture shoot(set_up *set, const render_frame *frame);
picture shoot_mask(set_up *set, const render_frame *frame);

// The pixel that shows a point, which must be in the picture.
const uint8_t *pixel_at(const picture *image, const render_frame *frame, vec3d point);

// The first point on the ray through a pixel's centre, and its normal towards the eye.
bool cast_pixel(const soup *shapes, const render_frame *frame, int x, int y, vec3d *point,
                vec3d *normal);

// Under each of the exact ways, no pixel may differ from the rays' answer, but for a few on the
// edges of shadows and surfaces. Returns the share of the surface seen that is lit.
double assert_exact_everywhere(const soup *shapes, const render_frame *frames, size_t frame_count);

#endif
