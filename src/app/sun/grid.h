// Cutting faces into cells, each with a sensor at its centre and on the face itself.
#ifndef SCAPHE_APP_SUN_GRID_H
#define SCAPHE_APP_SUN_GRID_H

#include "app/sun/sensors.h"

enum { MAX_CELL_CORNERS = 7 }; // a square that three edges cut

typedef struct grid_cell {
    vec3d corners[MAX_CELL_CORNERS]; // anticlockwise about the normal
    int corner_count;
    vec3d centre, normal;
    double area;
    size_t index; // of its sensor
    const named_object *object;
} grid_cell;

typedef struct sensor_grid {
    const face_list *faces;
    double spacing;
    scaphe_up up;

    // What grid_lay_sensors finds.
    sensor_set sensors;
    float *areas;
    uint32_t *face_starts; // each face's first sensor, and then the count
    size_t corner_count;   // of all cells
} sensor_grid;

// A round spacing that covers the faces' area with at most so many whole cells.
double grid_spacing_for(const face_list *faces, double cell_count);

// About how many sensors the grid will have, and never fewer. It is quick for any spacing.
double grid_size_bound(const sensor_grid *grid);

// `capacity` is that bound.
scaphe_status grid_lay_sensors(sensor_grid *grid, size_t capacity, scaphe_error *error);
void grid_free(sensor_grid *grid);

// Cuts the cells again, in the sensors' order, since they would take much memory to keep.
typedef void cell_visitor(void *user, const grid_cell *cell);
void grid_visit(const sensor_grid *grid, cell_visitor *visit, void *user);

// The same for one face, but with no `object` in the cells.
void grid_visit_face(const sensor_grid *grid, size_t index, cell_visitor *visit, void *user);

#endif
