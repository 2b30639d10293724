#include "render/mirror.h"

#include <string.h>

static const scaphe_placement in_place = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

mirror_plane mirror_about(const render_mirror *mirror, vec3d origin) {
    vec3d across = vec3d_load(mirror->across);
    vec3d upward = vec3d_load(mirror->upward);
    return (mirror_plane){vec3d_sub(vec3d_load(mirror->corner), origin), across, upward,
                          vec3d_unit(vec3d_cross(across, upward))};
}

double height_over_mirror(const mirror_plane *mirror, vec3d point) {
    return vec3d_dot(mirror->normal, vec3d_sub(point, mirror->corner));
}

bool mirror_faces_light(const mirror_plane *mirror, const scaphe_light *light) {
    return vec3d_dot(mirror->normal, towards_light(light, mirror->corner)) > 0;
}

static vec3d reflect_direction(const mirror_plane *mirror, vec3d direction) {
    return vec3d_along(direction, mirror->normal, -2 * vec3d_dot(mirror->normal, direction));
}

static vec3d reflect_point(const mirror_plane *mirror, vec3d point) {
    return vec3d_along(point, mirror->normal, -2 * height_over_mirror(mirror, point));
}

view reflect_view(const mirror_plane *mirror, const view *seen) {
    view reflected = *seen;
    reflected.eye = reflect_point(mirror, seen->eye);
    reflected.right = reflect_direction(mirror, seen->right);
    reflected.up = reflect_direction(mirror, seen->up);
    reflected.forward = reflect_direction(mirror, seen->forward);
    return reflected;
}

scaphe_light reflect_light(const mirror_plane *mirror, const scaphe_light *light) {
    scaphe_light reflected = *light;
    vec3d_store(reflected.direction, reflect_direction(mirror, vec3d_load(light->direction)));
    if (light->kind != SCAPHE_SUN) {
        vec3d_store(reflected.position, reflect_point(mirror, vec3d_load(light->position)));
    }
    return reflected;
}

static scaphe_placement reflect_placement(const mirror_plane *mirror,
                                          const scaphe_placement *placement) {
    return placement_of(reflect_direction(mirror, placement_column(placement, 0)),
                        reflect_direction(mirror, placement_column(placement, 1)),
                        reflect_direction(mirror, placement_column(placement, 2)),
                        reflect_point(mirror, placement_column(placement, 3)));
}

typedef struct corner {
    vec3d position;
    float uv[2];
    double height;
} corner;

// Always from the corner in front, so that both triangles at an edge cut it at one point.
static corner cut_edge(const corner *front, const corner *back) {
    double share = front->height / (front->height - back->height);
    corner cut = {vec3d_along(front->position, vec3d_sub(back->position, front->position), share)};
    for (int i = 0; i < 2; i++) {
        cut.uv[i] = front->uv[i] + (float)share * (back->uv[i] - front->uv[i]);
    }
    return cut;
}

// Returns the number of corners, at most 4, of the part in front.
static int clip_triangle(const corner corners[3], corner kept[4]) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const corner *from = &corners[i];
        const corner *to = &corners[(i + 1) % 3];
        if (from->height > 0) {
            kept[count++] = *from;
        }
        if ((from->height > 0) != (to->height > 0)) {
            kept[count++] = from->height > 0 ? cut_edge(from, to) : cut_edge(to, from);
        }
    }
    return count;
}

static void append_corner(scene_mesh *part, const corner *added) {
    size_t index = part->vertex_count++;
    vec3d_store(part->positions + 3 * index, added->position);
    if (part->uvs) {
        memcpy(part->uvs + 2 * index, added->uv, sizeof added->uv);
    }
}

