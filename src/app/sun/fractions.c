// The grid's sensors stand in rows, and a shadow's edge that runs along a row would be off by up to
// half a row. So these estimates have samples of their own, of which no two stand in line.
#include "app/sun/fractions.h"

#include "app/progress.h"
#include "app/sun/csv.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLE_BUDGET = 1 << 19, // shared equally, since each object's estimate stands alone
    FEWEST_SAMPLES = 256,
    MOST_SAMPLES = 16384,
    MATRIX_BYTES = 1 << 25,
    FEWEST_SUNS = 64, // in one slice
    MOST_SUNS = 4096,
};

typedef struct fraction_study {
    const surroundings *world;
    const sun_list *suns;
    const face_list *faces;
    double spacing;
    sensor_set samples;

    // The suns go through a slice at a time.
    size_t capacity;
    scaphe_sun *slice;
    scaphe_light *lights; // those of the slice that are up
    uint8_t *lit_bits;
    uint32_t *lit_counts; // for each object, a row of `capacity`

    progress_bar bar;
    size_t first, end; // of the slice
} fraction_study;

static double samples_for(const face_list *faces, size_t object, double spacing) {
    double share = floor((double)SAMPLE_BUDGET / (double)faces->object_count);
    double asked = spacing > 0 ? ceil(faces->objects[object].area / spacing / spacing) : 0;
    return fmax(asked, fmax(FEWEST_SAMPLES, fmin(MOST_SAMPLES, share)));
}

double fraction_sample_count(const face_list *faces, double spacing) {
    double count = 0;
    for (size_t i = 0; i < faces->object_count; i++) {
        count += samples_for(faces, i, spacing);
    }
    return count;
}

// Lays the faces end to end, and takes a sample from the middle of each equal share of their area.
static void sample_object(const face_list *faces, const named_object *object, size_t count,
                          sensor_set *samples) {
    size_t index = object->first_face, last = index + object->face_count - 1;
    face_shape shape = shape_of_face(faces, index);
    double passed = 0;
    for (size_t i = 0; i < count; i++) {
        double reach = object->area * ((double)i + 0.5) / (double)count;
        while (reach > passed + shape.area && index < last) {
            passed += shape.area;
            shape = shape_of_face(faces, ++index);
        }
        double u = fmin((reach - passed) / shape.area, 1);
        sensors_add(samples, point_on_face(&shape, u, golden_fraction(i)), shape.normal);
    }
}

// Adds up each column of a bit matrix, eight columns at a time in the bytes of one word.
static void count_columns(const uint8_t *bits, size_t rows, size_t row_bytes, uint32_t *counts) {
    memset(counts, 0, 8 * row_bytes * sizeof *counts);
    for (size_t first = 0; first < rows; first += UINT8_MAX) {
        size_t end = rows - first < UINT8_MAX ? rows : first + UINT8_MAX;
        for (size_t column = 0; column < row_bytes; column++) {
            uint64_t sums = 0;
            for (size_t row = first; row < end; row++) {
                // Puts bit 7 - k in the lowest place of byte k.
                uint64_t byte = bits[row * row_bytes + column];
                sums += (byte * 0x8040201008040201u >> 7) & 0x0101010101010101u;
            }
            for (size_t k = 0; k < 8; k++) {
                counts[8 * column + 7 - k] += (uint8_t)(sums >> 8 * k);
            }
        }
    }
}

static bool report_slice(void *user, double done) {
    fraction_study *study = user;
    double suns_done = (double)study->first + done * (double)(study->end - study->first);
    progress_update(&study->bar, suns_done / (double)study->suns->count);
    return true;
}

