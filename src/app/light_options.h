// The options that name lights and the up axis, for every command that takes them.
#ifndef SCAPHE_APP_LIGHT_OPTIONS_H
#define SCAPHE_APP_LIGHT_OPTIONS_H

#include "app/command.h"
#include "render/render.h"

// In the order given.
typedef struct light_list {
    scaphe_light lights[RENDER_MAX_LIGHTS];
    size_t count;
} light_list;

extern const option_spec light_options[]; // light_list: --sun, --point-light and --spot-light
extern const option_spec up_options[];    // scaphe_up: --up

typedef struct optional_point {
    double xyz[3];
    bool given;
} optional_point;

option_parser parse_point; // optional_point, within SCAPHE_MAX_COORDINATE

// Like read_numbers, but all must also be within SCAPHE_MAX_COORDINATE.
size_t read_coordinates(const char *text, double *numbers, size_t least, size_t most);

#endif
