#include "trace/oracle.h"

#include "support/soup.h"

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

enum { TRIANGLES_PER_BALL = 32 };

typedef struct oracle_ball {
    vec3d centre;
    double radius;
} oracle_ball;

// Rounding the input ------------------------------------------------------------------------------

vec3d read_point(const scaphe_points *points, size_t index, int dimensions) {
    size_t size = points->type == SCAPHE_FLOAT64 ? sizeof(double) : sizeof(float);
    size_t length = size * (size_t)dimensions;
    const char *bytes =
        (const char *)points->data + index * (points->stride ? points->stride : length);
    double doubles[3] = {0};
    float floats[3] = {0};
    memcpy(points->type == SCAPHE_FLOAT64 ? (void *)doubles : floats, bytes, length);
    return points->type == SCAPHE_FLOAT64 ? vec3d_load(doubles) : vec3d_load_floats(floats);
}

vec3d rounded_to_floats(vec3d exact) {
    // Volatile, since GCC 12's vectoriser can drop a conversion to float and back.
    volatile float x = (float)exact.x, y = (float)exact.y, z = (float)exact.z;
    return (vec3d){x, y, z};
}

double largest_magnitude(vec3d a) {
    return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z)));
}

static vec3d rounded_direction(vec3d direction) {
    if (largest_magnitude(direction) == 0) {
        return direction;
    }
    int shift = -ilogb(largest_magnitude(direction));
    return rounded_to_floats(
        (vec3d){ldexp(direction.x, shift), ldexp(direction.y, shift), ldexp(direction.z, shift)});
}

static vec3d local_vertex(const oracle *self, const scaphe_mesh *mesh, size_t copy, size_t index) {
    vec3d given = read_point(&mesh->vertices, index, 3);
    if (!mesh->placements) {
        return rounded_to_floats(vec3d_sub(given, self->origin));
    }
    float x = (float)given.x, y = (float)given.y, z = (float)given.z, local[3];
    double origin[3] = {self->origin.x, self->origin.y, self->origin.z};
    for (int i = 0; i < 3; i++) {
        const double *row = mesh->placements[copy].m[i];
        local[i] = (((float)row[0] * x + (float)row[1] * y) + (float)row[2] * z) +
                   (float)(row[3] - origin[i]);
    }
    return vec3d_load_floats(local);
}

static size_t vertex_index(const scaphe_mesh *mesh, size_t triangle, int corner) {
    size_t position = 3 * triangle + (size_t)corner;
    return mesh->indices ? mesh->indices[position] : position;
}

static size_t copy_count(const scaphe_mesh *mesh) {
    return mesh->placements ? mesh->placement_count : 1;
}

static void add_triangles(oracle *self, const scaphe_mesh *mesh, size_t copy) {
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        oracle_triangle *triangle = &self->triangles[self->triangle_count];
        *triangle = (oracle_triangle){.mesh = mesh, .index = index};
        oracle_ball *ball = &self->balls[self->triangle_count / TRIANGLES_PER_BALL];
        for (int i = 0; i < 3; i++) {
            vec3d corner = local_vertex(self, mesh, copy, vertex_index(mesh, index, i));
            if (i == 0 && self->triangle_count % TRIANGLES_PER_BALL == 0) {
                ball->centre = corner;
            }
            ball->radius = fmax(ball->radius, vec3d_length(vec3d_sub(corner, ball->centre)));
            triangle->corners[i] = corner;
        }
        self->triangle_count++;
    }
}

oracle oracle_create(const scaphe_mesh *meshes, size_t mesh_count, const scaphe_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < mesh_count; i++) {
        count += meshes[i].triangle_count * copy_count(&meshes[i]);
    }
    double origin[3];
    scaphe_scene_origin(scene, origin);
    oracle self = {.origin = vec3d_load(origin),
                   .triangles = must_allocate(count, sizeof *self.triangles),
                   .balls = must_allocate(count / TRIANGLES_PER_BALL + 1, sizeof *self.balls)};
    for (size_t i = 0; i < mesh_count; i++) {
        for (size_t copy = 0; copy < copy_count(&meshes[i]); copy++) {
            add_triangles(&self, &meshes[i], copy);
        }
    }
    return self;
}

void oracle_free(oracle *self) {
    free(self->triangles);
    free(self->balls);
}

