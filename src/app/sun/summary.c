#include "app/sun/summary.h"

#include <string.h>

typedef struct phrase {
    char text[48];
} phrase;

static phrase describe_place(const scaphe_site *site) {
    phrase place;
    snprintf(place.text, sizeof place.text, "%g %c, %g %c", fabs(site->latitude),
             site->latitude < 0 ? 'S' : 'N', fabs(site->longitude),
             site->longitude < 0 ? 'W' : 'E');
    return place;
}

static phrase describe_step(double seconds) {
    bool hours = fmod(seconds, 3600) == 0, minutes = fmod(seconds, 60) == 0;
    phrase step;
    snprintf(step.text, sizeof step.text, "%g %s",
             seconds / (hours     ? 3600
                        : minutes ? 60
                                  : 1),
             hours     ? "h"
             : minutes ? "min"
                       : "s");
    return step;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// Returns how many suns count, and adds up their hours or weights.
static size_t tally_suns(const sun_list *suns, double *total) {
    size_t up_count = 0;
    for (size_t i = 0; suns->directions && i < suns->count; i++) {
        up_count += sun_counts(&suns->directions[i]);
        *total += sun_counts(&suns->directions[i]) ? suns->directions[i].hours : 0;
    }
    scaphe_sun sun;
    size_t step = 0, found = 0;
    while (!suns->directions &&
           !scaphe_sun_path(&suns->site, &suns->period, &step, &sun, 1, &found, NULL) && found) {
        up_count++;
        *total += sun.hours;
    }
    return up_count;
}

void summarise_suns(const sun_list *suns) {
    double total = 0;
    size_t up_count = tally_suns(suns, &total);
    if (suns->directions) {
        printf("Sky       %zu direction%s with a total weight of %g", up_count, plural(up_count),
               total);
        if (up_count < suns->count) {
            printf("; %zu more below the horizon left out", suns->count - up_count);
        }
        putchar('\n');
    } else {
        printf("Period    %s to %s at %s\n", format_time(suns->period.from, &suns->zone).text,
               format_time(suns->period.to, &suns->zone).text, describe_place(&suns->site).text);
        printf("Daylight  %.2f h, in %zu of %zu step%s of %s\n", total, up_count, suns->count,
               plural(suns->count), describe_step(suns->period.step).text);
    }
    bool z_is_up = suns->site.up == SCAPHE_UP_Z;
    printf("Axes      %s is up, and %s points ", z_is_up ? "+Z" : "+Y", z_is_up ? "+Y" : "-Z");
    if (suns->site.north != 0) {
        printf("%g degrees clockwise from ", suns->site.north);
    }
    puts("north");
}

void summarise_faces(const face_list *faces, size_t turned_count) {
    printf("Model     %zu object%s, with an area of %.7g", faces->object_count,
           plural(faces->object_count), faces->area);
    if (turned_count > 0) {
        printf("; %zu of %zu faces turned over to see the sky (--side front keeps them)",
               turned_count, faces->count);
    }
    putchar('\n');
}

void summarise_results(const study_results *results) {
    size_t count = results->receivers.positions.count;
    const sensor_grid *grid = results->grid;
    double least = INFINITY, most = -INFINITY, sum = 0, whole = 0, dark = 0;
    for (size_t i = 0; i < count; i++) {
        double value = results->values[i], weight = grid ? grid->areas[i] : 1;
        least = value < least ? value : least;
        most = value > most ? value : most;
        sum += weight * value;
        whole += weight;
        dark += value == 0 ? weight : 0;
    }
    if (grid) {
        printf("Sensors   %zu on a grid of %g\n", count, grid->spacing);
    } else {
        printf("Sensors   %zu point%s %s normals\n", count, plural(count),
               results->receivers.normals.data ? "with" : "without");
    }
    if (whole > 0) {
        printf("Result    %s from %.5g to %.5g, mean %.5g; %.1f%% of the %s no sun\n",
               results->column, least, most, sum / whole, 100 * dark / whole,
               grid ? "area gets" : "points get");
    }
}

// "2025-06-21 06:00", from "2025-06-21T06:00:00+02:00".
static phrase describe_time(time_text time) {
    phrase words;
    snprintf(words.text, sizeof words.text, "%.10s %.5s", time.text, time.text + 11);
    return words;
}

void caption_legend(const sun_list *suns, bool cosine, legend *key) {
    snprintf(key->title, sizeof key->title, "%s%s",
             suns->directions ? "Weight of the visible sky" : "Hours of direct sun",
             cosine ? " x cosine" : "");
    if (suns->directions) {
        snprintf(key->notes[0], sizeof key->notes[0], "%zu direction%s", suns->count,
                 plural(suns->count));
        return;
    }
    time_text from = format_time(suns->period.from, &suns->zone);
    snprintf(key->notes[0], sizeof key->notes[0], "%s to %s", describe_time(from).text,
             describe_time(format_time(suns->period.to, &suns->zone)).text);
    const char *name = suns->zone.name;
    snprintf(key->notes[1], sizeof key->notes[1], "%s; %s%.40s; every %s",
             describe_place(&suns->site).text, *name ? "" : "UTC",
             *name ? name : from.text + strlen("2025-06-21T06:00:00"),
             describe_step(suns->period.step).text);
}
