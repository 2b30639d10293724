// A glTF file's nodes, skins, animation, cameras and lights.
#ifndef SCAPHE_SCENE_GLTF_RIG_H
#define SCAPHE_SCENE_GLTF_RIG_H

#include "scene/gltf_document.h"
#include "scene/rig.h"

// Fills in all of a zeroed rig but its bindings, and adds the cameras and lights to the scene.
// The rig's nodes and skins have the file's numbers.
void gltf_read_rig(gltf_document *document, scene_rig *rig);

// Where EXT_mesh_gpu_instancing puts copies within a node; NULL if it does not. The rig owns them.
const scaphe_placement *gltf_read_instances(gltf_document *document, scene_rig *rig,
                                            const json_t *node, size_t *count);

#endif
