// The user's own weighted directions, such as sky patches.
#include "app/sun/sky.h"

#include "scene/table.h"

#include <stdlib.h>

typedef struct direction_columns {
    int picks[4];
    size_t count;
    bool angles; // azimuth and altitude, in place of x, y and z
    bool weighted;
} direction_columns;

static bool pick(const table *rows, const char *names, direction_columns *columns) {
    int found = table_find_column(rows, names);
    if (found >= 0) {
        columns->picks[columns->count++] = found;
    }
    return found >= 0;
}

static scaphe_status pick_by_name(const table *rows, direction_columns *columns) {
    if (!pick(rows, "x dx vx dirx", columns) || !pick(rows, "y dy vy diry", columns) ||
        !pick(rows, "z dz vz dirz", columns)) {
        *columns = (direction_columns){.angles = true};
        if (!pick(rows, "azimuth az", columns) || !pick(rows, "altitude alt elevation", columns)) {
            return bad_file(&rows->file,
                            "the header must name x, y and z, or azimuth and altitude");
        }
    }
    columns->weighted = pick(rows, "weight weights w", columns);
    if (!columns->weighted && rows->column_count > columns->count) {
        return bad_file(&rows->file, "the header names no weight, but there are other columns: "
                                     "call one 'weight', or remove them");
    }
    return SCAPHE_OK;
}

static scaphe_status pick_columns(const table *rows, direction_columns *columns) {
    if (rows->has_header) {
        return pick_by_name(rows, columns);
    }
    if (rows->column_count != 3 && rows->column_count != 4) {
        return bad_file(&rows->file,
                        "a row has %zu values, but must be 'x y z' or 'x y z weight'; angles need "
                        "the header 'azimuth altitude weight'",
                        rows->column_count);
    }
    *columns =
        (direction_columns){{0, 1, 2, 3}, rows->column_count, false, rows->column_count == 4};
    return SCAPHE_OK;
}

// Nobody writes a direction with a part above 10, but any table of azimuths has one.
static bool looks_like_angles(const table *rows, size_t column_count) {
    bool large = false;
    for (size_t i = 0; i < rows->row_count; i++) {
        const double *row = rows->values + i * column_count;
        large = large || fabs(row[0]) > 10 || fabs(row[1]) > 10;
    }
    return large;
}

static scaphe_status read_row(const table *rows, const direction_columns *columns, size_t index,
                              const scaphe_site *site, scaphe_sun *sun) {
    const double *row = rows->values + index * columns->count;
    sun->hours = columns->weighted ? row[columns->count - 1] : 1;
    if (columns->angles) {
        sun->azimuth = row[0];
        sun->altitude = row[1];
        scaphe_sky_direction(site, sun->azimuth, sun->altitude, sun->direction);
        return fabs(sun->altitude) <= 90
                   ? SCAPHE_OK
                   : bad_file(&rows->file, "direction %zu has the altitude %g, beyond 90 degrees",
                              index + 1, sun->altitude);
    }
    vec3d direction = vec3d_load(row);
    if (vec3d_length(direction) == 0) {
        return bad_file(&rows->file, "direction %zu has no length", index + 1);
    }
    bool z_is_up = site->up == SCAPHE_UP_Z;
    double north = z_is_up ? direction.y : -direction.z, up = z_is_up ? direction.z : direction.y;
    sun->azimuth = fmod(720 + site->north + atan2(direction.x, north) * 180 / M_PI, 360);
    sun->altitude = atan2(up, hypot(direction.x, north)) * 180 / M_PI;
    vec3d_store(sun->direction, direction);
    return SCAPHE_OK;
}

static scaphe_status read_directions(table *rows, scaphe_tracer *tracer, sun_list *suns) {
    direction_columns columns = {0};
    RETURN_IF_FAILED(pick_columns(rows, &columns));
    RETURN_IF_FAILED(table_read(rows, tracer, columns.picks, columns.count));
    if (!rows->has_header && looks_like_angles(rows, columns.count)) {
        return bad_file(&rows->file, "these could be angles or vectors: add the header "
                                     "'azimuth altitude weight' or 'x y z weight'");
    }
    suns->count = rows->row_count;
    suns->directions = calloc(suns->count, sizeof *suns->directions);
    if (!suns->directions) {
        return no_memory(&rows->file);
    }
    bool any_up = false;
    for (size_t i = 0; i < suns->count; i++) {
        RETURN_IF_FAILED(read_row(rows, &columns, i, &suns->site, &suns->directions[i]));
        any_up = any_up || sun_counts(&suns->directions[i]);
    }
    if (!any_up && !columns.angles) {
        return bad_file(&rows->file,
                        "every direction is below the horizon; they must point towards the sky, "
                        "and %c is up (see --up)",
                        suns->site.up == SCAPHE_UP_Z ? 'z' : 'y');
    }
    return SCAPHE_OK;
}

scaphe_status load_directions(const char *path, scaphe_tracer *tracer, sun_list *suns,
                              scaphe_error *error) {
    table rows;
    scaphe_status status = table_open(path, &rows, error);
    status = status ? status : read_directions(&rows, tracer, suns);
    table_close(&rows);
    return status;
}
