// A file's tree of nodes, the animation that moves them, and what hangs from them.
#ifndef SCAPHE_SCENE_RIG_H
#define SCAPHE_SCENE_RIG_H

#include "scene/array.h"
#include "scene/scene.h"

#define NO_NODE SIZE_MAX

enum { JOINTS_PER_VERTEX = 8 };

typedef struct rig_transform {
    double translation[3], rotation[4], scale[3]; // the rotation is a quaternion: x y z w
} rig_transform;

typedef struct rig_node {
    size_t parent; // or NO_NODE
    rig_transform transform;
    bool has_matrix; // then `local` is given, and `transform` is unused
    scaphe_placement local, world;
    double *weights; // of its mesh's morph targets
    size_t weight_count;
    bool in_scene, moves, morphs;
} rig_node;

typedef enum rig_interpolation { KEYS_LINEAR, KEYS_STEP, KEYS_CUBIC } rig_interpolation;

typedef struct rig_channel {
    double *target; // in a node
    size_t width;
    bool is_rotation;
    rig_interpolation interpolation;
    size_t key_count;
    float *times;
    float *values; // cubic keys each have a tangent before and after their value
} rig_channel;

// One copy of a mesh.
typedef struct rig_use {
    size_t node;
    const scaphe_placement *instance; // within the node; may be NULL
} rig_use;

typedef struct rig_skin {
    size_t joint_count;
    size_t *joints;
    scaphe_placement *inverse_binds, *palette;
} rig_skin;

typedef struct rig_influence {
    uint32_t joint;
    float weight; // a vertex's sum to 1, unless all are 0; zeros come last
} rig_influence;

typedef struct rig_target {
    float *positions, *normals; // offsets for each vertex; either may be NULL
} rig_target;

// A mesh of the scene whose placements are posed or, if it has none, whose vertices are.
typedef struct rig_binding {
    size_t mesh;
    rig_use *uses;

    double *rest_positions;
    float *rest_normals;
    const rig_skin *skin;
    rig_influence *influences; // JOINTS_PER_VERTEX for each vertex
    rig_target *targets;       // one per weight of the node
    size_t target_count;
} rig_binding;

// One of the scene's cameras or lights.
typedef struct rig_mount {
    size_t node, index;
    bool is_light;
} rig_mount;

typedef struct scene_rig {
    struct scene_rig *next;
    char *path;
    rig_node *nodes;
    size_t *order; // of the nodes, parents first
    size_t node_count;
    rig_skin *skins;
    size_t skin_count;
    array channels, bindings, mounts;
    array instance_lists; // scaphe_placement *: what uses point into
} scene_rig;

scaphe_placement placement_from_transform(const rig_transform *transform);

// These return false if something ends up beyond SCAPHE_MAX_COORDINATE. The first poses the nodes,
// skins, cameras and lights; the second then poses one mesh.
bool pose_nodes(scene_rig *rig, double time, loaded_scene *scene);
bool pose_mesh(const scene_rig *rig, const rig_binding *binding, scene_mesh *mesh);

bool use_is_mirrored(const scene_rig *rig, const rig_use *use);

void free_binding(rig_binding *binding);
void free_rigs(scene_rig *first);

#endif