// One receiver and one light, in local coordinates.
typedef struct question {
    vec3d receiver;
    vec3d light; // a direction, for a sun
    vec3d ray;   // towards the light, to within one rounding of each component
    vec3d input_radius;
    bool sun, off_surface;
} question;

static question pose_question(const oracle *self, const scaphe_light *light,
                              const scaphe_receivers *receivers, size_t index) {
    question asked = {.sun = light->kind == SCAPHE_SUN, .off_surface = receivers->off_surface};
    vec3d origin = self->origin;
    asked.receiver =
        rounded_to_floats(vec3d_sub(read_point(&receivers->positions, index, 3), origin));
    asked.light = asked.sun ? rounded_direction(vec3d_load(light->direction))
                            : rounded_to_floats(vec3d_sub(vec3d_load(light->position), origin));
    asked.ray = asked.sun ? asked.light : vec3d_sub(asked.light, asked.receiver);
    double spacing = receivers->positions.type == SCAPHE_FLOAT64 ? 0x1p-52 : 0x1p-23;
    double half_step = receivers->rounded_to / 2;
    asked.input_radius = rounded_to_floats((vec3d){half_step + fabs(origin.x) * spacing,
                                                   half_step + fabs(origin.y) * spacing,
                                                   half_step + fabs(origin.z) * spacing});
    return asked;
}

// Clear misses ------------------------------------------------------------------------------------
// Doubles neither overflow nor underflow on products of four floats, and each expression below
// rounds fewer than twenty times, so a margin of 1e-12 of its terms is hundreds of times enough.

static const double margin = 1e-12;

static bool line_misses_ball(const question *asked, double ray_length, const oracle_ball *ball) {
    vec3d offset = vec3d_sub(ball->centre, asked->receiver);
    vec3d moment = vec3d_cross(offset, asked->ray);
    double offset_bound = fabs(offset.x) + fabs(offset.y) + fabs(offset.z);
    double reach = (ball->radius + margin * (ball->radius + offset_bound)) * ray_length;
    return vec3d_dot(moment, moment) > reach * reach;
}

static bool line_misses_triangle(const question *asked, const vec3d corners[3]) {
    bool left = false, right = false;
    vec3d ray = asked->ray;
    for (int i = 0; i < 3; i++) {
        vec3d a = vec3d_sub(corners[i], asked->receiver);
        vec3d b = vec3d_sub(corners[(i + 1) % 3], asked->receiver);
        double side = vec3d_dot(ray, vec3d_cross(a, b));
        double terms = fabs(ray.x) * (fabs(a.y * b.z) + fabs(a.z * b.y)) +
                       fabs(ray.y) * (fabs(a.z * b.x) + fabs(a.x * b.z)) +
                       fabs(ray.z) * (fabs(a.x * b.y) + fabs(a.y * b.x));
        left |= side > margin * terms;
        right |= side < -margin * terms;
    }
    return left && right;
}

// Exact arithmetic --------------------------------------------------------------------------------

typedef mpz_t exact_vector[3];

// Kept between triangles, so that GMP seldom allocates.
typedef struct workspace {
    exact_vector receiver, light, ray, corner, edge_b, edge_c, normal, offset, radius, product;
    exact_vector numbers;
} workspace;

static void for_each_number(workspace *work, void (*apply)(mpz_ptr)) {
    mpz_t *vectors[] = {work->receiver, work->light,   work->ray,    work->corner,
                        work->edge_b,   work->edge_c,  work->normal, work->offset,
                        work->radius,   work->product, work->numbers};
    for (size_t i = 0; i < 3 * (sizeof vectors / sizeof(void *)); i++) {
        apply(vectors[i / 3][i % 3]);
    }
}

// In units of 2^-170, of which every float, and 2^-21 of every float, is a whole number.
static void exact_set(exact_vector result, vec3d value) {
    mpz_set_d(result[0], value.x * 0x1p170);
    mpz_set_d(result[1], value.y * 0x1p170);
    mpz_set_d(result[2], value.z * 0x1p170);
}

static void exact_sub(exact_vector result, exact_vector a, exact_vector b) {
    for (int i = 0; i < 3; i++) {
        mpz_sub(result[i], a[i], b[i]);
    }
}

