#include "view_table.h"

#include "app/values.h"
#include "give_up.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum { NAME, MODELS, EYE, TARGET, FOV, LIGHT, LIGHT_XYZ, COLUMN_COUNT };

static bool read_vector(const char *text, vec3d *vector) {
    double xyz[3] = {0};
    bool valid = read_numbers(text, xyz, 3, 3);
    *vector = vec3d_load(xyz);
    return valid;
}

// Returns what is wrong with the row, or NULL.
static const char *read_row(char *line, const char *model_folder, view *row) {
    char *cells[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (!(cells[column] = strsep(&line, "\t"))) {
            return "expected name, models, eye, target, fov, light and light_xyz between tabs";
        }
    }
    *row = (view){.from = {.up = {0, 1, 0}, .width = 1920, .height = 1080}};
    snprintf(row->name, sizeof row->name, "%s", cells[NAME]);
    vec3d light;
    if (!read_vector(cells[EYE], &row->from.eye) ||
        !read_vector(cells[TARGET], &row->from.target) || !read_vector(cells[LIGHT_XYZ], &light)) {
        return "eye, target and light_xyz must each be X,Y,Z";
    }
    vec3d forward = vec3d_sub(row->from.target, row->from.eye);
    if (forward.x == 0 && forward.z == 0) {
        row->from.up = (vec3d){0, 0, forward.y < 0 ? -1 : 1};
    }
    if (!read_numbers(cells[FOV], &row->from.fov, 1, 1) || row->from.fov <= 0 ||
        row->from.fov >= 180) {
        return "fov must be between 0 and 180";
    }
    bool sun = strcmp(cells[LIGHT], "sun") == 0;
    if (!sun && strcmp(cells[LIGHT], "point") != 0) {
        return "light must be sun or point";
    }
    row->light = sun ? sun_towards(light) : point_light_at(light);
    for (const char *model; (model = strsep(&cells[MODELS], ","));) {
        if (row->model_count == MAX_MODELS) {
            return "too many models";
        }
        bool absolute = *model == '/';
        if (asprintf(&row->models[row->model_count++], "%s%s%s", absolute ? "" : model_folder,
                     absolute ? "" : "/", model) < 0) {
            return "out of memory";
        }
    }
    return NULL;
}

void views_read(const char *table_path, const char *model_folder, view_list *views) {
    FILE *table = fopen(table_path, "r");
    char *path_copy = strdup(table_path), *line = NULL;
    if (!table || !path_copy) {
        give_up("cannot read %s: %s", table_path, strerror(errno));
    }
    model_folder = model_folder ? model_folder : dirname(path_copy);
    size_t capacity = 0;
    for (int number = 1; getline(&line, &capacity, table) >= 0; number++) {
        line[strcspn(line, "\r\n")] = '\0';
        if (!*line || *line == '#' || strstr(line, "name\tmodels\t")) {
            continue;
        }
        const char *fault = views->count == MAX_VIEWS
                                ? "too many views"
                                : read_row(line, model_folder, &views->items[views->count++]);
        if (fault) {
            give_up("%s, line %d: %s", table_path, number, fault);
        }
    }
    free(line);
    free(path_copy);
    fclose(table);
}

void views_free(view_list *views) {
    for (view *row = views->items; row < views->items + views->count; row++) {
        for (size_t i = 0; i < row->model_count; i++) {
            free(row->models[i]);
        }
    }
}

bool name_matches(const char *name, const char *patterns) {
    char first[128];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(patterns, ","), patterns);
    return fnmatch(first, name, 0) == 0;
}

const char *next_pattern(const char *patterns) {
    const char *comma = strchr(patterns, ',');
    return comma ? comma + 1 : NULL;
}

void views_choose(const view_list *views, const char *only, bool chosen[MAX_VIEWS]) {
    for (const char *next = only ? only : "*"; next; next = next_pattern(next)) {
        bool found = false;
        for (size_t i = 0; i < views->count; i++) {
            if (name_matches(views->items[i].name, next)) {
                found = chosen[i] = true;
            }
        }
        if (!found) {
            give_up("there is no view %.*s", (int)strcspn(next, ","), next);
        }
    }
}
