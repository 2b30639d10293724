// A rectangle is divided evenly. Triangles are cut by one lattice for each plane, so that cells
// line up across the triangles of a wall, a roof or a terrain.
#include "app/sun/grid.h"

#include "core/error.h"
#include "scene/array.h"

#include <stdlib.h>
#include <string.h>

// In cells. A corner this near a grid line counts as on it, so that rounding leaves no crumbs.
#define SNAP 1e-6

// Faces less steep than about 25 degrees take their cells from the plan.
#define LEVEL_COSINE 0.9

typedef struct cutter {
    const sensor_grid *grid;
    cell_visitor *visit;
    void *user;
    grid_cell cell;
} cutter;

static void emit(cutter *cut) {
    cut->visit(cut->user, &cut->cell);
    cut->cell.index++;
}

// Rectangles --------------------------------------------------------------------------------------

static double cells_along(vec3d from, vec3d to, double spacing) {
    return fmax(1, ceil(vec3d_length(vec3d_sub(to, from)) / spacing - 0.01));
}

static void cut_rectangle(cutter *cut, const face_shape *shape) {
    double columns = cells_along(shape->corners[0], shape->corners[1], cut->grid->spacing);
    double rows = cells_along(shape->corners[0], shape->corners[3], cut->grid->spacing);
    grid_cell *cell = &cut->cell;
    cell->corner_count = 4;
    cell->area = shape->area / (columns * rows);
    for (size_t row = 0; row < (size_t)rows; row++) {
        double low = (double)row / rows, high = (double)(row + 1) / rows;
        cell->corners[1] = point_on_face(shape, 0, low);
        cell->corners[2] = point_on_face(shape, 0, high);
        for (size_t column = 1; column <= (size_t)columns; column++) {
            cell->corners[0] = cell->corners[1];
            cell->corners[3] = cell->corners[2];
            cell->corners[1] = point_on_face(shape, (double)column / columns, low);
            cell->corners[2] = point_on_face(shape, (double)column / columns, high);
            cell->centre = point_on_face(shape, ((double)column - 0.5) / columns, (low + high) / 2);
            emit(cut);
        }
    }
}

// Triangles ---------------------------------------------------------------------------------------

typedef struct outline_corner {
    double at[2]; // in the lattice, in cells
    vec3d offset; // from the triangle's first corner, so that map coordinates lose nothing
} outline_corner;

typedef struct outline {
    outline_corner corners[MAX_CELL_CORNERS];
    int count;
} outline;

static bool fits_one_cell(const face_shape *shape, double spacing) {
    for (int i = 0; i < 3; i++) {
        vec3d edge = vec3d_sub(shape->corners[i], shape->corners[(i + 1) % 3]);
        if (vec3d_dot(edge, edge) > 2.01 * spacing * spacing) {
            return false;
        }
    }
    return true;
}

static outline place_in_lattice(const sensor_grid *grid, const face_shape *shape) {
    vec3d up = grid->up == SCAPHE_UP_Z ? (vec3d){0, 0, 1} : (vec3d){0, 1, 0};
    bool level = fabs(vec3d_dot(shape->normal, up)) > LEVEL_COSINE;
    vec3d across = level ? (vec3d){1, 0, 0} : vec3d_unit(vec3d_cross(up, shape->normal));
    vec3d axes[2] = {across, vec3d_cross(level ? up : shape->normal, across)};
    vec3d anchor = vec3d_load(grid->faces->scene->bounds.low);
    outline triangle = {.count = 3};
    for (int i = 0; i < 3; i++) {
        triangle.corners[i].offset = vec3d_sub(shape->corners[i], shape->corners[0]);
        for (int axis = 0; axis < 2; axis++) {
            double at = vec3d_dot(vec3d_sub(shape->corners[i], anchor), axes[axis]) / grid->spacing;
            triangle.corners[i].at[axis] = at;
        }
    }
    return triangle;
}

// The outline lies between lines `first` and `last`, and is cut by those between them.
static void find_span(const outline *shape, int axis, double *first, double *last) {
    double low = shape->corners[0].at[axis], high = low;
    for (int i = 1; i < shape->count; i++) {
        double at = shape->corners[i].at[axis];
        low = at < low ? at : low;
        high = at > high ? at : high;
    }
    *first = floor(low + SNAP);
    *last = fmax(ceil(high - SNAP), *first + 1);
}

static void add_corner(outline *shape, outline_corner corner) {
    if (shape->count < MAX_CELL_CORNERS) {
        shape->corners[shape->count++] = corner;
    }
}

// Returns the part below the line, and leaves the rest.
static outline split_off(outline *rest, int axis, double line) {
    outline whole = *rest, below;
    below.count = rest->count = 0;
    for (int i = 0; i < whole.count; i++) {
        outline_corner a = whole.corners[i], b = whole.corners[i + 1 < whole.count ? i + 1 : 0];
        double from = a.at[axis] - line, to = b.at[axis] - line;
        if (from <= SNAP) {
            add_corner(&below, a);
        }
        if (from >= -SNAP) {
            add_corner(rest, a);
        }
        if ((from < -SNAP && to > SNAP) || (from > SNAP && to < -SNAP)) {
            double share = from / (from - to);
            outline_corner crossing = {
                {a.at[0] + share * (b.at[0] - a.at[0]), a.at[1] + share * (b.at[1] - a.at[1])},
                vec3d_along(a.offset, vec3d_sub(b.offset, a.offset), share),
            };
            add_corner(&below, crossing);
            add_corner(rest, crossing);
        }
    }
    return below;
}

