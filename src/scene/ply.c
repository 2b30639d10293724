// PLY as text and in both byte orders, with faces or triangle strips.
#include "scene/ply_body.h"
#include "scene/polygon.h"
#include "scene/texture.h"

#include <stdlib.h>

static bool has_roles(const ply_element *element, ply_role first, int count) {
    return !memchr(element->has + first, false, (size_t)count);
}

static scaphe_status prepare_pool(ply_reader *reader) {
    loader *load = reader->load;
    const ply_element *elements = reader->header.elements.items, *vertices = NULL;
    for (size_t i = 0; i < reader->header.elements.count; i++) {
        if (elements[i].kind == PLY_VERTICES && vertices) {
            return bad_file(&load->file, "the header has two 'vertex' elements");
        }
        vertices = elements[i].kind == PLY_VERTICES ? &elements[i] : vertices;
    }
    if (!vertices || !has_roles(vertices, PLY_X, 3)) {
        return bad_file(&load->file, "the header has no 'vertex' element with x, y and z");
    }
    RETURN_IF_FAILED(check_limits(load, vertices->count, 0));
    const ply_property *properties = vertices->properties.items;
    for (size_t i = 0; i < vertices->properties.count; i++) {
        scalar_type type = properties[i].type;
        if (properties[i].role == PLY_RED) {
            reader->colour_scale = type >= SCALAR_FLOAT32 ? 1 : type == SCALAR_UINT16 ? 65535 : 255;
        }
    }
    vertex_pool *pool = &reader->pool;
    bool shaded = !load->options.shadows_only;
    pool->count = vertices->count;
    if (!(pool->positions = allocate(pool->count, sizeof(double[3]))) ||
        (shaded && has_roles(vertices, PLY_NX, 3) &&
         !(pool->normals = allocate(pool->count, sizeof(float[3])))) ||
        (shaded && has_roles(vertices, PLY_RED, 3) &&
         !(pool->colours = allocate(pool->count, sizeof(float[3])))) ||
        (has_texture(&reader->material) && has_roles(vertices, PLY_U, 2) &&
         !(pool->uvs = allocate(pool->count, sizeof(float[2]))))) {
        return no_memory(&load->file);
    }
    return SCAPHE_OK;
}

static scaphe_status request_texture(ply_reader *reader) {
    loader *load = reader->load;
    if (!reader->header.texture_count || load->options.shadows_only) {
        return SCAPHE_OK;
    }
    if (reader->header.texture_count > 1) {
        warn(load, "its textures are left out, as there are several");
        return SCAPHE_OK;
    }
    return request_texture_file(load, load->file.path, reader->header.texture_name, TEXTURE_PLAIN,
                                &reader->material.colour_texture);
}

// Fills in those of the two arrays that are there: each triangle's vertices, and their corners.
static bool cut_faces(const ply_reader *reader, uint32_t *vertices, uint32_t *places) {
    const uint32_t *corners = reader->corners.items, *sizes = reader->face_sizes.items;
    triangulator scratch = {0};
    size_t face = 0;
    for (uint32_t first = 0, size; face < reader->face_count; face++, first += size) {
        size = face < reader->face_sizes.count ? sizes[face] : 3;
        const uint32_t *order =
            triangulate(&scratch, reader->pool.positions, corners + first, size);
        if (!order) {
            break;
        }
        for (size_t i = 0; i < 3 * (size_t)(size - 2); i++) {
            *vertices++ = corners[first + order[i]];
            if (places) {
                *places++ =
                    first + order[i] < reader->corner_uvs.count ? first + order[i] : NO_INDEX;
            }
        }
    }
    triangulator_free(&scratch);
    return face == reader->face_count;
}

static scaphe_status make_mesh(ply_reader *reader) {
    loader *load = reader->load;
    vertex_pool *pool = &reader->pool;
    size_t triangle_count = reader->corners.count - 2 * reader->face_count;
    RETURN_IF_FAILED(check_limits(load, pool->count, triangle_count));
    if (pool->colours || pool->uvs || reader->corner_uvs.count) {
        whiten(&reader->material);
    }
    scene_mesh *mesh = append_mesh(load, (span){0}, &reader->material);
    if (!mesh) {
        return no_memory(&load->file);
    }
    mesh->triangle_count = triangle_count;
    uint32_t *places = NULL;
    bool done = true;
    if (reader->face_sizes.count || reader->corner_uvs.count) {
        mesh->indices = allocate(triangle_count, sizeof(uint32_t[3]));
        places = reader->corner_uvs.count ? allocate(triangle_count, sizeof(uint32_t[3])) : NULL;
        done = mesh->indices && (places || !reader->corner_uvs.count) &&
               cut_faces(reader, mesh->indices, places);
    } else {
        mesh->indices = array_take(&reader->corners);
    }
    if (places) {
        free(pool->uvs);
        pool->uvs = array_take(&reader->corner_uvs);
    }
    corner_indices corners = {{mesh->indices, places || !pool->uvs ? places : mesh->indices,
                               pool->normals ? mesh->indices : NULL}};
    done = done && assemble_meshes(load->options.tracer, pool, &corners, mesh, 1);
    free(places);
    return done ? SCAPHE_OK : no_memory(&load->file);
}

static scaphe_status read_body(ply_reader *reader) {

    RETURN_IF_FAILED(request_texture(reader));
    RETURN_IF_FAILED(prepare_pool(reader));
    RETURN_IF_FAILED(read_ply_body(reader));
    note_rounding(reader->load, &reader->tally);
    return reader->face_count ? make_mesh(reader) : SCAPHE_OK;
}

scaphe_status read_ply(loader *load) {
    RETURN_IF_FAILED(input_decode_text(&load->file));
    ply_reader reader = {load, &load->file, .material = scene_default_material()};
    scaphe_status status = read_ply_header(&load->file, &reader.header);
    status = status ? status : read_body(&reader);
    free_ply_header(&reader.header);
    free_pool(&reader.pool);
    free(reader.corners.items);
    free(reader.face_sizes.items);
    free(reader.corner_uvs.items);
    return status;
}
