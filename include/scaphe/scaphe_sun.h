// Where the sun stands, and for how many hours it reaches each point. Part of libscaphe.
//
//     scaphe_sun_study study = {
//         .site = {.latitude = 52.1, .longitude = 4.3, .up = SCAPHE_UP_Z},
//         .period = {.from = 1750464000, .to = 1750550400},
//     };
//     scaphe_sun_hours(tracer, scene, &study, &receivers, hours, &error);
//
// The conventions of scaphe.h hold. A time is in seconds since 1970-01-01T00:00Z without leap
// seconds, as POSIX counts them, and must lie in the years 1700 to 2299.
#ifndef SCAPHE_SCAPHE_SUN_H
#define SCAPHE_SCAPHE_SUN_H

#include <scaphe/scaphe.h>

#ifdef __cplusplus
extern "C" {
#endif

// East is +X in both. North is -Z with Y up, and +Y with Z up.
typedef enum scaphe_up { SCAPHE_UP_Y, SCAPHE_UP_Z } scaphe_up;

// Where on Earth the model stands, and which way it faces.
typedef struct scaphe_site {
    double latitude;  // -90 to 90, positive to the north
    double longitude; // -180 to 180, positive to the east
    double elevation; // metres above the sea, -500 to 11,000; thinner air bends light less
    scaphe_up up;
    double north; // turns the model clockwise, seen from above: at 90 its north axis points east
} scaphe_site;

// The centre of the sun's disc as it is seen, through a standard atmosphere.
typedef struct scaphe_sun {
    double time;
    double hours;        // the length of the step that this sun stands for; 0 outside a period
    double azimuth;      // clockwise from true north, 0 to 360
    double altitude;     // above the horizon; the sun is up when this is over 0
    double direction[3]; // towards the sun, in the model's axes; of length 1
} scaphe_sun;

// Within 0.02 degrees. The direction is given by night too.
SCAPHE_API scaphe_status scaphe_sun_position(const scaphe_site *site, double time, scaphe_sun *sun,
                                             scaphe_error *error);

// The unit vector in the model's axes for a point of the sky. Reads only `up` and `north`.
SCAPHE_API void scaphe_sky_direction(const scaphe_site *site, double azimuth, double altitude,
                                     double direction[3]);

#define SCAPHE_DEFAULT_STEP 600.0

// Steps run from `from`, and the last is cut short at `to`. Each is sampled at its middle.
typedef struct scaphe_period {
    double from, to;
    double step; // seconds, at least 1; 0 means SCAPHE_DEFAULT_STEP
} scaphe_period;

// The number of steps, by day and by night. Fails for an empty or reversed period.
SCAPHE_API scaphe_status scaphe_period_steps(const scaphe_period *period, size_t *count,
                                             scaphe_error *error);

// The sun of one step, counted from 0, whether it is up or not.
SCAPHE_API scaphe_status scaphe_sun_of_step(const scaphe_site *site, const scaphe_period *period,
                                            size_t step, scaphe_sun *sun, scaphe_error *error);

// Walks through a period, so that any period fits in fixed memory. Start with *step = 0. Each call
// writes the next suns that are up, `capacity` at most, sets *count to their number and advances
// *step past them. A count below the capacity means that the period is over.
SCAPHE_API scaphe_status scaphe_sun_path(const scaphe_site *site, const scaphe_period *period,
                                         size_t *step, scaphe_sun *suns, size_t capacity,
                                         size_t *count, scaphe_error *error);

typedef struct scaphe_sun_study {
    scaphe_site site;
    scaphe_period period;
    bool cosine; // weight each hour by the cosine of the sun's incidence; needs normals
    scaphe_progress progress;
} scaphe_sun_study;

// Writes the hours of direct sun for each receiver. Nothing counts while the sun is down, so the
// scene needs no ground. Memory does not grow with the length of the period.
SCAPHE_API scaphe_status scaphe_sun_hours(scaphe_tracer *tracer, const scaphe_scene *scene,
                                          const scaphe_sun_study *study,
                                          const scaphe_receivers *receivers, double *hours,
                                          scaphe_error *error);

#ifdef __cplusplus
}
#endif

#endif
