// Lights of no size that together stand for a large one.
#ifndef SCAPHE_RENDER_LIGHT_SAMPLES_H
#define SCAPHE_RENDER_LIGHT_SAMPLES_H

#include <scaphe/scaphe.h>

enum { MAX_LIGHT_SAMPLES = 384 };

// All have the same weight. A picture of several samples shares them out, and this gives the part
// for one. A sun's direction must be of unit length. Returns how many there are.
size_t sample_light(const scaphe_light *light, double radius, int part, int part_count,
                    scaphe_light samples[MAX_LIGHT_SAMPLES]);

#endif
