// Points are chosen in local coordinates, from the floats that the tracer works on.
#include "trace/trial.h"

#include <stdlib.h>

typedef struct aim {
    random_state *random;
    const trial_plan *plan;
    const oracle *judge;
    const scaphe_light *light;
} aim;

static const vec3d *any_triangle(const aim *at) {
    size_t choices = at->plan->aim == AIM_EDGE_ON ? 1 : at->judge->triangle_count;
    return at->judge->triangles[random_below(at->random, choices)].corners;
}

static vec3d small_whole_vector(const aim *at, double reach) {
    vec3d vector = random_in_cube(at->random, reach + 0.5);
    vector = (vec3d){round(vector.x), round(vector.y), round(vector.z)};
    return largest_magnitude(vector) > 0 ? vector : (vec3d){0, 0, 1};
}

static vec3d from_shape_space(const aim *at, vec3d point) {
    return vec3d_along(vec3d_sub(at->plan->offset, at->judge->origin), point, at->plan->scale);
}

static vec3d to_world(const aim *at, vec3d local) {
    vec3d world = vec3d_add(local, at->judge->origin);
    double excess = largest_magnitude(world) / (0.99 * SCAPHE_MAX_COORDINATE);
    return excess > 1 ? vec3d_scale(world, 1 / excess) : world;
}

static vec3d anywhere(const aim *at) {
    return from_shape_space(at, random_in_cube(at->random, 9));
}

static vec3d far_away(const aim *at) {
    double reach = pow(10, random_between(at->random, 1, 7));
    return from_shape_space(at, random_in_cube(at->random, reach));
}

static vec3d on_lattice(const aim *at) {
    return from_shape_space(at, vec3d_scale(small_whole_vector(at, 14), 0.5));
}

static vec3d on_face(const aim *at) {
    return random_on_triangle(at->random, any_triangle(at));
}

// At a corner, the middle of an edge, or anywhere on one.
static vec3d on_outline(const aim *at) {
    const vec3d *corners = any_triangle(at);
    size_t first = random_below(at->random, 3);
    double share = one_in(at->random, 3) ? random_between(at->random, 0, 1)
                                         : 0.5 * (double)random_below(at->random, 2);
    return vec3d_along(corners[first], vec3d_sub(corners[(first + 1) % 3], corners[first]), share);
}

static vec3d in_a_plane(const aim *at) {
    vec3d weights = small_whole_vector(at, 3);
    return vec3d_on_triangle(any_triangle(at), weights.x, weights.y);
}

// Close to where a triangle starts to count.
static vec3d at_contact_radius(const aim *at) {
    const vec3d *corners = any_triangle(at);
    vec3d normal = vec3d_triangle_normal(corners);
    vec3d outwards = {copysign(1, normal.x), copysign(1, normal.y), copysign(1, normal.z)};
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        largest = fmax(largest, largest_magnitude(corners[i]));
    }
    double radii = one_in(at->random, 2) ? 1 : random_between(at->random, 0, 3);
    radii *= one_in(at->random, 2) ? 1 : -1;
    return vec3d_along(random_on_triangle(at->random, corners), outwards,
                       radii * 0x1p-21 * largest);
}

typedef vec3d point_chooser(const aim *at);

static vec3d sun_direction(const aim *at) {
    const vec3d *corners = any_triangle(at);
    vec3d direction = {0};
    switch (random_below(at->random, 6)) {
    case 0:
        return small_whole_vector(at, 1); // along an axis or a diagonal
    case 1:
        return small_whole_vector(at, 3);
    case 2: // a hair off an axis
        direction = random_in_cube(at->random, pow(10, random_between(at->random, -44, -3)));
        return vec3d_add(direction, one_in(at->random, 2) ? (vec3d){0, 0, 1} : (vec3d){-1, 0, 0});
    case 3: // sees a triangle edge-on
        direction = small_whole_vector(at, 1);
        direction = vec3d_sub(vec3d_on_triangle(corners, direction.x, direction.y), corners[0]);
        break;
    default:
        break;
    }
    return largest_magnitude(direction) > 0 ? direction : random_direction(at->random);
}

static double any_length(random_state *random, double exponent_limit) {
    return one_in(random, 4) ? exp2(round(random_between(random, -1, 1) * exponent_limit)) : 1;
}

