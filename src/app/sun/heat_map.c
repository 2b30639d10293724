#include "app/sun/heat_map.h"

#include "render/framing.h"
#include "render/view.h"
#include "scene/array.h"
#include "scene/loader.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 1920,
    DEFAULT_HEIGHT = 1200,
    SMALLEST_WIDTH = 400,
    SMALLEST_HEIGHT = 200,
    MOST_DOUBLED_SIDE = 2560
};

static void widen(scene_bounds *bounds, const double low[3], const double high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = fmin(bounds->low[axis], low[axis]);
        bounds->high[axis] = fmax(bounds->high[axis], high[axis]);
    }
}

static scene_bounds studied_bounds(const heat_map *map) {
    scene_bounds bounds = map->model->bounds;
    const scaphe_points *points = &map->results->receivers.positions;
    for (size_t i = 0; !map->results->grid && i < points->count; i++) {
        double point[3];
        vec3d_store(point, point_at(points, i));
        widen(&bounds, point, point);
    }
    return bounds;
}

// The coloured mesh
// ---------------------------------------------------------------------------------

typedef struct mesh_builder {
    scene_mesh mesh;
    const study_results *results;
    float palette[256][3]; // linear
} mesh_builder;

static scaphe_status start_mesh(mesh_builder *builder, size_t polygons, size_t corners,
                                scaphe_error *error) {
    for (int i = 0; i < 256; i++) {
        uint8_t srgb[3];
        heat_colour(i / 255.0, srgb);
        for (int channel = 0; channel < 3; channel++) {
            builder->palette[i][channel] = linear_from_srgb(srgb[channel] / 255.0);
        }
    }
    scene_mesh *mesh = &builder->mesh;
    *mesh = (scene_mesh){
        .name = "sensors",
        .material = {.base_colour = {1, 1, 1}, .roughness = 1},
        .positions = allocate(corners, sizeof(double[3])),
        .colours = allocate(corners, sizeof(float[3])),
        .indices = allocate(corners - 2 * polygons, sizeof(uint32_t[3])),
    };
    if (corners > SCENE_MAX_VERTICES || !mesh->positions || !mesh->colours || !mesh->indices) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for a picture of %zu sensors",
                       polygons);
    }
    return SCAPHE_OK;
}

static int shade_of(const study_results *results, size_t sensor) {
    return (int)lrint(255 * share_of_scale(results, results->values[sensor]));
}

static void add_polygon(mesh_builder *builder, const vec3d *corners, int count, size_t sensor) {
    scene_mesh *mesh = &builder->mesh;
    const float *colour = builder->palette[shade_of(builder->results, sensor)];
    uint32_t first = (uint32_t)mesh->vertex_count;
    for (int i = 0; i < count; i++) {
        vec3d_store(mesh->positions + 3 * mesh->vertex_count, corners[i]);
        memcpy(mesh->colours + 3 * mesh->vertex_count++, colour, sizeof(float[3]));
    }
    for (uint32_t i = 2; i < (uint32_t)count; i++) {
        const uint32_t triangle[] = {first, first + i - 1, first + i};
        memcpy(mesh->indices + 3 * mesh->triangle_count++, triangle, sizeof triangle);
    }
}

static void add_cell(void *user, const grid_cell *cell) {
    add_polygon(user, cell->corners, cell->corner_count, cell->index);
}

// A face of one colour is drawn whole. Many of a city's cells lie on such faces, unlit or hidden.
static void add_face(mesh_builder *builder, size_t index) {
    const sensor_grid *grid = builder->results->grid;
    size_t first = grid->face_starts[index], end = grid->face_starts[index + 1], same = first;
    while (same < end && shade_of(builder->results, same) == shade_of(builder->results, first)) {
        same++;
    }
    if (same == end && end > first) {
        face_shape shape = shape_of_face(grid->faces, index);
        add_polygon(builder, shape.corners, shape.corner_count, first);
    } else {
        grid_visit_face(grid, index, add_cell, builder);
    }
}

static double size_of(const scene_bounds *bounds) {
    return vec3d_length(vec3d_sub(vec3d_load(bounds->high), vec3d_load(bounds->low)));
}

// The usual distance from a point to its nearest neighbour, so that a grid of them closes up.
static double marker_width(const scaphe_points *points, double model_size) {
    enum { TRIES = 15 };
    double nearest[TRIES];
    for (size_t i = 0; i < TRIES; i++) {
        vec3d from = point_at(points, (2 * i + 1) * points->count / (2 * (size_t)TRIES));
        double least = INFINITY;
        for (size_t k = 0; k < points->count; k++) {
            vec3d apart = vec3d_sub(point_at(points, k), from);
            double square = vec3d_dot(apart, apart);
            least = square > 0 && square < least ? square : least;
        }
        size_t place = i;
        for (; place > 0 && nearest[place - 1] > least; place--) {
            nearest[place] = nearest[place - 1];
        }
        nearest[place] = least;
    }
    return fmax(model_size / 1000, fmin(sqrt(nearest[TRIES / 2]), model_size / 40));
}

