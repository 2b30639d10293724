// The options that put a model on the Earth, and those that pick a moment there.
//
//     .groups = {..., MOMENT_GROUPS(offsetof(settings, moment))},
//     check:  check_moment(&settings->moment, error)
//     run:    if (moment_given(...)) { moment_sun(&settings->moment, up, light.direction, error) }
#ifndef SCAPHE_APP_PLACE_OPTIONS_H
#define SCAPHE_APP_PLACE_OPTIONS_H

#include <scaphe/scaphe_sun.h>

#include "app/date_time.h"
#include "app/values.h"

typedef struct place_options {
    optional_number latitude, longitude;
    double elevation, north;
    time_zone zone;
} place_options;

extern const option_spec place_option_specs[]; // --lat --lon --elevation --north --zone

scaphe_site place_site(const place_options *place, scaphe_up up);

// Fails unless there is a place on the Earth, and a time for which the sun's position is known.
scaphe_status resolve_time_at(const place_options *place, const written_time *written,
                              zoned_time *resolved, scaphe_error *error);

typedef struct moment_options {
    place_options place;
    written_time time;
} moment_options;

extern const option_spec moment_option_specs[]; // --at

// Two rows of a command's groups.
#define MOMENT_GROUPS(offset)                                                                      \
    {"The sun of a place and a time, in place of --sun", moment_option_specs, (offset)}, {         \
        NULL, place_option_specs, (offset) + offsetof(moment_options, place)                       \
    }

bool moment_given(const moment_options *moment);

// Passes if all that a moment needs is given, or nothing is.
scaphe_status check_moment(const moment_options *moment, scaphe_error *error);

// The direction towards the sun. Fails if the sun is down.
scaphe_status moment_sun(const moment_options *moment, scaphe_up up, double direction[3],
                         scaphe_error *error);

#endif
