#include "trace/casters/cutouts.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numbers.h"
#include "core/points.h"
#include "trace/casters/mesh_check.h"

typedef struct packing {
    const scaphe_cutout *from;
    uint8_t *solid;
} packing;

static void pack_texels(void *user, size_t first_byte, size_t end_byte) {
    const packing *work = user;
    const scaphe_cutout cutout = *work->from;
    size_t texel_count = (size_t)cutout.width * cutout.height;
    unsigned least = 0;
    while (least < 256 && (float)least / 255 < cutout.cutoff) {
        least++;
    }
    for (size_t byte = first_byte; byte < end_byte; byte++) {
        unsigned bits = 0;
        for (size_t i = 8 * byte; i < min_size(8 * byte + 8, texel_count); i++) {
            bits |= (unsigned)(cutout.alpha[i * cutout.stride] >= least) << i % 8;
        }
        work->solid[byte] = (uint8_t)bits;
    }
}

static bool has_same_texels(const scaphe_cutout *a, const scaphe_cutout *b) {
    return a->alpha == b->alpha && a->width == b->width && a->height == b->height &&
           a->stride == b->stride && a->cutoff == b->cutoff;
}

// `textures` has one for each mesh, and `owners` the indices of those with bits of their own.
static bool add_texture(const scaphe_allocator *allocator, job_pool *pool,
                        const scaphe_mesh *meshes, size_t index, cutout_texture *textures,
                        size_t *owners, size_t *owner_count) {
    const scaphe_cutout *cutout = &meshes[index].cutout;
    cutout_texture *texture = &textures[index];
    *texture = (cutout_texture){.size = {cutout->width, cutout->height},
                                .wrap = {cutout->wrap_u, cutout->wrap_v}};
    for (size_t i = 0; i < *owner_count; i++) {
        if (has_same_texels(cutout, &meshes[owners[i]].cutout)) {
            texture->solid = textures[owners[i]].solid;
            return true;
        }
    }
    size_t bytes = divide_up((size_t)cutout->width * cutout->height, 8);
    texture->solid = memory_allocate(allocator, bytes, 1);
    texture->owns_bits = true;
    owners[(*owner_count)++] = index;
    if (texture->solid) {
        job_pool_run_ranges(pool, bytes, pack_texels, &(packing){cutout, texture->solid});
    }
    return texture->solid;
}

// Many meshes share one texture, of which a corner has holes. Their other triangles can be opaque.
// One that crosses the texture's border, or covers more than is worth searching, keeps it.
static bool is_wholly_solid(const cutout_triangle *caster) {
    enum { MOST_TEXELS = 1 << 16 };
    const cutout_texture *texture = caster->texture;
    size_t first[2], end[2];
    for (int i = 0; i < 2; i++) {
        double low = min_float(min_float(caster->uv[0][i], caster->uv[1][i]), caster->uv[2][i]);
        double high = max_float(max_float(caster->uv[0][i], caster->uv[1][i]), caster->uv[2][i]);
        double tile = texture->wrap[i] == SCAPHE_WRAP_REPEAT ? floor(low) : 0;
        if (low < tile || high >= tile + 1) {
            return false;
        }
        first[i] = min_size((size_t)((low - tile) * texture->size[i]), texture->size[i] - 1);
        end[i] = min_size((size_t)((high - tile) * texture->size[i]) + 1, texture->size[i]);
    }
    if ((end[0] - first[0]) * (end[1] - first[1]) > MOST_TEXELS) {
        return false;
    }
    for (size_t y = first[1]; y < end[1]; y++) {
        for (size_t x = first[0]; x < end[0];) {
            size_t texel = y * texture->size[0] + x;
            if (!is_solid_texel(texture, (uint32_t)x, (uint32_t)y)) {
                return false;
            }
            x += texture->solid[texel / 8] == 0xff ? 8 - texel % 8 : 1;
        }
    }
    return true;
}

typedef struct triangle_list {
    const scaphe_mesh *mesh;
    const cutout_texture *texture;
    cutout_triangle *triangles;
} triangle_list;

static void add_triangles(void *user, size_t first, size_t end) {
    const triangle_list *list = user;
    const scaphe_mesh *mesh = list->mesh;
    cutout_triangle *triangles = list->triangles;
    for (size_t i = first; i < end; i++) {
        triangles[i].texture = list->texture;
        for (int corner = 0; corner < 3; corner++) {
            size_t vertex = mesh_vertex_index(mesh, 3 * i + corner);
            triangles[i].uv[corner][0] = (float)point_coordinate(&mesh->cutout.uvs, vertex, 0);
            triangles[i].uv[corner][1] = (float)point_coordinate(&mesh->cutout.uvs, vertex, 1);
        }
        if (is_wholly_solid(&triangles[i])) {
            triangles[i].texture = NULL;
        }
    }
}

scaphe_status cutout_table_build(const scaphe_allocator *allocator, job_pool *pool,
                                 const scaphe_mesh *meshes, size_t mesh_count, cutout_table *table,
                                 scaphe_error *error) {
    size_t triangle_count = 0;
    for (size_t i = 0; i < mesh_count; i++) {
        triangle_count += meshes[i].cutout.alpha ? meshes[i].triangle_count : 0;
    }
    if (!triangle_count) {
        return SCAPHE_OK;
    }
    table->triangles = memory_allocate(allocator, triangle_count + 1, sizeof(cutout_triangle));
    table->textures = memory_allocate(allocator, mesh_count, sizeof(cutout_texture));
    size_t *owners = memory_allocate(allocator, mesh_count, sizeof(size_t)), owner_count = 0;
    bool done = table->triangles && table->textures && owners;
    for (size_t i = 0, place = 1; done && i < mesh_count; i++) {
        table->textures[table->texture_count++] = (cutout_texture){0};
        if (meshes[i].cutout.alpha) {
            done = add_texture(allocator, pool, meshes, i, table->textures, owners, &owner_count);
            job_pool_run_ranges(
                pool, done ? meshes[i].triangle_count : 0, add_triangles,
                &(triangle_list){&meshes[i], &table->textures[i], table->triangles + place});
            place += meshes[i].triangle_count;
        }
    }
    memory_release(allocator, owners);
    return done ? SCAPHE_OK : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for cut-outs");
}

void cutout_table_release(const scaphe_allocator *allocator, cutout_table *table) {
    for (size_t i = 0; i < table->texture_count; i++) {
        if (table->textures[i].owns_bits) {
            memory_release(allocator, table->textures[i].solid);
        }
    }
    memory_release(allocator, table->textures);
    memory_release(allocator, table->triangles);
}
