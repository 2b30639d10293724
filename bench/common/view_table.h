// What to measure: a scene, a camera and a light.
#ifndef SCAPHE_BENCH_COMMON_VIEW_TABLE_H
#define SCAPHE_BENCH_COMMON_VIEW_TABLE_H

#include "core/vec3.h"

struct caster_list;

typedef enum receiver_order { ORDER_TILES, ORDER_ROWS, ORDER_RANDOM } receiver_order;

typedef struct camera {
    vec3d eye, target, up;
    double fov; // vertical, in degrees
    int width, height;
} camera;

enum { MAX_VIEWS = 256, MAX_MODELS = 16 };

typedef struct view {
    char name[64];
    char *models[MAX_MODELS];
    size_t model_count;
    void (*generate)(struct caster_list *casters, size_t size); // in place of models
    size_t size;
    camera from;
    scaphe_light light;
    receiver_order order;
} view;

typedef struct view_list {
    view items[MAX_VIEWS];
    size_t count;
} view_list;

// Relative model paths start from `model_folder`, or from the table's folder if that is NULL.
void views_read(const char *table_path, const char *model_folder, view_list *views);
void views_free(view_list *views);

// Of shell patterns with commas between: whether the first matches, and the rest or NULL.
bool name_matches(const char *name, const char *patterns);
const char *next_pattern(const char *patterns);

// Marks the views that `only` names, with commas between patterns; all of them if it is NULL.
void views_choose(const view_list *views, const char *only, bool chosen[MAX_VIEWS]);

#endif
