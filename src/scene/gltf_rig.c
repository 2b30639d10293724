#include "scene/gltf_rig.h"

#include "scene/gltf_accessor.h"
#include "scene/vector.h"

#include <stdlib.h>

#define DEGREES_PER_RADIAN (360 / FULL_TURN)

static const rig_transform no_transform = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

static scaphe_placement placement_from_columns(const double columns[16]) {
    scaphe_placement result;
    for (int i = 0; i < 12; i++) {
        result.m[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    }
    return result;
}

static void read_weights(gltf_document *document, const json_t *json, rig_node *node) {
    const json_t *mesh = gltf_follow(document, json, "mesh", "meshes");
    const json_t *first = json_array_get(gltf_member(document, mesh, "primitives", JSON_ARRAY), 0);
    size_t count = json_array_size(gltf_member(document, first, "targets", JSON_ARRAY));
    if (count && (node->weights = gltf_allocate(document, count, sizeof(double)))) {
        node->weight_count = count;
        gltf_numbers(document, json_object_get(json, "weights") ? json : mesh, "weights",
                     node->weights, count);
    }
}

static void read_node(gltf_document *document, const json_t *json, rig_node *node) {
    *node = (rig_node){NO_NODE, no_transform};
    double columns[16];
    if ((node->has_matrix = gltf_numbers(document, json, "matrix", columns, 16))) {
        node->local = placement_from_columns(columns);
    }
    gltf_numbers(document, json, "translation", node->transform.translation, 3);
    gltf_numbers(document, json, "rotation", node->transform.rotation, 4);
    gltf_numbers(document, json, "scale", node->transform.scale, 3);
    read_weights(document, json, node);
}

static size_t node_at(gltf_document *document, const json_t *value) {
    return gltf_index(document, value, gltf_list(document, "nodes"), "nodes");
}

static json_t *children_of(gltf_document *document, size_t node) {
    return gltf_member(document, json_array_get(gltf_list(document, "nodes"), node), "children",
                       JSON_ARRAY);
}

static void link_parents(gltf_document *document, scene_rig *rig) {
    for (size_t i = 0; i < rig->node_count; i++) {
        const json_t *children = children_of(document, i);
        for (size_t c = 0; !document->status && c < json_array_size(children); c++) {
            size_t child = node_at(document, json_array_get(children, c));
            if (child != GLTF_NONE && rig->nodes[child].parent != NO_NODE) {
                gltf_fail(document, "node %zu has two parents", child);
            } else if (child != GLTF_NONE) {
                rig->nodes[child].parent = i;
            }
        }
    }
}

// A level at a time. Nodes in a loop are never reached.
static void order_nodes(gltf_document *document, scene_rig *rig) {
    size_t count = 0;
    for (size_t i = 0; i < rig->node_count; i++) {
        if (rig->nodes[i].parent == NO_NODE) {
            rig->order[count++] = i;
        }
    }
    for (size_t at = 0, depth = 1; !document->status && at < count; depth++) {
        if (depth > SCENE_MAX_NESTING) {
            gltf_fail(document, "nodes may be nested at most %d deep", SCENE_MAX_NESTING);
        }
        for (size_t level_end = count; !document->status && at < level_end; at++) {
            const json_t *children = children_of(document, rig->order[at]);
            for (size_t c = 0; c < json_array_size(children); c++) {
                rig->order[count++] = node_at(document, json_array_get(children, c));
            }
        }
    }
    if (count < rig->node_count) {
        gltf_fail(document, "a node is its own ancestor");
    }
}

// With no scene, every node is shown.
static void mark_scene(gltf_document *document, scene_rig *rig) {
    const json_t *scene = gltf_follow(document, document->root, "scene", "scenes");
    scene = scene ? scene : json_array_get(gltf_list(document, "scenes"), 0);
    const json_t *roots = gltf_member(document, scene, "nodes", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(roots); i++) {
        size_t root = node_at(document, json_array_get(roots, i));
        if (root != GLTF_NONE) {
            rig->nodes[root].in_scene = true;
        }
    }
    for (size_t i = 0; !document->status && i < rig->node_count; i++) {
        rig_node *node = &rig->nodes[rig->order[i]];
        const rig_node *parent = node->parent == NO_NODE ? NULL : &rig->nodes[node->parent];
        node->in_scene |= !scene || (parent && parent->in_scene);
        node->moves |= parent && parent->moves;
    }
}

static void read_skin(gltf_document *document, const json_t *json, rig_skin *skin) {
    const json_t *joints = gltf_member(document, json, "joints", JSON_ARRAY);
    size_t count = json_array_size(joints);
    gltf_accessor binds = gltf_find_accessor(document, json, "inverseBindMatrices", 16, 16);
    if (binds.count && binds.count < count) {
        gltf_fail(document, "a skin has more joints than inverse bind matrices");
    }
    float *matrices = gltf_read_floats(document, &binds);
    skin->joints = gltf_allocate(document, count, sizeof *skin->joints);
    skin->inverse_binds = gltf_allocate(document, count, sizeof *skin->inverse_binds);
    skin->palette = gltf_allocate(document, count, sizeof *skin->palette);
    for (size_t i = 0; !document->status && i < count; i++) {
        double columns[16];
        for (size_t k = 0; k < 16; k++) {
            columns[k] = matrices ? matrices[16 * i + k] : (float)(k % 5 == 0);
        }
        skin->joints[i] = node_at(document, json_array_get(joints, i));
        skin->inverse_binds[i] = placement_from_columns(columns);
    }
    skin->joint_count = count;
    free(matrices);
}

// Returns false for what is not played, such as a material's colour.
static bool aim_channel(const char *path, rig_node *node, rig_channel *channel) {
    rig_transform *transform = &node->transform;
    if (!strcmp(path, "weights")) {
        *channel = (rig_channel){node->weights, node->weight_count};
        return node->morphs = node->weight_count;
    }
    if (!strcmp(path, "rotation")) {
        *channel = (rig_channel){transform->rotation, 4, .is_rotation = true};
    } else if (!strcmp(path, "translation") || !strcmp(path, "scale")) {
        *channel = (rig_channel){*path == 't' ? transform->translation : transform->scale, 3};
    } else {
        return false;
    }
    return node->moves = true;
}

static void read_keys(gltf_document *document, const json_t *sampler, rig_channel *channel) {
    const char *interpolation = gltf_text(document, sampler, "interpolation");
    channel->interpolation = !strcmp(interpolation, "STEP")          ? KEYS_STEP
                             : !strcmp(interpolation, "CUBICSPLINE") ? KEYS_CUBIC
                                                                     : KEYS_LINEAR;
    gltf_accessor times = gltf_find_accessor(document, sampler, "input", 1, 1);
    gltf_accessor values = gltf_find_accessor(document, sampler, "output", 1, 4);
    size_t per_key = channel->width * (channel->interpolation == KEYS_CUBIC ? 3 : 1);
    if (!times.count || values.count * values.width != times.count * per_key) {
        gltf_fail(document, "an animation's times and values differ in their counts");
    }
    channel->key_count = times.count;
    channel->times = gltf_read_floats(document, &times);
    channel->values = gltf_read_floats(document, &values);
    loaded_scene *scene = document->load->scene;
    for (size_t i = 0; !document->status && i < times.count; i++) {
        if (i && channel->times[i] < channel->times[i - 1]) {
            gltf_fail(document, "an animation's times run backwards");
        }
        scene->duration = max_double(scene->duration, channel->times[i]);
    }
}

static const json_t *choose_animation(gltf_document *document) {
    const json_t *animations = gltf_list(document, "animations");
    const char *wanted = document->load->options.animation;
    size_t count = json_array_size(animations);
    if (!wanted || !count) {
        return json_array_get(animations, 0);
    }
    char names[200] = "";
    for (size_t i = 0; i < count; i++) {
        const char *name = gltf_text(document, json_array_get(animations, i), "name");
        if (!strcmp(name, wanted)) {
            return json_array_get(animations, i);
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%zu '%s'", i ? ", " : "", i, name);
    }
    char *end;
    size_t number = strtoul(wanted, &end, 10);
    if (!is_digit(*wanted) || *end || number >= count) {
        gltf_fail(document, "there is no animation '%.40s'; it has %s", wanted, names);
    }
    return json_array_get(animations, number);
}

static void read_animation(gltf_document *document, scene_rig *rig) {
    const json_t *animation = choose_animation(document);
    const json_t *channels = gltf_member(document, animation, "channels", JSON_ARRAY);
    const json_t *samplers = gltf_member(document, animation, "samplers", JSON_ARRAY);
    for (size_t i = 0; !document->status && i < json_array_size(channels); i++) {
        const json_t *json = json_array_get(channels, i);
        const json_t *target = gltf_member(document, json, "target", JSON_OBJECT);
        size_t node = node_at(document, json_object_get(target, "node"));
        size_t sampler =
            gltf_index(document, json_object_get(json, "sampler"), samplers, "samplers");
        rig_channel channel;
        if (node == GLTF_NONE ||
            !aim_channel(gltf_text(document, target, "path"), &rig->nodes[node], &channel)) {
            continue;
        }
        if (rig->nodes[node].moves && rig->nodes[node].has_matrix) {
            gltf_fail(document, "node %zu is animated, so it may not have a matrix", node);
        }
        rig_channel *slot = gltf_push(document, &rig->channels, sizeof *slot);
        if (slot) {
            *slot = channel;
            read_keys(document, json_array_get(samplers, sampler), slot);
        }
    }
}

static char *mount(gltf_document *document, scene_rig *rig, rig_mount place, const json_t *json) {
    rig_mount *slot = gltf_push(document, &rig->mounts, sizeof *slot);
    if (slot) {
        *slot = place;
    }
    const char *name = gltf_text(document, json, "name");
    const json_t *node = json_array_get(gltf_list(document, "nodes"), place.node);
    return gltf_require(document,
                        strndup(*name ? name : gltf_text(document, node, "name"), LONGEST_NAME));
}

static void read_camera(gltf_document *document, scene_rig *rig, size_t node, const json_t *json) {
    loaded_scene *scene = document->load->scene;
    scene_camera *camera = gltf_require(document, APPEND(scene->cameras, scene->camera_count));
    if (!camera) {
        return;
    }
    camera->name = mount(document, rig, (rig_mount){node, scene->camera_count - 1, false}, json);
    if (!strcmp(gltf_text(document, json, "type"), "orthographic")) {
        const json_t *lens = gltf_member(document, json, "orthographic", JSON_OBJECT);
        camera->height = 2 * fabs(gltf_number(document, lens, "ymag", 0));
        camera->aspect = 2 * fabs(gltf_number(document, lens, "xmag", 0)) / camera->height;
    } else {
        const json_t *lens = gltf_member(document, json, "perspective", JSON_OBJECT);
        camera->fov = DEGREES_PER_RADIAN * gltf_number(document, lens, "yfov", 0);
        camera->aspect = gltf_number(document, lens, "aspectRatio", 0);
    }
    camera->aspect = camera->aspect > 0 && is_coordinate(camera->aspect) ? camera->aspect : 0;
    if (!document->status && !(camera->fov > 0 && camera->fov < 180) &&
        !(camera->height > 0 && is_coordinate(camera->height))) {
        warn(document->load, "the camera of node %zu is left out, as its view has no size", node);
        free(camera->name);
        scene->camera_count--;
        rig->mounts.count--;
    }
}

static void read_light(gltf_document *document, scene_rig *rig, size_t node, const json_t *json) {
    loaded_scene *scene = document->load->scene;
    scene_light *light = gltf_require(document, APPEND(scene->lights, scene->light_count));
    if (!light) {
        return;
    }
    light->name = mount(document, rig, (rig_mount){node, scene->light_count - 1, true}, json);
    double colour[3] = {1, 1, 1};
    gltf_numbers(document, json, "color", colour, 3);
    for (int i = 0; i < 3; i++) {
        light->colour[i] = unit_share(colour[i]);
    }
    light->intensity = finite_float(max_double(gltf_number(document, json, "intensity", 1), 0));
    const char *type = gltf_text(document, json, "type");
    if (!strcmp(type, "spot")) {
        const json_t *spot = gltf_member(document, json, "spot", JSON_OBJECT);
        double outer =
            DEGREES_PER_RADIAN * gltf_number(document, spot, "outerConeAngle", FULL_TURN / 8);
        double inner = DEGREES_PER_RADIAN * gltf_number(document, spot, "innerConeAngle", 0);
        light->light =
            (scaphe_light){SCAPHE_SPOT, .cone_angle = min_double(max_double(outer, 1e-3), 180)};
        light->inner_cone_angle = min_double(max_double(inner, 0), light->light.cone_angle);
    } else if (!strcmp(type, "point")) {
        light->light.kind = SCAPHE_POINT;
    } else if (strcmp(type, "directional") != 0) {
        gltf_fail(document, "there is no type of light named '%.40s'", type);
    }
}

static void read_mounts(gltf_document *document, scene_rig *rig) {
    static const char extension[] = "KHR_lights_punctual";
    const json_t *lights = gltf_member(
        document, gltf_extension(document, document->root, extension), "lights", JSON_ARRAY);
    for (size_t i = 0; !document->status && i < rig->node_count; i++) {
        const json_t *node = json_array_get(gltf_list(document, "nodes"), i);
        const json_t *camera = gltf_follow(document, node, "camera", "cameras");
        size_t light = gltf_index(
            document, json_object_get(gltf_extension(document, node, extension), "light"), lights,
            "lights");
        if (camera && rig->nodes[i].in_scene) {
            read_camera(document, rig, i, camera);
        }
        if (light != GLTF_NONE && rig->nodes[i].in_scene) {
            read_light(document, rig, i, json_array_get(lights, light));
        }
    }
}

void gltf_read_rig(gltf_document *document, scene_rig *rig) {
    const json_t *nodes = gltf_list(document, "nodes"), *skins = gltf_list(document, "skins");
    rig->nodes = gltf_allocate(document, json_array_size(nodes), sizeof *rig->nodes);
    rig->order = gltf_allocate(document, json_array_size(nodes), sizeof *rig->order);
    rig->skins = gltf_allocate(document, json_array_size(skins), sizeof *rig->skins);
    for (; !document->status && rig->node_count < json_array_size(nodes); rig->node_count++) {
        read_node(document, json_array_get(nodes, rig->node_count), &rig->nodes[rig->node_count]);
    }
    for (; !document->status && rig->skin_count < json_array_size(skins); rig->skin_count++) {
        read_skin(document, json_array_get(skins, rig->skin_count), &rig->skins[rig->skin_count]);
    }
    link_parents(document, rig);
    order_nodes(document, rig);
    read_animation(document, rig);
    mark_scene(document, rig);
    read_mounts(document, rig);
}

const scaphe_placement *gltf_read_instances(gltf_document *document, scene_rig *rig,
                                            const json_t *node, size_t *count) {
    const json_t *attributes =
        gltf_member(document, gltf_extension(document, node, "EXT_mesh_gpu_instancing"),
                    "attributes", JSON_OBJECT);
    const gltf_accessor parts[] = {gltf_find_accessor(document, attributes, "TRANSLATION", 3, 3),
                                   gltf_find_accessor(document, attributes, "ROTATION", 4, 4),
                                   gltf_find_accessor(document, attributes, "SCALE", 3, 3)};
    *count = parts[0].count ? parts[0].count : parts[1].count ? parts[1].count : parts[2].count;
    if (*count > SCENE_MAX_PLACEMENTS) {
        gltf_fail(document, "a scene may have at most %d placed copies", SCENE_MAX_PLACEMENTS);
    }
    scaphe_placement **slot =
        *count ? gltf_push(document, &rig->instance_lists, sizeof(void *)) : NULL;
    if (!slot) {
        return NULL;
    }
    float *numbers[3];
    for (int part = 0; part < 3; part++) {
        if (parts[part].count && parts[part].count != *count) {
            gltf_fail(document, "a node's instance attributes differ in their counts");
        }
        numbers[part] = gltf_read_floats(document, &parts[part]);
    }
    scaphe_placement *instances = gltf_allocate(document, *count, sizeof *instances);
    *slot = instances;
    for (size_t i = 0; instances && i < *count; i++) {
        rig_transform transform = no_transform;
        double *fields[] = {transform.translation, transform.rotation, transform.scale};
        for (int part = 0; part < 3; part++) {
            for (size_t k = 0; k < parts[part].width; k++) {
                fields[part][k] = numbers[part][i * parts[part].width + k];
            }
        }
        instances[i] = placement_from_transform(&transform);
    }
    for (int part = 0; part < 3; part++) {
        free(numbers[part]);
    }
    return instances;
}
