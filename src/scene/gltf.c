// glTF and GLB: puts each primitive where its nodes say, as meshes of the scene.
#include "scene/gltf_primitive.h"
#include "scene/gltf_rig.h"
#include "scene/vector.h"

#include <stdlib.h>

typedef struct gltf_reader {
    gltf_document document;
    scene_rig *rig;
    gltf_image *images;
    array *uses; // rig_use: for each of the file's meshes, by node
    size_t mesh_count;
    array primitives;
    size_t vertex_count, triangle_count, placement_count; // added to the scene so far
} gltf_reader;

static const json_t *node_json(gltf_reader *reader, size_t node) {
    return json_array_get(gltf_list(&reader->document, "nodes"), node);
}

static void list_uses(gltf_reader *reader) {
    gltf_document *document = &reader->document;
    for (size_t node = 0; !document->status && node < reader->rig->node_count; node++) {
        const json_t *json = node_json(reader, node);
        size_t mesh = gltf_index(document, json_object_get(json, "mesh"),
                                 gltf_list(document, "meshes"), "meshes");
        if (mesh == GLTF_NONE || !reader->rig->nodes[node].in_scene) {
            continue;
        }
        size_t count;
        const scaphe_placement *instances =
            gltf_read_instances(document, reader->rig, json, &count);
        count = instances ? count : 1;
        rig_use *uses =
            gltf_require(document, array_push(&reader->uses[mesh], count, sizeof *uses));
        for (size_t i = 0; uses && i < count; i++) {
            uses[i] = (rig_use){node, instances ? instances + i : NULL};
        }
    }
}

static void check_primitives(gltf_reader *reader) {
    gltf_document *document = &reader->document;
    for (size_t mesh = 0; !document->status && mesh < reader->mesh_count; mesh++) {
        const json_t *json = json_array_get(gltf_list(document, "meshes"), mesh);
        const json_t *list = gltf_member(document, json, "primitives", JSON_ARRAY);
        for (size_t i = 0;
             reader->uses[mesh].count && !document->status && i < json_array_size(list); i++) {
            gltf_primitive checked, *slot;
            if (gltf_check_primitive(document, json_array_get(list, i), mesh,
                                     reader->rig->skin_count, reader->images, &checked) &&
                (slot = gltf_push(document, &reader->primitives, sizeof *slot))) {
                *slot = checked;
            }
        }
    }
}

static const rig_skin *skin_of(gltf_reader *reader, const gltf_primitive *primitive, size_t node) {
    gltf_document *document = &reader->document;
    size_t skin = gltf_index(document, json_object_get(node_json(reader, node), "skin"),
                             gltf_list(document, "skins"), "skins");
    bool weighted = primitive->extras[STREAM_JOINTS] && primitive->extras[STREAM_WEIGHTS];
    return skin != GLTF_NONE && weighted ? &reader->rig->skins[skin] : NULL;
}

static void bind_skin(gltf_document *document, const gltf_primitive *primitive, size_t vertex_count,
                      rig_binding *binding) {
    binding->influences =
        gltf_allocate(document, vertex_count, sizeof(rig_influence[JOINTS_PER_VERTEX]));
    for (size_t v = 0; !document->status && v < vertex_count; v++) {
        rig_influence *influences = binding->influences + v * JOINTS_PER_VERTEX;
        size_t count = 0;
        float sum = 0;
        for (size_t i = 0; i < JOINTS_PER_VERTEX; i++) {
            const float *joints = primitive->extras[STREAM_JOINTS + i / 4];
            const float *weights = primitive->extras[STREAM_WEIGHTS + i / 4];
            if (!joints || !weights || weights[4 * v + i % 4] <= 0) {
                continue;
            }
            double joint = round((double)joints[4 * v + i % 4]);
            if (joint < 0 || joint >= (double)binding->skin->joint_count) {
                gltf_fail(document, "mesh %zu: its skin has no joint %g", primitive->mesh, joint);
                return;
            }
            influences[count++] = (rig_influence){(uint32_t)joint, weights[4 * v + i % 4]};
            sum += weights[4 * v + i % 4];
        }
        for (size_t i = 0; i < count; i++) {
            influences[i].weight /= sum;
        }
    }
}

static float *read_offsets(gltf_document *document, const gltf_primitive *primitive,
                           size_t vertex_count, const json_t *target, const char *name) {
    gltf_accessor accessor = gltf_find_accessor(document, target, name, 3, 3);
    if (accessor.count && accessor.count != primitive->streams[STREAM_POSITION].count) {
        gltf_fail(document, "mesh %zu: a morph target has the wrong count", primitive->mesh);
    }
    float *all = gltf_read_floats(document, &accessor);
    float *offsets = all ? gltf_allocate(document, vertex_count, sizeof(float[3])) : NULL;
    for (size_t v = 0; offsets && v < vertex_count; v++) {
        size_t number = (size_t)primitive->extras[STREAM_NUMBER][4 * v];
        memcpy(offsets + 3 * v, all + 3 * number, sizeof(float[3]));
    }
    free(all);
    return offsets;
}