static scaphe_light edge_on_light(const aim *at) {
    const vec3d *corners = any_triangle(at);
    vec3d weights = random_in_cube(at->random, 3);
    vec3d along = vec3d_sub(vec3d_on_triangle(corners, weights.x, weights.y), corners[0]);
    double tilt = copysign(pow(10, random_between(at->random, -8, -3)), weights.z);
    vec3d normal = vec3d_unit(vec3d_triangle_normal(corners));
    along = vec3d_along(along, normal, tilt * vec3d_length(along));
    if (one_in(at->random, 2) && largest_magnitude(along) > 0) {
        return sun_towards(along);
    }
    double distance = exp2(random_between(at->random, 0, 12));
    return point_light_at(to_world(at, vec3d_along(corners[0], along, distance)));
}

scaphe_light trial_light(random_state *random, const trial_plan *plan, const oracle *judge) {
    aim at = {random, plan, judge};
    if (plan->aim == AIM_EDGE_ON) {
        return edge_on_light(&at);
    }
    if (plan->aim == AIM_AT_OUTLINES && !one_in(random, 4)) {
        return one_in(random, 2) ? sun_towards(random_direction(random))
                                 : point_light_at(to_world(&at, anywhere(&at)));
    }
    if (one_in(random, 2)) {
        vec3d direction = sun_direction(&at);
        return sun_towards(vec3d_scale(direction, any_length(random, 600)));
    }
    static point_chooser *const places[] = {anywhere, anywhere,   far_away,   on_lattice,
                                            on_face,  on_outline, in_a_plane, at_contact_radius};
    vec3d position = places[random_below(random, COUNT_OF(places))](&at);
    scaphe_light light = point_light_at(to_world(&at, position));
    if (one_in(random, 4)) {
        vec3d axis = sun_direction(&at);
        light.kind = SCAPHE_SPOT;
        light.direction[0] = axis.x;
        light.direction[1] = axis.y;
        light.direction[2] = axis.z;
        light.cone_angle = 15 * (double)random_below(random, 13);
    }
    return light;
}

static vec3d local_light(const aim *at) {
    return rounded_to_floats(vec3d_sub(vec3d_load(at->light->position), at->judge->origin));
}

// A step from `point` that leads away from the light.
static vec3d downstream(const aim *at, vec3d point) {
    if (at->light->kind != SCAPHE_SUN) {
        return vec3d_sub(point, local_light(at));
    }
    vec3d direction = vec3d_load(at->light->direction);
    direction = vec3d_scale(direction, ldexp(-1, -ilogb(largest_magnitude(direction))));
    return vec3d_scale(rounded_to_floats(direction), at->plan->scale);
}

static vec3d behind(const aim *at, vec3d point) {
    static const double steps[] = {0.25, 0.5, 1, 1, 2, 3, -0.5, -2, 0x1p-10, 0x1p-18};
    double step = one_in(at->random, 4) ? random_between(at->random, 0, 3)
                                        : steps[random_below(at->random, COUNT_OF(steps))];
    return vec3d_along(point, downstream(at, point), step);
}

static vec3d behind_outline(const aim *at) {
    return behind(at, on_outline(at));
}

static vec3d behind_face(const aim *at) {
    return behind(at, on_face(at));
}

// At the light, or along an axis or a diagonal from it, where a projection would have its seams.
static vec3d around_light(const aim *at) {
    if (at->light->kind == SCAPHE_SUN) {
        return on_lattice(at);
    }
    double distance = at->plan->scale * exp2(3 - (double)random_below(at->random, 6) *
                                                     (double)(1 + 4 * one_in(at->random, 4)));
    distance *= !one_in(at->random, 16);
    return vec3d_along(local_light(at), small_whole_vector(at, 1), distance);
}

static vec3d hard_point(const aim *at, bool with_outliers) {
    static point_chooser *const places[] = {
        anywhere,       on_lattice,     on_face,     on_outline,   in_a_plane,
        behind_outline, behind_outline, behind_face, around_light, at_contact_radius};
    return with_outliers && one_in(at->random, 50)
               ? far_away(at)
               : places[random_below(at->random, COUNT_OF(places))](at);
}

