#include "app/sun/sensors.h"

#include "core/error.h"
#include "scene/array.h"
#include "scene/table.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

scaphe_status sensors_reserve(sensor_set *sensors, size_t capacity, scaphe_error *error) {
    *sensors = (sensor_set){
        .positions = allocate(capacity, sizeof *sensors->positions),
        .normals = allocate(capacity, sizeof *sensors->normals),
    };
    if (!sensors->positions || !sensors->normals) {
        sensors_free(sensors);
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu sensors", capacity);
    }
    return SCAPHE_OK;
}

void sensors_free(sensor_set *sensors) {
    free(sensors->positions);
    free(sensors->normals);
    *sensors = (sensor_set){0};
}

// A window and its wall were each rounded, perhaps in opposite directions.
double face_rounding(const surroundings *world) {
    return 2 * world->rounding;
}

scaphe_receivers sensor_receivers(const sensor_set *sensors, const surroundings *world) {
    return (scaphe_receivers){
        .positions = {sensors->positions, sensors->count, 0, SCAPHE_FLOAT64},
        .normals = {sensors->normals, sensors->count, 0, SCAPHE_FLOAT32},
        .rounded_to = face_rounding(world),
    };
}

// In bytes: the least of the computer's, the process's and the container's.
static double usable_memory(void) {
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (!getrlimit(RLIMIT_AS, &limit)) {
        memory = fmin(memory, (double)limit.rlim_cur);
    }
    FILE *group = fopen("/sys/fs/cgroup/memory.max", "r");
    if (group) {
        double allowed;
        memory = fscanf(group, "%lf", &allowed) == 1 ? fmin(memory, allowed) : memory;
        fclose(group);
    }
    return memory;
}

scaphe_status check_sensor_count(double count, double bytes_each, scaphe_error *error) {
    double most = fmin(usable_memory() / bytes_each, TABLE_MAX_ROWS);
    if (!(count <= most)) {
        return failure(
            error, SCAPHE_OUT_OF_MEMORY,
            "the grid is too fine: it has about %.2g sensors, and this computer's memory "
            "holds %.2g; give a larger --grid, or move part of the model to --context",
            count, most);
    }
    return SCAPHE_OK;
}
