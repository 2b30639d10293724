#include "scene/normals.h"

#include "scene/array.h"
#include "scene/parallel.h"
#include "scene/vector.h"
#include "scene/weld.h"

#include <stdlib.h>
#include <string.h>

// Faces that meet at more than 40 degrees have a crease between them.
#define COSINE_OF_CREASE 0.766F
#define COSINE_OF_HALF_CREASE 0.940F

// Where more faces than this meet, as at the tip of a cone, each keeps its own normal.
enum { MOST_BLENDED_FACES = 64 };

typedef struct face {
    float normal[3], area;
} face;

// A vertex that is stored again, with another normal.
typedef struct twin {
    uint32_t original;
    float normal[3];
} twin;

typedef struct smoothing {
    scene_mesh *mesh;
    uint32_t *places; // per vertex: the first one in the same place
    face *faces;
    uint32_t *ends;    // per place: where its corners end in `corners`; it has none unless creased
    uint32_t *corners; // places in the mesh's indices
    array twins;
} smoothing;

static float agreement(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void add_face(float sum[3], const face *added) {
    for (int axis = 0; axis < 3; axis++) {
        sum[axis] += added->normal[axis] * added->area;
    }
}

static void make_unit(float normal[3]) {
    store_normal(vec3d_load_floats(normal), normal);
}

static bool measure_faces(void *user, size_t begin, size_t end) {
    smoothing *job = user;
    const double *positions = job->mesh->positions;
    for (size_t t = begin; t < end; t++) {
        const uint32_t *corner = job->mesh->indices + 3 * t;
        vec3d normal = vec3d_triangle_normal((vec3d[]){position_at(positions, corner[0]),
                                                       position_at(positions, corner[1]),
                                                       position_at(positions, corner[2])});
        store_normal(normal, job->faces[t].normal);
        job->faces[t].area = (float)vec3d_length(normal);
    }
    return true;
}

static void average_faces(const smoothing *job) {
    scene_mesh *mesh = job->mesh;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        for (size_t i = 3 * t; i < 3 * t + 3; i++) {
            add_face(mesh->normals + 3 * (size_t)job->places[mesh->indices[i]], &job->faces[t]);
        }
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        if (job->places[v] == v) {
            make_unit(mesh->normals + 3 * v);
        } else {
            memcpy(mesh->normals + 3 * v, mesh->normals + 3 * (size_t)job->places[v],
                   sizeof(float[3]));
        }
    }
}

// Lists the corners of each place where some face strays from the average.
static bool list_creased_corners(smoothing *job) {
    const scene_mesh *mesh = job->mesh;
    const uint32_t creased = 1U << 31;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        for (size_t i = 3 * t; i < 3 * t + 3; i++) {
            size_t place = job->places[mesh->indices[i]];
            bool strays = (job->faces[t].area > 0) &
                          (agreement(job->faces[t].normal, mesh->normals + 3 * place) <
                           COSINE_OF_HALF_CREASE);
            job->ends[place] = (job->ends[place] + 1) | strays * creased;
        }
    }
    uint32_t total = 0;
    for (size_t place = 0; place < mesh->vertex_count; place++) {
        uint32_t count = job->ends[place];
        job->ends[place] = total | (count & creased);
        total += count & creased ? count - creased : 0;
    }
    if (!(job->corners = allocate(total, sizeof *job->corners))) {
        return false;
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t *end = &job->ends[job->places[mesh->indices[i]]];
        if (*end & creased) {
            job->corners[(*end)++ - creased] = i;
        }
    }
    for (size_t place = 0; place < mesh->vertex_count; place++) {
        job->ends[place] &= ~creased;
    }
    return true;
}

static void blend_faces(const face *faces, size_t count, size_t own, float normal[3]) {
    normal[0] = normal[1] = normal[2] = 0;
    for (size_t i = 0; i < count; i++) {
        face other = faces[i];
        other.area *= (float)(agreement(faces[own].normal, other.normal) >= COSINE_OF_CREASE);
        add_face(normal, &other);
    }
}

