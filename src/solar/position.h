// The sun's place in the sky, for arguments that were checked once and are used many times.
#ifndef SCAPHE_SOLAR_POSITION_H
#define SCAPHE_SOLAR_POSITION_H

#include <scaphe/scaphe_sun.h>

scaphe_status scaphe_check_site(const scaphe_site *site, scaphe_error *error);
scaphe_status scaphe_check_time(double time, scaphe_error *error);

scaphe_sun scaphe_locate_sun(const scaphe_site *site, double time);

#endif
