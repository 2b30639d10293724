#version 430 core
// Counts and bounds the exposed receivers of each bin. With KEEP_RECEIVERS it also stores each
// pixel's position and bin; the bin of a pixel that is not exposed is its kind - RECEIVER_EXPOSED.
#include "bins.glsl"
#include "gl/shaders/receivers.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(location = 0) uniform int first_row;
layout(location = 1) uniform int row_count;

layout(binding = SURVEY_STORAGE, std430) writeonly buffer Kept {
    vec4 kept[];
};

void add_to_bin(int bin, uint count, float from_eye, vec3 low, vec3 high, vec3 rear) {
    atomicAdd(bins[bin].count, count);
    RAISE(bins[bin].view_distance, from_eye)
    for (int i = 0; i < 3; i++) {
        RAISE(bins[bin].minus_low[i], -low[i])
        RAISE(bins[bin].high[i], high[i])
        RAISE(bins[bin].rear[i], rear[i])
    }
}

// Deals with the pixels of one bin, of those whose bits are set, and returns the others.
uint survey_one_bin(ivec2 foot, uint rows) {
    int chosen = -1;
    uint count = 0, others = 0;
    float farthest = 0;
    vec3 low = vec3(3e38), high = -low, rear = -low;
    for (; rows != 0; rows &= rows - 1) {
        int row = findLSB(rows);
        Receiver receiver = receiver_at(foot + ivec2(0, first_row + row));
        vec3 seen = light_position_of(receiver.position);
        int face = face_of(seen);
        float from_eye = view_distance(receiver.position);
        bool exposed = receiver.kind == RECEIVER_EXPOSED;
        int bin = exposed ? bin_of(face, from_eye) : receiver.kind - RECEIVER_EXPOSED;
#ifdef KEEP_RECEIVERS
        kept[(foot.y + row) * frame.size.x + foot.x] = vec4(receiver.position, bin);
#endif
        chosen = chosen < 0 ? bin : chosen;
        if (exposed && bin == chosen) {
            vec3 projected = project_to_face(seen, face);
            low = min(low, projected);
            high = max(high, projected);
            farthest = max(farthest, from_eye);
            rear = max(rear, -receiver.position * light_signs());
            count++;
        } else if (exposed) {
            others |= 1u << row;
        }
    }
    if (count > 0) {
        add_to_bin(chosen, count, farthest, low, high, rear);
    }
    return others;
}

void main() {
    ivec2 foot = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, SURVEY_COLUMN);
    int height = foot.x < frame.size.x ? min(row_count - foot.y, SURVEY_COLUMN) : 0;
    for (uint rows = (1u << height) - 1; rows != 0;) {
        rows = survey_one_bin(foot, rows);
    }
}
