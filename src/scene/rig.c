#include "scene/rig.h"

#include "scene/bounds.h"
#include "scene/input.h"
#include "scene/vector.h"

#include <stdlib.h>
#include <string.h>

scaphe_placement placement_from_transform(const rig_transform *transform) {
    const double *q = transform->rotation;
    double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
    double s = norm > 0 ? 2 / norm : 0;
    scaphe_placement result = {{
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)},
    }};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            result.m[row][column] *= transform->scale[column];
        }
        result.m[row][3] = transform->translation[row];
    }
    return result;
}

static scaphe_placement compose(const scaphe_placement *outer, const scaphe_placement *inner) {
    scaphe_placement result;
    for (int row = 0; row < 3; row++) {
        const double *a = outer->m[row];
        for (int column = 0; column < 4; column++) {
            result.m[row][column] = a[0] * inner->m[0][column] + a[1] * inner->m[1][column] +
                                    a[2] * inner->m[2][column];
        }
        result.m[row][3] += a[3];
    }
    return result;
}

static bool is_sound(const scaphe_placement *placement) {
    bool sound = true;
    for (int i = 0; i < 12; i++) {
        sound &= is_coordinate(placement->m[i / 4][i % 4]);
    }
    return sound;
}

// The last key at or before the time, or else the first.
static size_t find_key(const rig_channel *channel, double time) {
    size_t low = 0, high = channel->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(channel->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

// The weights of two quaternions that turn evenly, by the shorter way.
static void slerp_weights(const float *a, const float *b, double share, double weights[2]) {
    double cosine = 0;
    for (int i = 0; i < 4; i++) {
        cosine += (double)a[i] * b[i];
    }
    if (fabs(cosine) < 0.99999) {
        double angle = acos(fabs(cosine));
        weights[0] = sin((1 - share) * angle) / sin(angle);
        weights[1] = sin(share * angle) / sin(angle);
    }
    weights[1] = copysign(weights[1], cosine);
}

static void play_channel(const rig_channel *channel, double time) {
    size_t key = find_key(channel, time), next = key + (key + 1 < channel->key_count);
    double length = (double)channel->times[next] - channel->times[key];
    double t = length > 0 ? (time - channel->times[key]) / length : 0;
    t = channel->interpolation == KEYS_STEP ? 0 : max_double(t, 0);
    size_t width = channel->width;
    if (channel->interpolation == KEYS_CUBIC) {
        const float *a = channel->values + 3 * width * key, *b = channel->values + 3 * width * next;
        double ease = t * t * (3 - 2 * t);
        for (size_t i = 0; i < width; i++) {
            channel->target[i] = (1 - ease) * a[width + i] + ease * b[width + i] +
                                 length * t * (t - 1) * ((t - 1) * a[2 * width + i] + t * b[i]);
        }
        return;
    }
    const float *a = channel->values + width * key, *b = channel->values + width * next;
    double weights[2] = {1 - t, t};
    if (channel->is_rotation) {
        slerp_weights(a, b, t, weights);
    }
    for (size_t i = 0; i < width; i++) {
        channel->target[i] = weights[0] * a[i] + weights[1] * b[i];
    }
}

// Cameras and lights look along their node's -Z.
static void pose_mount(const scaphe_placement *world, const rig_mount *mount, loaded_scene *scene) {
    vec3d position = place_point(world, (vec3d){0});
    vec3d forward = vec3d_unit(place_direction(world, (vec3d){0, 0, -1}));
    vec3d up = vec3d_unit(place_direction(world, (vec3d){0, 1, 0}));
    if (vec3d_length(vec3d_cross(forward, up)) == 0) { // scaled to nothing
        forward = (vec3d){0, 0, -1};
        up = (vec3d){0, 1, 0};
    }
    if (mount->is_light) {
        scaphe_light *light = &scene->lights[mount->index].light;
        vec3d_store(light->position, position);
        vec3d_store(light->direction, vec3d_scale(forward, light->kind == SCAPHE_SUN ? -1 : 1));
    } else {
        scene_camera *camera = &scene->cameras[mount->index];
        vec3d_store(camera->eye, position);
        vec3d_store(camera->forward, forward);
        vec3d_store(camera->up, up);
    }
}

bool pose_nodes(scene_rig *rig, double time, loaded_scene *scene) {
    for (size_t i = 0; i < rig->channels.count; i++) {
        play_channel((const rig_channel *)rig->channels.items + i, time);
    }
    bool sound = true;
    for (size_t i = 0; i < rig->node_count; i++) {
        rig_node *node = &rig->nodes[rig->order[i]];
        if (!node->has_matrix) {
            node->local = placement_from_transform(&node->transform);
        }
        node->world = node->parent == NO_NODE
                          ? node->local
                          : compose(&rig->nodes[node->parent].world, &node->local);
        sound &= !node->in_scene || is_sound(&node->world);
    }
    for (rig_skin *skin = rig->skins; skin < rig->skins + rig->skin_count; skin++) {
        for (size_t i = 0; i < skin->joint_count; i++) {
            skin->palette[i] = compose(&rig->nodes[skin->joints[i]].world, &skin->inverse_binds[i]);
        }
    }
    for (size_t i = 0; i < rig->mounts.count; i++) {
        const rig_mount *mount = (const rig_mount *)rig->mounts.items + i;
        pose_mount(&rig->nodes[mount->node].world, mount, scene);
    }
    return sound;
}

static scaphe_placement placement_of(const scene_rig *rig, const rig_use *use) {
    const scaphe_placement *world = &rig->nodes[use->node].world;
    return use->instance ? compose(world, use->instance) : *world;
}

static scaphe_placement blend_joints(const rig_skin *skin, const rig_influence *influences) {
    scaphe_placement blend = {0};
    for (int i = 0; i < JOINTS_PER_VERTEX && influences[i].weight > 0; i++) {
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 4; column++) {
                blend.m[row][column] +=
                    influences[i].weight * skin->palette[influences[i].joint].m[row][column];
            }
        }
    }
    return blend;
}

