#version 430 core
// Decides once which way each triangle faces, so that its edges and its caps always agree.
#include "append.glsl"

layout(binding = SOLID_UNIT) uniform samplerBuffer solid_boxes;
layout(binding = FACING_IMAGE, r8i) uniform writeonly iimageBuffer facings;
layout(binding = CAP_IMAGE, r32ui) uniform writeonly uimageBuffer cap_list;

// A ray that enters a solid leaves it again, so while the light and the eye are both outside, one
// face of it is enough.
bool is_seen_from_outside(uint solid, uint copy) {
    vec3 low = texelFetch(solid_boxes, int(2 * solid)).xyz;
    vec3 high = texelFetch(solid_boxes, int(2 * solid + 1)).xyz;
    int placed = int(chunk.first_copy + copy);
    vec3 centre = place_caster((low + high) / 2, placed), half_size = (high - low) / 2;
#ifndef UNPLACED
    mat4x3 m = caster_placement(placed);
    half_size = mat3(abs(m[0]), abs(m[1]), abs(m[2])) * half_size;
#endif
    half_size += frame.rounding;
    return any(greaterThan(abs(centre), half_size)) &&
           (frame.light.w == 0 || any(greaterThan(abs(centre - frame.light.xyz), half_size)));
}

// Whether the triangle may enter the pyramid between the eye and the near rectangle.
bool may_be_clipped(vec3 a, vec3 b, vec3 c, vec3 normal) {
    mat4 m = frame.local_from_window;
    vec4 plane = vec4(normal, -dot(normal, a)) * m;
    vec2 across = plane.xy * vec2(frame.size);
    float low = min(plane.z, plane.z + plane.w + min(across.x, 0) + min(across.y, 0));
    float high = max(plane.z, plane.z + plane.w + max(across.x, 0) + max(across.y, 0));
    vec4 near = transpose(frame.clip_from_local)[2] - transpose(frame.clip_from_local)[3];
    float nearest = max(max(dot(near.xyz, a), dot(near.xyz, b)), dot(near.xyz, c)) + near.w;
    return low <= 0 && high >= 0 && nearest >= 0;
}

float size_of(vec3 v) {
    return abs(v.x) + abs(v.y) + abs(v.z);
}

// Counts the triangle if it lies between the eye and the light. `facing` is 1 or -1.
void test_eye(vec3 a, vec3 b, vec3 c, vec3 normal, float facing) {
    float unit = 1 / frame.reach;
    vec3 ray = towards_light(frame.eye.xyz) * facing * (frame.light.w == 0 ? 1 : unit);
    a = (a - frame.eye.xyz) * unit;
    b = (b - frame.eye.xyz) * unit;
    c = (c - frame.eye.xyz) * unit;
    vec3 ab = b - a, bc = c - b, ca = a - c;
    vec4 inside = vec4(dot(cross(a, ab), ray), dot(cross(b, bc), ray), dot(cross(c, ca), ray),
                       dot(a, normal) * facing);
    // The margin is for rounding at the edges, and wider at the plane, where the clipper has to
    // agree as well.
    float far = max(max(size_of(a), size_of(b)), size_of(c));
    vec3 lengths = vec3(size_of(ab), size_of(bc), size_of(ca));
    vec4 margin = far * vec4(lengths * size_of(ray) / (1 << 21), size_of(normal) / (1 << 17));
    if (all(greaterThanEqual(inside, -margin))) {
        if (all(greaterThan(inside, margin))) {
            atomicAdd(tally.count_at_eye, 1);
        } else {
            tally.doubtful = 1;
        }
    }
}

void main() {
    uint number = invocation_index();
    if (number >= batch.triangle_count * chunk.copy_count) {
        return;
    }
    uvec2 split = split_number(number, batch.triangle_count);
    uint copy = split.x;
    uvec4 welded = texelFetch(welded_triangles, int(split.y));
    uvec3 corners = welded.xyz;
    vec3 a = copy_vertex(copy, corners.x), b = copy_vertex(copy, corners.y);
    vec3 c = copy_vertex(copy, corners.z);
    if (MOVING != 0) {
        // Vertices that were welded may have parted since.
        uvec3 own = caster_corners(split.y);
        mat3 now = mat3(copy_vertex(copy, own.x), copy_vertex(copy, own.y),
                        copy_vertex(copy, own.z));
        corners = uvec3(now[0] == a ? corners.x : own.x, now[1] == b ? corners.y : own.y,
                        now[2] == c ? corners.z : own.z);
        a = now[0], b = now[1], c = now[2];
    }

    // In units of the scene's reach, so that the products stay within a float's range.
    float unit = 1 / frame.reach;
    vec3 normal = cross((b - a) * unit, (c - a) * unit);
    float lean = dot(normal, towards_light(a));
    int facing = any(equal(corners, corners.yzx)) ? 0 : int(lean > 0) - int(lean < 0);
    if (FACES == LIT_FACES) {
        facing = max(facing, 0);
    } else if (FACES == LIT_FACES_OF_SOLIDS && facing < 0 && welded.w != 0) {
        facing = is_seen_from_outside(welded.w - 1, copy) ? 0 : facing;
    }

    bool loose = corners != welded.xyz;
    imageStore(facings, int(number), ivec4(loose ? 0 : facing));
    if (facing == 0) {
        return;
    }
    if (loose) {
        corners += copy * chunk.vertex_count;
        for (int i = 0; i < 3; i++) {
            append_side(corners.x, corners.y, facing);
            corners = corners.yzx;
        }
    }
    if (CAPS == ALL_CAPS || (CAPS == CLIPPED_CAPS && may_be_clipped(a, b, c, normal))) {
        uint slot = atomicAdd(tally.caps.x, 3) / 3;
        imageStore(cap_list, int(slot), uvec4(2 * number + uint(facing < 0)));
    }
    if (COUNT_AT_EYE != 0) {
        test_eye(a, b, c, normal, float(facing));
    }
}
