// Shadows for an OpenGL renderer: from its depth texture, camera, light and casters to a mask.
//
//     scaphe_gl_create(eglGetProcAddress, &shadows, &error);
//     scaphe_gl_scene_create(shadows, meshes, mesh_count, &scene, &error);
//     scaphe_gl_draw_mask(shadows, scene, &frame, mask_texture, &error); // each light, each frame
//
// Needs an OpenGL 4.3 core context, which must be current in every call, and links to no GL or
// window system. Calls leave GL state as they found it, except for the error flags, which they
// clear. Queries, transform feedback and conditional rendering must not be active. Defaults, errors
// and units are as in scaphe.h. GL objects are given by name, and stay the host's.
#ifndef SCAPHE_SCAPHE_GL_H
#define SCAPHE_SCAPHE_GL_H

#include <scaphe/scaphe.h>

#ifdef __cplusplus
extern "C" {
#endif

// The module --------------------------------------------------------------------------------------

// Programs, compiled on first use, and scratch textures and buffers, for one GL context.
typedef struct scaphe_gl scaphe_gl;

// eglGetProcAddress or glfwGetProcAddress; with a cast, SDL_GL_GetProcAddress.
typedef void (*scaphe_gl_function)(void);
typedef scaphe_gl_function (*scaphe_gl_loader)(const char *name);

SCAPHE_API scaphe_status scaphe_gl_create(scaphe_gl_loader load, scaphe_gl **shadows,
                                          scaphe_error *error);
SCAPHE_API void scaphe_gl_destroy(scaphe_gl *shadows); // after its scenes; NULL is allowed

// Methods -----------------------------------------------------------------------------------------

// docs/methods.md says how each works and when it fails.
typedef enum scaphe_gl_method {
    SCAPHE_GL_BEST, // frustum, or hybrid if the light has a radius
    SCAPHE_GL_FRUSTUM,
    SCAPHE_GL_VOLUME,
    SCAPHE_GL_ZFAIL,
    SCAPHE_GL_ZP_PLUS,
    SCAPHE_GL_ZPASS,
    SCAPHE_GL_XOR,
    SCAPHE_GL_MAP,
    SCAPHE_GL_PCSS,
    SCAPHE_GL_HYBRID,
    SCAPHE_GL_METHOD_COUNT,
} scaphe_gl_method;

typedef struct scaphe_gl_method_info {
    const char *name; // "frustum", "zp+" and so on
    bool soft;        // uses the light's radius
    bool cutouts;     // lets light through cut-outs; stencil volumes cast the whole triangle
} scaphe_gl_method_info;

// NULL for SCAPHE_GL_BEST, and for a method that this build leaves out.
SCAPHE_API const scaphe_gl_method_info *scaphe_gl_describe(scaphe_gl_method method);

// How frustum tracing finds the light-space cells that a triangle touches.
typedef enum scaphe_gl_raster {
    SCAPHE_GL_RASTER_BEST,
    SCAPHE_GL_RASTER_HARDWARE, // conservative rasterisation; SCAPHE_UNSUPPORTED on many drivers
    SCAPHE_GL_RASTER_SHADER,   // a geometry shader grows each triangle
    SCAPHE_GL_RASTER_COMPUTE,
} scaphe_gl_raster;

// Casters -----------------------------------------------------------------------------------------

// The triangles that cast shadows, copied on the GPU from the host's buffers.
typedef struct scaphe_gl_scene scaphe_gl_scene;

// Vectors of floats in a buffer object: three adjacent ones, or two for texture coordinates.
typedef struct scaphe_gl_points {
    uint32_t buffer;
    size_t offset; // in bytes, a multiple of 4
    size_t stride; // likewise; 0 means tightly packed
} scaphe_gl_points;

typedef enum scaphe_gl_index_type { SCAPHE_GL_UINT32, SCAPHE_GL_UINT16 } scaphe_gl_index_type;

// Three per triangle, counted from the mesh's first vertex.
typedef struct scaphe_gl_indices {
    uint32_t buffer; // 0 means the vertices, three by three
    size_t offset;   // in bytes
    scaphe_gl_index_type type;
} scaphe_gl_indices;

// Holes in a mesh: light passes where the alpha of the nearest texel of level 0 is below the
// cutoff.
typedef struct scaphe_gl_cutout {
    uint32_t texture; // a GL_TEXTURE_2D that outlives the scene; 0 means an opaque mesh
    float cutoff;     // above 0; 0 means a half
    scaphe_gl_points uvs;
    scaphe_wrap wrap_u, wrap_v;
} scaphe_gl_cutout;

// Any triangle soup: both sides cast, and winding and adjacency do not matter.
typedef struct scaphe_gl_mesh {
    scaphe_gl_points vertices;
    size_t vertex_count;
    scaphe_gl_indices indices;
    size_t triangle_count;

    // Where copies of the mesh stand. NULL means one copy, as it is, for good.
    const scaphe_placement *placements;
    size_t placement_count;

    // The vertices are read again at every draw, so their buffer must outlive the scene. The host
    // may rewrite it in any way, such as by skinning.
    bool moving;

    scaphe_gl_cutout cutout;
} scaphe_gl_mesh;

SCAPHE_API scaphe_status scaphe_gl_scene_create(scaphe_gl *shadows, const scaphe_gl_mesh *meshes,
                                                size_t mesh_count, scaphe_gl_scene **scene,
                                                scaphe_error *error);
SCAPHE_API void scaphe_gl_scene_destroy(scaphe_gl_scene *scene); // NULL is allowed

// Replaces the placements of a mesh that was created with some. A count of 0 hides the mesh.
SCAPHE_API scaphe_status scaphe_gl_scene_set_placements(scaphe_gl_scene *scene, size_t mesh,
                                                        const scaphe_placement *placements,
                                                        size_t count, scaphe_error *error);

// Frames ------------------------------------------------------------------------------------------

// The matrices with which the host drew, by columns as GL takes them. The projection may be
// perspective or orthographic, off-centre or oblique, with or without a far plane.
typedef struct scaphe_gl_camera {
    float view_from_world[16];
    float clip_from_view[16];
    bool zero_to_one; // clip z runs from 0 to w (glClipControl), not from -w to w
    bool reversed;    // depth is 1 at the near plane, and is cleared to 0
} scaphe_gl_camera;

typedef struct scaphe_gl_frame {
    // A GL_TEXTURE_2D in any depth format, or with depth in the red of GL_R32F or GL_RGBA32F, drawn
    // with a viewport that fills it. It is only sampled. Reversed floats place receivers best.
    // There is no bias to set: each receiver moves towards the eye by the most that rounding can
    // have displaced it.
    uint32_t depth_texture;

    // Optional, of the same size, with signed components: the world-space normal of the triangle
    // at each pixel (not a smoothed one), of any length and either sign. It gives depth's slope,
    // which is otherwise judged from neighbouring pixels, and spares tracing what faces away.
    // Without it, only a caster's surface is dark for facing away.
    uint32_t normal_texture;

    // How far those normals may be off, as a sine. Light that grazes a surface this closely misses.
    float normal_error;

    scaphe_gl_camera camera;

    scaphe_light light;
    double light_radius; // for a sun, its angular radius in degrees

    scaphe_gl_method method;
    scaphe_gl_raster raster;

    // Set this if both sides of every opaque caster were drawn into the depth texture, cut by
    // nothing but the view's frustum. Stencil methods but z-fail then skip nearly all caps.
    bool casters_in_depth;

    // Set this if the host has itself moved each depth towards the eye by its error bound. Frustum
    // tracing and shadow maps then take the receivers as they are.
    bool off_surface;

    bool antialias; // smooths the mask's edges with FXAA, for a host that has no anti-aliasing
} scaphe_gl_frame;

// Fills `mask_texture`, a GL_TEXTURE_2D in GL_R8 of the depth texture's size, with the share of the
// light that reaches each pixel's surface: 1 for all of it, and 0 where the surface is blocked,
// faces away or lies outside a spot's cone. Where nothing was drawn, the mask is 1.
SCAPHE_API scaphe_status scaphe_gl_draw_mask(scaphe_gl *shadows, scaphe_gl_scene *scene,
                                             const scaphe_gl_frame *frame, uint32_t mask_texture,
                                             scaphe_error *error);

typedef enum scaphe_gl_overlay {
    SCAPHE_GL_SILHOUETTES,    // the edges from which shadow volumes start, in red
    SCAPHE_GL_POLYGONS,       // the volumes' sides, in translucent green
    SCAPHE_GL_STENCIL_COUNTS, // heat: what the frame's stencil method counts, or else `volume`
    SCAPHE_GL_LIST_LENGTHS,   // heat: how many receivers share each pixel's light-space cell
} scaphe_gl_overlay;

// Blends a picture of a method's workings over `colour_texture`, a GL_TEXTURE_2D of the depth
// texture's size. Heat runs from blue at 1 through green, yellow and red, a step for each doubling;
// 0 is left as it is, and counts below 0 are magenta.
SCAPHE_API scaphe_status scaphe_gl_draw_overlay(scaphe_gl *shadows, scaphe_gl_scene *scene,
                                                const scaphe_gl_frame *frame,
                                                scaphe_gl_overlay overlay, uint32_t colour_texture,
                                                scaphe_error *error);

#ifdef __cplusplus
}
#endif

#endif
