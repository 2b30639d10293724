#include "scene/gltf_primitive.h"

#include "scene/assimp.h"
#include "scene/gltf_batch.h"
#include "scene/parallel.h"
#include "scene/vector.h"

#include <stdlib.h>

enum {
    MODE_TRIANGLES = 4,
    MODE_FAN = 6,
    MOST_MORPHED_VERTICES = 1 << 24, // their numbers travel as floats
    BATCH_TRIANGLES = 1 << 15,
    PRIMITIVE_WEIGHT = 64, // what one costs besides its triangles, in triangles
};

static const char out_of_memory[] = "out of memory";

static void find_stream(gltf_document *document, gltf_primitive *primitive, gltf_stream stream,
                        const char *name) {
    static const size_t least_widths[STREAM_COUNT] = {3, 3, 2, 3, 4, 4, 4, 4};
    const json_t *attributes = gltf_member(document, primitive->json, "attributes", JSON_OBJECT);
    gltf_accessor *accessor = &primitive->streams[stream];
    size_t least = least_widths[stream];
    *accessor =
        gltf_find_accessor(document, attributes, name, least, least + (stream == STREAM_COLOUR));
    if (accessor->count && accessor->count != primitive->streams[STREAM_POSITION].count) {
        gltf_fail(document, "mesh %zu: %s and POSITION differ in their counts", primitive->mesh,
                  name);
    }
    const json_t *draco = gltf_extension(document, primitive->json, "KHR_draco_mesh_compression");
    const json_t *ids = gltf_member(document, draco, "attributes", JSON_OBJECT);
    if (accessor->count && json_object_get(ids, name)) {
        primitive->compressed_ids[stream] = gltf_count(document, ids, name, 0);
        if (!gltf_batch_can_carry(stream, accessor->type)) {
            gltf_fail(document, "mesh %zu: Draco data for %s is not read in this component type",
                      primitive->mesh, name);
        }
    }
}

static void find_streams(gltf_document *document, gltf_primitive *primitive, bool skinned) {
    for (gltf_stream stream = 0; stream < STREAM_COUNT; stream++) {
        primitive->compressed_ids[stream] = GLTF_NONE;
    }
    find_stream(document, primitive, STREAM_POSITION, "POSITION");
    if (!document->load->options.shadows_only) {
        find_stream(document, primitive, STREAM_NORMAL, "NORMAL");
        find_stream(document, primitive, STREAM_COLOUR, "COLOR_0");
    }
    if (has_texture(&primitive->look.material)) {
        char name[32];
        snprintf(name, sizeof name, "TEXCOORD_%zu", primitive->look.uv_set);
        find_stream(document, primitive, STREAM_UV, name);
    }
    if (skinned) {
        find_stream(document, primitive, STREAM_JOINTS, "JOINTS_0");
        find_stream(document, primitive, STREAM_WEIGHTS, "WEIGHTS_0");
        find_stream(document, primitive, STREAM_MORE_JOINTS, "JOINTS_1");
        find_stream(document, primitive, STREAM_MORE_WEIGHTS, "WEIGHTS_1");
    }
    if (json_array_size(gltf_member(document, primitive->json, "targets", JSON_ARRAY))) {
        size_t count = primitive->streams[STREAM_POSITION].count;
        primitive->streams[STREAM_NUMBER] = (gltf_accessor){count, 1, SCALAR_FLOAT32};
        if (count > MOST_MORPHED_VERTICES) {
            gltf_fail(document, "a mesh with morph targets may have at most %d vertices",
                      MOST_MORPHED_VERTICES);
        }
    }
}

// Several primitives may each use a short stretch of one long list of vertices.
static void find_used_range(gltf_document *document, gltf_primitive *primitive) {
    enum { BLOCK = 1024 };
    const gltf_accessor *list = &primitive->index_list;
    size_t vertex_count = primitive->streams[STREAM_POSITION].count;
    primitive->vertex_count = vertex_count;
    if (!list->count || primitive->compressed.begin) {
        return;
    }
    if (list->sparse_count || !list->data) {
        gltf_fail(document, "mesh %zu: its indices are missing or sparse", primitive->mesh);
        return;
    }
    uint32_t least = UINT32_MAX, most = 0, block[BLOCK];
    for (size_t first = 0; first < list->count; first += BLOCK) {
        size_t count = list->count - first < BLOCK ? list->count - first : BLOCK;
        gltf_unpack(list, first, count, false, block);
        for (size_t i = 0; i < count; i++) {
            least = block[i] < least ? block[i] : least;
            most = block[i] > most ? block[i] : most;
        }
    }
    if (most >= vertex_count) {
        gltf_fail(document, "mesh %zu: there is no vertex with index %u; it has %zu",
                  primitive->mesh, most, vertex_count);
    }
    primitive->first_vertex = least;
    primitive->vertex_count = (size_t)most - least + 1;
}