static void emit_piece(cutter *cut, const outline *piece, vec3d origin) {
    grid_cell *cell = &cut->cell;
    vec3d first = piece->corners[0].offset, moment = {0};
    double twice_area = 0;
    for (int i = 2; i < piece->count; i++) {
        vec3d b = vec3d_sub(piece->corners[i - 1].offset, first);
        vec3d c = vec3d_sub(piece->corners[i].offset, first);
        double weight = fabs(vec3d_dot(vec3d_cross(b, c), cell->normal));
        twice_area += weight;
        moment = vec3d_along(moment, vec3d_add(b, c), weight);
    }
    if (twice_area > 0) {
        cell->area = twice_area / 2;
        cell->centre = vec3d_add(origin, vec3d_along(first, moment, 1 / (3 * twice_area)));
        cell->corner_count = piece->count;
        for (int i = 0; i < piece->count; i++) {
            cell->corners[i] = vec3d_add(origin, piece->corners[i].offset);
        }
        emit(cut);
    }
}

// Slices along axis 1 into rows, and each row along axis 0 into cells.
static void slice(cutter *cut, outline *rest, int axis, vec3d origin) {
    double first, last;
    find_span(rest, axis, &first, &last);
    for (size_t left = (size_t)(last - first); left-- > 0;) {
        outline part = left ? split_off(rest, axis, last - (double)left) : *rest;
        if (part.count >= 3 && axis == 1) {
            slice(cut, &part, 0, origin);
        } else if (part.count >= 3) {
            emit_piece(cut, &part, origin);
        }
    }
}

static void cut_triangle(cutter *cut, const face_shape *shape) {
    if (!fits_one_cell(shape, cut->grid->spacing)) {
        outline triangle = place_in_lattice(cut->grid, shape);
        slice(cut, &triangle, 1, shape->corners[0]);
        return;
    }
    memcpy(cut->cell.corners, shape->corners, sizeof(vec3d[3]));
    cut->cell.corner_count = 3;
    cut->cell.centre = point_on_face(shape, 4.0 / 9, 0.5);
    cut->cell.area = shape->area;
    emit(cut);
}

// The whole grid ----------------------------------------------------------------------------------

static void cut_face(cutter *cut, size_t index) {
    face_shape shape = shape_of_face(cut->grid->faces, index);
    cut->cell.normal = shape.normal;
    (shape.corner_count == 4 ? cut_rectangle : cut_triangle)(cut, &shape);
}

void grid_visit(const sensor_grid *grid, cell_visitor *visit, void *user) {
    cutter cut = {grid, visit, user};
    for (size_t i = 0; i < grid->faces->object_count; i++) {
        const named_object *object = cut.cell.object = &grid->faces->objects[i];
        for (size_t k = 0; k < object->face_count; k++) {
            cut_face(&cut, object->first_face + k);
        }
    }
}

void grid_visit_face(const sensor_grid *grid, size_t index, cell_visitor *visit, void *user) {
    cut_face(&(cutter){grid, visit, user, {.index = grid->face_starts[index]}}, index);
}

double grid_spacing_for(const face_list *faces, double cell_count) {
    double least = sqrt(faces->area / cell_count);
    double decade = pow(10, floor(log10(least)));
    static const double steps[] = {1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        if (steps[i] * decade >= least) {
            return steps[i] * decade;
        }
    }
    return 10 * decade;
}

static double face_size_bound(const sensor_grid *grid, const face_shape *shape) {
    if (shape->corner_count == 4) {
        return cells_along(shape->corners[0], shape->corners[1], grid->spacing) *
               cells_along(shape->corners[0], shape->corners[3], grid->spacing);
    }
    if (fits_one_cell(shape, grid->spacing)) {
        return 1;
    }
    // Each cell that the triangle touches lies within the triangle grown by a cell on every side.
    outline triangle = place_in_lattice(grid, shape);
    double left, right, bottom, top;
    find_span(&triangle, 0, &left, &right);
    find_span(&triangle, 1, &bottom, &top);
    double width = right - left, height = top - bottom;
    double area = shape->area / grid->spacing / grid->spacing;
    return fmin(width * height, ceil(area) + 2 * (width + height) + 4);
}

double grid_size_bound(const sensor_grid *grid) {
    double bound = 0;
    for (size_t i = 0; i < grid->faces->count; i++) {
        face_shape shape = shape_of_face(grid->faces, i);
        bound += face_size_bound(grid, &shape);
    }
    return bound;
}

static void add_sensor(void *user, const grid_cell *cell) {
    sensor_grid *grid = user;
    sensors_add(&grid->sensors, cell->centre, cell->normal);
    grid->areas[cell->index] = (float)cell->area;
    grid->corner_count += (size_t)cell->corner_count;
}

scaphe_status grid_lay_sensors(sensor_grid *grid, size_t capacity, scaphe_error *error) {
    if (sensors_reserve(&grid->sensors, capacity, error)) {
        return error->status;
    }
    grid->areas = allocate(capacity, sizeof *grid->areas);
    grid->face_starts = allocate_zeroed(grid->faces->count + 1, sizeof *grid->face_starts);
    if (!grid->areas || !grid->face_starts) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu sensors", capacity);
    }
    for (size_t i = 0; i < grid->faces->count; i++) {
        grid_visit_face(grid, i, add_sensor, grid);
        grid->face_starts[i + 1] = (uint32_t)grid->sensors.count;
    }
    return SCAPHE_OK;
}

void grid_free(sensor_grid *grid) {
    sensors_free(&grid->sensors);
    free(grid->areas);
    free(grid->face_starts);
    *grid = (sensor_grid){0};
}
