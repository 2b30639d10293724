// Reading the host's strided arrays, which need not be aligned.
#ifndef SCAPHE_CORE_POINTS_H
#define SCAPHE_CORE_POINTS_H

#include <scaphe/scaphe.h>

#include <math.h>
#include <string.h>

static inline size_t number_size(scaphe_number type) {
    return type == SCAPHE_FLOAT64 ? sizeof(double) : sizeof(float);
}

// Checks the descriptor of vectors with `dimensions` numbers, and fills in its stride. `name` says
// what they are in a message.
scaphe_status points_resolve(const scaphe_points *given, int dimensions, const char *name,
                             scaphe_points *resolved, scaphe_error *error);

// All that follows takes resolved arrays.

static inline const char *point_address(const scaphe_points *points, size_t index) {
    return (const char *)points->data + index * points->stride;
}

static inline double point_coordinate(const scaphe_points *points, size_t index, int axis) {
    const char *vector = point_address(points, index);
    if (points->type == SCAPHE_FLOAT64) {
        double value;
        memcpy(&value, vector + axis * sizeof value, sizeof value);
        return value;
    }
    float value;
    memcpy(&value, vector + axis * sizeof value, sizeof value);
    return value;
}

static inline void point_read(const scaphe_points *points, size_t index, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = point_coordinate(points, index, axis);
    }
}

// Not for NaN either.
static inline bool is_position(const double point[3]) {
    return fabs(point[0]) <= SCAPHE_MAX_COORDINATE && fabs(point[1]) <= SCAPHE_MAX_COORDINATE &&
           fabs(point[2]) <= SCAPHE_MAX_COORDINATE;
}

static inline bool is_finite_vector(const double vector[3]) {
    return isfinite(vector[0]) && isfinite(vector[1]) && isfinite(vector[2]);
}

bool points_are_positions(const scaphe_points *points, size_t first, size_t count);

// Subtracts the origin and rounds to floats, three for each point.
void points_to_local(const scaphe_points *points, size_t first, size_t count,
                     const double origin[3], float *local);

// The error for a point that is not a position. `name` is like "receiver 7".
scaphe_status bad_position(const char *name, const double point[3], scaphe_error *error);

// Rounds a finite direction of any length to floats, scaled by a power of two so that its largest
// component is from 1 to 2. Zero stays zero.
void direction_to_floats(const double direction[3], float scaled[3]);

#endif
