// The suns of a study: the steps of a period, or the user's own weighted directions.
#ifndef SCAPHE_APP_SUN_SKY_H
#define SCAPHE_APP_SUN_SKY_H

#include "app/date_time.h"
#include "app/sun/sensors.h"

typedef struct sun_list {
    scaphe_site site;
    scaphe_period period;
    time_zone zone;         // in which to show times
    scaphe_sun *directions; // NULL for a period. Their `hours` are the weights
    size_t count;           // with those below the horizon
} sun_list;

// Reads rows of `x y z [weight]`, or `azimuth altitude [weight]` under a header that says so.
// `suns->site` must be set. Free `suns->directions`.
scaphe_status load_directions(const char *path, scaphe_tracer *tracer, sun_list *suns,
                              scaphe_error *error);

// The site and the period must have passed the library's checks.
scaphe_sun sun_at(const sun_list *suns, size_t index);

static inline bool sun_counts(const scaphe_sun *sun) {
    return sun->altitude >= 0;
}

static inline scaphe_light light_of_sun(const scaphe_sun *sun) {
    return (scaphe_light){SCAPHE_SUN, {sun->direction[0], sun->direction[1], sun->direction[2]}};
}

// For each receiver, the hours or the weights of the suns that reach it.
scaphe_status total_sun(const surroundings *world, const sun_list *suns, bool cosine,
                        const scaphe_receivers *receivers, double *totals, scaphe_error *error);

#endif