static void exact_cross(exact_vector result, exact_vector a, exact_vector b) {
    for (int i = 0; i < 3; i++) {
        mpz_mul(result[i], a[(i + 1) % 3], b[(i + 2) % 3]);
        mpz_submul(result[i], a[(i + 2) % 3], b[(i + 1) % 3]);
    }
}

static void exact_dot(mpz_t result, exact_vector a, exact_vector b) {
    mpz_mul(result, a[0], b[0]);
    mpz_addmul(result, a[1], b[1]);
    mpz_addmul(result, a[2], b[2]);
}

// The side of the triangle's plane that `point` is on, or 0 if the plane meets the box around it
// whose half widths are `radius` + `extra`. Leaves point - corner in `offset`.
static int side_of_plane(workspace *work, exact_vector point, double radius, vec3d extra) {
    exact_set(work->radius, (vec3d){radius, radius, radius});
    exact_set(work->product, extra);
    for (int i = 0; i < 3; i++) {
        mpz_add(work->radius[i], work->radius[i], work->product[i]);
        mpz_abs(work->product[i], work->normal[i]);
    }
    exact_sub(work->offset, point, work->corner);
    mpz_ptr height = work->numbers[0], contact = work->numbers[1];
    exact_dot(height, work->normal, work->offset);
    exact_dot(contact, work->product, work->radius);
    return mpz_cmpabs(height, contact) <= 0 ? 0 : mpz_sgn(height);
}

// If the triangle blocks, also gives the weights of its second and third corners at the crossing.
static bool blocks_exactly(workspace *work, const question *asked, const vec3d corners[3],
                           double weights[2]) {
    exact_set(work->corner, corners[0]);
    exact_set(work->edge_b, corners[1]);
    exact_set(work->edge_c, corners[2]);
    exact_sub(work->edge_b, work->edge_b, work->corner);
    exact_sub(work->edge_c, work->edge_c, work->corner);
    exact_cross(work->normal, work->edge_b, work->edge_c);
    double radius =
        0x1p-21 * fmax(largest_magnitude(corners[0]),
                       fmax(largest_magnitude(corners[1]), largest_magnitude(corners[2])));

    mpz_ptr u = work->numbers[0], v = work->numbers[1], whole = work->numbers[2];
    exact_dot(whole, work->normal, work->ray);
    int light_side =
        asked->sun ? mpz_sgn(whole) : side_of_plane(work, work->light, radius, (vec3d){0});
    int receiver_side = asked->off_surface
                            ? side_of_plane(work, work->receiver, 0, (vec3d){0})
                            : side_of_plane(work, work->receiver, radius, asked->input_radius);
    if (light_side * receiver_side >= 0) {
        return false;
    }

    // Cramer's rule on receiver + t ray = corner + (u edge_b + v edge_c) / whole.
    exact_cross(work->product, work->offset, work->edge_c);
    exact_dot(u, work->product, work->ray);
    exact_cross(work->product, work->edge_b, work->offset);
    exact_dot(v, work->product, work->ray);
    if (mpz_sgn(u) * mpz_sgn(whole) < 0 || mpz_sgn(v) * mpz_sgn(whole) < 0) {
        return false;
    }
    weights[0] = mpz_get_d(u) / mpz_get_d(whole);
    weights[1] = mpz_get_d(v) / mpz_get_d(whole);
    mpz_add(u, u, v);
    return mpz_cmpabs(u, whole) <= 0;
}

// The inexact parts -------------------------------------------------------------------------------

enum { MAY_BE_LIT = 1 << SCAPHE_LIT, MAY_BE_BLOCKED = 1 << SCAPHE_BLOCKED };

static size_t texel_at(double coordinate, uint32_t size, scaphe_wrap wrap) {
    double texel = floor(coordinate), period = wrap == SCAPHE_WRAP_MIRROR ? 2.0 * size : size;
    if (wrap == SCAPHE_WRAP_CLAMP) {
        return (size_t)fmin(fmax(texel, 0), size - 1);
    }
    texel -= period * floor(texel / period);
    return (size_t)(texel < size ? texel : period - 1 - texel);
}

