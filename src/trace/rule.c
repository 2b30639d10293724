#include "trace/rule.h"

#include "core/exact.h"
#include "core/numbers.h"
#include "core/points.h"

static float largest_coordinate(const triangle *caster) {
    float largest = 0;
    for (int i = 0; i < 9; i++) {
        largest = max_float(largest, fabsf(caster->corner[i / 3][i % 3]));
    }
    return largest;
}

// Whether `offset` leaves the thickened plane, on the side that its normal has if `side` is 1.
static bool leaves_plane(const triangle *caster, int side, difference offset, margin thickness) {
    difference first = {caster->corner[side > 0 ? 1 : 2], caster->corner[0]};
    difference second = {caster->corner[side > 0 ? 2 : 1], caster->corner[0]};
    return exact_triple_sign(first, second, offset, thickness) > 0;
}

static difference from_light(const light_face *face, const float point[3]) {
    return (difference){face->is_sun ? EXACT_ZERO : point, face->light};
}

int triangle_orientation(const light_face *face, const triangle *caster) {
    difference away = from_light(face, caster->corner[0]);
    margin thickness = {face->is_sun ? 0 : (double)CONTACT_RADIUS * largest_coordinate(caster),
                        EXACT_ZERO};
    return leaves_plane(caster, 1, away, thickness)    ? 1
           : leaves_plane(caster, -1, away, thickness) ? -1
                                                       : 0;
}

bool is_clear_of(const light_face *face, const triangle *caster, int side,
                 const float receiver[3]) {
    margin contact = {(double)face->contact * largest_coordinate(caster), face->receiver_radius};
    return leaves_plane(caster, side, (difference){receiver, caster->corner[0]}, contact);
}

bool triangle_blocks(const light_face *face, const triangle *caster, int orientation,
                     const float receiver[3]) {
    if (!is_clear_of(face, caster, orientation, receiver)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        difference start = {caster->corner[i], receiver};
        difference along = {caster->corner[(i + 1) % 3], caster->corner[i]};
        if (exact_triple_sign(start, along, from_light(face, receiver), (margin){0, EXACT_ZERO}) ==
            -orientation) {
            return false;
        }
    }
    return true;
}

bool normal_faces_light(const local_light *light, const double normal[3], const float receiver[3]) {
    if (!normal[0] && !normal[1] && !normal[2]) {
        return true;
    }
    float rounded[3];
    direction_to_floats(normal, rounded);
    difference to_light = {light->vector, light->kind == SCAPHE_SUN ? EXACT_ZERO : receiver};
    return exact_dot_sign((difference){rounded, EXACT_ZERO}, to_light) > 0;
}