static scaphe_status trace_slice(fraction_study *study, scaphe_error *error) {
    scaphe_batch batch = {study->lights, .lit_bits = study->lit_bits,
                          .progress = {report_slice, study}};
    for (size_t i = 0; i < study->end - study->first; i++) {
        study->slice[i] = sun_at(study->suns, study->first + i);
        if (sun_counts(&study->slice[i])) {
            study->lights[batch.light_count++] = light_of_sun(&study->slice[i]);
        }
    }
    scaphe_receivers receivers = sensor_receivers(&study->samples, study->world);
    if (scaphe_trace_batch(study->world->tracer, study->world->casters, &batch, &receivers,
                           error)) {
        return error->status;
    }
    size_t row_bytes = (batch.light_count + 7) / 8;
    const uint8_t *bits = study->lit_bits;
    for (size_t i = 0; i < study->faces->object_count; i++) {
        size_t rows = (size_t)samples_for(study->faces, i, study->spacing);
        count_columns(bits, rows, row_bytes, study->lit_counts + i * study->capacity);
        bits += rows * row_bytes;
    }
    return SCAPHE_OK;
}

static void write_slice(FILE *stream, const fraction_study *study) {
    for (size_t i = 0, light = 0; i < study->end - study->first; i++) {
        const scaphe_sun *sun = &study->slice[i];
        time_text when;
        if (study->suns->directions) {
            snprintf(when.text, sizeof when.text, "%zu", study->first + i + 1);
        } else {
            when = format_time(sun->time, &study->suns->zone);
        }
        for (size_t k = 0; k < study->faces->object_count; k++) {
            double samples = samples_for(study->faces, k, study->spacing);
            double lit = sun_counts(sun) ? study->lit_counts[k * study->capacity + light] : 0;
            fputs_unlocked(when.text, stream);
            putc_unlocked(',', stream);
            csv_number(stream, sun->azimuth, 4, ',');
            csv_number(stream, sun->altitude, 4, ',');
            csv_text(stream, study->faces->objects[k].name, ',');
            csv_number(stream, study->faces->objects[k].area, 6, ',');
            csv_number(stream, samples, 0, ',');
            csv_number(stream, lit / samples, 5, '\n');
        }
        light += sun_counts(sun);
    }
}

static scaphe_status run_slices(FILE *stream, fraction_study *study, scaphe_error *error) {
    for (size_t i = 0; i < study->faces->object_count; i++) {
        sample_object(study->faces, &study->faces->objects[i],
                      (size_t)samples_for(study->faces, i, study->spacing), &study->samples);
    }
    fprintf(stream, "%s,azimuth,altitude,object,area,samples,sampled_sunlit_fraction\n",
            study->suns->directions ? "direction" : "time");
    progress_start(&study->bar, "Sunlit fractions");
    scaphe_status status = SCAPHE_OK;
    while (!status && study->end < study->suns->count && !ferror(stream)) {
        size_t left = study->suns->count - study->end;
        study->first = study->end;
        study->end += left < study->capacity ? left : study->capacity;
        status = trace_slice(study, error);
        if (!status) {
            write_slice(stream, study);
        }
    }
    progress_finish(&study->bar);
    return status;
}

scaphe_status write_fractions(FILE *stream, const surroundings *world, const sun_list *suns,
                              const face_list *faces, double spacing, scaphe_error *error) {
    double count = fraction_sample_count(faces, spacing);
    size_t row_bytes = (size_t)fmax(FEWEST_SUNS / 8.0, fmin(MOST_SUNS / 8.0, MATRIX_BYTES / count));
    fraction_study study = {world, suns, faces, spacing, .capacity = 8 * row_bytes};
    study.slice = calloc(study.capacity, sizeof *study.slice);
    study.lights = calloc(study.capacity, sizeof *study.lights);
    study.lit_bits = calloc((size_t)count, row_bytes);
    study.lit_counts = calloc(faces->object_count, study.capacity * sizeof *study.lit_counts);
    scaphe_status status =
        study.slice && study.lights && study.lit_bits && study.lit_counts
            ? sensors_reserve(&study.samples, (size_t)count, error)
            : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %.0f samples", count);
    status = status ? status : run_slices(stream, &study, error);
    sensors_free(&study.samples);
    free(study.slice);
    free(study.lights);
    free(study.lit_bits);
    free(study.lit_counts);
    return status;
}
