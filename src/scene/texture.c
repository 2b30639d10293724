#include "scene/texture.h"

#include "scene/image.h"
#include "scene/parallel.h"
#include "scene/vector.h"

#include <stdlib.h>

typedef struct texture_request {
    scene_texture texture; // first, so that a material's pointer leads here
    char *name;            // the path, or else a name with the bytes after it
    span bytes;
    texture_use use;
    bool used, cuts;
    uint8_t least_alpha;
    scaphe_error error;
} texture_request;

static texture_request *request_at(const loader *load, size_t index) {
    return ((texture_request **)load->texture_requests.items)[index];
}

// Takes over the name.
static scaphe_status add_request(loader *load, char *name, span bytes, texture_use use,
                                 const scene_texture **texture) {
    texture_request *request = name ? malloc(sizeof *request) : NULL;
    texture_request **slot =
        request ? array_push(&load->texture_requests, 1, sizeof(void *)) : NULL;
    if (!slot) {
        free(name);
        free(request);
        return no_memory(&load->file);
    }
    *request = (texture_request){.name = name, .bytes = bytes, .use = use};
    *slot = request;
    *texture = &request->texture;
    return SCAPHE_OK;
}

scaphe_status request_texture_file(loader *load, const char *referring_path, span name,
                                   texture_use use, const scene_texture **texture) {
    *texture = NULL;
    char *path = find_neighbour(referring_path, name);
    if (!path) {
        warn(load, "the texture '%.*s' is missing or empty", SHOW_SPAN(name));
        return SCAPHE_OK;
    }
    for (size_t i = 0; i < load->texture_requests.count; i++) {
        const texture_request *request = request_at(load, i);
        if (!request->bytes.begin && request->use == use && !strcmp(request->name, path)) {
            *texture = &request->texture;
            free(path);
            return SCAPHE_OK;
        }
    }
    return add_request(load, path, (span){0}, use, texture);
}

scaphe_status request_texture_bytes(loader *load, span bytes, const char *name, texture_use use,
                                    const scene_texture **texture) {
    size_t name_size = strlen(name) + 1;
    char *copy = allocate(name_size + span_length(bytes), 1);
    if (copy) {
        char *start = mempcpy(copy, name, name_size);
        bytes = (span){start, mempcpy(start, bytes.begin, span_length(bytes))};
    }
    return add_request(load, copy, bytes, use, texture);
}

static uint8_t least_alpha(const scene_texture *texture) {
    uint8_t least = UINT8_MAX;
    for (size_t i = 0; i < (size_t)texture->width * texture->height; i++) {
        least = texture->rgba[4 * i + 3] < least ? texture->rgba[4 * i + 3] : least;
    }
    return least;
}

// Returns false if the texture is not used, or has failed.
static bool read_picture(texture_request *request, bool size_only) {
    if (!request->used || request->error.status) {
        return false;
    }
    input file = {request->name, &request->error, request->bytes.begin, request->bytes.end};
    bool done = (file.begin || !input_open(&file, request->name, &request->error)) &&
                !decode_image(&file, size_only, &request->texture);
    input_close(&file);
    return done;
}

static void decode_request(void *user, size_t index, int worker) {
    (void)worker;
    texture_request *request = request_at(user, index);
    scene_texture *texture = &request->texture;
    if (!read_picture(request, false) || !request->cuts) {
        return;
    }
    if (request->use == TEXTURE_CLEARNESS ||
        (request->use == TEXTURE_MASK && least_alpha(texture) == UINT8_MAX)) {
        for (size_t i = 0; i < (size_t)texture->width * texture->height; i++) {
            uint8_t *texel = texture->rgba + 4 * i;
            texel[3] =
                (uint8_t)(request->use == TEXTURE_MASK ? (texel[0] + 2 * texel[1] + texel[2]) / 4
                                                       : UINT8_MAX - texel[0]);
        }
    }
    request->least_alpha = least_alpha(texture);
}

static void mark_used_textures(const loader *load) {
    for (size_t i = load->first_mesh; i < load->scene->mesh_count; i++) {
        scene_mesh *mesh = &load->scene->meshes[i];
        if (!mesh->uvs) {
            mesh->material.colour_texture = mesh->material.cutout_texture = NULL;
        }
        texture_request *colour = (texture_request *)mesh->material.colour_texture;
        texture_request *cutout = (texture_request *)mesh->material.cutout_texture;
        if (colour) {
            colour->used = true;
        }
        if (cutout) {
            cutout->used = cutout->cuts = true;
        }
    }
}

static void drop_idle_textures(scene_mesh *mesh) {
    scene_material *material = &mesh->material;
    const texture_request *cutout = (const texture_request *)material->cutout_texture;
    if (cutout && (!cutout->texture.rgba || (float)cutout->least_alpha >= 255 * material->cutoff)) {
        material->cutout_texture = NULL;
    }
    if (material->colour_texture && !material->colour_texture->rgba) {
        material->colour_texture = NULL;
    }
    if (!has_texture(material)) {
        free(mesh->uvs);
        mesh->uvs = NULL;
    }
}

static size_t texel_count(const texture_request *request) {
    return (size_t)request->texture.width * request->texture.height;
}

static int compare_sizes(const void *a, const void *b) {
    size_t first = texel_count(*(texture_request *const *)a),
           second = texel_count(*(texture_request *const *)b);
    return (first < second) - (first > second);
}

// Also puts the largest first, so that the threads finish together.
static scaphe_status measure_textures(loader *load) {
    for (size_t i = 0; i < load->texture_requests.count; i++) {
        read_picture(request_at(load, i), true);
        if ((load->texel_count += texel_count(request_at(load, i))) > SCENE_MAX_TEXELS) {
            return bad_file(&load->file, "a scene's textures may have at most %d texels in all",
                            SCENE_MAX_TEXELS);
        }
    }
    if (load->texture_requests.count) {
        qsort(load->texture_requests.items, load->texture_requests.count, sizeof(void *),
              compare_sizes);
    }
    return SCAPHE_OK;
}

scaphe_status decode_textures(loader *load) {
    loaded_scene *scene = load->scene;
    mark_used_textures(load);
    RETURN_IF_FAILED(measure_textures(load));
    for_each_index(load->options.tracer, load->texture_requests.count, decode_request, load);
    for (size_t i = 0; i < load->texture_requests.count; i++) {
        const scaphe_error *error = &request_at(load, i)->error;
        if (error->status == SCAPHE_UNSUPPORTED) {
            warn(load, "%s", error->message);
        } else if (error->status) {
            input_report(&load->file, error->status, NULL, "%s", error->message);
            return error->status;
        }
    }
    for (size_t i = load->first_mesh; i < scene->mesh_count; i++) {
        drop_idle_textures(&scene->meshes[i]);
    }
    for (texture_request **requests = load->texture_requests.items; load->texture_requests.count;) {
        texture_request *request = requests[load->texture_requests.count - 1];
        scene_texture **slot = NULL;
        if (request->texture.rgba && !(slot = APPEND(scene->textures, scene->texture_count))) {
            return no_memory(&load->file);
        }
        load->texture_requests.count--;
        free(request->name);
        if (slot) {
            *slot = &request->texture;
        } else {
            free(request);
        }
    }
    return SCAPHE_OK;
}

void free_texture_requests(loader *load) {
    for (size_t i = 0; i < load->texture_requests.count; i++) {
        texture_request *request = request_at(load, i);
        free(request->texture.rgba);
        free(request->name);
        free(request);
    }
    free(array_take(&load->texture_requests));
}
