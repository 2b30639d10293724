// Joins the survey's bins into fewer regions, in a shader of one invocation. A region is a run of
// neighbouring octaves on one face.
#include "bins.glsl"

struct Region {
    vec3 low, high; // around what project_to_face gives
    vec3 rear;      // as a bin's
    int first_bin, last_bin;
    uint count;
    float weight; // the sum, over its receivers, of one over a pixel's width on the face
};

shared Region regions[BIN_COUNT];
int region_count;

// The including shader says how bad a region is.
float cost_of(Region region);

int face_of(Region region) {
    return region.first_bin / OCTAVE_COUNT;
}

// The side of a square of the same area. A line counts as a narrow strip.
float breadth_of(Region region) {
    vec2 size = region.high.xy - region.low.xy;
    size = max(size, size.yx / 64);
    return sqrt(size.x) * sqrt(size.y);
}

void read_regions() {
    region_count = 0;
    for (int i = 0; i < BIN_COUNT; i++) {
        Bin bin = bins[i];
        if (bin.count > 0) {
            Region region = Region(vec3(0), vec3(0), vec3(0), i, i, bin.count, 0);
            for (int axis = 0; axis < 3; axis++) {
                region.low[axis] = -float_from_ordered(bin.minus_low[axis]);
                region.high[axis] = float_from_ordered(bin.high[axis]);
                region.rear[axis] = float_from_ordered(bin.rear[axis]);
            }
            region.weight = bin.count * divisor_at((region.low.z + region.high.z) / 2) /
                            float_from_ordered(bin.view_distance);
            regions[region_count++] = region;
        }
    }
}

Region joined(Region a, Region b) {
    return Region(min(a.low, b.low), max(a.high, b.high), max(a.rear, b.rear), a.first_bin,
                  b.last_bin, a.count + b.count, a.weight + b.weight);
}

float total_cost() {
    float total = 0;
    for (int i = 0; i < region_count; i++) {
        total += cost_of(regions[i]);
    }
    return total;
}

// Joins the two regions for which that costs least, if it costs at most `budget` or there are over
// `most` regions. `most` is at least the number of faces in use. Returns whether it did.
bool join_cheapest(float budget, int most) {
    int best = -1;
    float least = 0;
    for (int i = 0; i + 1 < region_count; i++) {
        Region a = regions[i], b = regions[i + 1];
        float rise = cost_of(joined(a, b)) - cost_of(a) - cost_of(b);
        if (face_of(a) == face_of(b) && (best < 0 || rise < least)) {
            best = i;
            least = rise;
        }
    }
    if (best < 0 || (least > budget && region_count <= most)) {
        return false;
    }
    regions[best] = joined(regions[best], regions[best + 1]);
    region_count--;
    for (int i = best + 1; i < region_count; i++) {
        regions[i] = regions[i + 1];
    }
    return true;
}
