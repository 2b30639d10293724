// Model files as one scene: meshes, materials, textures, cameras, lights and animation.
//
//     loaded_scene scene;
//     scene_load(paths, path_count, &(scene_options){.tracer = tracer}, &scene, &error);
//     scene_create_traceable(tracer, &scene, NULL, &traceable, &error);
//     scene_free(&scene);
//
// A scene owns all that it points to. A zeroed scene is an empty one. Names are as the file spells
// them; messages and warnings are already safe to print.
#ifndef SCAPHE_SCENE_SCENE_H
#define SCAPHE_SCENE_SCENE_H

#include <scaphe/scaphe.h>

enum {
    SCENE_MAX_TRIANGLES = 200000000, // stored ones; placed copies do not count
    SCENE_MAX_VERTICES = 600000000,
    SCENE_MAX_PLACEMENTS = 10000000,
    SCENE_MAX_TEXTURE_SIDE = 16384,
    SCENE_MAX_TEXELS = 2000000000, // in all textures together
    SCENE_MAX_NESTING = 1000,
};

// 8-bit RGBA with sRGB colour and packed rows. The first texel is at (u, v) = (0, 0).
typedef struct scene_texture {
    uint8_t *rgba;
    uint32_t width, height;
} scene_texture;

// Colours are linear. The surface's colour is base_colour x colour_texture x the vertex colour.
typedef struct scene_material {
    float base_colour[3];
    float specular[3]; // reflectance seen head on: about 0.04, or the base colour for a metal
    float roughness;   // 0 to 1, as in glTF
    float emission[3];
    const scene_texture *colour_texture; // may be NULL

    // If not NULL, the surface has holes where this texture's alpha is below the cutoff.
    const scene_texture *cutout_texture;
    float cutoff;
    scaphe_wrap wrap_u, wrap_v; // for both textures

    bool one_sided; // the file asks for backs to be hidden; they cast shadows all the same

    bool glass;    // casts no shadow
    float opacity; // glass only: how much of what lies behind it hides, 0 to 1
} scene_material;

typedef struct scene_mesh {
    char *name; // the object's, or else the file's
    scene_material material;

    size_t vertex_count;
    double *positions; // x y z; finite and within SCAPHE_MAX_COORDINATE
    float *normals;    // x y z of unit length, or zero where unknown; NULL means flat faces
    float *uvs;        // u v; NULL unless the material has a texture
    float *colours;    // linear r g b; may be NULL

    size_t triangle_count; // at least 1
    uint32_t *indices;     // three per triangle

    // NULL if the vertices are in world coordinates, as they are unless there are many copies.
    scaphe_placement *placements;
    size_t placement_count;

    // scene_pose rewrites its placements if it has any, and otherwise its positions and normals.
    bool animated;
} scene_mesh;

typedef struct scene_camera {
    char *name;
    double eye[3], forward[3], up[3]; // directions are of unit length
    double fov;                       // vertical, in degrees; 0 for an orthographic camera
    double height;                    // orthographic: of the view, in scene units
    double aspect;                    // width over height; 0 if the file leaves it open
} scene_camera;

typedef struct scene_light {
    char *name;
    scaphe_light light;
    float colour[3];         // linear
    double intensity;        // lux for a sun, candela otherwise
    double inner_cone_angle; // spot: where it starts to fade, in degrees from its axis
} scene_light;

typedef struct scene_bounds {
    double low[3], high[3];
} scene_bounds;

typedef struct loaded_scene {
    scene_mesh *meshes;
    size_t mesh_count;
    scene_texture **textures; // each once, however many materials use it
    size_t texture_count;
    scene_camera *cameras;
    size_t camera_count;
    scene_light *lights;
    size_t light_count;
    char **warnings; // one line each, starting with the file's name
    size_t warning_count;

    scene_bounds bounds; // of every placed triangle, in the current pose; loose around many copies
    double duration;     // of the animation in seconds; 0 if nothing moves

    // The step that text files' coordinates were rounded to in printing, or 0. Add it to the
    // receivers' own, since those may have been put on the surfaces before that rounding.
    double rounded_to;

    struct scene_rig *rigs; // private: what scene_pose works from
} loaded_scene;

typedef struct scene_options {
    scaphe_tracer *tracer; // lends its threads; NULL means the calling thread alone
    bool shadows_only;     // leave out normals, colours and all textures but cut-outs
    bool smooth_normals;   // make normals where the file has none, keeping creases sharp
    bool split_objects;    // a mesh per named object; by default an OBJ's are joined by material
    const char *animation; // which one to play, by name or number from 0; NULL means the first
} scene_options;

// Loads the files, posed at time 0. After a failure the scene is empty. `options` may be NULL.
scaphe_status scene_load(const char *const *paths, size_t path_count, const scene_options *options,
                         loaded_scene *scene, scaphe_error *error);
void scene_free(loaded_scene *scene);

// Adds a copy of a generated mesh and widens the bounds. Textures in its material are borrowed.
scaphe_status scene_add_mesh(loaded_scene *scene, const scene_mesh *mesh, scaphe_error *error);

// Moves meshes, cameras, lights and bounds to a time in seconds, which is held within the
// animation's duration. No array changes its address or size.
scaphe_status scene_pose(loaded_scene *scene, double time, scaphe_error *error);

// Light grey and matt.
scene_material scene_default_material(void);

// Counts each placed copy.
size_t scene_triangle_count(const loaded_scene *scene);

// Casting shadows ---------------------------------------------------------------------------------

typedef struct scene_caster_options {
    bool all_opaque; // glass casts, and cut-outs have no holes
    bool all_moving; // for a scene that is traced once: prepare only what has many copies
} scene_caster_options;

// Fills `casters`, which needs room for scene->mesh_count, with the meshes that cast, in order, and
// returns how many they are. They borrow the scene's arrays. `options` may be NULL.
size_t scene_casters(const loaded_scene *scene, const scene_caster_options *options,
                     scaphe_mesh *casters);

// scaphe_scene_create on those casters.
scaphe_status scene_create_traceable(scaphe_tracer *tracer, const loaded_scene *scene,
                                     const scene_caster_options *options, scaphe_scene **traceable,
                                     scaphe_error *error);

#endif
