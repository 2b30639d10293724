#include "app/sun/faces.h"

#include "core/error.h"
#include "scene/vector.h"

#include <stdlib.h>
#include <string.h>

// Beyond this cosine at a corner, cells that follow the edges would be too far from square.
#define MAX_RECTANGLE_SKEW 0.2

static inline vec3d corner_of(const scene_mesh *mesh, const face *place, uint32_t half,
                              int corner) {
    size_t triangle = (size_t)place->triangle + half;
    vec3d local = position_at(mesh->positions, mesh->indices[3 * triangle + corner % 3]);
    return mesh->placements ? place_point(&mesh->placements[place->placement], local) : local;
}

static face_shape shape_in_mesh(const scene_mesh *mesh, const face *place) {
    bool mirrored = mesh->placements && is_mirroring(&mesh->placements[place->placement]);
    bool reversed = place->turned != mirrored;
    vec3d first = corner_of(mesh, place, 0, place->apex[0]);
    vec3d second = corner_of(mesh, place, 0, place->apex[0] + (reversed ? 2 : 1));
    vec3d last = corner_of(mesh, place, 0, place->apex[0] + (reversed ? 1 : 2));
    vec3d third = place->is_rectangle ? corner_of(mesh, place, 1, place->apex[1]) : last;
    vec3d twice_area = vec3d_cross(vec3d_sub(third, first), vec3d_sub(last, second));
    double area = vec3d_length(twice_area) / 2;
    return (face_shape){{first, second, third, last},
                        place->is_rectangle ? 4 : 3,
                        vec3d_scale(twice_area, area > 0 ? 0.5 / area : 0),
                        area};
}

face_shape shape_of_face(const face_list *list, size_t index) {
    const face *place = &list->faces[index];
    return shape_in_mesh(&list->scene->meshes[place->mesh], place);
}

static vec3d between(vec3d from, vec3d to, double share) {
    return vec3d_along(from, vec3d_sub(to, from), share);
}

vec3d point_on_face(const face_shape *shape, double u, double v) {
    const vec3d *corners = shape->corners;
    if (shape->corner_count == 3) {
        return between(corners[0], between(corners[1], corners[2], v), sqrt(u));
    }
    return between(between(corners[0], corners[1], u), between(corners[3], corners[2], u), v);
}

static bool same_point(vec3d a, vec3d b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Whether the triangle at `apex` with these two edges, and the one at `far`, make a flat rectangle.
static bool completes_rectangle(vec3d apex, vec3d across, vec3d along, vec3d far, double rounding) {
    double width = vec3d_length(across);
    double height = vec3d_length(along);
    vec3d miss = vec3d_sub(vec3d_sub(far, apex), vec3d_add(across, along));
    return fabs(vec3d_dot(across, along)) < MAX_RECTANGLE_SKEW * width * height &&
           vec3d_length(miss) <= 1e-2 * fmin(width, height) &&
           fabs(vec3d_dot(miss, vec3d_unit(vec3d_cross(across, along)))) <=
               rounding / 2 + 1e-9 * (width + height);
}

// Takes in the next triangle, if the two make a rectangle.
static void try_rectangle(const scene_mesh *mesh, double rounding, face *place) {
    vec3d first[3], second[3];
    for (int i = 0; i < 3; i++) {
        first[i] = corner_of(mesh, place, 0, i);
        second[i] = corner_of(mesh, place, 1, i);
    }
    for (uint8_t i = 0; i < 3; i++) {
        vec3d left = first[(i + 1) % 3], right = first[(i + 2) % 3];
        for (uint8_t j = 0; j < 3; j++) {
            if (same_point(left, second[(j + 2) % 3]) && same_point(right, second[(j + 1) % 3]) &&
                completes_rectangle(first[i], vec3d_sub(left, first[i]), vec3d_sub(right, first[i]),
                                    second[j], rounding)) {
                place->is_rectangle = true;
                place->apex[0] = i;
                place->apex[1] = j;
                return;
            }
        }
    }
}

static void add_mesh(face_list *list, uint32_t index, double rounding, named_object *object) {
    const scene_mesh *mesh = &list->scene->meshes[index];
    size_t copies = mesh->placements ? mesh->placement_count : 1;
    for (uint32_t copy = 0; copy < copies; copy++) {
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            face place = {index, copy, triangle};
            if (triangle + 1 < mesh->triangle_count) {
                try_rectangle(mesh, rounding, &place);
            }
            triangle += place.is_rectangle;
            double area = shape_in_mesh(mesh, &place).area;
            if (area > 0) {
                list->faces[list->count++] = place;
                object->face_count++;
                object->area += area;
                list->area += area;
            }
        }
    }
}

typedef struct mesh_key {
    const char *name;
    uint32_t mesh;
    uint32_t leader; // the first mesh of that name
} mesh_key;

// By leader, then by name, then by place in the scene.
static int compare_keys(const void *left, const void *right) {
    const mesh_key *a = left, *b = right;
    if (a->leader != b->leader) {
        return a->leader < b->leader ? -1 : 1;
    }
    int order = strcmp(a->name, b->name);
    return order ? order : a->mesh < b->mesh ? -1 : a->mesh > b->mesh;
}

static void group_by_name(const loaded_scene *scene, mesh_key *keys) {
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        keys[i] = (mesh_key){scene->meshes[i].name, i};
    }
    qsort(keys, scene->mesh_count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < scene->mesh_count; i++) {
        bool follows = i > 0 && !strcmp(keys[i].name, keys[i - 1].name);
        keys[i].leader = follows ? keys[i - 1].leader : keys[i].mesh;
    }
    qsort(keys, scene->mesh_count, sizeof *keys, compare_keys);
}

scaphe_status faces_list(const loaded_scene *scene, double rounding, face_list *list,
                         scaphe_error *error) {
    size_t triangle_count = scene_triangle_count(scene);
    if (triangle_count > SCENE_MAX_TRIANGLES) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the model has %zu triangles with all of its copies, but at most %d can "
                       "take sensors: move some to --context",
                       triangle_count, SCENE_MAX_TRIANGLES);
    }
    *list = (face_list){
        .scene = scene,
        .faces = calloc(triangle_count + 1, sizeof *list->faces),
        .objects = calloc(scene->mesh_count + 1, sizeof *list->objects),
    };
    mesh_key *keys = calloc(scene->mesh_count + 1, sizeof *keys);
    if (!list->faces || !list->objects || !keys) {
        free(keys);
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the model's faces");
    }
    group_by_name(scene, keys);
    for (size_t i = 0, end = 0; i < scene->mesh_count; i = end) {
        named_object object = {keys[i].name, list->count};
        for (; end < scene->mesh_count && keys[end].leader == keys[i].leader; end++) {
            add_mesh(list, keys[end].mesh, rounding, &object);
        }
        if (object.face_count) {
            list->objects[list->object_count++] = object;
        }
    }
    free(keys);
    return list->count ? SCAPHE_OK
                       : failure(error, SCAPHE_BAD_ARGUMENT, "no face of the model has any area");
}

void faces_free(face_list *list) {
    free(list->faces);
    free(list->objects);
    *list = (face_list){0};
}
