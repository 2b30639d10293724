// Cutting faces into triangles.
#ifndef SCAPHE_SCENE_POLYGON_H
#define SCAPHE_SCENE_POLYGON_H

#include "scene/array.h"

#include <stdint.h>

enum { POLYGON_MAX_CORNERS = 100000 };

// Scratch memory, kept from face to face. Start with zeros.
typedef struct triangulator {
    array corners, dents, queue, triangles;
} triangulator;

// The face may be concave, bent, or touch itself along a cut to a hole. Returns `count` - 2
// triangles with the face's winding, as places in `vertices`, or NULL if memory runs out.
const uint32_t *triangulate(triangulator *scratch, const double *positions,
                            const uint32_t *vertices, uint32_t count);
void triangulator_free(triangulator *scratch);

#endif
