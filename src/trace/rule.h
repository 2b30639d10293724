// The rule of docs/exactness.md, for one receiver and one triangle. The kernel asks here whenever
// its floats leave a doubt.
#ifndef SCAPHE_TRACE_RULE_H
#define SCAPHE_TRACE_RULE_H

#include "trace/light.h"

// In a face's coordinates.
typedef struct triangle {
    float corner[3][3];
} triangle;

// 1 if (b - a) x (c - a) points away from the light and -1 if towards it. 0 if the triangle casts
// nothing, since it has no area, is edge-on, or its plane touches the light.
int triangle_orientation(const light_face *face, const triangle *caster);

// Whether the receiver is out of contact with the triangle's plane, on the side that
// (b - a) x (c - a) points to if `side` is 1, and on the other if it is -1.
bool is_clear_of(const light_face *face, const triangle *caster, int side, const float receiver[3]);

// `orientation` is that triangle's, and not 0.
bool triangle_blocks(const light_face *face, const triangle *caster, int orientation,
                     const float receiver[3]);

// In the scene's coordinates; the normal is finite.
bool normal_faces_light(const local_light *light, const double normal[3], const float receiver[3]);

#endif