static void bind_targets(gltf_document *document, const gltf_primitive *primitive,
                         const scene_mesh *mesh, const rig_node *node, rig_binding *binding) {
    const json_t *targets = json_object_get(primitive->json, "targets");
    if (json_array_size(targets) != node->weight_count) {
        gltf_fail(document, "mesh %zu: its primitives differ in their morph targets",
                  primitive->mesh);
    }
    binding->targets = gltf_allocate(document, node->weight_count, sizeof *binding->targets);
    for (size_t i = 0; !document->status && i < node->weight_count; i++) {
        rig_target *target = &binding->targets[binding->target_count++];
        const json_t *json = node->morphs || node->weights[i] ? json_array_get(targets, i) : NULL;
        target->positions = read_offsets(document, primitive, mesh->vertex_count, json, "POSITION");
        if (mesh->normals) {
            target->normals = read_offsets(document, primitive, mesh->vertex_count, json, "NORMAL");
        }
    }
}

static void *copy_of(gltf_document *document, const void *items, size_t count, size_t item_size) {
    return items && gltf_spend(document, count, item_size)
               ? gltf_require(document, allocate_copy(items, count, item_size))
               : NULL;
}

// The last mesh that is made of a primitive takes its arrays.
static scene_mesh *add_mesh(gltf_reader *reader, gltf_primitive *primitive, size_t node,
                            bool last) {
    gltf_document *document = &reader->document;
    scene_mesh shape = primitive->shape;
    reader->vertex_count += shape.vertex_count;
    reader->triangle_count += shape.triangle_count;
    const char *name = gltf_text(document, node_json(reader, node), "name");
    if (!*name) {
        name = gltf_text(document, json_array_get(gltf_list(document, "meshes"), primitive->mesh),
                         "name");
    }
    if (!gltf_spend(document, 1, sizeof(scene_mesh) + sizeof(rig_binding) + LONGEST_NAME) ||
        (document->status =
             check_limits(document->load, reader->vertex_count, reader->triangle_count))) {
        return NULL;
    }
    scene_mesh *mesh = gltf_require(
        document, append_mesh(document->load, (span){name, name + strnlen(name, LONGEST_NAME)},
                              &primitive->look.material));
    if (!mesh) {
        return NULL;
    }
    if (last) {
        primitive->shape = (scene_mesh){0};
    } else {
        shape.positions = copy_of(document, shape.positions, shape.vertex_count, sizeof(double[3]));
        shape.normals = copy_of(document, shape.normals, shape.vertex_count, sizeof(float[3]));
        shape.uvs = copy_of(document, shape.uvs, shape.vertex_count, sizeof(float[2]));
        shape.colours = copy_of(document, shape.colours, shape.vertex_count, sizeof(float[3]));
        shape.indices = copy_of(document, shape.indices, shape.triangle_count, sizeof(uint32_t[3]));
    }
    shape.name = mesh->name;
    shape.material = mesh->material;
    if (shape.colours && !json_object_get(primitive->json, "material")) {
        whiten(&shape.material);
    }
    *mesh = shape;
    return mesh;
}

static bool binding_moves(const scene_rig *rig, const rig_binding *binding, size_t use_count) {
    bool moves = binding->targets && rig->nodes[binding->uses->node].morphs;
    for (size_t i = 0; i < use_count; i++) {
        moves |= rig->nodes[binding->uses[i].node].moves;
    }
    for (size_t i = 0; binding->skin && i < binding->skin->joint_count; i++) {
        moves |= rig->nodes[binding->skin->joints[i]].moves;
    }
    return moves;
}

