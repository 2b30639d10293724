#ifndef SCAPHE_APP_SUN_FRACTIONS_H
#define SCAPHE_APP_SUN_FRACTIONS_H

#include "app/sun/sky.h"

// Writes a CSV row for each sun and object: the share of the object's area that is sunlit, from
// samples of equal area. A `spacing` above 0 asks for at least that density.
scaphe_status write_fractions(FILE *stream, const surroundings *world, const sun_list *suns,
                              const face_list *faces, double spacing, scaphe_error *error);

// How many samples that takes.
double fraction_sample_count(const face_list *faces, double spacing);

#endif