bool gltf_check_primitive(gltf_document *document, const json_t *json, size_t mesh, bool skinned,
                          gltf_image *images, gltf_primitive *primitive) {
    *primitive =
        (gltf_primitive){json, mesh, .mode = gltf_count(document, json, "mode", MODE_TRIANGLES)};
    if (primitive->mode > MODE_FAN || !gltf_member(document, json, "attributes", JSON_OBJECT)) {
        gltf_fail(document, "mesh %zu: a primitive has no attributes or an unknown mode", mesh);
    }
    if (primitive->mode < MODE_TRIANGLES || document->status) {
        return false;
    }
    primitive->look =
        gltf_read_material(document, gltf_follow(document, json, "material", "materials"), images);
    find_streams(document, primitive, skinned);
    primitive->index_list = gltf_find_accessor(document, json, "indices", 1, 1);
    const gltf_accessor *positions = &primitive->streams[STREAM_POSITION];
    size_t corners =
        json_object_get(json, "indices") ? primitive->index_list.count : positions->count;
    if (!positions->count || !corners) {
        return false;
    }
    const json_t *draco = gltf_extension(document, json, "KHR_draco_mesh_compression");
    if (draco) {
        primitive->compressed = gltf_view(document, draco, NULL);
    } else if (!positions->data && !positions->sparse_count) {
        gltf_fail(document, "mesh %zu: its positions have no data", mesh);
    }
    if (corners < 3 || (primitive->mode == MODE_TRIANGLES && corners % 3)) {
        gltf_fail(document, "mesh %zu: %zu corners do not make whole triangles", mesh, corners);
    }
    primitive->triangle_count = primitive->mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
    if (!document->status) {
        document->status =
            check_limits(document->load, positions->count, primitive->triangle_count);
    }
    if (gltf_spend(document, primitive->triangle_count + PRIMITIVE_WEIGHT, sizeof(uint32_t[3]))) {
        find_used_range(document, primitive);
    }
    return gltf_spend(document, primitive->vertex_count, sizeof(double[3]) + sizeof(float[3]));
}

// Copies the triangles, and gives each vertex that they use its new index plus 1.
static const char *take_faces(const struct aiMesh *from, scene_mesh *shape, uint32_t *numbers) {
    if (!(shape->indices = allocate(from->mNumFaces, sizeof(uint32_t[3])))) {
        return out_of_memory;
    }
    shape->triangle_count = from->mNumFaces;
    for (size_t t = 0; t < shape->triangle_count; t++) {
        const struct aiFace *face = &from->mFaces[t];
        for (size_t i = 0; i < 3; i++) {
            if (face->mNumIndices != 3 || face->mIndices[i] >= from->mNumVertices) {
                return "a face is not a triangle of its vertices";
            }
            numbers[shape->indices[3 * t + i] = face->mIndices[i]] = 1;
        }
    }
    for (size_t v = 0; v < from->mNumVertices; v++) {
        numbers[v] = numbers[v] ? (uint32_t)++shape->vertex_count : 0;
    }
    for (size_t i = 0; shape->vertex_count < from->mNumVertices && i < 3 * shape->triangle_count;
         i++) {
        shape->indices[i] = numbers[shape->indices[i]] - 1;
    }
    return NULL;
}

static void *allocate_stream(gltf_primitive *primitive, gltf_stream stream) {
    scene_mesh *shape = &primitive->shape;
    switch (stream) {
    case STREAM_POSITION:
        return shape->positions = allocate(shape->vertex_count, sizeof(double[3]));
    case STREAM_NORMAL:
        return shape->normals = allocate(shape->vertex_count, sizeof(float[3]));
    case STREAM_UV:
        return shape->uvs = allocate(shape->vertex_count, sizeof(float[2]));
    case STREAM_COLOUR:
        return shape->colours = allocate(shape->vertex_count, sizeof(float[3]));
    default:
        return primitive->extras[stream] = allocate(shape->vertex_count, sizeof(float[4]));
    }
}

