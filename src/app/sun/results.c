#include "app/sun/results.h"

#include "app/sun/csv.h"

#include <string.h>

vec3d point_at(const scaphe_points *points, size_t index) {
    bool doubles = points->type == SCAPHE_FLOAT64;
    size_t stride = points->stride ? points->stride : doubles ? sizeof(vec3d) : sizeof(float[3]);
    const void *data = (const char *)points->data + index * stride;
    return doubles ? vec3d_load(data) : vec3d_load_floats(data);
}

double share_of_scale(const study_results *results, double value) {
    double share = (value - results->low) / (results->high - results->low);
    return share > 1 ? 1 : share > 0 ? share : 0;
}

void heat_colour(double share, uint8_t srgb[3]) {
    static const uint8_t stops[][3] = {
        {24, 28, 72},   {48, 50, 122},  {94, 60, 146},  {146, 66, 142},  {196, 78, 116},
        {232, 108, 82}, {248, 152, 60}, {252, 200, 78}, {254, 242, 160},
    };
    enum { LAST = sizeof stops / sizeof *stops - 1 };
    int below = share < 1 ? (int)(share * LAST) : LAST - 1;
    double rest = share * LAST - below;
    for (int i = 0; i < 3; i++) {
        srgb[i] = (uint8_t)lrint(stops[below][i] + rest * (stops[below + 1][i] - stops[below][i]));
    }
}

typedef struct writer {
    FILE *stream;
    const study_results *results;
    int decimals, area_decimals, value_decimals; // CSV
    bool doubles;     // PLY: whether floats would be too coarse for the positions
    uint32_t corners; // PLY: how many the faces so far have used
} writer;

// CSV ---------------------------------------------------------------------------------------------

static int clamp_decimals(double decimals) {
    return (int)fmax(6, fmin(CSV_MAX_DECIMALS, ceil(decimals)));
}

// Weights can be of any size, so keep seven digits of the scale's range.
static int value_decimals(const study_results *results) {
    return clamp_decimals(6 - log10(results->high - results->low));
}

static void write_sensor_row(void *user, const grid_cell *cell) {
    const writer *to = user;
    const double position[] = {cell->centre.x, cell->centre.y, cell->centre.z};
    const double normal[] = {cell->normal.x, cell->normal.y, cell->normal.z};
    for (int i = 0; i < 3; i++) {
        csv_number(to->stream, position[i], to->decimals, ',');
    }
    for (int i = 0; i < 3; i++) {
        csv_number(to->stream, normal[i], 6, ',');
    }
    csv_number(to->stream, cell->area, to->area_decimals, ',');
    csv_text(to->stream, cell->object->name, ',');
    csv_number(to->stream, to->results->values[cell->index], to->value_decimals, '\n');
}

void write_results_csv(FILE *stream, const study_results *results) {
    writer to = {stream, results, .value_decimals = value_decimals(results)};
    if (results->grid) {
        double cell_area = results->grid->faces->area / (double)results->grid->sensors.count;
        to.decimals = clamp_decimals(3 - log10(cell_area) / 2);
        to.area_decimals = clamp_decimals(5 - log10(cell_area));
        fprintf(stream, "x,y,z,nx,ny,nz,area,object,%s\n", results->column);
        grid_visit(results->grid, write_sensor_row, &to);
        return;
    }
    for (size_t i = 0; i < results->receivers.positions.count; i++) {
        csv_number(stream, results->values[i], to.value_decimals, '\n');
    }
}

// PLY ---------------------------------------------------------------------------------------------

static void write_vertices(const writer *to, const vec3d *positions, int count, size_t sensor) {
    float value = (float)to->results->values[sensor];
    uint8_t tail[3 + sizeof value];
    heat_colour(share_of_scale(to->results, value), tail);
    memcpy(tail + 3, &value, sizeof value);
    uint8_t bytes[MAX_CELL_CORNERS * (sizeof(vec3d) + sizeof tail)], *end = bytes;
    for (int i = 0; i < count; i++) {
        float floats[3];
        vec3d_store_floats(floats, positions[i]);
        end = to->doubles ? mempcpy(end, &positions[i], sizeof(vec3d))
                          : mempcpy(end, floats, sizeof floats);
        end = mempcpy(end, tail, sizeof tail);
    }
    fwrite_unlocked(bytes, 1, (size_t)(end - bytes), to->stream);
}

static void write_cell_vertices(void *user, const grid_cell *cell) {
    write_vertices(user, cell->corners, cell->corner_count, cell->index);
}

static void write_cell_face(void *user, const grid_cell *cell) {
    writer *to = user;
    uint32_t indices[MAX_CELL_CORNERS];
    for (int i = 0; i < cell->corner_count; i++) {
        indices[i] = to->corners++;
    }
    putc_unlocked(cell->corner_count, to->stream);
    fwrite_unlocked(indices, sizeof *indices, (size_t)cell->corner_count, to->stream);
}

static bool needs_doubles(const study_results *results) {
    if (!results->grid) {
        return results->receivers.positions.type == SCAPHE_FLOAT64;
    }
    const scene_bounds *bounds = &results->grid->faces->scene->bounds;
    vec3d low = vec3d_load(bounds->low), high = vec3d_load(bounds->high);
    return vec3d_length(low) > 4 * vec3d_length(vec3d_sub(high, low));
}

void write_results_ply(FILE *stream, const study_results *results) {
    writer to = {stream, results, .doubles = needs_doubles(results)};
    const sensor_grid *grid = results->grid;
    size_t count = results->receivers.positions.count;
    const char *type = to.doubles ? "double" : "float";
    fprintf(stream,
            "ply\nformat binary_%s_endian 1.0\ncomment The colours run from %g to %g\n"
            "element vertex %zu\nproperty %s x\nproperty %s y\nproperty %s z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float %s\n",
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little", results->low, results->high,
            grid ? grid->corner_count : count, type, type, type, results->column);
    if (grid) {
        fprintf(stream, "element face %zu\nproperty list uchar uint vertex_indices\nend_header\n",
                count);
        grid_visit(grid, write_cell_vertices, &to);
        grid_visit(grid, write_cell_face, &to);
        return;
    }
    fputs("end_header\n", stream);
    for (size_t i = 0; i < count; i++) {
        vec3d position = point_at(&results->receivers.positions, i);
        write_vertices(&to, &position, 1, i);
    }
}
