#include "core/points.h"

#include "core/error.h"

scaphe_status points_resolve(const scaphe_points *given, int dimensions, const char *name,
                             scaphe_points *resolved, scaphe_error *error) {
    if (given->type != SCAPHE_FLOAT32 && given->type != SCAPHE_FLOAT64) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%s: there is no number type %d", name,
                       (int)given->type);
    }
    if (given->count && !given->data) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%s: the count is %zu, but the data is NULL",
                       name, given->count);
    }
    size_t packed = (size_t)dimensions * number_size(given->type);
    if (given->stride && given->stride < packed) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "%s: the stride is %zu bytes, but one vector takes %zu", name, given->stride,
                       packed);
    }
    *resolved = *given;
    resolved->stride = given->stride ? given->stride : packed;
    if (given->count > SIZE_MAX / 2 / resolved->stride) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "%s: a count of %zu with a stride of %zu is more than memory can hold", name,
                       given->count, resolved->stride);
    }
    return SCAPHE_OK;
}

// Packed points are one flat array of numbers, which the compiler can vectorise.
static bool is_packed(const scaphe_points *points, scaphe_number type) {
    return points->type == type && points->stride == 3 * number_size(type);
}

bool points_are_positions(const scaphe_points *points, size_t first, size_t count) {
    int faults = 0;
    if (is_packed(points, SCAPHE_FLOAT32)) {
        const char *numbers = point_address(points, first);
        for (size_t i = 0; i < 3 * count; i++) {
            float value;
            memcpy(&value, numbers + i * sizeof value, sizeof value);
            faults |= !(fabsf(value) <= (float)SCAPHE_MAX_COORDINATE); // which rounds down
        }
        return !faults;
    }
    for (size_t i = first; i < first + count; i++) {
        double point[3];
        point_read(points, i, point);
        faults |= !is_position(point);
    }
    return !faults;
}

void points_to_local(const scaphe_points *points, size_t first, size_t count,
                     const double origin[3], float *local) {
    const scaphe_points from = *points;
    const double shift[3] = {origin[0], origin[1], origin[2]};
    if (is_packed(&from, SCAPHE_FLOAT32) && !shift[0] && !shift[1] && !shift[2]) {
        memcpy(local, point_address(&from, first), count * from.stride);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            local[3 * i + axis] = (float)(point_coordinate(&from, first + i, axis) - shift[axis]);
        }
    }
}

scaphe_status bad_position(const char *name, const double point[3], scaphe_error *error) {
    if (!is_finite_vector(point)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%s is not finite: (%g, %g, %g)", name, point[0],
                       point[1], point[2]);
    }
    return failure(error, SCAPHE_BAD_ARGUMENT, "%s is beyond the limit of %g: (%g, %g, %g)", name,
                   SCAPHE_MAX_COORDINATE, point[0], point[1], point[2]);
}

void direction_to_floats(const double direction[3], float scaled[3]) {
    int exponent;
    frexp(fmax(fmax(fabs(direction[0]), fabs(direction[1])), fabs(direction[2])), &exponent);
    for (int axis = 0; axis < 3; axis++) {
        scaled[axis] = (float)ldexp(direction[axis], 1 - exponent);
    }
}
