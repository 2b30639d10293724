#version 430 core
#include "frustum.glsl"
#include "jobs.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(binding = JOB_UNIT) uniform isamplerBuffer jobs;
layout(binding = DEAL_BLOCK, std140) uniform Dealt {
    uvec4 dispatch;
    uvec4 deals[QUEUE_COUNT]; // see deal_jobs.comp
};

// This is invocation number `lane` of 2^queue.
void trace_grid(Frustum frustum, mat3 seen, Grid grid, int lane, int queue) {
    ivec4 box = cell_box(seen, grid);
    mat3 outline = outline_of(frustum.sides_from_local, grid, 0.5);
    int part_bits = max(queue - ceiling_log2(box.w + 1 - box.y), 0);
    int part = lane & (1 << part_bits) - 1;
    for (int y = box.y + (lane >> part_bits); y <= box.w; y += 1 << queue - part_bits) {
        vec3 x = crossings_at(outline, y + 0.5) - 0.5;
        float left = most_of(mix(vec3(box.x), x, greaterThan(outline[0], vec3(0))));
        float right = least_of(mix(vec3(box.z), x, lessThan(outline[0], vec3(0))));
        int first = int(ceil(clamp(left, box.x, box.z + 1)));
        int end = int(clamp(right + 1, first, box.z + 1));
        int begin = start_of(cell_index(grid, first, y));
        int count = start_of(cell_index(grid, end, y)) - begin;
        int share = (count + (1 << part_bits) - 1) >> part_bits;
        trace_receivers(frustum, begin + part * share, begin + min((part + 1) * share, count));
    }
}

void main() {
    const int GROUP_BITS = findMSB(GROUP_SIZE);
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    int queue = 0;
    for (int i = 0; i < QUEUE_COUNT; i++) {
        queue += int(group < deals[i].x);
    }
    // The sum may wrap, but not in the bits that `lane` keeps.
    group -= deals[queue].x;
    uint invocation = group * GROUP_SIZE + gl_LocalInvocationID.x;
    uint index = queue >= GROUP_BITS ? group >> (queue - GROUP_BITS) : invocation >> queue;
    if (index >= deals[queue].y) {
        return;
    }
    ivec3 job = unpack_job(texelFetch(jobs, queue * this_round.z + int(index)).x);
    uvec3 vertices;
    mat3 corners = corners_of(job.x, vertices), seen = light_positions_of(corners);
    Frustum frustum;
    frustum.sides_from_local = frustum_planes(corners);
#ifdef CUTOUT
    frustum.uvs = mat3x2(caster_uv(vertices.x), caster_uv(vertices.y), caster_uv(vertices.z));
#endif
    for (int i = job.y; i <= job.z; i++) {
        trace_grid(frustum, seen, grids[i], int(invocation & (1u << queue) - 1), queue);
    }
}