// The inverse transpose, up to a positive factor.
static scaphe_placement normal_map_of(const scaphe_placement *placement) {
    double sign = is_mirroring(placement) ? -1 : 1;
    scaphe_placement map = {0};
    for (int row = 0; row < 3; row++) {
        vec3d_store(map.m[row], vec3d_scale(vec3d_cross(vec3d_load(placement->m[(row + 1) % 3]),
                                                        vec3d_load(placement->m[(row + 2) % 3])),
                                            sign));
    }
    return map;
}

static void morph_mesh(const rig_binding *binding, const double *weights, scene_mesh *mesh) {
    size_t count = 3 * mesh->vertex_count;
    if (binding->rest_positions) {
        memcpy(mesh->positions, binding->rest_positions, count * sizeof(double));
    }
    if (binding->rest_normals) {
        memcpy(mesh->normals, binding->rest_normals, count * sizeof(float));
    }
    for (size_t t = 0; t < binding->target_count; t++) {
        const rig_target *target = &binding->targets[t];
        for (size_t i = 0; weights[t] && target->positions && i < count; i++) {
            mesh->positions[i] += weights[t] * target->positions[i];
        }
        for (size_t i = 0; weights[t] && target->normals && i < count; i++) {
            mesh->normals[i] = finite_float(mesh->normals[i] + weights[t] * target->normals[i]);
        }
    }
}

static bool pose_vertices(const scene_rig *rig, const rig_binding *binding, scene_mesh *mesh) {
    morph_mesh(binding, rig->nodes[binding->uses->node].weights, mesh);
    const scaphe_placement rigid = placement_of(rig, binding->uses);
    scaphe_placement placement = rigid, normal_map = normal_map_of(&rigid);
    bool sound = true;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        if (binding->skin) {
            const rig_influence *influences = binding->influences + v * JOINTS_PER_VERTEX;
            placement = influences->weight > 0 ? blend_joints(binding->skin, influences) : rigid;
            normal_map = mesh->normals ? normal_map_of(&placement) : normal_map;
        }
        vec3d position = place_point(&placement, position_at(mesh->positions, v));
        sound &=
            is_coordinate(position.x) && is_coordinate(position.y) && is_coordinate(position.z);
        vec3d_store(mesh->positions + 3 * v, position);
        if (mesh->normals) {
            float *normal = mesh->normals + 3 * v;
            store_normal(place_direction(&normal_map, vec3d_load_floats(normal)), normal);
        }
    }
    return sound;
}

bool pose_mesh(const scene_rig *rig, const rig_binding *binding, scene_mesh *mesh) {
    bool sound = true;
    for (size_t i = 0; i < mesh->placement_count; i++) {
        mesh->placements[i] = placement_of(rig, &binding->uses[i]);
        sound &= is_sound(&mesh->placements[i]);
    }
    return mesh->placements ? sound : pose_vertices(rig, binding, mesh);
}

bool use_is_mirrored(const scene_rig *rig, const rig_use *use) {
    scaphe_placement placement = placement_of(rig, use);
    return is_mirroring(&placement);
}

scaphe_status scene_pose(loaded_scene *scene, double time, scaphe_error *error) {
    time = min_double(max_double(time, 0), scene->duration);
    for (scene_rig *rig = scene->rigs; rig; rig = rig->next) {
        bool sound = pose_nodes(rig, time, scene);
        for (size_t i = 0; sound && i < rig->bindings.count; i++) {
            const rig_binding *binding = (const rig_binding *)rig->bindings.items + i;
            sound = pose_mesh(rig, binding, &scene->meshes[binding->mesh]);
        }
        if (!sound) {
            return bad_file(&((input){rig->path, error}),
                            "at %g s, the animation puts something further than 1e15 from zero",
                            time);
        }
    }
    if (scene->rigs) {
        measure_bounds(scene);
    }
    return SCAPHE_OK;
}

void free_binding(rig_binding *binding) {
    for (size_t i = 0; i < binding->target_count; i++) {
        free(binding->targets[i].positions);
        free(binding->targets[i].normals);
    }
    free(binding->uses);
    free(binding->rest_positions);
    free(binding->rest_normals);
    free(binding->influences);
    free(binding->targets);
}

static void free_rig(scene_rig *rig) {
    for (size_t i = 0; i < rig->node_count; i++) {
        free(rig->nodes[i].weights);
    }
    for (size_t i = 0; i < rig->skin_count; i++) {
        free(rig->skins[i].joints);
        free(rig->skins[i].inverse_binds);
        free(rig->skins[i].palette);
    }
    for (size_t i = 0; i < rig->channels.count; i++) {
        free(((rig_channel *)rig->channels.items)[i].times);
        free(((rig_channel *)rig->channels.items)[i].values);
    }
    for (size_t i = 0; i < rig->bindings.count; i++) {
        free_binding((rig_binding *)rig->bindings.items + i);
    }
    for (size_t i = 0; i < rig->instance_lists.count; i++) {
        free(((scaphe_placement **)rig->instance_lists.items)[i]);
    }
    free(rig->path);
    free(rig->nodes);
    free(rig->order);
    free(rig->skins);
    free(rig->channels.items);
    free(rig->bindings.items);
    free(rig->mounts.items);
    free(rig->instance_lists.items);
    free(rig);
}

void free_rigs(scene_rig *first) {
    for (scene_rig *next; first; first = next) {
        next = first->next;
        free_rig(first);
    }
}