// What the texels within a hundredth of one from the crossing allow.
static unsigned through_cutout(const oracle_triangle *triangle, const double weights[2]) {
    const scaphe_cutout *cutout = &triangle->mesh->cutout;
    vec3d uvs[3];
    for (int i = 0; i < 3; i++) {
        uvs[i] = read_point(&cutout->uvs, vertex_index(triangle->mesh, triangle->index, i), 2);
    }
    vec3d uv = vec3d_on_triangle(uvs, weights[0], weights[1]);
    unsigned allowed = 0;
    for (int corner = 0; corner < 4; corner++) {
        double across = uv.x * cutout->width + (corner & 1 ? 0.01 : -0.01);
        double down = uv.y * cutout->height + (corner & 2 ? 0.01 : -0.01);
        size_t texel = texel_at(down, cutout->height, cutout->wrap_v) * cutout->width +
                       texel_at(across, cutout->width, cutout->wrap_u);
        double alpha = cutout->alpha[texel * (cutout->stride ? cutout->stride : 1)] / 255.0;
        allowed |=
            alpha < (cutout->cutoff > 0 ? cutout->cutoff : 0.5) ? MAY_BE_LIT : MAY_BE_BLOCKED;
    }
    return allowed;
}

// Positive inside a spot's cone, negative outside, and 0 on the rim.
static int side_of_cone(const scaphe_light *light, const question *asked) {
    vec3d axis = rounded_direction(vec3d_load(light->direction));
    double angle = atan2(vec3d_length(vec3d_cross(axis, asked->ray)), -vec3d_dot(axis, asked->ray));
    double rim = (light->cone_angle > 0 ? light->cone_angle : 30) * FULL_TURN / 360;
    bool unclear = largest_magnitude(asked->ray) == 0 || fabs(angle - rim) < 1e-4;
    return unclear ? 0 : angle < rim ? 1 : -1;
}

// The verdict -------------------------------------------------------------------------------------

static verdict judge_triangles(const oracle *self, workspace *work, const question *asked) {
    verdict result = {MAY_BE_LIT};
    double ray_length = vec3d_length(asked->ray);
    for (size_t i = 0; i < self->triangle_count; i++) {
        const oracle_triangle *triangle = &self->triangles[i];
        double weights[2];
        if (i % TRIANGLES_PER_BALL == 0 &&
            line_misses_ball(asked, ray_length, &self->balls[i / TRIANGLES_PER_BALL])) {
            i += TRIANGLES_PER_BALL - 1;
        } else if (!line_misses_triangle(asked, triangle->corners) &&
                   blocks_exactly(work, asked, triangle->corners, weights)) {
            unsigned allowed =
                triangle->mesh->cutout.alpha ? through_cutout(triangle, weights) : MAY_BE_BLOCKED;
            if (allowed == MAY_BE_BLOCKED) {
                return (verdict){MAY_BE_BLOCKED, triangle};
            }
            result.allowed |= allowed;
        }
    }
    return result;
}

static bool faces_away(workspace *work, const scaphe_receivers *receivers, size_t index) {
    vec3d normal = receivers->normals.data ? read_point(&receivers->normals, index, 3) : (vec3d){0};
    exact_set(work->normal, rounded_direction(normal));
    exact_dot(work->numbers[0], work->normal, work->ray);
    return largest_magnitude(normal) > 0 && mpz_sgn(work->numbers[0]) <= 0;
}

verdict oracle_judge(const oracle *self, const scaphe_light *light,
                     const scaphe_receivers *receivers, size_t index) {
    question asked = pose_question(self, light, receivers, index);
    int cone = light->kind == SCAPHE_SPOT ? side_of_cone(light, &asked) : 1;
    if (cone < 0) {
        return (verdict){1 << SCAPHE_OUTSIDE_CONE};
    }
    workspace work;
    for_each_number(&work, mpz_init);
    exact_set(work.receiver, asked.receiver);
    exact_set(work.light, asked.light);
    exact_set(work.ray, asked.sun ? (vec3d){0} : asked.receiver);
    exact_sub(work.ray, work.light, work.ray);
    verdict result = faces_away(&work, receivers, index) ? (verdict){1 << SCAPHE_FACING_AWAY}
                                                         : judge_triangles(self, &work, &asked);
    for_each_number(&work, mpz_clear);
    result.allowed |= cone == 0 ? 1 << SCAPHE_OUTSIDE_CONE : 0;
    return result;
}
