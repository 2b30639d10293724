#include "app/date_time.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MAX_OFFSET = 18 * HOUR };

// Zones -------------------------------------------------------------------------------------------

// The C library takes a name that it does not know for UTC, so look in its database first.
static bool zone_exists(const char *name) {
    const char *folder = getenv("TZDIR");
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder && *folder ? folder : "/usr/share/zoneinfo", name);
    FILE *file = isalpha((unsigned char)*name) && !strchr(name, '.') ? fopen(path, "rb") : NULL;
    char magic[4];
    bool found = file && fread(magic, sizeof magic, 1, file) == 1 && !memcmp(magic, "TZif", 4);
    if (file) {
        fclose(file);
    }
    return found;
}

static scaphe_status name_zone(const char *name, size_t length, time_zone *zone,
                               scaphe_error *error) {
    *zone = (time_zone){.given = true};
    snprintf(zone->name, sizeof zone->name, "%.*s", (int)length, name);
    if (!strcmp(zone->name, "UTC")) {
        zone->name[0] = '\0';
    } else if (!zone_exists(zone->name)) {
        return failure(
            error, SCAPHE_BAD_ARGUMENT,
            "this system's tzdata has no time zone '%s'; names are like Europe/Amsterdam",
            zone->name);
    }
    return SCAPHE_OK;
}

static int offset_at(const time_zone *zone, double time) {
    if (!zone->name[0]) {
        return zone->offset;
    }
    const char *current = getenv("TZ");
    if (!current || strcmp(current, zone->name) != 0) {
        setenv("TZ", zone->name, 1);
    }
    tzset();
    time_t seconds = (time_t)floor(time);
    struct tm local = {0};
    localtime_r(&seconds, &local);
    return (int)local.tm_gmtoff;
}

// Reading -----------------------------------------------------------------------------------------

static bool skip(const char **cursor, const char *one_of) {
    bool found = **cursor && strchr(one_of, **cursor);
    *cursor += found;
    return found;
}

static bool read_digits(const char **cursor, int count, int *value) {
    if (strspn(*cursor, "0123456789") < (size_t)count) {
        return false;
    }
    for (*value = 0; count > 0; count--) {
        *value = *value * 10 + *(*cursor)++ - '0';
    }
    return true;
}

// "hh", "hh:mm" or "hh:mm:ss.sss", with or without the colons.
static bool read_clock(const char **cursor, double *seconds) {
    *seconds = 0;
    for (int unit = HOUR; unit > 0; unit /= 60) {
        bool needed = unit == HOUR || skip(cursor, ":");
        int value;
        if (!read_digits(cursor, 2, &value)) {
            return !needed;
        }
        if (value >= 60) {
            return false;
        }
        *seconds += value * unit;
    }
    if (skip(cursor, ".,")) {
        double place = 1;
        for (int digit; read_digits(cursor, 1, &digit);) {
            place /= 10;
            *seconds += digit * place;
        }
        return place < 1;
    }
    return true;
}

// Leaves `zone` as it is if no offset starts here.
static bool read_offset(const char **cursor, time_zone *zone) {
    int sign = **cursor == '-' ? -1 : 1;
    double seconds = 0;
    if (skip(cursor, "+-")) {
        if (!read_clock(cursor, &seconds) || seconds > MAX_OFFSET) {
            return false;
        }
    } else if (!skip(cursor, "Zz")) {
        return true;
    }
    *zone = (time_zone){.given = true, .offset = sign * (int)seconds};
    return true;
}

static bool read_date(const char **cursor, struct tm *date) {
    int year, month, day;
    bool has_year = read_digits(cursor, 4, &year);
    bool dashes = skip(cursor, "-");
    if (!has_year || !read_digits(cursor, 2, &month) || skip(cursor, "-") != dashes ||
        !read_digits(cursor, 2, &day)) {
        return false;
    }
    *date = (struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    return true;
}

scaphe_status parse_time(const char *text, void *field, scaphe_error *error) {
    written_time *written = field;
    *written = (written_time){.text = text};
    struct tm date;
    double seconds = 0;
    bool valid = read_date(&text, &date);
    written->date_only = !valid || !skip(&text, "Tt ");
    if (!written->date_only) {
        valid = read_clock(&text, &seconds) && seconds <= DAY;
        skip(&text, " ");
        valid = valid && read_offset(&text, &written->offset);
    }
    size_t rest = strlen(text);
    bool names_zone = rest > 2 && text[0] == '[' && text[rest - 1] == ']';
    if (!valid || (rest > 0 && !names_zone)) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "expected an ISO 8601 time, such as 2025-06-21T12:00+02:00 or "
                       "2025-06-21T12:00[Europe/Amsterdam]");
    }
    struct tm normalised = date;
    written->clock = (double)timegm(&normalised) + seconds;
    if (normalised.tm_mon != date.tm_mon || normalised.tm_mday != date.tm_mday) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the calendar has no such day");
    }
    return names_zone ? name_zone(text + 1, rest - 2, &written->zone, error) : SCAPHE_OK;
}