// A square on each point, level unless the point has a normal.
static void add_markers(mesh_builder *builder, double model_size, vec3d up) {
    const scaphe_receivers *points = &builder->results->receivers;
    double half = marker_width(&points->positions, model_size) / 2;
    for (size_t i = 0; i < points->positions.count; i++) {
        vec3d normal = points->normals.data ? vec3d_unit(point_at(&points->normals, i)) : up;
        normal = vec3d_length(normal) > 0 ? normal : up;
        vec3d level = vec3d_cross(up, normal);
        vec3d across = vec3d_length(level) > 0.4 ? vec3d_unit(level) : (vec3d){1, 0, 0};
        vec3d along = vec3d_unit(vec3d_cross(normal, across));
        across = vec3d_cross(along, normal);
        // Raised only in the picture, where the surface would show through.
        vec3d centre = vec3d_along(point_at(&points->positions, i), normal, half / 8);
        vec3d corners[4];
        for (int k = 0; k < 4; k++) {
            corners[k] = vec3d_along(vec3d_along(centre, across, k == 1 || k == 2 ? half : -half),
                                     along, k < 2 ? -half : half);
        }
        add_polygon(builder, corners, 4, i);
    }
}

static scaphe_status build_mesh(const heat_map *map, mesh_builder *builder, scaphe_error *error) {
    const sensor_grid *grid = map->results->grid;
    size_t count = map->results->receivers.positions.count;
    if (start_mesh(builder, count, grid ? grid->corner_count : 4 * count, error)) {
        return error->status;
    }
    if (grid) {
        for (size_t i = 0; i < grid->faces->count; i++) {
            add_face(builder, i);
        }
    } else {
        scene_bounds bounds = studied_bounds(map);
        add_markers(builder, size_of(&bounds), up_direction(map->world->site.up));
    }
    return SCAPHE_OK;
}

// The scene to draw
// ---------------------------------------------------------------------------------

static void borrow_in_grey(loaded_scene *drawn, const loaded_scene *source) {
    for (size_t i = 0; i < source->mesh_count; i++) {
        scene_mesh *mesh = &drawn->meshes[drawn->mesh_count++];
        *mesh = source->meshes[i];
        mesh->animated = false;
        for (int channel = 0; channel < 3; channel++) {
            mesh->material.base_colour[channel] = 0.62F;
            mesh->material.emission[channel] = 0;
        }
        widen(&drawn->bounds, source->bounds.low, source->bounds.high);
    }
    for (size_t i = 0; i < source->texture_count; i++) {
        drawn->textures[drawn->texture_count++] = source->textures[i];
    }
}

// The result borrows all but its two lists.
static scaphe_status assemble(const heat_map *map, const scene_mesh *coloured, loaded_scene *drawn,
                              scaphe_error *error) {
    const loaded_scene *model = map->model, *context = map->context;
    *drawn = (loaded_scene){
        .meshes = calloc(1 + model->mesh_count + context->mesh_count, sizeof(scene_mesh)),
        .textures = calloc(1 + model->texture_count + context->texture_count, sizeof(void *)),
        .bounds = model->bounds,
    };
    if (!drawn->meshes || !drawn->textures) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the picture");
    }
    drawn->meshes[drawn->mesh_count++] = *coloured;
    borrow_in_grey(drawn, context);
    if (!map->results->grid) {
        borrow_in_grey(drawn, model);
        for (size_t i = 0; i < coloured->vertex_count; i++) {
            widen(&drawn->bounds, coloured->positions + 3 * i, coloured->positions + 3 * i);
        }
    }
    return SCAPHE_OK;
}

// The picture -------------------------------------------------------------------------------------

// In proportion to how much of the picture the sensors take: those in sight, by the scale's square.
static scaphe_status rate_view(const heat_map *map, const render_camera *camera, double *rating,
                               scaphe_error *error) {
    enum { MOST_TRIED = 2048 };
    const scaphe_receivers *all = &map->results->receivers;
    vec3d positions[MOST_TRIED];
    size_t count = all->positions.count < MOST_TRIED ? all->positions.count : MOST_TRIED;
    for (size_t i = 0; i < count; i++) {
        positions[i] = point_at(&all->positions, i * all->positions.count / count);
    }
    scaphe_receivers tried = {{positions, count, 0, SCAPHE_FLOAT64}, .rounded_to = all->rounded_to};
    scaphe_light eye = point_light_at(vec3d_load(camera->eye));
    uint8_t shadows[MOST_TRIED];
    if (scaphe_trace(map->world->tracer, map->world->casters, &eye, &tried, shadows, error)) {
        return error->status;
    }
    double seen = 1;
    for (size_t i = 0; i < count; i++) {
        seen += shadows[i] == SCAPHE_LIT;
    }
    vec3d back = vec3d_sub(vec3d_load(camera->eye), vec3d_load(camera->target));
    *rating = seen / vec3d_dot(back, back);
    return SCAPHE_OK;
}

