// The sun's position, from the mean elements of the Earth's orbit and their largest corrections.
// The series are Newcomb's, in the form that Meeus gives; refraction is Saemundsson's formula.
#include "solar/position.h"

#include "core/error.h"

#include <math.h>

#define DEGREE (3.14159265358979323846 / 180)
#define J2000 946728000.0          // 2000-01-01T12:00Z
#define FIRST_TIME (-8520336000.0) // 1700-01-01T00:00Z
#define LAST_TIME 10413792000.0    // 2300-01-01T00:00Z
#define DAY 86400.0
#define CENTURY (36525 * DAY)

static double sine(double degrees) {
    return sin(degrees * DEGREE);
}

static double cosine(double degrees) {
    return cos(degrees * DEGREE);
}

// How far the Earth's slowing spin has fallen behind even time, in seconds. Good to about two
// minutes, in which the sun moves 0.0014 degrees along its path.
static double spin_lag(double centuries) {
    double since_1820 = centuries + 1.8;
    return 32 * since_1820 * since_1820 - 20;
}

// The sun's geometric longitude on the ecliptic of the date, `t` centuries after J2000.
static double true_longitude(double t) {
    double mean = 280.46646 + t * (36000.76983 + t * 0.0003032);
    double anomaly = 357.52911 + t * (35999.05029 - t * 0.0001537);
    double ellipse = (1.914602 - t * 0.004817) * sine(anomaly) +
                     (0.019993 - t * 0.000101) * sine(2 * anomaly) + 0.000289 * sine(3 * anomaly);
    double since_1900 = t + 1;
    double venus = 0.00134 * cosine(153.23 + 22518.7541 * since_1900) +
                   0.00154 * cosine(216.57 + 45037.5082 * since_1900);
    double jupiter = 0.00200 * cosine(312.69 + 32964.3577 * since_1900);
    double moon = 0.00179 * sine(350.74 + 445267.1142 * since_1900);
    double slow = 0.00178 * sine(231.19 + 20.20 * since_1900);
    return mean + ellipse + venus + jupiter + moon + slow;
}

// The unit vector from the Earth's centre to the sun, as east, north and up at the site.
static void geocentric_direction(const scaphe_site *site, double time, double local[3]) {
    double t = (time - J2000) / CENTURY;
    double node = 125.04452 - 1934.136261 * t; // of the moon's orbit
    double nutation = -0.00478 * sine(node);
    double aberration = -0.00569;
    double longitude = true_longitude(t + spin_lag(t) / CENTURY) + nutation + aberration;
    double tilt = 23.4392911 - 0.0130042 * t + 0.00256 * cosine(node);

    double towards_equinox = cosine(longitude);
    double across = sine(longitude) * cosine(tilt);
    double towards_pole = sine(longitude) * sine(tilt);

    double sidereal = 280.46061837 + 360.98564736629 * (time - J2000) / DAY + 0.000387933 * t * t +
                      nutation * cosine(tilt) + site->longitude;
    double towards_meridian = towards_equinox * cosine(sidereal) + across * sine(sidereal);
    local[0] = across * cosine(sidereal) - towards_equinox * sine(sidereal);
    local[1] = towards_pole * cosine(site->latitude) - towards_meridian * sine(site->latitude);
    local[2] = towards_pole * sine(site->latitude) + towards_meridian * cosine(site->latitude);
}

// How far the air lifts the sun. Once the whole disc has set there is no ray to bend.
static double refraction(double altitude, double elevation) {
    if (altitude < -0.8333) {
        return 0;
    }
    // The formula is for 1010 mbar and 10 C; this is the standard atmosphere's fall in density.
    double density = pow(1 - 2.25577e-5 * elevation, 4.25588);
    double lift = 1.02 / 60 / tan((altitude + 10.3 / (altitude + 5.11)) * DEGREE);
    return density * fmax(lift, 0);
}

void scaphe_sky_direction(const scaphe_site *site, double azimuth, double altitude,
                          double direction[3]) {
    double bearing = azimuth - site->north;
    double north = cosine(altitude) * cosine(bearing);
    double up = sine(altitude);
    direction[0] = cosine(altitude) * sine(bearing);
    direction[1] = site->up == SCAPHE_UP_Z ? north : up;
    direction[2] = site->up == SCAPHE_UP_Z ? up : -north;
}

scaphe_sun scaphe_locate_sun(const scaphe_site *site, double time) {
    double local[3];
    geocentric_direction(site, time, local);
    double level = sqrt(local[0] * local[0] + local[1] * local[1]);
    double parallax = 0.00244 * level;
    double altitude = atan2(local[2], level) / DEGREE - parallax;
    scaphe_sun sun = {
        .time = time,
        .azimuth = 180 + atan2(-local[0], -local[1]) / DEGREE,
        .altitude = altitude + refraction(altitude, site->elevation),
    };
    scaphe_sky_direction(site, sun.azimuth, sun.altitude, sun.direction);
    return sun;
}

static scaphe_status check_range(const char *name, double value, double low, double high,
                                 scaphe_error *error) {
    if (!(value >= low && value <= high)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the %s is %.10g, but must be from %g to %g",
                       name, value, low, high);
    }
    return SCAPHE_OK;
}

scaphe_status scaphe_check_site(const scaphe_site *site, scaphe_error *error) {
    if (site->up != SCAPHE_UP_Y && site->up != SCAPHE_UP_Z) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "there is no up axis %d", (int)site->up);
    }
    if (check_range("latitude", site->latitude, -90, 90, error) ||
        check_range("longitude", site->longitude, -180, 180, error) ||
        check_range("elevation", site->elevation, -500, 11000, error) ||
        check_range("north angle", site->north, -360, 360, error)) {
        return SCAPHE_BAD_ARGUMENT;
    }
    return SCAPHE_OK;
}

scaphe_status scaphe_check_time(double time, scaphe_error *error) {
    if (!(time >= FIRST_TIME && time <= LAST_TIME)) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the sun's position is known only for the years 1700 to 2299");
    }
    return SCAPHE_OK;
}

scaphe_status scaphe_sun_position(const scaphe_site *site, double time, scaphe_sun *sun,
                                  scaphe_error *error) {
    if (!site || !sun) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the site or the sun is NULL");
    }
    if (scaphe_check_site(site, error) || scaphe_check_time(time, error)) {
        return SCAPHE_BAD_ARGUMENT;
    }
    *sun = scaphe_locate_sun(site, time);
    return SCAPHE_OK;
}
