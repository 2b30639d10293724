// Cutting a period into steps, and finding the sun of each.
#include "core/error.h"
#include "solar/position.h"

#include <math.h>

static double step_of(const scaphe_period *period) {
    return period->step == 0 ? SCAPHE_DEFAULT_STEP : period->step;
}

scaphe_status scaphe_period_steps(const scaphe_period *period, size_t *count, scaphe_error *error) {
    if (!period || !count) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the period or the count is NULL");
    }
    if (scaphe_check_time(period->from, error) || scaphe_check_time(period->to, error)) {
        return SCAPHE_BAD_ARGUMENT;
    }
    if (period->to == period->from) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the period is empty: it ends as it starts");
    }
    if (period->to < period->from) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the period is reversed: it ends before it starts");
    }
    double step = step_of(period);
    if (!(step >= 1) || isinf(step)) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the step is %g seconds, but must be finite and at least 1", step);
    }
    // Times are good to a few microseconds, so a shorter remainder is rounding and not a step.
    double steps = fmax(1, ceil((period->to - period->from - 1e-5) / step));
    if (steps > INT32_MAX) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the period has %.0f steps, but may have at most %d", steps, INT32_MAX);
    }
    *count = (size_t)steps;
    return SCAPHE_OK;
}

static scaphe_sun sun_of_step(const scaphe_site *site, const scaphe_period *period, size_t index) {
    double start = period->from + (double)index * step_of(period);
    double length = fmin(step_of(period), period->to - start);
    scaphe_sun sun = scaphe_locate_sun(site, start + length / 2);
    sun.hours = length / 3600;
    return sun;
}

// The sun climbs no faster than the Earth turns, and refraction lifts it by less than a degree.
static double steps_surely_dark(const scaphe_period *period, double altitude) {
    const double degrees_per_second = 15.1 / 3600;
    return fmax(0, floor((-altitude - 1) / (degrees_per_second * step_of(period))));
}

scaphe_status scaphe_sun_of_step(const scaphe_site *site, const scaphe_period *period, size_t step,
                                 scaphe_sun *sun, scaphe_error *error) {
    if (!site || !sun) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the site or the sun is NULL");
    }
    size_t count;
    if (scaphe_check_site(site, error) || scaphe_period_steps(period, &count, error)) {
        return SCAPHE_BAD_ARGUMENT;
    }
    if (step >= count) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "there is no step %zu among %zu", step, count);
    }
    *sun = sun_of_step(site, period, step);
    return SCAPHE_OK;
}

scaphe_status scaphe_sun_path(const scaphe_site *site, const scaphe_period *period, size_t *step,
                              scaphe_sun *suns, size_t capacity, size_t *count,
                              scaphe_error *error) {
    if (!site || !step || !count || (!suns && capacity > 0)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the site, step, suns or count is NULL");
    }
    size_t step_count;
    if (scaphe_check_site(site, error) || scaphe_period_steps(period, &step_count, error)) {
        return SCAPHE_BAD_ARGUMENT;
    }
    for (*count = 0; *count < capacity && *step < step_count; ++*step) {
        scaphe_sun sun = sun_of_step(site, period, *step);
        if (sun.altitude > 0) {
            suns[(*count)++] = sun;
        } else if (*step + 1 < step_count) {
            *step += (size_t)fmin(steps_surely_dark(period, sun.altitude),
                                  (double)(step_count - 2 - *step));
        }
    }
    return SCAPHE_OK;
}