static void bind_mesh(gltf_reader *reader, const gltf_primitive *primitive, size_t use_count,
                      scene_mesh *mesh, rig_binding *binding) {
    gltf_document *document = &reader->document;
    size_t node = binding->uses->node;
    if ((binding->skin = skin_of(reader, primitive, node))) {
        bind_skin(document, primitive, mesh->vertex_count, binding);
    }
    if (primitive->extras[STREAM_NUMBER]) {
        bind_targets(document, primitive, mesh, &reader->rig->nodes[node], binding);
    }
    mesh->animated = binding_moves(reader->rig, binding, use_count);
    bool deforms = binding->skin || binding->targets;
    if (!deforms && (use_count > 1 || mesh->animated)) {
        if ((reader->placement_count += use_count) > SCENE_MAX_PLACEMENTS) {
            gltf_fail(document, "a scene may have at most %d placed copies", SCENE_MAX_PLACEMENTS);
        }
        mesh->placements = gltf_allocate(document, use_count, sizeof *mesh->placements);
        mesh->placement_count = use_count;
        return;
    }
    if (mesh->animated) {
        binding->rest_positions =
            copy_of(document, mesh->positions, mesh->vertex_count, sizeof(double[3]));
        binding->rest_normals =
            copy_of(document, mesh->normals, mesh->vertex_count, sizeof(float[3]));
    }
    // A mirror image keeps its outside out.
    bool mirrored = !binding->skin && use_is_mirrored(reader->rig, binding->uses);
    for (size_t t = 0; mirrored && t < mesh->triangle_count; t++) {
        uint32_t second = mesh->indices[3 * t + 1];
        mesh->indices[3 * t + 1] = mesh->indices[3 * t + 2];
        mesh->indices[3 * t + 2] = second;
    }
}

static void add_copies(gltf_reader *reader, gltf_primitive *primitive, const rig_use *uses,
                       size_t count, bool last) {
    gltf_document *document = &reader->document;
    scene_mesh *mesh = add_mesh(reader, primitive, uses->node, last);
    rig_binding binding = {.mesh = document->load->scene->mesh_count - 1,
                           .uses = copy_of(document, uses, count, sizeof *uses)};
    if (!mesh || !binding.uses) {
        return;
    }
    bind_mesh(reader, primitive, count, mesh, &binding);
    if (!document->status && !pose_mesh(reader->rig, &binding, mesh)) {
        gltf_fail(document, "mesh %zu is put further than 1e15 from zero", primitive->mesh);
    }
    rig_binding *slot = NULL;
    if (mesh->animated) {
        slot = gltf_push(document, &reader->rig->bindings, sizeof *slot);
    }
    if (slot) {
        *slot = binding;
    } else {
        free_binding(&binding);
    }
}

// Copies share a mesh unless each has a shape, or must have a name, of its own.
static void add_primitive(gltf_reader *reader, gltf_primitive *primitive) {
    const rig_use *uses = reader->uses[primitive->mesh].items;
    size_t count = reader->uses[primitive->mesh].count;
    bool deforms = primitive->extras[STREAM_JOINTS] || primitive->extras[STREAM_NUMBER];
    bool by_node = reader->document.load->options.split_objects;
    for (size_t first = 0, end = 1; !reader->document.status && first < count; first = end++) {
        while (!deforms && end < count && (!by_node || uses[end].node == uses[first].node)) {
            end++;
        }
        add_copies(reader, primitive, uses + first, end - first, end == count);
    }
}

static void read_document(gltf_reader *reader) {
    gltf_document *document = &reader->document;
    size_t mesh_count = json_array_size(gltf_list(document, "meshes"));
    reader->images =
        gltf_allocate(document, json_array_size(gltf_list(document, "images")), sizeof(gltf_image));
    reader->uses = gltf_allocate(document, mesh_count, sizeof(array));
    reader->mesh_count = reader->uses ? mesh_count : 0;
    reader->rig = gltf_allocate(document, 1, sizeof(scene_rig));
    if (!reader->rig) {
        return;
    }
    reader->rig->path = gltf_require(document, strdup(document->load->file.path));
    gltf_read_rig(document, reader->rig);
    if (!document->status && !pose_nodes(reader->rig, 0, document->load->scene)) {
        gltf_fail(document, "a node's transform has a number beyond 1e15");
    }
    list_uses(reader);
    check_primitives(reader);
    gltf_decode_primitives(document, reader->primitives.items, reader->primitives.count);
    for (size_t i = 0; i < reader->primitives.count; i++) {
        add_primitive(reader, (gltf_primitive *)reader->primitives.items + i);
    }
}

scaphe_status read_gltf(loader *load) {
    gltf_reader reader = {0};
    gltf_open(load, &reader.document);
    read_document(&reader);
    if (!reader.document.status && reader.rig->channels.count) {
        reader.rig->next = load->scene->rigs;
        load->scene->rigs = reader.rig;
    } else {
        free_rigs(reader.rig);
    }
    for (size_t i = 0; i < reader.primitives.count; i++) {
        gltf_free_primitive((gltf_primitive *)reader.primitives.items + i);
    }
    for (size_t i = 0; i < reader.mesh_count; i++) {
        free(reader.uses[i].items);
    }
    free(reader.primitives.items);
    free(reader.uses);
    free(reader.images);
    gltf_close(&reader.document);
    return reader.document.status;
}
