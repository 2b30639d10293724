#include "app/place_options.h"

#include <string.h>

const option_spec place_option_specs[] = {
    {"lat", "DEG", "Latitude; south is negative.", parse_optional_number,
     offsetof(place_options, latitude)},
    {"lon", "DEG", "Longitude; west is negative.", parse_optional_number,
     offsetof(place_options, longitude)},
    {"zone", "NAME",
     "The time zone of times that have no UTC offset, such as Europe/Amsterdam or +01:00.",
     parse_zone, offsetof(place_options, zone)},
    {"north", "DEG",
     "Turns the model clockwise, seen from above. At 0, north is -Z with y up and +Y with z up.",
     parse_number, offsetof(place_options, north)},
    {"elevation", "METRES", "Height above the sea, for refraction; default 0.", parse_number,
     offsetof(place_options, elevation)},
    {0},
};

const option_spec moment_option_specs[] = {
    {"at", "TIME", "ISO 8601, such as 2025-06-21T15:00+02:00.", parse_time,
     offsetof(moment_options, time)},
    {0},
};

scaphe_site place_site(const place_options *place, scaphe_up up) {
    return (scaphe_site){place->latitude.value, place->longitude.value, place->elevation, up,
                         place->north};
}

scaphe_status resolve_time_at(const place_options *place, const written_time *written,
                              zoned_time *resolved, scaphe_error *error) {
    if (!place->latitude.given || !place->longitude.given) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "a time needs a place: give --lat and --lon");
    }
    scaphe_site site = place_site(place, SCAPHE_UP_Y);
    scaphe_status status = resolve_time(written, &place->zone, resolved, error);
    return status ? status : scaphe_sun_position(&site, resolved->time, &(scaphe_sun){0}, error);
}

bool moment_given(const moment_options *moment) {
    return moment->time.text != NULL;
}

scaphe_status check_moment(const moment_options *moment, scaphe_error *error) {
    const place_options *place = &moment->place;
    if (moment_given(moment)) {
        return resolve_time_at(place, &moment->time, &(zoned_time){0}, error);
    }
    if (place->latitude.given || place->longitude.given || place->zone.given || place->north != 0 ||
        place->elevation != 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "a place needs a time: give --at");
    }
    return SCAPHE_OK;
}

scaphe_status moment_sun(const moment_options *moment, scaphe_up up, double direction[3],
                         scaphe_error *error) {
    scaphe_site site = place_site(&moment->place, up);
    zoned_time when;
    scaphe_sun sun;
    if (resolve_time_at(&moment->place, &moment->time, &when, error) ||
        scaphe_sun_position(&site, when.time, &sun, error)) {
        return SCAPHE_BAD_ARGUMENT;
    }
    if (sun.altitude <= 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the sun is %.1f degrees below the horizon there at %s", -sun.altitude,
                       format_time(when.time, &when.zone).text);
    }
    memcpy(direction, sun.direction, sizeof sun.direction);
    return SCAPHE_OK;
}