// From touching the caster to thousands of times its size away.
static vec3d aimed_point(const aim *at) {
    vec3d point = at->plan->aim == AIM_EDGE_ON ? on_face(at) : on_outline(at);
    double blur = one_in(at->random, 2) ? 0 : 0x1p-23 * largest_magnitude(point);
    point = vec3d_add(point, random_in_cube(at->random, blur));
    double spread = one_in(at->random, 2) ? 4 : 14;
    return vec3d_along(point, downstream(at, point),
                       exp2(random_between(at->random, -spread, spread)));
}

// Runs of points around a hard one each: the same point, its neighbouring floats, or a patch such
// as a few pixels would see.
static void choose_positions(const aim *at, vec3d *positions, size_t count) {
    static const size_t run_lengths[] = {1, 1, 1, 7, 16, 16, 100, 2000, SIZE_MAX};
    size_t run_length = run_lengths[random_below(at->random, COUNT_OF(run_lengths))];
    bool with_outliers = one_in(at->random, 4);
    vec3d centre = {0}, patch[3] = {{0}};
    for (size_t i = 0; i < count; i++) {
        if (i % run_length == 0) {
            centre = patch[0] = hard_point(at, with_outliers);
            double spreads[] = {0, 0x1p-22 * largest_magnitude(centre), 0.002 * at->plan->scale,
                                0.1 * at->plan->scale};
            double spread = spreads[random_below(at->random, COUNT_OF(spreads))];
            const vec3d *corners = any_triangle(at);
            if (run_length > 1 && one_in(at->random, 3)) { // lying on a face
                centre = patch[0] = random_on_triangle(at->random, corners);
            }
            for (int side = 1; side < 3; side++) {
                patch[side] =
                    vec3d_along(centre, vec3d_unit(vec3d_sub(corners[side], corners[0])), spread);
            }
        }
        vec3d weights = i % run_length ? random_in_cube(at->random, 1) : (vec3d){0};
        positions[i] = to_world(at, vec3d_on_triangle(patch, weights.x, weights.y));
    }
}

static vec3d choose_normal(const aim *at, vec3d position) {
    vec3d away = downstream(at, rounded_to_floats(vec3d_sub(position, at->judge->origin)));
    away = vec3d_scale(away, 1 / at->plan->scale);
    switch (random_below(at->random, 8)) {
    case 0:
        return (vec3d){0};
    case 1: // at right angles to the light, or within rounding of that
        return vec3d_cross(away, small_whole_vector(at, 1));
    case 2:
        return small_whole_vector(at, 1);
    case 3:
        return random_direction(at->random);
    default:
        return vec3d_scale(away, -1);
    }
}

scaphe_receivers trial_receivers_create(random_state *random, const trial_plan *plan,
                                        const oracle *judge, const scaphe_light *light,
                                        size_t count) {
    aim at = {random, plan, judge, light};
    vec3d *points = must_allocate(count, sizeof *points);
    for (size_t i = 0; i < count && plan->aim != AIM_ANYWHERE; i++) {
        points[i] = to_world(&at, aimed_point(&at));
    }
    if (plan->aim == AIM_ANYWHERE) {
        choose_positions(&at, points, count);
    }
    scaphe_receivers receivers = {.off_surface = one_in(random, 4)};
    receivers.positions =
        scatter_points(random, points, count, one_in(random, 2) ? SCAPHE_FLOAT32 : SCAPHE_FLOAT64);
    if (one_in(random, 6)) {
        receivers.rounded_to = plan->scale * pow(10, random_between(random, -7, -1));
    }
    if (one_in(random, 3)) {
        bool doubles = one_in(random, 2);
        for (size_t i = 0; i < count; i++) {
            vec3d normal = choose_normal(&at, points[i]);
            points[i] = vec3d_scale(normal, any_length(random, doubles ? 600 : 80));
        }
        receivers.normals =
            scatter_points(random, points, count, doubles ? SCAPHE_FLOAT64 : SCAPHE_FLOAT32);
    }
    free(points);
    return receivers;
}

void trial_receivers_free(scaphe_receivers *receivers) {
    free((void *)receivers->positions.data);
    free((void *)receivers->normals.data);
}
