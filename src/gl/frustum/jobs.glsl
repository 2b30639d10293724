// Coverage by compute shaders. A triangle that may block something becomes a job, and queue n holds
// the jobs that 2^n invocations share. Those deal out its rows of cells, and then parts of rows.
#include "coverage.glsl"
#include "gl/shaders/casters.glsl"

// Its first triangle, that triangle's copy, and its size, which is also the room in each queue.
layout(location = 0) uniform ivec3 this_round;

// The triangle's number in the round, and the first and last grid that it may touch.
int pack_job(int item, int first_grid, int last_grid) {
    return item | (first_grid + last_grid * MAX_GRIDS) << ROUND_BITS;
}

ivec3 unpack_job(int job) {
    int both = job >> ROUND_BITS;
    return ivec3(job & (1 << ROUND_BITS) - 1, both & MAX_GRIDS - 1, both / MAX_GRIDS);
}

mat3 corners_of(int item, out uvec3 vertices) {
    uint triangle = uint(this_round.x) + item;
    int copy = this_round.y;
#ifndef UNPLACED
    copy += int(triangle / batch.triangle_count);
    triangle %= batch.triangle_count;
#endif
    vertices = caster_corners(triangle);
    return mat3(caster_vertex(vertices.x, copy), caster_vertex(vertices.y, copy),
                caster_vertex(vertices.z, copy));
}

int ceiling_log2(int value) {
    return findMSB(max(value, 1) - 1) + 1;
}