// From the equator's side, where the sunlit walls are, but turned to fit the picture's shape and to
// see past the context. It is from high above only if that shows far more.
static scaphe_status choose_view(heat_map *map, const camera_choice *choice, scaphe_error *error) {
    static const struct {
        double turn, altitude, favour;
    } views[] = {{-25, 40, 1},   {25, 40, 0.95}, {-45, 40, 0.9}, {45, 40, 0.9},
                 {-65, 40, 0.8}, {65, 40, 0.8},  {0, 65, 0.6},   {0, 88, 0.5}};
    const scaphe_site *site = &map->world->site;
    scene_bounds bounds = studied_bounds(map);
    double best = -1;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        render_frame tried = map->frame;
        tried.camera = (render_camera){0};
        double azimuth = (site->latitude < 0 ? 0 : 180) + views[i].turn, rating = 0;
        scaphe_sky_direction(site, azimuth, views[i].altitude, tried.camera.eye);
        if (choose_camera(choice, map->model, &bounds, site->up, &tried, error) ||
            rate_view(map, &tried.camera, &rating, error)) {
            return error->status;
        }
        if (rating * views[i].favour > best) {
            best = rating * views[i].favour;
            map->frame = tried;
        }
    }
    return SCAPHE_OK;
}

picture_size heat_map_size(const camera_choice *choice) {
    return choice->size.width ? choice->size : (picture_size){DEFAULT_WIDTH, DEFAULT_HEIGHT};
}

scaphe_status aim_heat_map(heat_map *map, const camera_choice *choice, scaphe_error *error) {
    camera_choice above = *choice;
    picture_size *size = &above.size;
    *size = heat_map_size(choice);
    if (size->width < SMALLEST_WIDTH || size->height < SMALLEST_HEIGHT) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "a heat map's legend needs a --size of %dx%d",
                       SMALLEST_WIDTH, SMALLEST_HEIGHT);
    }
    map->legend_rows = legend_height(size->width, size->height);
    size->height -= map->legend_rows;

    static const float white[] = {1, 1, 1};
    map->frame =
        (render_frame){.method = RENDER_NO_SHADOWS, .data_colours = true, .background = white};
    return choose_view(map, &above, error);
}

// As it appears at the middle of the picture.
static void find_north(const heat_map *map, double north[2]) {
    const render_frame *frame = &map->frame;
    view seen = view_through(&frame->camera, map->world->site.up, frame->width, frame->height);
    double direction[3];
    scaphe_sky_direction(&map->world->site, 0, 0, direction);
    north[0] = vec3d_dot(vec3d_load(direction), seen.right);
    north[1] = -vec3d_dot(vec3d_load(direction), seen.up);
}

static void shrink_into(picture *image, const picture *large, int factor) {
    for (int y = 0; y < large->height / factor; y++) {
        const uint8_t *upper = picture_pixel(large, 0, factor * y);
        const uint8_t *lower = picture_pixel(large, 0, factor * y + factor - 1);
        uint8_t *row = picture_pixel(image, 0, y);
        for (int i = 0; i < 3 * image->width; i++) {
            int left = factor * (i - i % 3) + i % 3, right = left + 3 * (factor - 1);
            row[i] = (uint8_t)((upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4);
        }
    }
}

// One frame of twice the width sets up the many small cells once, where four samples would do so
// four times.
static scaphe_status draw_smoothly(renderer *painter, heat_map *map, picture *image,
                                   scaphe_error *error) {
    render_frame frame = map->frame;
    if (picture_create(frame.width, frame.height + map->legend_rows, 3, image, error)) {
        return error->status;
    }
    bool doubled = frame.width <= MOST_DOUBLED_SIDE && frame.height <= MOST_DOUBLED_SIDE;
    int factor = doubled ? 2 : 1;
    frame.width *= factor;
    frame.height *= factor;
    frame.antialiasing = doubled ? AA_NONE : AA_FXAA;
    picture large = {0};
    scaphe_status status = render_picture(painter, &frame, &large, NULL, error);
    if (!status) {
        shrink_into(image, &large, factor);
    }
    free(large.pixels);
    return status;
}

static void add_legend(heat_map *map, picture *image) {
    map->key.low = map->results->low;
    map->key.high = map->results->high;
    find_north(map, map->key.north);
    draw_legend(image, &map->key);
}

scaphe_status draw_heat_map(heat_map *map, picture *image, scaphe_error *error) {
    mesh_builder builder = {.results = map->results};
    loaded_scene drawn = {0};
    renderer_desc desc = {map->world->tracer, &drawn, .up = map->world->site.up};
    renderer *painter = NULL;
    bool failed = build_mesh(map, &builder, error) || assemble(map, &builder.mesh, &drawn, error) ||
                  renderer_create(&desc, &painter, error) ||
                  draw_smoothly(painter, map, image, error);
    if (!failed) {
        add_legend(map, image);
    }
    renderer_destroy(painter);
    free(drawn.meshes);
    free((void *)drawn.textures);
    free(builder.mesh.positions);
    free(builder.mesh.colours);
    free(builder.mesh.indices);
    return failed ? error->status : SCAPHE_OK;
}