// With no arrays in `part`, only counts.
static void clip_mesh(const mirror_plane *mirror, const scene_mesh *mesh,
                      const scaphe_placement *placement, scene_mesh *part) {
    part->vertex_count = part->triangle_count = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        corner corners[3] = {0};
        for (int i = 0; i < 3; i++) {
            size_t vertex = mesh->indices[3 * t + i];
            corners[i].position = place_point(placement, vec3d_load(mesh->positions + 3 * vertex));
            corners[i].height = height_over_mirror(mirror, corners[i].position);
            if (part->uvs) {
                memcpy(corners[i].uv, mesh->uvs + 2 * vertex, sizeof corners[i].uv);
            }
        }
        corner kept[4];
        int count = clip_triangle(corners, kept);
        uint32_t first = (uint32_t)part->vertex_count;
        for (int i = 0; i < count && part->positions; i++) {
            append_corner(part, &kept[i]);
        }
        for (int i = 2; i < count; i++, part->triangle_count++) {
            if (part->indices) {
                memcpy(part->indices + 3 * part->triangle_count,
                       (uint32_t[]){first, first + i - 1, first + i}, 3 * sizeof(uint32_t));
            }
        }
    }
}

static scaphe_status no_room(scaphe_error *error) {
    return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the mirror's shadows");
}

static scaphe_status add_clipped_copy(const mirror_plane *mirror, const scene_mesh *mesh,
                                      const scaphe_placement *placement, loaded_scene *unfolded,
                                      scaphe_error *error) {
    scaphe_placement both[2] = {in_place, reflect_placement(mirror, &in_place)};
    scene_mesh part = {mesh->name, mesh->material, .placements = both, .placement_count = 2};
    clip_mesh(mirror, mesh, placement, &part);
    size_t count = part.triangle_count;
    if (count == 0) {
        return SCAPHE_OK;
    }
    part.positions = malloc(count * 9 * sizeof(double));
    part.indices = malloc(count * 3 * sizeof(uint32_t));
    part.uvs = mesh->uvs ? malloc(count * 6 * sizeof(float)) : NULL;
    scaphe_status status = SCAPHE_OK;
    if (part.positions && part.indices && (part.uvs || !mesh->uvs)) {
        clip_mesh(mirror, mesh, placement, &part);
        status = scene_add_mesh(unfolded, &part, error);
    } else {
        status = no_room(error);
    }
    free(part.positions);
    free(part.indices);
    free(part.uvs);
    return status;
}

static bool is_wholly_in_front(const mirror_plane *mirror, const drawn_mesh *mesh,
                               const scaphe_placement *placement) {
    for (int i = 0; i < 8; i++) {
        vec3d placed =
            place_point(placement, vec3d_add(box_corner(mesh->low, mesh->high, i), mesh->shift));
        if (height_over_mirror(mirror, placed) <= 0) {
            return false;
        }
    }
    return true;
}

static scaphe_status unfold_mesh(const mirror_plane *mirror, const drawn_mesh *mesh,
                                 loaded_scene *unfolded, scaphe_error *error) {
    const scene_mesh *source = &mesh->source;
    size_t copies = source->placements ? source->placement_count : 1;
    scene_mesh whole = *source;
    whole.normals = whole.colours = NULL;
    whole.animated = false;
    whole.placement_count = 0;
    whole.placements = calloc(2 * copies + 1, sizeof(scaphe_placement));
    scaphe_status status = whole.placements ? SCAPHE_OK : no_room(error);
    for (size_t i = 0; i < copies && !status; i++) {
        const scaphe_placement *placement = source->placements ? &source->placements[i] : &in_place;
        if (is_wholly_in_front(mirror, mesh, placement)) {
            whole.placements[whole.placement_count++] = *placement;
            whole.placements[whole.placement_count++] = reflect_placement(mirror, placement);
        } else {
            status = add_clipped_copy(mirror, source, placement, unfolded, error);
        }
    }
    if (!status && whole.placement_count > 0) {
        status = scene_add_mesh(unfolded, &whole, error);
    }
    free(whole.placements);
    return status;
}

scaphe_status unfold_casters(const mirror_plane *mirror, const drawn_mesh *meshes, size_t count,
                             loaded_scene *unfolded, scaphe_error *error) {
    scaphe_status status = SCAPHE_OK;
    for (size_t i = 0; i < count && !status; i++) {
        if (meshes[i].casts) {
            status = unfold_mesh(mirror, &meshes[i], unfolded, error);
        }
    }
    return status;
}