// Gives each of a place's corners the average of the faces on its side of the creases.
static bool split_place(smoothing *job, const uint32_t *corners, size_t count) {
    scene_mesh *mesh = job->mesh;
    face faces[MOST_BLENDED_FACES];
    twin sides[MOST_BLENDED_FACES];
    for (size_t i = 0; i < count; i++) {
        faces[i] = job->faces[corners[i] / 3];
    }
    for (size_t i = 0; i < count; i++) {
        twin *side = &sides[i];
        side->original = mesh->indices[corners[i]];
        blend_faces(faces, count, i, side->normal);
        size_t same = 0;
        bool taken = false;
        for (; same < i; same++) {
            const float *a = sides[same].normal, *b = side->normal;
            taken |= sides[same].original == side->original;
            if (sides[same].original == side->original && a[0] == b[0] && a[1] == b[1] &&
                a[2] == b[2]) {
                break;
            }
        }
        if (same < i) {
            mesh->indices[corners[i]] = mesh->indices[corners[same]];
            continue;
        }
        float *normal = mesh->normals + 3 * (size_t)side->original;
        if (taken) {
            mesh->indices[corners[i]] = (uint32_t)(mesh->vertex_count + job->twins.count);
            twin *added = array_push(&job->twins, 1, sizeof *added);
            if (!added) {
                return false;
            }
            added->original = side->original;
            normal = added->normal;
        }
        make_unit(memcpy(normal, side->normal, sizeof side->normal));
    }
    return true;
}

static bool split_creases(smoothing *job) {
    scene_mesh *mesh = job->mesh;
    for (size_t place = 0, begin = 0; place < mesh->vertex_count; begin = job->ends[place++]) {
        size_t count = job->ends[place] - begin;
        if (count && count <= MOST_BLENDED_FACES &&
            !split_place(job, job->corners + begin, count)) {
            return false;
        }
        for (size_t i = 0; count > MOST_BLENDED_FACES && i < count; i++) {
            memset(mesh->normals + 3 * (size_t)mesh->indices[job->corners[begin + i]], 0,
                   sizeof(float[3]));
        }
    }
    return true;
}

// Lengthens one of the mesh's arrays, if it has that one.
static bool add_twins(const smoothing *job, void *address_of_items, size_t item_size) {
    char *items;
    memcpy(&items, address_of_items, sizeof items);
    if (!items || !job->twins.count) {
        return true;
    }
    size_t count = job->mesh->vertex_count;
    if (!(items = realloc(items, (count + job->twins.count) * item_size))) {
        return false;
    }
    memcpy(address_of_items, &items, sizeof items);
    for (size_t i = 0; i < job->twins.count; i++) {
        size_t original = ((const twin *)job->twins.items)[i].original;
        memcpy(items + (count + i) * item_size, items + original * item_size, item_size);
    }
    return true;
}

static bool smooth(scaphe_tracer *tracer, smoothing *job) {
    scene_mesh *mesh = job->mesh;
    for_each_range(tracer, mesh->triangle_count, measure_faces, job);
    average_faces(job);
    if (!list_creased_corners(job) || !split_creases(job) ||
        !add_twins(job, &mesh->positions, sizeof(double[3])) ||
        !add_twins(job, &mesh->normals, sizeof(float[3])) ||
        !add_twins(job, &mesh->uvs, sizeof(float[2])) ||
        !add_twins(job, &mesh->colours, sizeof(float[3]))) {
        return false;
    }
    for (size_t i = 0; i < job->twins.count; i++) {
        memcpy(mesh->normals + 3 * mesh->vertex_count++, ((const twin *)job->twins.items)[i].normal,
               sizeof(float[3]));
    }
    return true;
}

bool make_smooth_normals(scaphe_tracer *tracer, scene_mesh *mesh) {
    smoothing job = {.mesh = mesh,
                     .places = weld_positions(mesh->positions, mesh->vertex_count),
                     .faces = allocate(mesh->triangle_count, sizeof(face)),
                     .ends = allocate_zeroed(mesh->vertex_count, sizeof(uint32_t))};
    mesh->normals = allocate_zeroed(mesh->vertex_count, sizeof(float[3]));
    bool done = job.places && job.faces && job.ends && mesh->normals && smooth(tracer, &job);
    free(job.places);
    free(job.faces);
    free(job.ends);
    free(job.corners);
    free(job.twins.items);
    return done;
}