scaphe_status parse_zone(const char *text, void *field, scaphe_error *error) {
    if (*text != '+' && *text != '-' && strcmp(text, "Z") != 0) {
        return name_zone(text, strlen(text), field, error);
    }
    if (!read_offset(&text, field) || *text) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected an offset such as +02:00");
    }
    return SCAPHE_OK;
}

scaphe_status parse_duration(const char *text, void *field, scaphe_error *error) {
    double *seconds = field;
    *seconds = 0;
    text += strncmp(text, "PT", 2) ? 0 : 2;
    do {
        char *end = NULL;
        double number = strtod(text, &end);
        int letter = tolower((unsigned char)*end);
        double unit = letter == 'h' ? HOUR : letter == 'm' ? MINUTE : letter == 's';
        if (end == text || !(number >= 0) || unit == 0) {
            *seconds = 0;
            break;
        }
        *seconds += number * unit;
        text = end + (strncmp(end, "min", 3) ? 1 : 3);
    } while (*text);
    if (*seconds < 1 || isinf(*seconds)) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "expected at least a second, with a unit: 30s, 10m or 1h");
    }
    return SCAPHE_OK;
}

// From the clock to the instant -------------------------------------------------------------------

static time_text format_offset(int offset) {
    time_text result;
    int size = abs(offset);
    int length = snprintf(result.text, sizeof result.text, "%c%02d:%02d", offset < 0 ? '-' : '+',
                          size / HOUR, size / MINUTE % 60);
    if (size % MINUTE) { // local mean time, before zones were agreed
        snprintf(result.text + length, sizeof result.text - length, ":%02d", size % MINUTE);
    }
    return result;
}

static scaphe_status find_instant(const written_time *written, const time_zone *zone, double *time,
                                  scaphe_error *error) {
    int before = offset_at(zone, written->clock - DAY);
    int after = offset_at(zone, written->clock + DAY);
    bool fits_before = offset_at(zone, written->clock - before) == before;
    bool fits_after = offset_at(zone, written->clock - after) == after;
    if (!written->date_only && !fits_before && !fits_after) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "%.80s does not exist in %s: the clocks skip it, going from %s to %s",
                       written->text, zone->name, format_offset(before).text,
                       format_offset(after).text);
    }
    if (!written->date_only && fits_before && fits_after && before != after) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "%.80s comes twice in %s, as the clocks go back: add %s for the first or %s "
                       "for the second",
                       written->text, zone->name, format_offset(before).text,
                       format_offset(after).text);
    }
    *time = written->clock - (fits_after && !fits_before ? after : before);
    return SCAPHE_OK;
}

scaphe_status resolve_time(const written_time *written, const time_zone *fallback,
                           zoned_time *resolved, scaphe_error *error) {
    resolved->zone = written->zone.given ? written->zone
                     : fallback->given   ? *fallback
                                         : written->offset;
    if (!resolved->zone.given) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the time %.80s has no UTC offset or time zone: write it like "
                       "2025-06-21T12:00+02:00, or add --zone with a name like Europe/Amsterdam",
                       written->text);
    }
    if (!written->offset.given) {
        return find_instant(written, &resolved->zone, &resolved->time, error);
    }
    resolved->time = written->clock - written->offset.offset;
    int true_offset = offset_at(&resolved->zone, resolved->time);
    // "Z" with a zone gives the instant and leaves the offset to the zone, as in RFC 9557.
    if (written->zone.given && written->offset.offset && written->offset.offset != true_offset) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "%.120s contradicts itself: that zone is at %s then", written->text,
                       format_offset(true_offset).text);
    }
    return SCAPHE_OK;
}

time_text format_time(double time, const time_zone *zone) {
    int offset = offset_at(zone, round(time));
    time_t seconds = (time_t)round(time) + offset;
    struct tm clock = {0};
    gmtime_r(&seconds, &clock);
    time_text result;
    size_t length = strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%S", &clock);
    snprintf(result.text + length, sizeof result.text - length, "%.16s",
             format_offset(offset).text);
    return result;
}
