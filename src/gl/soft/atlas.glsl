// A shadow map is an atlas of tiles, each fitted to one region of the light's view: cascades, for
// any kind of light.
//
// Closeness is minus depth for a sun and one over depth for other lights. Either way it is linear
// across a plane's image, and a blocker's penumbra reaches as far on the face as
// frame.light_radius times its lead in closeness.
#include "gl/light_space/light_space.glsl"
#include "layout.h"

struct Tile {
    vec2 scale, shift; // a place on the face is at texel place * scale + shift
    ivec4 texels;      // the first and the last
    float least, range; // of closeness, which the map holds as a share of its range
    float border;       // of the face, around the region
    float texel;        // its longer side, on the face
    int face;
    int wide; // a tile of the same region with room for the widest penumbra; often this one
    ivec2 padding;
};

#ifdef WRITES_ATLAS
layout(binding = ATLAS_STORAGE, std140) writeonly buffer Atlas {
#else
layout(binding = ATLAS_BLOCK, std140) uniform Atlas {
#endif
    int tile_count;
    int atlas_side;
    int tile_of_bin[BIN_COUNT];
    Tile tiles[MAX_TILES];
};

float closeness_at(float depth) {
    return is_sun() ? -depth : 1 / depth;
}