static inline bool store_element(gltf_primitive *primitive, gltf_stream stream, size_t vertex,
                                 const float *element, float scale) {
    scene_mesh *shape = &primitive->shape;
    if (stream == STREAM_POSITION) {
        vec3d_store(shape->positions + 3 * vertex, vec3d_load_floats(element));
        return is_coordinate(element[0]) && is_coordinate(element[1]) && is_coordinate(element[2]);
    }
    if (stream == STREAM_NORMAL) {
        store_normal(vec3d_load_floats(element), shape->normals + 3 * vertex);
    }
    for (int i = 0; stream == STREAM_UV && i < 2; i++) {
        const double *row = primitive->look.uv_map[i];
        shape->uvs[2 * vertex + i] =
            finite_float((row[0] * element[0] + row[1] * element[1]) * scale + row[2]);
    }
    for (int i = 0; stream == STREAM_COLOUR && i < 3; i++) {
        shape->colours[3 * vertex + i] = unit_share(element[i] * scale);
    }
    for (size_t i = 0; stream >= STREAM_JOINTS && i < primitive->streams[stream].width; i++) {
        primitive->extras[stream][4 * vertex + i] = finite_float(element[i] * scale);
    }
    return true;
}

static const char *take_stream(const struct aiMesh *from, const uint32_t *numbers,
                               gltf_primitive *primitive, gltf_stream stream) {
    gltf_decoded_stream decoded = gltf_batch_stream(primitive, from, stream);
    if (!decoded.elements) {
        return "its data does not match its accessors";
    }
    if (!allocate_stream(primitive, stream)) {
        return out_of_memory;
    }
    bool sound = true;
    for (size_t v = 0; v < from->mNumVertices; v++) {
        sound &= !numbers[v] || store_element(primitive, stream, numbers[v] - 1,
                                              decoded.elements + v * decoded.step, decoded.scale);
    }
    return sound ? NULL : "a coordinate is not a finite number within 1e15 of zero";
}

static const char *take_mesh(const struct aiMesh *from, gltf_primitive *primitive) {
    if (from->mNumFaces != primitive->triangle_count) {
        return "its data does not match its accessors";
    }
    uint32_t *numbers = allocate_zeroed(from->mNumVertices, sizeof *numbers);
    const char *fault = numbers ? take_faces(from, &primitive->shape, numbers) : out_of_memory;
    for (gltf_stream stream = 0; !fault && stream < STREAM_COUNT; stream++) {
        if (primitive->streams[stream].count) {
            fault = take_stream(from, numbers, primitive, stream);
        }
    }
    free(numbers);
    return fault;
}

typedef struct batch {
    gltf_primitive *primitives;
    size_t count, weight;
    bool compressed;
} batch;

static void decode_batch(void *user, size_t index, int worker) {
    (void)worker;
    const batch *job = (const batch *)user + index;
    span file = gltf_write_batch(job->primitives, job->count);
    const char *fault = out_of_memory;
    const struct aiScene *imported = NULL;
    if (file.begin && job->compressed &&
        !assimp_survives(file, "glb", ((size_t)1 << 28) + job->weight * 1024)) {
        fault =
            job->primitives[job->count - 1].vertex_count > NARROW_DRACO_VERTICES
                ? "its Draco data is broken, or this Assimp decodes none with over 65536 vertices"
                : "its Draco data, or that of a mesh beside it, is broken";
    } else if (file.begin) {
        imported = assimp_import(file, "glb");
    }
    free((void *)file.begin);
    for (size_t i = 0; i < job->count; i++) {
        job->primitives[i].fault = imported && imported->mNumMeshes == job->count
                                       ? take_mesh(imported->mMeshes[i], &job->primitives[i])
                                       : fault;
    }
    assimp_release(imported);
}

void gltf_decode_primitives(gltf_document *document, gltf_primitive *primitives, size_t count) {
    batch *batches = count ? gltf_allocate(document, count, sizeof *batches) : NULL;
    if (!batches) {
        return;
    }
    size_t batch_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || batches[batch_count - 1].weight >= BATCH_TRIANGLES) {
            batches[batch_count++].primitives = primitives + i;
        }
        batch *last = &batches[batch_count - 1];
        last->count++;
        last->weight += primitives[i].triangle_count + PRIMITIVE_WEIGHT;
        last->compressed |= primitives[i].compressed.begin != NULL;
    }
    if (!(document->status = assimp_start(&document->load->file))) {
        for_each_index(document->load->options.tracer, batch_count, decode_batch, batches);
    }
    free(batches);
    for (size_t i = 0; i < count; i++) {
        if (primitives[i].fault == out_of_memory) {
            gltf_require(document, NULL);
        } else if (primitives[i].fault) {
            gltf_fail(document, "mesh %zu: %s", primitives[i].mesh, primitives[i].fault);
        }
    }
}

void gltf_free_primitive(gltf_primitive *primitive) {
    free_mesh(&primitive->shape);
    for (gltf_stream stream = 0; stream < STREAM_COUNT; stream++) {
        free(primitive->extras[stream]);
    }
}
