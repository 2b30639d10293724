// The renderer: draws what the camera sees, asks a shadow method for a mask per light, and shades.
//
//     headless_context_create(&context, &error); // or a window's context
//     renderer_create(&(renderer_desc){.tracer = tracer, .scene = &scene}, &painter, &error);
//     render_picture(painter, &frame, &image, NULL, &error);
//
// Every call needs the same OpenGL 4.3 core context to be current, and may change any GL state.
// Positions are in the model's own coordinates, angles are in degrees, and zero is the default.
#ifndef SCAPHE_RENDER_RENDER_H
#define SCAPHE_RENDER_RENDER_H

#include "render/picture.h"
#include "scene/scene.h"

#include <scaphe/scaphe_gl.h>
#include <scaphe/scaphe_sun.h>

enum {
    RENDER_MAX_SIDE = 16384,
    RENDER_MAX_PIXELS = 8192 * 8192,
    RENDER_MAX_LIGHTS = 32,
    RENDER_MAX_SAMPLES = 256,
};

typedef struct render_camera {
    double eye[3], target[3];
    double up[3];  // zero means the scene's up axis
    double fov;    // vertical; 0 for an orthographic camera
    double height; // orthographic: of the view, in scene units
} render_camera;

typedef struct render_light {
    scaphe_light light;
    double radius;           // for a sun, its angular radius
    float colour[3];         // linear, where 1 lights the scene well; zero means a warm white
    double inner_cone_angle; // spot: where it starts to fade; 0 means near its rim
} render_light;

// A parallelogram whose front is the side that sees `across` turn anticlockwise into `upward`.
typedef struct render_mirror {
    double corner[3], across[3], upward[3];
} render_mirror;

// The rows of the method table. Values from 1 up to SCAPHE_GL_METHOD_COUNT are scaphe_gl_method's.
typedef enum render_method {
    RENDER_DEFAULT_METHOD, // frustum, or hybrid if a light has a radius
    RENDER_REFERENCE = SCAPHE_GL_METHOD_COUNT,
    RENDER_NO_SHADOWS,
    RENDER_METHOD_COUNT,
} render_method;

// Where frustum tracing runs. Auto takes the CPU if OpenGL is in software and no raster is chosen.
typedef enum render_device { DEVICE_AUTO, DEVICE_CPU, DEVICE_GL } render_device;

// By default FXAA, unless there are several samples.
typedef enum render_antialiasing { AA_AUTO, AA_NONE, AA_FXAA } render_antialiasing;

// Bits. All but the last two show the first light's.
typedef enum render_overlay {
    SHOW_SILHOUETTES = 1 << SCAPHE_GL_SILHOUETTES,
    SHOW_VOLUMES = 1 << SCAPHE_GL_POLYGONS,
    SHOW_STENCIL_COUNTS = 1 << SCAPHE_GL_STENCIL_COUNTS,
    SHOW_LIST_LENGTHS = 1 << SCAPHE_GL_LIST_LENGTHS,
    SHOW_REFLECTED = 1 << 4, // the geometry as it seems to stand behind the mirror, in blue
    SHOW_LIGHTS = 1 << 5,    // a yellow dot for each light that has a place
} render_overlay;

typedef struct render_frame {
    int width, height;
    render_camera camera;
    render_light lights[RENDER_MAX_LIGHTS];
    size_t light_count;

    render_method method;
    render_device device;
    scaphe_gl_raster raster;
    render_antialiasing antialiasing;
    int samples; // for each pixel; each costs a frame

    bool has_mirror;
    render_mirror mirror; // also places SHOW_REFLECTED

    unsigned overlays;
    bool transparent;        // no background or floor, but the floor's shadow stays
    bool data_colours;       // surfaces keep their own colours, shaded just enough to show shape
    bool mask_as_pictured;   // a mask, like a picture, looks through a cartoon outline's near side
    const float *background; // linear r g b; NULL means a pale sky

    scaphe_progress progress; // for `reference` and for several samples
} render_frame;

typedef enum render_pass {
    PASS_PREPARE, // casters and render targets; next to nothing in later frames
    PASS_VISIBILITY,
    PASS_SHADOWS,
    PASS_SHADING, // with glass and overlays
    PASS_ANTIALIASING,
    PASS_READ_BACK,
    PASS_COUNT,
} render_pass;

// Asking for these makes the renderer wait for the GPU after each pass.
typedef struct render_stats {
    double pass_ms[PASS_COUNT];
    render_method method; // never the default
    render_device device; // never auto
} render_stats;

typedef struct renderer renderer;

// The tracer and the scene must outlive the renderer.
typedef struct renderer_desc {
    scaphe_tracer *tracer;
    const loaded_scene *scene;
    scaphe_gl_loader loader; // NULL means EGL's, as suits a headless context
    scaphe_up up;
    const scene_bounds *floor_under; // NULL means no floor
    bool all_opaque;                 // glass is solid, and cut-outs have no holes
} renderer_desc;

scaphe_status renderer_create(const renderer_desc *desc, renderer **painter, scaphe_error *error);
void renderer_destroy(renderer *painter); // NULL is allowed

// Call this after scene_pose.
scaphe_status renderer_follow_pose(renderer *painter, scaphe_error *error);

// In all three, `stats` may be NULL. This one draws into a framebuffer of the frame's size (0 for a
// window's), and leaves it bound, with depth and stencil tests and blending off. The framebuffer
// must not convert to sRGB. With a depth buffer, FXAA is much faster in software.
scaphe_status render_to_framebuffer(renderer *painter, const render_frame *frame,
                                    uint32_t framebuffer, render_stats *stats, scaphe_error *error);

// sRGB, with alpha if the frame is transparent.
scaphe_status render_picture(renderer *painter, const render_frame *frame, picture *image,
                             render_stats *stats, scaphe_error *error);

// Grey and alpha: the share of the first light that reaches the surface at each pixel's centre,
// with nothing smoothed. Both are 0 on the background.
scaphe_status render_mask(renderer *painter, const render_frame *frame, picture *mask,
                          render_stats *stats, scaphe_error *error);

// The method's row. NULL for the default, and for a method that this build leaves out.
const scaphe_gl_method_info *render_describe(render_method method);

// What the frame's default stands for.
render_method render_frame_method(const render_frame *frame);

// The distance at which a lamp has its stated colour: about that of the scene from it.
double light_reach(const scene_bounds *bounds, const scaphe_light *light);

const char *render_pass_name(render_pass pass);

#endif
