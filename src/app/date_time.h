// ISO 8601 times, time zones and lengths of time, as the command line gives them.
#ifndef SCAPHE_APP_DATE_TIME_H
#define SCAPHE_APP_DATE_TIME_H

#include "app/command.h"

typedef struct time_zone {
    bool given;
    char name[64]; // in the system's database, such as Europe/Amsterdam; empty for a fixed offset
    int offset;    // seconds ahead of UTC, if there is no name
} time_zone;

// A time as it was typed, which may still lack its zone.
typedef struct written_time {
    const char *text; // NULL if it was not given
    double clock;     // the date and the clock's reading, in seconds as if they were UTC
    bool date_only;
    time_zone offset, zone; // "+02:00" and "[Europe/Amsterdam]"; either, both or neither
} written_time;

// An instant, and the zone in which to show it.
typedef struct zoned_time {
    double time; // as in scaphe_sun.h
    time_zone zone;
} zoned_time;

option_parser parse_time;     // written_time
option_parser parse_zone;     // time_zone: a name or an offset
option_parser parse_duration; // double, in seconds: "10m", "1h30m", "PT45S"

// `fallback` serves a time that names no zone. A time with no zone at all is an error, and so is
// one that a clock change skips or repeats. A date alone means the start of that day.
scaphe_status resolve_time(const written_time *written, const time_zone *fallback,
                           zoned_time *resolved, scaphe_error *error);

typedef struct time_text {
    char text[64];
} time_text;

// "2025-06-21T12:00:00+02:00", to the nearest second.
time_text format_time(double time, const time_zone *zone);

#endif
