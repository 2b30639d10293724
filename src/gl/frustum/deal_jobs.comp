#version 430 core
// Gives each queue its work groups, and empties it for the next round. Large triangles go first,
// since they darken the most receivers.
#include "layout.h"

layout(local_size_x = 1) in;

layout(binding = QUEUE_STORAGE, std430) buffer Lengths {
    int lengths[QUEUE_COUNT];
};

layout(binding = OUTPUT_STORAGE, std430) writeonly buffer Dealt {
    uvec4 dispatch;
    uvec4 deals[QUEUE_COUNT]; // the first group, and the number of jobs
};

void main() {
    const int GROUP_BITS = findMSB(GROUP_SIZE);
    uint groups = 0;
    for (int queue = QUEUE_COUNT - 1; queue >= 0; queue--) {
        uint jobs = lengths[queue];
        lengths[queue] = 0;
        deals[queue] = uvec4(groups, jobs, 0, 0);
        groups += queue >= GROUP_BITS ? jobs << (queue - GROUP_BITS)
                                      : ((jobs << queue) + GROUP_SIZE - 1) / GROUP_SIZE;
    }
    uint rows = max((groups + MAX_GROUPS_IN_ROW - 1) / MAX_GROUPS_IN_ROW, 1);
    dispatch = uvec4((groups + rows - 1) / rows, rows, 1, 0);
}
