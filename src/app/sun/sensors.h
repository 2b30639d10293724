// Points on the model's faces, and the surroundings in which they are traced.
#ifndef SCAPHE_APP_SUN_SENSORS_H
#define SCAPHE_APP_SUN_SENSORS_H

#include <scaphe/scaphe_sun.h>

#include "app/sun/faces.h"

typedef struct surroundings {
    scaphe_tracer *tracer;
    scaphe_scene *casters; // the model and its context
    scaphe_site site;
    double rounding; // of the casters' coordinates
} surroundings;

typedef struct sensor_set {
    size_t count;
    vec3d *positions;
    float (*normals)[3];
} sensor_set;

// Makes room, and leaves the count at 0.
scaphe_status sensors_reserve(sensor_set *sensors, size_t capacity, scaphe_error *error);
void sensors_free(sensor_set *sensors);

static inline void sensors_add(sensor_set *sensors, vec3d position, vec3d normal) {
    sensors->positions[sensors->count] = position;
    vec3d_store_floats(sensors->normals[sensors->count++], normal);
}

// The `rounded_to` of sensors that lie on faces.
double face_rounding(const surroundings *world);

scaphe_receivers sensor_receivers(const sensor_set *sensors, const surroundings *world);

// Fails at once if so many sensors, at so many bytes each, would not fit in this computer.
scaphe_status check_sensor_count(double count, double bytes_each, scaphe_error *error);

#endif
